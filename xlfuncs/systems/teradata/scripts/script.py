"""MultiLoad scripts, bare or inside a shell script or batch file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from xlfuncs.errors import FileError, quoted
from xlfuncs.files.shell.remarks import Lines, numbered, without_remarks
from xlfuncs.files.shell.wrappers import embedded_texts
from xlfuncs.files.sql_names import VARIABLE, same_name, teradata_name
from xlfuncs.files.text import SCRIPT_LIMIT, read_text
from xlfuncs.systems.teradata.ddl.table import Table
from xlfuncs.systems.teradata.ddl.tables import Catalogue
from xlfuncs.systems.teradata.scripts.facts import Script, Task
from xlfuncs.systems.teradata.scripts.task import TaskReader
from xlfuncs.systems.teradata.scripts.variables import Variables
from xlfuncs.systems.teradata.statements import Statement, split_statements

_MLOAD = re.compile(r"(?:(?:IMP|DEL)\w*+\s++)?MLOAD\b", re.IGNORECASE)
# Bounds the work for a file of thousands of tasks.
_MOST_CHANGES = 100
_SESSION_STARTS = {"LOGTABLE", "LOGON", "RUN", "BEGIN"}
_SQL_VERBS = {
    *("ALTER", "CHECKPOINT", "COLLECT", "COMMENT", "CREATE", "CT", "CV", "DATABASE", "DEL", "DELETE", "DROP"),
    *("EXEC", "EXECUTE", "GIVE", "GRANT", "INS", "INSERT", "LOCK", "LOCKING", "MERGE", "MODIFY", "RELEASE"),
    *("RENAME", "REPLACE", "REVOKE", "SEL", "SELECT", "UPD", "UPDATE"),
}
_SQL_SETTING = re.compile(r"(?:QUERY_BAND|SESSION|ROLE|TIME\s++ZONE)\b", re.IGNORECASE)
_DATEFORM = re.compile(r"(?:SET\s++SESSION\s++)?DATEFORM[\s=]*+(?P<form>ANSI|INT)?", re.IGNORECASE)


def read_script(path: Path, encoding: str | None, tables: Sequence[Table] = ()) -> Script:
    """`tables` give the layouts that .TABLE commands name. A file that is no script has no tasks."""
    text = read_text(path, encoding, SCRIPT_LIMIT)
    try:
        return parse_script(text, tables)
    except FileError as error:
        raise FileError(f"{path}, {error}") from None


def parse_script(text: str, tables: Sequence[Table] = ()) -> Script:
    if "MLOAD" not in text.upper():
        return Script([], 0, [])
    lines = numbered(text)
    for texts in (embedded_texts(lines), [without_remarks(lines)]):
        script = _read_texts(texts, tables, own := Catalogue())
        if own.tables and any(task.layout_tables for task in script.tasks):
            # A job may be written out above the BTEQ block that runs before it.
            script = _read_texts(texts, [*own.tables, *tables], Catalogue())
        if script.tasks:
            break
    return script


def _read_texts(texts: list[Lines], tables: Sequence[Table], own: Catalogue) -> Script:
    """`own` gathers the tables that the file creates, in BTEQ blocks too."""
    tasks: list[Task] = []
    sql_statements, warnings = 0, []
    for embedded in texts:
        run = _Run(tables, own)
        for statement in split_statements(embedded, run.warnings):
            run.read(statement)
        run.log_off()
        if run.tasks:
            tasks += run.tasks
            sql_statements += run.sql_statements
            warnings += run.warnings
    for task in tasks:
        task.created = task.created or _created(task, own)
    if any(task.created or task.layout_tables for task in tasks):
        warnings += own.warnings
    return Script(sorted(tasks, key=lambda task: task.line), sql_statements, warnings)


def _created(task: Task, own: Catalogue) -> list[Table]:
    """Copies, since an index that is built after the load costs the load nothing."""
    found = (table for name in task.targets for table in own.named(name))
    return [replace(table, keys=dict(table.keys), warnings=list(table.warnings)) for table in found]


class _Run:
    """Follows one text as MultiLoad would. A session with no task, such as BTEQ's, counts for nothing."""

    def __init__(self, tables: Sequence[Table], own: Catalogue) -> None:
        self.tasks: list[Task] = []
        self.sql_statements = 0
        self.warnings: list[str] = []
        self._tables, self._own = tables, own
        self._variables = Variables()
        self._reader: TaskReader | None = None
        self._session_sql = 0
        self._unread_lines: list[int] = []
        self._session_has_task = self._logged_on = self._logged_off = False
        self._ansi_dates: bool | None = False
        self._open_ifs = 0

    def read(self, written: Statement) -> None:
        if self._logged_off and written.verb not in _SESSION_STARTS:
            return
        self._logged_off = False
        statement = self._variables.expand(written)
        _, verb, rest = statement
        if verb == "BEGIN" and _MLOAD.match(rest):
            self._end_task(ended=False)
            self._begin_task(statement)
        elif verb == "END" and (not rest or _MLOAD.match(rest)):
            self._end_task(ended=True)
        elif verb in ("LOGOFF", "QUIT", "EXIT"):
            if not self._open_ifs:
                self.log_off()
        elif self._reader:
            tables = [*self._tables, *self._own.tables] if verb == "TABLE" else []
            self._reader.read(statement, tables, ansi_dates=self._ansi_dates)
        else:
            self._own.read(statement)
            self._count_sql(written)
        self._follow_setting(verb, rest)

    def _count_sql(self, statement: Statement) -> None:
        line, verb, rest = statement
        self._session_sql += verb in _SQL_VERBS or (verb == "SET" and bool(_SQL_SETTING.match(rest)))
        self._logged_on |= verb == "LOGON"
        if verb == "RUN" or (not verb and VARIABLE.match(rest)):
            self._unread_lines.append(line)

    def _follow_setting(self, verb: str, rest: str) -> None:
        if dates := _DATEFORM.match(f"{verb} {rest}"):
            self._ansi_dates = (
                dates["form"].upper() == "ANSI" if dates["form"] and not self._open_ifs else None
            )
        elif verb == "SET":
            self._variables.assign(rest, conditional=bool(self._open_ifs))
        elif verb == "ACCEPT":
            self._variables.forget(rest)
        elif verb == "IF" and rest.upper().endswith("THEN"):  # BTEQ's .IF has its action after THEN.
            self._open_ifs += 1
        elif verb == "ENDIF":
            self._open_ifs = max(self._open_ifs - 1, 0)

    def _begin_task(self, begin: Statement) -> None:
        self._reader, self._session_has_task = TaskReader(begin, self._own.database), True
        task = self._reader.task
        task.created = _created(task, self._own)
        task.warnings += (
            f"line {line}: the script changes {quoted(name)} before the load, and we do not follow that; "
            "check nusis, index_bytes, fallback and journal"
            for line, name in self._own.changed_elsewhere[-_MOST_CHANGES:]
            if any(same_name(teradata_name(name), teradata_name(target)) for target in task.targets)
        )

    def _end_task(self, *, ended: bool) -> None:
        if self._reader:
            task = self._reader.finish()
            if not ended:
                task.warnings.append(f"line {task.line}: the task has no END MLOAD; check that it is whole")
            self.tasks.append(task)
            self._reader = None

    def log_off(self) -> None:
        self._end_task(ended=False)
        if self._session_has_task:
            self.sql_statements += self._session_sql
            # With no LOGON in sight, the first file or variable holds it.
            self.warnings += (
                f"line {line}: SQL in a variable or another file is not counted; check sql_statements"
                for line in self._unread_lines[0 if self._logged_on else 1 :]
            )
        self._session_sql, self._unread_lines, self._own.database = 0, [], ""
        self._session_has_task = self._logged_on = self._ansi_dates = False
        self._logged_off = True
