"""A MultiLoad LAYOUT: the fields of an input record."""

import re
from collections.abc import Sequence

from xlfuncs.errors import quoted
from xlfuncs.files.sql_names import VARIABLE
from xlfuncs.systems.teradata.ddl.data_types import read_type
from xlfuncs.systems.teradata.ddl.table import Table
from xlfuncs.systems.teradata.ddl.tables import tables_named
from xlfuncs.systems.teradata.statements import Statement

_FIELD = re.compile(
    r'(?P<name>"[^"]*+"|[^\s*]++)?\s*+(?:(?P<start>\*|\d++(?!\w))\s*+)?(?P<rest>.*)', re.DOTALL
)
_VALUE = re.compile(r"=\s*+[^\s']++|'[^']*+'")
_PART = re.compile(r"""\s*+(?:'(?P<constant>[^']*+)'|:?(?P<field>\w++|"[^"]*+"))\s*+(?P<more>\|\|)?""")


class Layout:
    def __init__(self, line: int) -> None:
        self.line = line
        self.using_bytes = 0
        self.sent: list[bool] = []
        self.derived = self.continued = False
        self.unknown = ""
        """Why `using_bytes` is not the whole width, if it is not."""
        self._widths: dict[str, int] = {}

    def doubt(self, line: int, why: str) -> None:
        self.unknown = self.unknown or f"line {line}: {why}"

    def add_field(self, statement: Statement, *, ansi_dates: bool | None) -> None:
        field = _FIELD.match(statement.rest)
        assert field
        name, sent = field["name"] or "", statement.verb == "FIELD"
        if VARIABLE.search(_VALUE.sub("", statement.rest)):
            self.doubt(statement.line, "a variable stands in a field, and may hide its width or more fields")
            return
        if field["start"] or not sent:
            width = self._width(statement.line, field["rest"], ansi_dates=ansi_dates, sent=sent)
            self.sent.append(sent)
        else:
            width, self.derived = self._joined_width(field["rest"]), True
        if width is not None:
            self._widths[name.upper()] = width
            self.using_bytes += width * sent
        elif sent:
            self.doubt(statement.line, f"field {quoted(name)} has no type of known width")

    def add_table(self, line: int, name: str, tables: Sequence[Table], *, ansi_dates: bool | None) -> None:
        found = tables_named(name, tables)
        if len(found) != 1 or not found[0].columns:
            self.doubt(line, f"the layout is that of table {quoted(name)}, whose DDL is missing or ambiguous")
            return
        for column, declaration in found[0].columns.items():
            self.sent.append(True)
            if width := self._width(line, declaration, ansi_dates=ansi_dates, sent=True):
                self.using_bytes += width
            else:
                self.doubt(line, f"column {quoted(column)} has no type of known width")

    def _width(self, line: int, declaration: str, *, ansi_dates: bool | None, sent: bool) -> int | None:
        known = read_type(declaration, ansi_dates=bool(ansi_dates))
        if known and known.name == "DATE" and ansi_dates is None and sent:
            self.doubt(line, "a DATE's width depends on DATEFORM, which a variable or a condition decides")
        return known.width if known else None

    def _joined_width(self, expression: str) -> int | None:
        """A derived field joins earlier fields and constants with ||."""
        width = at = 0
        while part := _PART.match(expression, at):
            if part["field"] and part["field"].upper() not in self._widths:
                return None
            width += self._widths[part["field"].upper()] if part["field"] else len(part["constant"])
            if not part["more"]:
                return width
            at = part.end()
        return None
