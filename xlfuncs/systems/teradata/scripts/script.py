"""Teradata load scripts, bare or inside a shell script or batch file."""

import re
from collections.abc import Mapping
from pathlib import Path

from xlfuncs.errors import FileError
from xlfuncs.files.shell.output import Loader
from xlfuncs.files.shell.remarks import Lines, numbered, without_remarks
from xlfuncs.files.shell.wrappers import embedded_texts
from xlfuncs.files.text import SCRIPT_LIMIT, read_text
from xlfuncs.systems.teradata.ddl.catalogue import Catalogue, parse_ddl
from xlfuncs.systems.teradata.scripts.facts import Script
from xlfuncs.systems.teradata.scripts.outside_tasks import note_later_emptying
from xlfuncs.systems.teradata.scripts.session import read_commands
from xlfuncs.systems.teradata.scripts.tpt.job import DEFINE_JOB, read_job
from xlfuncs.systems.teradata.scripts.tpt.syntax import job_variables

_I = re.IGNORECASE
MAY_LOAD = re.compile(r"MLOAD|BEGIN\s++LOAD|DEFINE\s++JOB", _I)
_LOADER = Loader(
    program=re.compile(r"\S*(?:mload|fastload|tpump)\b", _I),
    task_mark=re.compile(
        r"\b(END\s++)?(?:MLOAD\b|(?<=BEGIN )LOAD\b|(?<=END )LOAD(?:ING)?\b|DEFINE\s(?!JOB|SCH|OPER))", _I
    ),
    part_of_task=re.compile(r"\s*+\.(?:FIELD|TABLE)\s", _I),
)


def read_script(path: Path, encoding: str | None, variables: Path | None = None) -> Script:
    """`variables` is a TPT job-variable file. A file that is no script has no tasks."""
    text = read_text(path, encoding, SCRIPT_LIMIT)
    given = job_variables(read_text(variables, encoding, SCRIPT_LIMIT)) if variables else {}
    try:
        return parse_script(text, given)
    except FileError as error:
        raise FileError(f"{path}, {error}") from None


def read_tables(path: Path, encoding: str | None) -> Catalogue:
    """The tables of a DDL file, or those that another load's script creates."""
    text = read_text(path, encoding, SCRIPT_LIMIT)
    return read_script(path, encoding).own_tables if DEFINE_JOB.search(text) else parse_ddl(text)


def parse_script(text: str, variables: Mapping[str, list[str]] | None = None) -> Script:
    if not MAY_LOAD.search(text):
        return Script()
    lines = numbered(text)
    embedded = _read_texts(embedded_texts(lines, _LOADER), variables or {})
    return embedded if embedded.tasks else _read_texts([without_remarks(lines)], variables or {})


def _read_texts(texts: list[Lines], variables: Mapping[str, list[str]]) -> Script:
    script = Script()
    for text in texts:
        if DEFINE_JOB.search("\n".join(line for _, line in text)):
            read_job(text, variables, script)
        else:
            read_commands(text, script)
    own = script.own_tables
    if any(source.layout.tables for task in script.tasks for source in task.imports) or any(
        task.created or any(map(own.named, task.targets)) for task in script.tasks
    ):
        script.warnings += own.warnings
    for task in script.tasks:
        # A job may be written out above the BTEQ block that runs before it.
        task.created = task.created or [table.copy() for name in task.targets for table in own.named(name)]
        note_later_emptying(task, script)
    # MultiLoad's tasks come first, since job lists that know no other utility give their numbers.
    script.tasks.sort(key=lambda task: (task.utility != "multiload", task.line))
    script.tasks = [task.with_layouts_from(own.named) for task in script.tasks]
    script.warnings += script.unsized
    return script
