"""What a file is to someone who knows no vendor. Content decides: extensions mean nothing in most shops."""

import re
from pathlib import Path

from xlfuncs.files.delimited import whole_records
from xlfuncs.files.shell.remarks import numbered, without_remarks
from xlfuncs.files.sql_names import CREATE_INDEX, CREATE_TABLE, CT
from xlfuncs.files.stream import head, why_not_lines
from xlfuncs.files.text import SCRIPT_LIMIT, read_text
from xlfuncs.plan.scanning import Sample

_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE
_DEFINITION = f"(?:{CREATE_TABLE}|{CREATE_INDEX}|{CT})"
_QUERY = r"(?:SELECT\s | WITH\s++\S++\s*+(?:AS\b|\() | \(\s*+SELECT\s)"
_VIEW = r"CREATE\s++(?:OR\s++REPLACE\s++)?VIEW\s"
_SQL_KINDS = {
    "ddl": re.compile(rf"(?:;|^)[ \t]*+{_DEFINITION}", _FLAGS),
    "sql": re.compile(rf"(?:;|\A)\s*+{_QUERY}", _FLAGS),
    "views": re.compile(rf"(?:;|^)[ \t]*+{_VIEW}", _FLAGS),
}
_NOT_SQL = re.compile(
    r"""(?P<command>^[ \t]*+[.\\][A-Z][^\n;]*+)  # A client's own command, which needs no semicolon.
    | (?P<string>'[^'\n]*+') | --.*+ | /\*(?:[^*]|\*(?!/))*+(?:\*/)?""",
    _FLAGS,
)
_MAY_BE_SQL = re.compile(r"\b(?:CREATE|SELECT|CT)\b", re.IGNORECASE)
_IS_CODE = re.compile(rf"^[ \t]*+(?:\.[A-Z]{{3,}}\s | {_DEFINITION})".encode(), _FLAGS)
_STARTS_AS_CODE = re.compile(
    rf"""\s*+(?: /\* | -- | \.[A-Z] | {CREATE_INDEX} | {CT} | {_QUERY} | {_VIEW}
    | {CREATE_TABLE}\s++(?:"[^"]*+"|[^\s,("])++\s*+(?:[,(]|AS\b)
    | (?:ALTER|COLLECT|CREATE(?![ ]++TABLE)|DATABASE|DROP|SET|SHOW)[ ] )""",
    _FLAGS,
)


def sample_of(path: Path, encoding: str | None) -> Sample:
    start = head(path)
    records = whole_records(start)
    if records and all(record.endswith(b"|") for record in records):
        return Sample(path, start, "", "data")
    like_data = bool(records) and any(all(mark in record for record in records) for mark in b"|,;\t")
    text = read_text(path, encoding, SCRIPT_LIMIT) if _worth_decoding(path, start) else ""
    kind = _kind_of_sql(text, like_data=like_data)
    return Sample(
        path, start, text, kind or ("data" if like_data and not why_not_lines(start) else "unknown")
    )


def is_oversized_code(sample: Sample) -> bool:
    """Such a file is refused for its size, and not taken for data."""
    return sample.path.stat().st_size > SCRIPT_LIMIT and bool(
        _IS_CODE.search(sample.start.replace(b"\0", b""))
    )


def _worth_decoding(path: Path, start: bytes) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return 0 < size <= SCRIPT_LIMIT and not zipped


def _kind_of_sql(text: str, *, like_data: bool) -> str | None:
    # One row's text may read as SQL, so what looks like data must be SQL from its first line.
    if like_data and not _STARTS_AS_CODE.match(_without_remarks(text[:10_000])):
        return None
    if not _MAY_BE_SQL.search(text):
        return None
    sql = _NOT_SQL.sub(
        lambda found: ";" if found["command"] else "''" if found["string"] else " ", _without_remarks(text)
    )
    return next((kind for kind, opening in _SQL_KINDS.items() if opening.search(sql)), None)


def _without_remarks(text: str) -> str:
    return "\n".join(line for _, line in without_remarks(numbered(text)))
