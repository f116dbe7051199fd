"""The schema file that dbexport or dbschema writes. Its comments give each table's sizes and unload file."""

import re
from pathlib import Path
from typing import NamedTuple

from xlfuncs.files.text import SCRIPT_LIMIT, read_text

# The tools wrap these comments at any blank.
TABLE_COMMENT = re.compile(
    r"""\{\s*+TABLE\s++ (?:"[^"\n]*+"\.|\w++\.)? (?P<name>"[^"\n]++"|[^\s{}]++)
    \s++row\s++size\s*+=\s*+(?P<row_bytes>\d{1,9}+) [^{}]*+\}""",
    re.IGNORECASE | re.VERBOSE,
)
DATABASE_COMMENT = re.compile(r"\s*+\{\s*+DATABASE\s++\S++\s++delimiter\s", re.IGNORECASE)
_UNLOAD_COMMENT = re.compile(
    r"""\s*+\{ \s*+unload\s++file\s++name\s*+=\s*+(?P<file>\S++)
    \s++number\s++of\s++rows\s*+=\s*+(?P<rows>\d{1,15}+) \s*+\}""",
    re.IGNORECASE | re.VERBOSE,
)
_DEFINITION = re.compile(r"create\s++(?:\w++\s++)?table\s(?:'[^']*+'|[^;])*+;", re.IGNORECASE)
_LARGE_OBJECT = re.compile(r'[(,]\s*+(?:"[^"]*+"|[\w$]++)\s++(?:text|byte)\b', re.IGNORECASE)


class ExportedTable(NamedTuple):
    name: str
    line: int
    row_bytes: int
    """At its widest, and without its TEXT and BYTE data."""
    rows: int | None
    unload_file: str | None
    large_objects: bool | None
    """Whether it has a TEXT or BYTE column. None where its definition is cut short."""


def read_schema(path: Path, encoding: str | None) -> list[ExportedTable]:
    text = read_text(path, encoding, SCRIPT_LIMIT)
    comments = list(TABLE_COMMENT.finditer(text))
    tables, line, counted = [], 1, 0
    for comment, following in zip(comments, [*comments[1:], None], strict=False):
        line, counted = line + text.count("\n", counted, comment.start()), comment.start()
        unload = _UNLOAD_COMMENT.match(text, comment.end())
        definition = _DEFINITION.search(text, comment.end(), following.start() if following else len(text))
        tables.append(
            ExportedTable(
                comment["name"].strip('"'),
                line,
                int(comment["row_bytes"]),
                int(unload["rows"]) if unload else None,
                unload["file"] if unload else None,
                bool(_LARGE_OBJECT.search(definition[0])) if definition else None,
            )
        )
    return tables


def rows_disagree(table: ExportedTable, rows: int) -> list[str]:
    if table.rows in (None, rows):
        return []
    return [f"it has {rows:,} rows, where the schema says {table.rows:,}; check that it is whole"]
