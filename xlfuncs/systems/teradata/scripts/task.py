"""One MultiLoad task, from BEGIN MLOAD to END MLOAD."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from xlfuncs.errors import quoted
from xlfuncs.files.sql_names import STRING, VARIABLE, qualified
from xlfuncs.systems.teradata.ddl.table import Table
from xlfuncs.systems.teradata.scripts.facts import Task
from xlfuncs.systems.teradata.scripts.imports import read_import
from xlfuncs.systems.teradata.scripts.layout import Layout
from xlfuncs.systems.teradata.statements import Statement

MOST_TABLES = 5
MOST_STATEMENTS = 100
_I = re.IGNORECASE
_OPTIONS = "WORKTABLES|ERRORTABLES|ERRLIMIT|CHECKPOINT|SESSIONS|TENACITY|SLEEP|AMPCHECK|NOTIFY"
_TARGET = re.compile(rf'\s*+(?!(?:{_OPTIONS})\s)((?:"[^"]*+"|\s*+\.\s*+|[^\s,"])++)\s*+(,)?', _I)
# A variable here is a name or a number. Anywhere else in BEGIN MLOAD it may be whole options.
_VALUES = re.compile(
    r"\b(?:ERRORTABLES\s++(?:[^\s,]++\s++[^\s,]++\s*+,\s*+)*+\S++\s++\S++"
    rf"|(?:TABLES?|{_OPTIONS})\s++(?:[^\s,]++\s*+,\s*+)*+\S++)",
    _I,
)
# The same for IMPORT, from its LAYOUT on, where a variable may be whole APPLY clauses.
_IMPORT_VALUES = re.compile(
    r"(?:[-+*/=<>|(,]|\b(?:LAYOUT|APPLY|WHERE|AND|OR|NOT|LIKE|BETWEEN|FROM|FOR|THRU|DELIMITER|VARTEXT"
    r"|FORMAT(?!\s++VARTEXT))\b)\s*+"
    r'"?\w*+(?:\$\([^()]*+\)|`[^`]*+`|\{\{[^{}]*+\}\}|[$&%!#][^\s,]++)',
    _I,
)
_LABEL_OPTION = re.compile(
    r"\b(?:DO\s++INSERT\s++FOR|MARK|IGNORE)\s++(?:(?:DUPLICATE|MISSING|EXTRA|INSERT|UPDATE|DELETE)\s++){0,2}ROWS\b",
    _I,
)
# These words are reserved, so each starts a statement wherever it stands.
_DML = re.compile(
    r'"[^"]*+"|(?<![\w.:$#&{%])(INS(?:ERT)?|UPD(?:ATE)?|DEL(?:ETE)?)(?:\s++(?![=,)])|(?="))', _I
)
_DML_VERBS = {"INSERT", "INS", "UPDATE", "UPD", "DELETE", "DEL"}
_HARMLESS = {"SET", "ACCEPT", "DISPLAY", "ROUTE", "SYSTEM", "DATEFORM", "PAUSE", "IF", "ELSE", "ENDIF"}
_FILE = re.compile(r"""\bINFILE\s*+(?P<file>"[^"]*+"|'[^']*+'|\S++)""", _I)


@dataclass
class _Label:
    statements: int = 0
    updates: bool = False
    hidden: bool = False


