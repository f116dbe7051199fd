"""What kind of file this is, by its content: extensions mean nothing in most shops."""

import re
from pathlib import Path

from xlfuncs.files.shell.remarks import numbered, without_remarks
from xlfuncs.files.sql_names import CREATE_INDEX, CREATE_TABLE, CT
from xlfuncs.files.stream import head, why_not_lines
from xlfuncs.files.text import SCRIPT_LIMIT, read_text
from xlfuncs.systems.informix.unload import whole_records
from xlfuncs.systems.teradata.scripts.script import read_script
from xlfuncs.systems.teradata.statements import BEGIN_MLOAD, split_statements

_DEFINES_TABLE = f"(?:{CREATE_TABLE}|{CREATE_INDEX}|{CT})"
_SQL_KINDS = {
    "ddl": _DEFINES_TABLE,
    "sql": r"(?:SELECT\s|WITH\s++\S++\s*+(?:AS\b|\()| \(\s*+SELECT\s)",
    "views": r"CREATE\s++(?:OR\s++REPLACE\s++)?VIEW\s",
}
_MAY_BE_CODE = re.compile(rb"\b(?:MLOAD|CREATE|SELECT|CT)\b", re.IGNORECASE)
_IS_CODE = re.compile(
    rf"^[ \t]*+\.?(?:{BEGIN_MLOAD}|{_DEFINES_TABLE})".encode(), re.IGNORECASE | re.MULTILINE
)
_STARTS_AS_CODE = re.compile(
    rf"""\s*+(?:/\*|--|\.[A-Z]|{CREATE_TABLE}\s++(?:"[^"]*+"|[^\s,("])++\s*+(?:[,(]|AS\b)|{CREATE_INDEX}|{CT}"""
    rf"|{_SQL_KINDS['sql']}|{_SQL_KINDS['views']}"
    r"|(?:ALTER|COLLECT|CREATE(?! ++TABLE)|DATABASE|DROP|SET|SHOW) )",
    re.IGNORECASE,
)


def recognise(path: Path, encoding: str | None) -> str:
    """One of multiload, ddl, sql, views, unload, data (other delimited text) and unknown."""
    start = head(path)
    records = whole_records(start)
    if records and all(record.endswith(b"|") for record in records):
        return "unload"
    ascii_text = start.replace(b"\0", b"")
    # An oversized script must be refused for its size, and not be taken for data.
    hint = _MAY_BE_CODE if path.stat().st_size <= SCRIPT_LIMIT else _IS_CODE
    if (hint.search(ascii_text) or (hint is _MAY_BE_CODE and not _delimited(records))) and (
        kind := _kind_of_code(path, encoding, like_data=named_unload(path) or _delimited(records))
    ):
        return kind
    if why_not_lines(start):
        return "unknown"
    if named_unload(path) or (not records and b"|" in start):
        return "unload"
    return "data" if _delimited(records) else "unknown"


def named_unload(path: Path) -> bool:
    return ".unl" in map(str.lower, path.suffixes)


def _delimited(records: list[bytes]) -> bool:
    return bool(records) and any(all(mark in record for record in records) for mark in b"|,;\t")


def _kind_of_code(path: Path, encoding: str | None, *, like_data: bool) -> str | None:
    if read_script(path, encoding).tasks:
        return "multiload"
    lines = without_remarks(numbered(read_text(path, encoding, SCRIPT_LIMIT)))
    # One row's text may read as SQL, so what looks like data must be SQL from its first line.
    if like_data and not _STARTS_AS_CODE.match("\n".join(line for _, line in lines)):
        return None
    statements = [f"{verb} {rest}" for _, verb, rest in split_statements(lines, [])]
    for kind, opening in _SQL_KINDS.items():
        if any(map(re.compile(opening, re.IGNORECASE).match, statements)):
            return kind
    return None
