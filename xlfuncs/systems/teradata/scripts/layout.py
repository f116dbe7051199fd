"""The fields of an input record, whichever utility declares them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xlfuncs.errors import quoted
from xlfuncs.files.sql_names import VARIABLE
from xlfuncs.systems.teradata.ddl.catalogue import TableLookup
from xlfuncs.systems.teradata.ddl.data_types import LENGTH_PREFIX, read_type
from xlfuncs.systems.teradata.names import column_key
from xlfuncs.systems.teradata.statements import Statement

_FIELD = re.compile(
    r'(?P<name>"[^"]*+"|[^\s*]++)?\s*+(?:(?P<start>\*|\d++(?!\w))\s*+)?(?P<rest>.*)', re.DOTALL
)
_VALUE = re.compile(r"=\s*+[^\s']++|'[^']*+'")
_PART = re.compile(r"""\s*+(?:'(?P<constant>[^']*+)'|:?(?P<field>\w++|"[^"]*+"))\s*+(?P<more>\|\|)?""")


class SessionSettings(NamedTuple):
    """The settings that change a field's width. None is a setting that a variable or a condition decides."""

    ansi_dates: bool | None = False
    character_bytes: int | None = 1


class Field(NamedTuple):
    name: str
    width: int = 0
    sent: bool = True
    """Whether it goes to the database."""
    unknown: str = ""
    """Why its width is not known, if it is not."""
    derived: bool = False


class TableFields(NamedTuple):
    """Stands for a field for each column of a table."""

    name: str
    line: int
    session: SessionSettings
    delimited: bool = False

    def fields(self, named: TableLookup) -> Iterator["Field | TableFields"]:
        if len(found := named(self.name)) != 1 or not found[0].columns:
            yield self
            return
        why = f"line {self.line}: we do not know the widths of a schema that is generated for text; name data"
        for column, declaration in found[0].columns.items():
            yield (
                Field(column, unknown=why)
                if self.delimited
                else declared_field(self.line, column, declaration, self.session)
            )


class RecordLayout(NamedTuple):
    line: int = 0
    parts: tuple[Field | TableFields, ...] = ()
    doubt: str = ""
    """Why these may not be all its fields, if they may not."""
    continued: bool = False

    @property
    def fields(self) -> list[Field]:
        return [part for part in self.parts if isinstance(part, Field)]

    @property
    def tables(self) -> list[TableFields]:
        """Those whose columns are still to be filled in."""
        return [part for part in self.parts if isinstance(part, TableFields)]

    @property
    def using_bytes(self) -> int:
        return sum(field.width for field in self.fields if field.sent)

    @property
    def unknown(self) -> str:
        """Why `using_bytes` is not the whole width, if it is not."""
        missing = (
            f"line {table.line}: the layout is that of table {quoted(table.name)}, whose DDL is missing or "
            "ambiguous"
            for table in self.tables
        )
        reasons = (self.doubt, *missing, *(field.unknown for field in self.fields if field.sent))
        return next(
            filter(None, reasons), "" if self.using_bytes else f"line {self.line}: no field is defined"
        )

    @property
    def matches_the_file(self) -> bool:
        """Whether a delimited record holds just these fields, in this order."""
        return bool(self.parts) and not (
            self.doubt or self.tables or any(field.derived for field in self.fields)
        )

    def filled(self, named: TableLookup) -> "RecordLayout":
        parts = ([part] if isinstance(part, Field) else part.fields(named) for part in self.parts)
        return self._replace(parts=tuple(field for fields in parts for field in fields))


def declared_field(line: int, name: str, declaration: str, session: SessionSettings) -> Field:
    known, key = read_type(declaration, ansi_dates=bool(session.ansi_dates)), column_key(name)
    if not known:
        return Field(key, unknown=f"line {line}: field {quoted(name)} has no type of known width")
    if known.name == "DATE" and session.ansi_dates is None:
        why = "a DATE's width depends on DATEFORM, which a variable or a condition decides"
        return Field(key, unknown=f"line {line}: {why}")
    if not known.name.endswith("CHAR"):
        return Field(key, known.width)
    if not session.character_bytes:
        return Field(
            key, unknown=f"line {line}: the width of text depends on the character set, which is a variable"
        )
    prefix = LENGTH_PREFIX * (known.name == "VARCHAR")
    return Field(key, (known.width - prefix) * session.character_bytes + prefix)


class LayoutReader:
    """A LAYOUT command of MultiLoad or TPump, with the FIELD, FILLER and TABLE commands after it."""

    def __init__(self, line: int, *, continued: bool = False) -> None:
        self.parts: list[Field | TableFields] = []
        self._start = RecordLayout(line, continued=continued)
        self._widths: dict[str, int] = {}

    @property
    def layout(self) -> RecordLayout:
        return self._start._replace(parts=tuple(self.parts))

    def doubt(self, line: int, why: str) -> None:
        self._start = self._start._replace(doubt=self._start.doubt or f"line {line}: {why}")

    def add_field(self, statement: Statement, session: SessionSettings) -> None:
        line, verb, rest = statement
        if VARIABLE.search(_VALUE.sub("", rest)):
            self.doubt(line, "a variable stands in a field, and may hide its width or more fields")
            return
        written = _FIELD.match(rest)
        assert written
        name = written["name"] or ""
        field = declared_field(line, name, written["rest"], session)._replace(sent=verb == "FIELD")
        if field.sent and not written["start"]:
            if (width := self._joined_width(written["rest"])) is None:
                self.doubt(line, f"field {quoted(name)} has no type of known width")
                return
            field = Field(field.name, width, derived=True)
        if not field.unknown:
            self._widths[field.name] = field.width
        self.parts.append(field)

    def _joined_width(self, expression: str) -> int | None:
        """A derived field joins earlier fields and constants with ||."""
        width = at = 0
        while part := _PART.match(expression, at):
            if part["field"] and column_key(part["field"]) not in self._widths:
                return None
            width += self._widths[column_key(part["field"])] if part["field"] else len(part["constant"])
            if not part["more"]:
                return width
            at = part.end()
        return None