class TaskReader:
    def __init__(self, begin: Statement, database: str) -> None:
        head = re.match(r"(?P<kind>\w*?)\s*+MLOAD\s*+(?:TABLES?\b)?", begin.rest, _I)
        assert head
        kind = "delete" if head["kind"].upper().startswith("DEL") else "import"
        self.task = Task(kind, begin.line, _targets(begin.rest, head.end()))
        self.task.targets = [qualified(name, database) for name in self.task.tables]
        self.task.checkpoint = self._number(begin, "checkpoint")
        options = _VALUES.sub("", f"TABLES {begin.rest[head.end() :]}")
        if "checkpoint" not in self.task.lines and VARIABLE.search(options):
            self.task.lines["checkpoint"] = begin.line
            self.task.unknown["checkpoint"] = f"line {begin.line}: a variable may hide CHECKPOINT"
        self.task.sessions = self._number(begin, "sessions")
        self._database = database
        self._layouts: dict[str, Layout] = {}
        self._labels: dict[str, _Label] = {}
        self._open: Layout | _Label | None = None
        self._imports: list[Statement] = []

    def _number(self, begin: Statement, option: str) -> int | None:
        if not (given := re.search(rf"(?<![^\s,]){option}(?![\w.])\s*+(\S*+)", begin.rest, _I)):
            return None
        self.task.lines[option] = begin.line
        if re.fullmatch(r"[0-9]{1,14}", given[1]):
            return int(given[1])
        why = f"line {begin.line}: {option.upper()} is {quoted(given[1])}, not a number"
        if option == "checkpoint":
            self.task.unknown[option] = why
        elif given[1] != "*":
            self.task.warnings.append(f"{why}; the size does not depend on it")
        return None

    def read(self, statement: Statement, tables: Sequence[Table], *, ansi_dates: bool | None) -> None:
        line, verb, rest = statement
        if verb == "LAYOUT":
            self._open = self._new_layout(line, rest.upper().split())
        elif verb == "DML" and (label := re.match(r"(?:LABEL\s++)?(\S++)", rest, _I)):
            self._open = self._labels[label[1].upper()] = _Label(hidden=label[1].upper() in self._labels)
            _count_dml(self._open, _LABEL_OPTION.sub("", rest[label.end() :]))
        elif verb == "IMPORT":
            self._open = None
            self._imports.append(statement)
        elif verb in ("FIELD", "FILLER") and isinstance(self._open, Layout):
            self._open.add_field(statement, ansi_dates=ansi_dates)
        elif verb == "TABLE" and isinstance(self._open, Layout):
            self.task.layout_tables.append(name := qualified("".join(rest.split()[:1]), self._database))
            self._open.add_table(line, name, tables, ansi_dates=ansi_dates)
        elif verb in _DML_VERBS and isinstance(self._open, _Label):
            _count_dml(self._open, f"{verb} {rest}")
        elif verb == "IF":
            self.task.warnings.append(f"line {line}: every branch of .IF is counted, so the size may be high")
        elif verb in _HARMLESS or self.task.kind == "delete":
            pass
        elif isinstance(self._open, Layout):
            self._open.doubt(
                line,
                "part of the layout comes from a variable, another file or shell logic, or cannot be read",
            )
        elif self._open:
            self._open.hidden = True
        else:
            self.task.warnings.append(f"line {line}: this is no command that we know; check what it adds")

    def _new_layout(self, line: int, words: list[str]) -> Layout:
        layout, name, options = Layout(line), "".join(words[:1]), " ".join(words[1:])
        layout.continued = "CONTINUEIF" in options
        if name in self._layouts:
            layout.doubt(line, "the layout is defined more than once, and we cannot tell which applies")
        if VARIABLE.search(options):
            layout.doubt(line, "fields may come from a variable")
        self._layouts[name] = layout
        return layout

    def finish(self) -> Task:
        task = self.task
        if task.kind == "delete":
            task.using_bytes, task.dml_per_row, task.updates = 0, 0, False
            task.warnings.append(
                f"line {task.line}: a delete task has no work table; the journal of the rows that it deletes "
                "is not sized"
            )
        elif self._imports:
            self._apply_imports()
        else:
            why = f"line {task.line}: the task has no IMPORT command"
            task.unknown |= dict.fromkeys(("using_bytes", "dml_per_row", "updates"), why)
        statements = sum(label.statements for label in self._labels.values())
        for count, most, what in (
            (len(task.tables), MOST_TABLES, "target tables"),
            (statements, MOST_STATEMENTS, "DML statements"),
        ):
            if count > most:
                task.warnings.append(
                    f"line {task.line}: the task has {count} {what} and MultiLoad allows {most}; split it"
                )
        if not task.tables:
            task.warnings.append(f"line {task.line}: BEGIN MLOAD names no target table")
        return task

    def _apply_imports(self) -> None:
        task, widths, applied = self.task, [], []
        for statement in self._imports:
            file = _FILE.search(statement.rest)
            options = statement.rest[file.end() if file else 0 :]
            clauses = STRING.sub("''", options)
            layout = self._layout(statement.line, clauses)
            widths.append((layout.using_bytes, layout.line))
            applied.append(self._applied(statement.line, clauses))
            task.imports.append(
                source := read_import(file["file"].strip("'\"") if file else "", options, layout)
            )
            if source.uncountable:
                task.warnings.append(f"line {statement.line}: {source.uncountable}, so no file gives rows")
        if "using_bytes" not in task.unknown:
            task.using_bytes, task.lines["using_bytes"] = max(widths)
        if "dml_per_row" in task.unknown:
            task.unknown["updates"] = task.unknown["dml_per_row"]
        else:
            task.dml_per_row = max(sum(label.statements for label in labels) for labels in applied)
            task.updates = any(label.updates for labels in applied for label in labels)
            task.lines |= dict.fromkeys(("dml_per_row", "updates"), self._imports[0].line)
        if len(self._imports) > 1:
            task.warnings.append(
                f"line {task.line}: the task has {len(self._imports)} IMPORT commands, and we take the "
                "widest layout and the most DML of any; give rows as their total"
            )

    def _layout(self, line: int, clauses: str) -> Layout:
        named = re.search(r"\bLAYOUT\s++(\S++)", clauses, _I)
        layout = self._layouts.get(named[1].upper() if named else "") or Layout(line)
        if not layout.using_bytes:
            layout.doubt(line, "IMPORT names no layout that the task defines with a field")
        if layout.unknown:
            self.task.unknown.setdefault("using_bytes", layout.unknown)
        return layout

    def _applied(self, line: int, clauses: str) -> list[_Label]:
        labels, why = [], ""
        for name, following in re.findall(r"\bAPPLY\s++(\S++)(?=\s*+(\S*+))", clauses, _I):
            label = self._labels.get(name.upper())
            if not label or label.hidden or not label.statements:
                why = f"label {quoted(name)} is not defined just once, or not all its statements can be read"
            else:
                labels.append(label)
            if following.upper().startswith("WHERE"):
                self.task.warnings.append(
                    f"line {line}: APPLY {quoted(name)} is conditional, and is counted for every row; type "
                    "dml_per_row if you know the average"
                )
        *_, from_layout = re.split(r"\b(?=LAYOUT\s)", clauses, maxsplit=1, flags=_I)
        if VARIABLE.search(_IMPORT_VALUES.sub("", from_layout)):
            why = why or "a variable may hide more APPLY clauses"
        if why or not labels:
            self.task.unknown.setdefault("dml_per_row", f"line {line}: {why or 'IMPORT has no APPLY clause'}")
        return labels


def _targets(options: str, at: int) -> list[str]:
    names = []
    while target := _TARGET.match(options, at):
        names.append(".".join(part.strip() for part in target[1].split(".")))
        if not target[2]:
            break
        at = target.end()
    return names


def _count_dml(label: _Label, text: str) -> None:
    verbs = [verb.upper() for verb in _DML.findall(STRING.sub("''", text)) if verb]
    label.statements += len(verbs)
    label.updates |= any(verb.startswith("UPD") for verb in verbs)
