"""Teradata DDL: the tables that a run of statements leaves."""

import re
from collections.abc import Callable
from itertools import chain, islice

from xlfuncs.errors import quoted
from xlfuncs.files.shell.remarks import numbered, without_remarks
from xlfuncs.files.sql_names import CREATE_INDEX, CREATE_TABLE, STRING, qualified
from xlfuncs.systems.teradata.ddl.table import TableDefinition, add_indexes, define, set_options, sql_words
from xlfuncs.systems.teradata.names import TABLE_NAME, name_parts, table_key, tidy_name
from xlfuncs.systems.teradata.statements import Statement, split_statements

_TABLE = re.compile(rf"(?:CT|{CREATE_TABLE}|ALTER\s++TABLE)\s++{TABLE_NAME}", re.IGNORECASE)
_INDEX = re.compile(rf"{CREATE_INDEX}|DROP\s++INDEX\b", re.IGNORECASE)
_JOIN_INDEX = re.compile(r"CREATE\s++(?:JOIN|HASH)\s++INDEX\b", re.IGNORECASE)
_CREATES = re.compile(f"{CREATE_TABLE}|{CREATE_INDEX}|{_JOIN_INDEX.pattern}", re.IGNORECASE)
_DATABASE = re.compile(r"(?:SET\s++SESSION\s++)?DATABASE\s++(\S++)$", re.IGNORECASE)
_RENAME = re.compile(r'RENAME\s++TABLE\s++((?:"[^"]*+"|\S)++)\s++(?:TO|AS)\s++(.++)', re.IGNORECASE)
_INDEXED_TABLE = re.compile(rf"\bON\s++{TABLE_NAME}", re.IGNORECASE)


TableLookup = Callable[[str], list[TableDefinition]]


def parse_ddl(text: str) -> "Catalogue":
    catalogue = Catalogue()
    for statement in split_statements(without_remarks(numbered(text)), catalogue.warnings):
        catalogue.read(statement)
    return catalogue


class Catalogue:
    def __init__(self) -> None:
        self.tables: list[TableDefinition] = []
        self.warnings: list[str] = []
        """Those about no one table."""
        self.database = ""
        self.changes_to_undefined: list[tuple[int, str]] = []
        """The line and table of each ALTER, RENAME or index statement on a table that is not defined here."""
        self._by_last_name: dict[str, dict[str, TableDefinition]] = {}
        self._by_parts: dict[tuple[str, ...], dict[str, TableDefinition]] = {}

    def named(self, name: str) -> list[TableDefinition]:
        """The last definition of each table that the name may mean. Two show that it is ambiguous."""
        parts = name_parts(name)
        namesakes = self._by_last_name.get(parts[-1], {})
        if exact := namesakes.get(table_key(name)):
            return [exact]
        groups = [self._by_parts.get(key, {}) for key in (parts, parts[-1:])] if parts[1:] else [namesakes]
        return list(islice(chain.from_iterable(group.values() for group in groups), 2))

    def add(self, table: TableDefinition) -> None:
        self.tables.append(table)
        key = table_key(qualified(table.name, table.database))
        self._by_last_name.setdefault(table.parts[-1], {})[key] = table
        self._by_parts.setdefault(table.parts, {})[key] = table

    def read(self, statement: Statement) -> None:
        line, verb, rest = statement
        text = f"{verb} {rest}"
        if (database := _DATABASE.match(text)) or verb == "LOGON":
            self.database = database[1] if database else ""
        if renaming := _RENAME.match(text):
            self._rename(line, renaming[1], renaming[2])
        head = _TABLE.match(text)
        named = head or (_INDEX.match(text) and _INDEXED_TABLE.search(text))
        if joined := _JOIN_INDEX.match(text):
            self.warnings.append(
                f"line {line}: a join or hash index is not sized; the traditional MultiLoad protocol needs "
                "any on its targets dropped before the load"
            )
        if _CREATES.search(STRING.sub("", rest if named or joined else text)):
            self.warnings.append(
                f"line {line}: a CREATE here is not counted; start it on its own line, or check what it adds"
            )
        if not named:
            return
        name = tidy_name(named["name"])
        if head and verb != "ALTER":
            self.add(table := TableDefinition(name.replace('"', ""), line, self.database))
            define(table, sql_words(text[head.end() :]))
        elif len(found := self.named(qualified(name, self.database))) != 1:
            self.changes_to_undefined.append((line, qualified(name, self.database)))
            self.warnings.append(
                f"line {line}: {verb} names {quoted(name)}, which is not one table defined above"
            )
        elif verb == "DROP" or (words := sql_words(text[head.end() :] if head else rest)) is None:
            found[0].unknown = f"line {line}: we cannot tell which indexes this {verb} statement leaves"
        elif head:
            set_options(found[0], " ".join(words))
            if {"ADD", "DROP", "RENAME"} & set(words):
                found[0].warnings.append(f"line {line}: changes to columns are not followed; use SHOW TABLE")
        else:
            add_indexes(found[0], " ".join(words), line)

    def _rename(self, line: int, old: str, new: str) -> None:
        """The old name stands until it is reused, since the load may come before the swap."""
        new = qualified(new.replace('"', ""), old.rpartition(".")[0].replace('"', ""))
        if len(found := self.named(qualified(old, self.database))) == 1:
            self.add(found[0].copy(new))
            return
        self.changes_to_undefined.append((line, qualified(new, self.database)))
        for table in self.named(qualified(new, self.database)):
            table.unknown = f"line {line}: {quoted(old)} takes its name, and is not defined; use SHOW TABLE"
