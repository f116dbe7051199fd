"""Splits a Teradata utility's script into statements, without its comments and its logon strings."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from xlfuncs.files.shell.remarks import Lines
from xlfuncs.files.sql_names import CT

_COMMANDS = (
    *("ACCEPT", "BEGIN", "DATEFORM", "DISPLAY", "DML", "ELSE", "END", "ENDIF", "EXIT", "FIELD", "FILLER"),
    *("IF", "IMPORT", "LAYOUT", "LOGDATA", "LOGMECH", "LOGOFF", "LOGON", "LOGTABLE", "PAUSE", "QUIT"),
    *("RELEASE", "ROUTE", "RUN", "SET", "SYSTEM", "TABLE", "VERSION"),
)
_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE
# What starts a statement at the start of a line, though the last one had no semicolon.
_OPENING = rf"""(?:
    \.[ \t]*+[A-Z]{{2}}
    | BEG(?:IN?)?\s++(?:(?:IMP|DEL)\w*+\s++)?MLOAD\b | END\s++MLOAD\b | (?:BEGIN|END)[ \t]++LOAD(?:ING)?\b
    | DML\s++LABEL\b | IMPORT\s++INFILE\b | LOGOFF\b
    | (?:FIELD|FILLER)[ \t]++\w++[ \t]*+[*\d]
    | LAYOUT[ \t]++\w++\s*+(?:;\s*+)?\.?(?:FIELD|FILLER|TABLE)\b
    | SET[ \t]++RECORD[ \t]++\w | RECORD[ \t]++\d | DEFINE\s++(?:FILE\b|[^\s(]++\s*+\(\s*+[A-Z])
    | CREATE\s | {CT} | DATABASE[ \t]++[^\s;]++\s*+; | DROP\s++(?:TABLE\b|/\*|--)
)"""
_TOKEN = re.compile(
    rf"""
    (?P<logon>  # A password may hold quotes and comment marks, so the logon string is taken whole, and first.
        (?: (?<![\w"])\.[ \t]*+LOG(?:ON|DATA)\b | \bLOGON(?=[ \t]++[^\s,;(/]++[ \t]*+/[^*]) )
        (?: "[^"\n]*+" | ,\s*+'[^'\n]*+'(?=[ \t]*+(?:;|$)) | ,\s*+(?!{_OPENING}) | (?!\s/\*)[^;\n] )*+
    )
    | (?P<quoted>
        '(?:[^'\n]|\n(?![ \t]*+{_OPENING}))*+' | "[^"\n]*+"
        | \b(?:IN)?FILE[\s=]++(?=[^\s;'"]*?\w--)[^\s;]++  # A file's name may hold two dashes.
    )
    | (?P<comment>/\*)
    | (?P<remark>(?<![/\\])--[^\n]*+)
    | (?P<end>; | ^[ \t]*+(?={_OPENING}) | (?<=[ \t])(?=\.(?:{"|".join(_COMMANDS)})\s))
    """,
    _FLAGS,
)
_OPENS = re.compile(_OPENING, _FLAGS)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_IN_PATH = re.compile(r"(?<=[\w}%./])/\*(?P<wildcard>[._/-])?")
_UNCLOSED_END = re.compile(rf"\*/|\n(?=[ \t]*+{_OPENING})|\Z", _FLAGS)
_FIRST_WORD = re.compile(r"(?P<dot>\.)?\s*+(?P<word>[A-Za-z]++)(?![\w=])\s*+")


class Statement(NamedTuple):
    line: int
    verb: str
    """The first word in capitals, with a command's spelt out; empty if it starts with no word."""
    rest: str


def split_statements(lines: Lines, warnings: list[str]) -> list[Statement]:
    text = "\n".join(line for _, line in lines).replace("\xa0", " ").replace("\x1a", " ")
    starts = list(accumulate((len(line) + 1 for _, line in lines), initial=0))
    comment_ends = _comment_ends(text)
    statements: list[Statement] = []
    pieces: list[str] = []
    begins = None

    def line_at(offset: int) -> int:
        return lines[bisect_right(starts, offset) - 1][0]

    def take(start: int, stop: int) -> None:
        nonlocal begins
        pieces.append(piece := text[start:stop])
        if begins is None and piece.strip():
            begins = stop - len(piece.lstrip())

    def finish() -> None:
        nonlocal begins
        if begins is not None:
            statements.append(_statement(line_at(begins), "".join(pieces).strip()))
        pieces.clear()
        begins = None

    taken = searched = 0
    while searched < len(text) and (token := _TOKEN.search(text, searched)):
        comment = token["comment"] and token.start() in comment_ends
        plain = token["quoted"] or (token["comment"] and not comment)
        take(taken, token.end() if plain else token.start())
        taken = token.end()
        if comment:
            if not comment_ends[token.start()]:
                warnings.append(
                    f"line {line_at(token.start())}: a comment is never closed, and we read on from the next "
                    "*/ or command; close it"
                )
            taken = comment_ends[token.start()] or next(_UNCLOSED_END.finditer(text, taken)).end()
            pieces.append(" ")
            # A command may follow a comment as it would follow a line's end.
            if _OPENS.match(text, taken):
                finish()
        elif token["logon"]:
            finish()
            statements.append(Statement(line_at(token.start()), "LOGON", ""))
        elif token["end"] is not None:
            finish()
        searched = max(taken, token.start() + 1)
    take(taken, len(text))
    finish()
    return statements


def _comment_ends(text: str) -> dict[int, int | None]:
    """Where each comment ends, if it does, by where it starts. Comments nest."""
    ends: dict[int, int | None] = {}
    open_comments: list[int] = []
    for mark in _COMMENT_MARK.finditer(text):
        if mark[0] == "*/":
            if open_comments:
                ends[open_comments.pop()] = mark.end()
        elif not _is_wildcard(text, mark.start(), in_comment=bool(open_comments)):
            ends[mark.start()] = None
            open_comments.append(mark.start())
    return ends


def _is_wildcard(text: str, at: int, *, in_comment: bool) -> bool:
    """Straight after a name, /* is part of a path, as in /in/*.txt, unless it has a */ of its own."""
    if not (path := _IN_PATH.match(text, at)):
        return False
    following = _COMMENT_MARK.search(text, at + 2)
    return not following or following[0] == "/*" or (in_comment and bool(path["wildcard"]))


def _statement(line: int, text: str) -> Statement:
    if not (first := _FIRST_WORD.match(text)):
        return Statement(line, "", text)
    verb = first["word"].upper()
    if first["dot"] and verb not in _COMMANDS and len(verb) >= 3:
        spelt_out = [command for command in _COMMANDS if command.startswith(verb)]
        verb = spelt_out[0] if len(spelt_out) == 1 else verb
    return Statement(line, verb, "" if verb in ("LOGON", "LOGDATA") else text[first.end() :])
