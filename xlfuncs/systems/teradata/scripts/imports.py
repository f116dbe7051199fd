"""How an IMPORT command reads its file."""

import re

from xlfuncs.files.sql_names import STRING, VARIABLE
from xlfuncs.systems.teradata.scripts.facts import Import
from xlfuncs.systems.teradata.scripts.layout import Layout

_DELIMITER = re.compile(
    r"\bVARTEXT\s*+(?:DELIMITER\s*+)?(?:'(?P<text>[^']++)'(?P<hex>X)?|(?P<other>\W|TAB))?", re.IGNORECASE
)
_NAMES = re.compile(r"\b(?:LAYOUT|VARTEXT(?:\s++DELIMITER)?)\s++(?=[$&%])\S++")


def read_import(file: str, options: str, layout: Layout) -> Import:
    clauses = re.split(r"\bAPPLY\b", STRING.sub("''", options).upper())[0]
    named = re.search(r"\bFORMAT\s++(\w++)", clauses)
    bounds = dict(re.findall(r"\b(FROM|FOR|THRU)\s++([0-9]{1,14})\b", clauses))
    first = max(int(bounds.get("FROM", 1)), 1)
    last = first + int(bounds["FOR"]) - 1 if "FOR" in bounds else int(bounds.get("THRU", 0)) or None
    splits = not (layout.unknown or layout.derived or re.search(r"\bQUOTE\s++(?!NO\b)", clauses))
    sent = tuple(layout.sent) if splits else ()
    why = _why_uncountable(clauses, layout)
    form = named[1] if named else None
    return Import(file, form, _delimiter(options), sent, first, last, why, layout.using_bytes)


def _why_uncountable(clauses: str, layout: Layout) -> str:
    if module := re.search(r"\b(?:INMOD|AXSMOD)\b", clauses):
        return f"an {module[0]} routine makes the records"
    if layout.continued:
        return "CONTINUEIF joins lines into records"
    if VARIABLE.search(_NAMES.sub("", clauses)):
        return "a variable in IMPORT may choose the records"
    return ""


def _delimiter(options: str) -> str | None:
    given = _DELIMITER.search(options)
    if not given or given["other"]:
        return None
    if given["hex"]:
        return chr(int(given["text"], 16)) if re.fullmatch("[0-7][0-9A-Fa-f]", given["text"]) else None
    return given["text"] or "|"
