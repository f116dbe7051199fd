"""How an IMPORT command of MultiLoad or TPump reads its file."""

import re

from xlfuncs.files.sql_names import STRING, VARIABLE
from xlfuncs.systems.teradata.scripts.facts import Import
from xlfuncs.systems.teradata.scripts.layout import RecordLayout

_DELIMITER = re.compile(
    r"\bVARTEXT\s*+(?:DELIMITER\s*+)?(?:'(?P<text>[^']++)'(?P<hex>X)?|(?P<other>\W|TAB))?", re.IGNORECASE
)
_NAMES = re.compile(r"\b(?:LAYOUT|VARTEXT(?:\s++DELIMITER)?)\s++(?=[$&%])\S++")
QUOTING = re.compile(r"\bQUOTE\s++(?!NO\b)", re.IGNORECASE)


def read_import(file: str, options: str, layout: RecordLayout) -> Import:
    clauses = re.split(r"\bAPPLY\b", STRING.sub("''", options).upper())[0]
    named = re.search(r"\bFORMAT\s++(\w++)", clauses)
    bounds = dict(re.findall(r"\b(FROM|FOR|THRU)\s++([0-9]{1,14})\b", clauses))
    first = max(int(bounds.get("FROM", 1)), 1)
    last = first + int(bounds["FOR"]) - 1 if "FOR" in bounds else int(bounds.get("THRU", 0)) or None
    why, form = _why_uncountable(clauses, layout), named[1] if named else None
    return Import(
        file, form, None if QUOTING.search(clauses) else delimiter_of(options), layout, first, last, why
    )


def _why_uncountable(clauses: str, layout: RecordLayout) -> str:
    if module := re.search(r"\b(?:INMOD|AXSMOD)\b", clauses):
        return f"an {module[0]} routine makes the records"
    if layout.continued:
        return "CONTINUEIF joins lines into records"
    if VARIABLE.search(_NAMES.sub("", clauses)):
        return "a variable in IMPORT may choose the records"
    return ""


def delimiter_of(options: str) -> str | None:
    given = _DELIMITER.search(options)
    if not given or given["other"]:
        return None
    return character_of(given["text"]) if given["hex"] else given["text"] or "|"


def character_of(hex_digits: str) -> str | None:
    return chr(int(hex_digits, 16)) if re.fullmatch("[0-7][0-9A-Fa-f]", hex_digits) else None
