"""One FastLoad job. Its DEFINE, SET RECORD and RECORD commands may stand before or after BEGIN LOADING."""

import re

from xlfuncs.files.sql_names import STRING, VARIABLE, qualified
from xlfuncs.systems.teradata.names import TABLE_NAME, tidy_name
from xlfuncs.systems.teradata.scripts.dml import read_dml
from xlfuncs.systems.teradata.scripts.facts import Import, Task
from xlfuncs.systems.teradata.scripts.imports import QUOTING, delimiter_of
from xlfuncs.systems.teradata.scripts.layout import LayoutReader, SessionSettings, TableFields, declared_field
from xlfuncs.systems.teradata.scripts.options import option, read_number
from xlfuncs.systems.teradata.statements import Statement

_I = re.IGNORECASE
_FIELD = re.compile(r'(?P<name>"[^"]*+"|(?<![\w#$])[\w#$]++)\s*+\((?P<type>(?:[^()]|\([^()]*+\))*+)\)')
_SOURCE = re.compile(
    r"""\b(?P<kind>FILE|DDNAME|INMOD)\s*+[=\s]\s*+(?!\()(?P<name>"[^"]*+"|'[^']*+'|\S++)""", _I
)
_BOUNDS = re.compile(r"(?P<first>[0-9]{1,14})?\s*+(?:THRU\s++(?P<last>[0-9]{1,14}))?", _I)


class FastLoadReader:
    def __init__(self) -> None:
        self.task: Task | None = None
        self._fields: LayoutReader | None = None
        self._source = Import("", "FORMATTED")
        self._earlier_sources: list[Import] = []
        self._sessions: Statement | None = None
        self._database = ""

    def begin(self, command: Statement, database: str) -> Task:
        self.task, self._database = Task("fastload", "fastload", "import", command.line), database
        if target := re.match(rf"LOADING\s++{TABLE_NAME}", command.rest, _I):
            self.task.tables = [tidy_name(target["name"])]
            self.task.targets = [qualified(self.task.tables[0], database)]
        if errors := re.search(rf"\bERRORFILES\s++{TABLE_NAME}", command.rest, _I):
            self.task.work_tables = [qualified(tidy_name(errors["name"]), database)]
        self.task.checkpoint = read_number(
            self.task, "checkpoint", command.line, option(command, "CHECKPOINT")
        )
        self._add_inserts(command.rest)  # A dotted command needs no semicolon.
        return self.task

    def read(self, statement: Statement, session: SessionSettings) -> bool:
        """Whether the statement was FastLoad's own."""
        line, verb, rest = statement
        if verb in ("DEFINE", "DEF"):
            self._define(line, rest, session)
        elif verb == "SET" and (record := re.match(r"RECORD\s++(\w++)", rest, _I)):
            delimiter = delimiter_of(re.sub(r'"([^"\']++)"', r"'\1'", rest, count=1))
            marks = re.findall(r"'([^'])'", rest.upper().partition("QUOTE")[2])
            quote = "".join(dict.fromkeys(marks)) or '"' if QUOTING.search(rest) else ""
            self._source = self._source._replace(format=record[1].upper(), delimiter=delimiter, quote=quote)
        elif verb == "RECORD" and (bounds := _BOUNDS.fullmatch(rest)):
            first, last = max(int(bounds["first"] or 1), 1), int(bounds["last"] or 0) or None
            self._source = self._source._replace(first=first, last=last)
        elif verb in ("RECORD", "AXSMOD"):
            self._source = self._source._replace(uncountable=f"{verb} may choose the records")
        elif verb == "SESSIONS":
            self._sessions = statement
        elif verb in ("INSERT", "INS") and self.task:
            self._add_inserts(f"{verb} {rest}")
        else:
            return False
        return True

    def _define(self, line: int, rest: str, session: SessionSettings) -> None:
        if self.task and self.task.dml and self._source.file:  # An INSERT has loaded that file.
            self._earlier_sources.append(self._laid_out_source(self.task, session))
            self._source = self._source._replace(file="")
            self._fields = None if _FIELD.match(rest) else self._fields
        self._fields = self._fields or LayoutReader(line)
        if source := _SOURCE.search(rest):
            why = "an INMOD routine makes the records" if source["kind"].upper() == "INMOD" else ""
            self._source = self._source._replace(
                file=source["name"].strip("'\","), uncountable=why or self._source.uncountable
            )
            self._add_inserts(rest[source.end() :])
        fields = STRING.sub("''", rest[: source.start()] if source else rest)
        self._fields.parts += (
            declared_field(line, field["name"], field["type"], session) for field in _FIELD.finditer(fields)
        )
        if _FIELD.sub("", fields).strip(", \t\n") or VARIABLE.search(fields):
            self._fields.doubt(line, "part of DEFINE is a variable, or cannot be read")

    def _add_inserts(self, text: str) -> None:
        if self.task:
            self.task.dml += read_dml(text, self._database)

    def _laid_out_source(self, task: Task, session: SessionSettings) -> Import:
        fields = self._fields or LayoutReader(task.line)
        if not fields.parts and task.dml and task.dml[0].fields is None:
            fields.parts.append(TableFields(task.dml[0].table, task.line, session))
        return self._source._replace(layout=fields.layout)

    def finish(self, session: SessionSettings) -> Task | None:
        """None for BEGIN LOADING and END LOADING with no DEFINE or INSERT, which only release a lock."""
        if not (task := self.task) or not (task.dml or self._fields):
            return None
        task.imports = [*self._earlier_sources, self._laid_out_source(task, session)]
        task.warn_of_several_imports()
        task.dml_per_row, task.updates = 1, False
        if self._sessions:
            task.sessions = read_number(
                task, "sessions", self._sessions.line, "".join(self._sessions.rest.split()[:1])
            )
        return task
