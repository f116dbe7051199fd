"""The INSERT, UPDATE and DELETE statements that a load applies to each row."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from xlfuncs.files.sql_names import STRING, qualified
from xlfuncs.systems.teradata.names import TABLE_NAME, column_key, tidy_name

_VERBS = {verb[:3]: verb for verb in ("INSERT", "UPDATE", "DELETE", "EXECUTE")}
# These words are reserved, so each starts a statement wherever it stands.
_VERB = re.compile(
    r"""  "[^"]*+"
    | (?<![\w.:$\#&{%]) (?P<verb>INS(?:ERT)?|UPD(?:ATE)?|DEL(?:ETE)?|EXEC(?:UTE)?) (?:\s++(?![=,)])|(?="))""",
    re.IGNORECASE | re.VERBOSE,
)
_TABLE = re.compile(rf"(?:(?:INTO|FROM)\b\s*+)?{TABLE_NAME}", re.IGNORECASE)
_FIELD = re.compile(r':\s*+("[^"]*+"|[\w#$]++)')


class Dml(NamedTuple):
    verb: str
    table: str
    """Empty for a macro."""
    columns: tuple[str, ...] = ()
    """Those that an INSERT lists. With none, it fills the table's columns in order."""
    fields: tuple[str, ...] | None = None
    """For each value, the one field that it stores, or "". None stands for all the fields in order."""

    def fields_by_column(self, columns: Sequence[str], fields: Sequence[str]) -> dict[str, str]:
        columns, fields = self.columns or columns, fields if self.fields is None else self.fields
        return dict(zip(columns, fields, strict=True)) if len(columns) == len(fields) else {}


def read_dml(text: str, database: str) -> list[Dml]:
    text = STRING.sub("''", text)
    starts = [found for found in _VERB.finditer(text) if found["verb"]]
    return [
        _statement(_VERBS[found["verb"][:3].upper()], text[found.end() : after and after.start()], database)
        for found, after in pairwise([*starts, None])
        if found
    ]


def _statement(verb: str, text: str, database: str) -> Dml:
    if verb == "EXECUTE" or not (named := _TABLE.match(text)):
        return Dml(verb, "")
    table = qualified(tidy_name(named["name"]).removesuffix(".*"), database)
    if verb != "INSERT" or not (lists := list(bracketed_lists(text[named.end() :]))):
        return Dml(verb, table)
    columns, values = lists[:2] if lists[1:] else ([], lists[0])
    if not columns and all("=" in value for value in values):  # INSERT INTO t (a = :a, b = :b)
        columns = [value.partition("=")[0] for value in values]
    return Dml(verb, table, tuple(map(column_key, columns)), tuple(map(_stored_field, values)))


def _stored_field(value: str) -> str:
    fields = set(map(column_key, _FIELD.findall(value)))
    return fields.pop() if len(fields) == 1 and "||" not in value else ""


def bracketed_lists(text: str) -> Iterator[list[str]]:
    """The items of each outermost pair of brackets."""
    items: list[str] = []
    depth = start = 0
    for mark in re.finditer(r'"[^"]*+"|[(),]', text):
        if depth == 1 and mark[0] in ",)":
            items.append(text[start : mark.start()])
        if depth == (mark[0] != "(") and mark[0] in "(,":
            start = mark.end()
        depth = max(depth + (mark[0] == "(") - (mark[0] == ")"), 0)
        if items and not depth:
            yield items
            items = []
