"""Teradata DDL: the tables that a run of statements leaves."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from xlfuncs.errors import quoted
from xlfuncs.files.shell.remarks import numbered, without_remarks
from xlfuncs.files.sql_names import CREATE_INDEX, CREATE_TABLE, STRING, qualified, same_name, teradata_name
from xlfuncs.files.text import SCRIPT_LIMIT, read_text
from xlfuncs.systems.teradata.ddl.table import Table, add_indexes, define, set_options, sql_words
from xlfuncs.systems.teradata.statements import Statement, split_statements

_NAME = r'(?P<name>(?:"[^"]*+"|\s*+\.\s*+|[^\s,("])++)'
_TABLE = re.compile(rf"(?:CT|{CREATE_TABLE}|ALTER\s++TABLE)\s++{_NAME}", re.IGNORECASE)
_INDEX = re.compile(rf"{CREATE_INDEX}|DROP\s++INDEX\b", re.IGNORECASE)
_JOIN_INDEX = re.compile(r"CREATE\s++(?:JOIN|HASH)\s++INDEX\b", re.IGNORECASE)
_CREATES = re.compile(f"{CREATE_TABLE}|{CREATE_INDEX}|{_JOIN_INDEX.pattern}", re.IGNORECASE)
_DATABASE = re.compile(r"(?:SET\s++SESSION\s++)?DATABASE\s++(\S++)$", re.IGNORECASE)
_RENAME = re.compile(r'RENAME\s++TABLE\s++((?:"[^"]*+"|\S)++)\s++(?:TO|AS)\s++(.++)', re.IGNORECASE)
_INDEXED_TABLE = re.compile(rf"\bON\s++{_NAME}", re.IGNORECASE)


def read_ddl(path: Path, encoding: str | None) -> tuple[list[Table], list[str]]:
    """The tables, and the warnings that are about no one table."""
    return parse_ddl(read_text(path, encoding, SCRIPT_LIMIT))


def parse_ddl(text: str) -> tuple[list[Table], list[str]]:
    catalogue = Catalogue()
    for statement in split_statements(without_remarks(numbered(text)), catalogue.warnings):
        catalogue.read(statement)
    return catalogue.tables, catalogue.warnings


def tables_named(name: str, tables: Iterable[Table]) -> list[Table]:
    """The last definition of each table that the name may mean."""
    wanted = teradata_name(name)
    latest = {
        _spelling(table.name, table.database): table for table in tables if same_name(table.parts, wanted)
    }
    exact = latest.get(_spelling(name))
    return [exact] if exact else list(latest.values())


def _spelling(name: str, database: str = "") -> str:
    """Keeps apart the tables of databases that are held in different variables."""
    return re.sub('["{}]', "", qualified(name, database)).upper()


class Catalogue:
    def __init__(self) -> None:
        self.tables: list[Table] = []
        self.warnings: list[str] = []
        self.database = ""
        self.changed_elsewhere: list[tuple[int, str]] = []
        """The line and table of each ALTER, RENAME or index statement on a table that is not defined here."""
        self._by_last_name: dict[str, dict[str, Table]] = {}

    def named(self, name: str) -> list[Table]:
        namesakes = self._by_last_name.get(teradata_name(name)[-1], {})
        exact = namesakes.get(_spelling(name))
        return [exact] if exact else tables_named(name, namesakes.values())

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
        name = ".".join(part.strip() for part in named["name"].split("."))
        if head and verb != "ALTER":
            self._add(table := Table(name.replace('"', ""), line, self.database))
            define(table, sql_words(text[head.end() :]))
        elif len(found := self.named(qualified(name, self.database))) != 1:
            self.changed_elsewhere.append((line, qualified(name, self.database)))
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

    def _add(self, table: Table) -> None:
        self.tables.append(table)
        self._by_last_name.setdefault(table.parts[-1], {})[_spelling(table.name, table.database)] = table

    def _rename(self, line: int, old: str, new: str) -> None:
        """The old name stands until it is reused, since the load may come before the swap."""
        new = qualified(new.replace('"', ""), old.rpartition(".")[0].replace('"', ""))
        if len(found := self.named(qualified(old, self.database))) == 1:
            self._add(replace(found[0], name=new, keys=dict(found[0].keys)))
            return
        self.changed_elsewhere.append((line, qualified(new, self.database)))
        for table in self.named(qualified(new, self.database)):
            table.unknown = f"line {line}: {quoted(old)} takes its name, and is not defined; use SHOW TABLE"
