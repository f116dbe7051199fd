"""Teradata data types, and their widths in a MultiLoad input record."""

import re
from typing import NamedTuple

LENGTH_PREFIX = 2
_ANSI_DATE = 10
_LONGEST = 64_000
_ZONE = 6
_FIXED = {"BYTEINT": 1, "SMALLINT": 2, "INT": 4, "INTEGER": 4, "BIGINT": 8, "DATE": 4}
_FIXED |= dict.fromkeys(("FLOAT", "REAL", "DOUBLE PRECISION"), 8)
_DECIMAL_BYTES = {2: 1, 4: 2, 9: 4, 18: 8, 38: 16}
_CLOCKS = {"TIME": 8, "TIMESTAMP": 19}
_SYNONYMS = {
    "CHARACTER": "CHAR",
    "CHAR VARYING": "VARCHAR",
    "CHARACTER VARYING": "VARCHAR",
    "DEC": "DECIMAL",
    "NUMERIC": "DECIMAL",
    "LONG VARCHAR": f"VARCHAR({_LONGEST})",
    "LONG VARGRAPHIC": f"VARGRAPHIC({_LONGEST // 2})",
}
_SYNONYM = re.compile(rf"^({'|'.join(sorted(_SYNONYMS, key=len, reverse=True))})\b")
_TYPE = re.compile(
    r"(?P<name>DOUBLE PRECISION|[A-Z]++)(?: ?\( ?(?P<size>\d{1,9}) ?(?:, ?(?P<scale>\d{1,9}) ?)?\))?+"
    r"(?P<zone> ?WITH TIME ZONE)?(?P<attributes>.*)"
)
# Anything else after the type, such as LARGE OBJECT or a size that is a variable, may change its width.
_ATTRIBUTE = re.compile(
    r"[ )]*+($|(NOT|NULL|NULLIF|DROP|KEY|CHAR|CHARACTER|CASESPECIFIC|CS|UPPERCASE|UC|FORMAT|TITLE|NAMED"
    r"|DEFAULT|WITH DEFAULT|COMPRESS|NO|GENERATED|CHECK|UNIQUE|PRIMARY|REFERENCES|CONSTRAINT)\b)"
)


class DataType(NamedTuple):
    name: str
    width: int


def read_type(declaration: str, *, ansi_dates: bool = False) -> DataType | None:
    """The type that a field or column is declared with, or None where we know no width for it."""
    text = _SYNONYM.sub(lambda name: _SYNONYMS[name[0]], " ".join(declaration.upper().split()).lstrip("( "))
    if not (match := _TYPE.match(text)) or not _ATTRIBUTE.match(match["attributes"]):
        return None
    name, size = match["name"], int(match["size"]) if match["size"] else None
    if (match["scale"] and name != "DECIMAL") or (match["zone"] and name not in _CLOCKS):
        return None
    width: int | None
    if name in _FIXED and (size is None or name == "FLOAT"):
        width = _ANSI_DATE if name == "DATE" and ansi_dates else _FIXED[name]
    elif name == "DECIMAL":
        width = _decimal_width(5 if size is None else size, int(match["scale"] or 0))
    elif name in _CLOCKS:
        width = _clock_width(name, 6 if size is None else size, zone=bool(match["zone"]))
    else:
        width = _string_width(name, size, graphic="SET GRAPHIC" in match["attributes"])
    return DataType(name, width) if width else None


def _decimal_width(digits: int, scale: int) -> int | None:
    fitting = (width for most, width in _DECIMAL_BYTES.items() if max(scale, 1) <= digits <= most)
    return next(fitting, None)


def _clock_width(name: str, digits: int, *, zone: bool) -> int | None:
    return _CLOCKS[name] + (digits + 1 if digits else 0) + _ZONE * zone if digits <= 6 else None


def _string_width(name: str, size: int | None, *, graphic: bool) -> int | None:
    varying = name.startswith("VAR")
    if size is None and not varying:
        size = 1
    if name.removeprefix("VAR") not in ("CHAR", "BYTE", "GRAPHIC") or not size or size > _LONGEST:
        return None
    return size * (2 if graphic or name.endswith("GRAPHIC") else 1) + LENGTH_PREFIX * varying
