"""The options of BEGIN MLOAD and BEGIN LOAD."""

import re

from xlfuncs.errors import quoted
from xlfuncs.files.sql_names import VARIABLE, qualified
from xlfuncs.systems.teradata.names import TABLE_NAME, tidy_name
from xlfuncs.systems.teradata.scripts.facts import Task
from xlfuncs.systems.teradata.statements import Statement

_I = re.IGNORECASE
_OPTIONS = (
    "WORKTABLES|ERRORTABLES?|ERRLIMIT|CHECKPOINT|SESSIONS|TENACITY|SLEEP|AMPCHECK|NOTIFY|PACK|RATE|SERIALIZE"
)
_LISTED_TABLE = re.compile(
    rf'\s*+(?!(?:{_OPTIONS})\s)(?P<name>(?:"[^"]*+"|\s*+\.\s*+|[^\s,"])++)\s*+(?P<more>,)?', _I
)
# A variable here is a name or a number. Anywhere else in the command it may be whole options.
_VALUES = re.compile(
    rf"""\b(?: ERRORTABLES\s++ (?:[^\s,]++\s++[^\s,]++\s*+,\s*+)*+ \S++\s++\S++
    | (?:TABLES?|{_OPTIONS})\s++ (?:[^\s,]++\s*+,\s*+)*+ \S++ )""",
    _I | re.VERBOSE,
)


def multiload_task(begin: Statement, database: str, log_table: str) -> Task:
    head = re.match(r"(?P<kind>\w*?)\s*+MLOAD\s*+(?:TABLES?\b)?", begin.rest, _I)
    assert head
    kind = "delete" if head["kind"].upper().startswith("DEL") else "import"
    task = Task("multiload", "multiload", kind, begin.line, _tables(begin.rest, head.end()))
    task.targets = [qualified(name, database) for name in task.tables]
    if kind == "delete":
        task.work_tables = [log_table]
    elif work := re.search(r"\bWORKTABLES\s", begin.rest, _I):
        task.work_tables = [qualified(name, database) for name in _tables(begin.rest, work.end())]
    _read_common(task, begin, f"TABLES {begin.rest[head.end() :]}")
    return task


def tpump_task(begin: Statement, database: str, log_table: str) -> Task:
    task = Task("tpump", "tpump", "import", begin.line)
    errors = re.search(rf"\bERRORTABLE\s++{TABLE_NAME}", begin.rest, _I)
    task.work_tables = [log_table, *([qualified(errors["name"], database)] if errors else [])]
    _read_common(task, begin, begin.rest)
    task.pack = read_number(task, "pack", begin.line, option(begin, "PACK"))
    if (robust := option(begin, "ROBUST") or "").upper() in ("ON", "OFF"):
        task.robust, task.lines["robust"] = robust.upper() == "ON", begin.line
    if re.fullmatch("[0-9]{1,14}", rate := option(begin, "RATE") or ""):
        task.statements_per_second, task.lines["statements_per_second"] = int(rate) / 60, begin.line
    return task


def _read_common(task: Task, begin: Statement, options: str) -> None:
    task.checkpoint = read_number(task, "checkpoint", begin.line, option(begin, "CHECKPOINT"))
    if "checkpoint" not in task.lines and VARIABLE.search(_VALUES.sub("", options)):
        task.lines["checkpoint"] = begin.line
        task.unknown["checkpoint"] = f"line {begin.line}: a variable may hide CHECKPOINT"
    task.sessions = read_number(task, "sessions", begin.line, option(begin, "SESSIONS"))


def option(command: Statement, name: str) -> str | None:
    """The word after an option's name."""
    given = re.search(rf"(?<![^\s,]){name}(?![\w.])\s*+(\S*+)", command.rest, _I)
    return given[1] if given else None


def read_number(task: Task, fact: str, line: int, written: str | None) -> int | None:
    if written is None:
        return None
    task.lines[fact] = line
    if re.fullmatch(r"[0-9]{1,14}", written):
        return int(written)
    why = f"line {line}: {fact.upper()} is {quoted(written)}, not a number"
    if fact != "sessions" and task.system != "fastload":
        task.unknown[fact] = why
    elif written != "*":
        task.warnings.append(f"{why}; the size does not depend on it")
    return None


def _tables(options: str, at: int) -> list[str]:
    names = []
    while table := _LISTED_TABLE.match(options, at):
        names.append(tidy_name(table["name"]))
        if not table["more"]:
            break
        at = table.end()
    return names
