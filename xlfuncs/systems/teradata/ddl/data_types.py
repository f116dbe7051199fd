"""Teradata data types, and their widths in an input record and in a stored row."""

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
    r"""(?P<name>DOUBLE[ ]PRECISION|[A-Z]++)
    (?: [ ]?\([ ]? (?P<size>\d{1,9}) [ ]? (?:,[ ]?(?P<scale>\d{1,9})[ ]?)? \) )?+
    (?P<zone>[ ]?WITH[ ]TIME[ ]ZONE)?
    (?P<attributes>.*)""",
    re.VERBOSE,
)
# Anything else after the type, such as LARGE OBJECT or a size that is a variable, may change its width.
_ATTRIBUTES = (
    *("NOT", "NULL", "NULLIF", "DROP", "KEY", "CHAR", "CHARACTER", "CASESPECIFIC", "CS", "UPPERCASE", "UC"),
    *("FORMAT", "TITLE", "NAMED", "DEFAULT", "WITH DEFAULT", "COMPRESS", "NO", "GENERATED", "CHECK"),
    *("UNIQUE", "PRIMARY", "REFERENCES", "CONSTRAINT"),
)
_ATTRIBUTE = re.compile(rf"[ ),]*+($|({'|'.join(_ATTRIBUTES)})\b)")
_STORED_CLOCKS = {"TIME": 6, "TIMESTAMP": 10}
_STORED_ZONE = 2
_LONGEST_INTERVAL = 10
_LONGEST_NUMBER = 18
_LOB_POINTER = 39
_LOB = re.compile(r"(?:BLOB|CLOB|XML|\w++ LARGE OBJECT)\b")


class DataType(NamedTuple):
    name: str
    width: int


class StoredType(NamedTuple):
    width: int
    """In a packed64 row, at its longest."""
    varying: bool = False
    character_bytes: int = 0
    """For text: 1, or 2 for UNICODE."""
    outside_row: bool = False
    """A large object, whose content lies in a subtable."""


def stored_type(declaration: str) -> StoredType | None:
    """`declaration` is in capitals, with a space between its words and brackets."""
    if declaration.startswith("PERIOD ("):
        bound = stored_type(declaration.removeprefix("PERIOD ("))
        return bound and StoredType(2 * bound.width)
    if interval := re.match(r"INTERVAL (?P<unit>\w++)(?: \([^)]*+\))?(?P<span> TO)?", declaration):
        return StoredType(_LONGEST_INTERVAL if interval["span"] else 6 if interval["unit"] == "SECOND" else 2)
    if re.match(r"NUMBER\b", declaration):
        return StoredType(_LONGEST_NUMBER, varying=True)
    if _LOB.match(declaration):
        return StoredType(_LOB_POINTER, outside_row=True)
    if not (known := column_type(declaration)):
        return None
    if known.name in _STORED_CLOCKS:
        return StoredType(_STORED_CLOCKS[known.name] + _STORED_ZONE * ("WITH TIME ZONE" in declaration))
    varying, text = known.name.startswith("VAR"), known.name.endswith(("CHAR", "GRAPHIC"))
    wide = "SET UNICODE" in declaration or "SET GRAPHIC" in declaration or known.name.endswith("GRAPHIC")
    return StoredType(known.width - LENGTH_PREFIX * varying, varying, text * (1 + wide))


def column_type(declaration: str) -> DataType | None:
    """UNICODE is stored in two bytes a character, as GRAPHIC is."""
    return read_type(declaration.replace("SET UNICODE", "SET GRAPHIC"))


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
