"""COPY's CSV and text formats, as regular expressions that also hold each field to its column's type."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from xlfuncs.systems.postgres.ddl.data_types import ANY_CHARACTER, DataType
from xlfuncs.systems.postgres.ddl.tables import PgColumn

NULL = "\U0010ffff"
"""Stands for NULL among values. It is no character of any text, and sorts last, as NULL does."""

_LINE_END = r"\r?\n"
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_ESCAPE = r"\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}|[\s\S])"
_ESCAPES = re.compile(_ESCAPE)
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


@dataclass(frozen=True)
class Format:
    is_csv: bool
    delimiter: str
    null: str

    @cached_property
    def _plain(self) -> str:
        """A character that means nothing to the format."""
        special = '"' if self.is_csv else r"\\"
        return rf"[^{self.delimiter}{special}\r\n]"

    @cached_property
    def _any_field(self) -> str:
        special = '"[^"]*+"' if self.is_csv else r"\\[\s\S]"
        return f"{self._plain}*+(?:{special}{self._plain}*+)*+"

    @cached_property
    def any_row(self) -> re.Pattern[str]:
        """Matches a row that is complete, whatever its fields."""
        special = ('"', '"[^"]*+"') if self.is_csv else (r"\\", r"\\[\s\S]")
        return re.compile(rf"(?:[^{special[0]}\n]++|{special[1]})*+\n")

    def split(self, row: str) -> list[str]:
        """The fields of one row, as written."""
        body = row.removesuffix("\n").removesuffix("\r") + self.delimiter
        field = self._any_field.replace(r"\r\n]", "]")
        return re.findall(f"({field})[{self.delimiter}]", body)

    def field(self, column: PgColumn) -> str:
        null = re.escape(self.null)
        value = self._value(column.type)
        if column.not_null and not re.fullmatch(value, self.null):
            return value
        if column.not_null:
            return rf"(?!{null}[{self.delimiter}\r\n])(?:{value})"
        return f"{value}|{null}"

    def rows(self, columns: Sequence[PgColumn], wanted: Collection[str]) -> re.Pattern[str]:
        """For findall: an empty group and the wanted fields of a row, or else all the text left."""
        ends = [f"[{self.delimiter}]"] * (len(columns) - 1) + [_LINE_END]
        fields = (
            f"(?>({'' if column.name in wanted else '?:'}{self.field(column)}){end})"
            for column, end in zip(columns, ends, strict=True)
        )
        return re.compile(rf"(){''.join(fields)}|((?s:.+))")

    def _value(self, data_type: DataType) -> str:
        if pattern := data_type.pattern:
            bare = pattern.replace(ANY_CHARACTER, self._plain)
            quoted = pattern.replace(ANY_CHARACTER, '[^"]')
            return f'{bare}|"(?:{quoted})"' if self.is_csv else bare
        if not data_type.most_characters:
            return f"{self._plain}*+|{self._any_field}"
        most = f"{{0,{data_type.most_characters}}}+"  # Spaces past the limit are cut off, not refused.
        if self.is_csv:
            return f'{self._plain}{most} *+|"[^"]{most}"|"(?:[^"]|""){most} *+"'
        return f"{self._plain}{most} *+|(?:{self._plain}|{_ESCAPE}){most} *+"

    def values(self, fields: Sequence[str]) -> Sequence[str]:
        """Without their quotes or escapes."""
        null = self.null
        special, decode = ('"', _unquoted) if self.is_csv else ("\\", _unescaped)
        if special in "".join(fields):
            return [
                NULL if field == null else decode(field) if special in field else field for field in fields
            ]
        return (
            [NULL if field == null else field for field in fields]
            if (null in fields if null else not all(fields))
            else fields
        )


def _unquoted(field: str) -> str:
    if field[0] == field[-1] == '"':
        return field[1:-1].replace('""', '"')
    return _QUOTED.sub(lambda found: found[1].replace('""', '"'), field)


def _unescaped(field: str) -> str:
    return _ESCAPES.sub(_escaped_character, field)


def _escaped_character(found: re.Match[str]) -> str:
    code = found[0][1:]
    if code[0] in "01234567" or len(code) > 1:
        byte = int(code[1:], 16) if code[0] == "x" else int(code, 8)
        return chr(byte & 0x7F)  # One byte of a longer character: only its length matters.
    return _CONTROLS.get(code, code)


def likely_formats(file_name: str, null: str | None) -> list[Format]:
    """Most likely first."""
    text = Format(False, "\t", r"\N" if null is None else null)
    csvs = [Format(True, delimiter, null or "") for delimiter in ",;\t|"]
    piped = Format(False, "|", text.null)
    return [*csvs, text, piped] if ".csv" in file_name.lower() else [text, *csvs, piped]
