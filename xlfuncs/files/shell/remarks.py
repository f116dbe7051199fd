"""A file's lines, without those that a shell, a batch file or JCL passes over."""

import re
from collections.abc import Iterator
from itertools import pairwise

from xlfuncs.files.sql_names import CREATE_INDEX, CREATE_TABLE, CT

Lines = list[tuple[int, str]]
"""Text, with each line's number in its file."""

# #NAME# on its own is a scheduler's variable.
REMARK = re.compile(r"[ \t]*+(?:#(?!\w++#[ \t;]*+$)|::|@?rem\b)", re.IGNORECASE)
# A shell has no block comment, so people feed the block to a command that does nothing.
_BLOCK = re.compile(
    r"""[ \t]*+(?:
        (?: (?: : | true\b | cat(?=[^\#]*/dev/null) ) [ \t]*+ (?:>[ \t]*+/dev/null[ \t]*+)? )?
        <<-?[ \t]*+ \\?["']? (?P<end>[^\s"'<>|;&)]++) ["']? [ \t]*+ (?: $ | \# | >[ \t]*+/dev/null )
        | :[ \t]++ (?P<quote>') [ \t]*+$
    )""",
    re.VERBOSE,
)
_COLUMN = re.compile(r"[ \t]*+(?:#\w|rem\b)", re.IGNORECASE)
_DEFINITION = re.compile(
    rf"{CREATE_TABLE}|{CREATE_INDEX}|{CT}|^[ \t]*+CT\s|\bDEFINE\s++SCHEMA\b", re.IGNORECASE
)
_NOT_SQL = re.compile(r"""'[^']*+'|"[^"]*+"|--.*+|/\*(?:[^*]|\*(?!/))*+""")
# A mainframe editor numbers its lines in columns 73 to 80.
_CARD = re.compile(r"(.{72})[0-9]{8}")
_JCL = re.compile(r"//\S*+\s++(?:JOB|EXEC|DD)\b")


def numbered(text: str) -> Lines:
    lines = re.split(r"\r{0,2}\n|\r", text)
    if sum(map(bool, map(_CARD.fullmatch, lines))) * 2 >= len(lines):
        lines = [card[1] if (card := _CARD.fullmatch(line)) else line for line in lines]
    return list(enumerate(lines, 1))


def lines_until(end: str, remaining: Iterator[tuple[int, str]]) -> Lines:
    body = []
    for number, line in remaining:
        if line.strip() == end:
            break
        body.append((number, line))
    return body


def skip_block_remark(line: str, remaining: Iterator[tuple[int, str]]) -> bool:
    if block := _BLOCK.match(line):
        lines_until(block["end"] or block["quote"], remaining)
    return bool(block)


def without_remarks(lines: Lines) -> Lines:
    """A remark that closes an SQL comment stays, as banners of # signs often do."""
    kept = []
    defining, depth = False, 0
    for number, line in (remaining := iter(_without_jcl(lines))):
        # Between a definition's brackets, REM and #ITEMS are columns.
        remark = REMARK.match(line) and "*/" not in line and not (depth > 0 and _COLUMN.match(line))
        if remark or skip_block_remark(line, remaining):
            continue
        kept.append((number, line))
        if defining or _DEFINITION.search(line):
            sql = _NOT_SQL.sub("", line)
            defining = not sql.rstrip().endswith(";")
            depth = depth + sql.count("(") - sql.count(")") if defining else 0
    return kept


def _without_jcl(lines: Lines) -> Lines:
    """JCL's statements start with //, and a /* before one ends the data of a step."""
    if not any(_JCL.match(line) for _, line in lines):
        return lines
    filled = [(number, line) for number, line in lines if line.strip()]
    return [
        (number, line)
        for (number, line), (_, following) in pairwise([*filled, (0, "//")])
        if not line.startswith("//") and not (line[:2] + following[:2] == "/*//" and "*/" not in line)
    ]
