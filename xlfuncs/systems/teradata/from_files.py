"""A job's inputs from the script, DDL and data that its row names."""

import re
from collections.abc import Mapping
from pathlib import Path

from xlfuncs.calc.expression import Value
from xlfuncs.errors import FileError, quoted
from xlfuncs.files.references import FileCache, References
from xlfuncs.plan.origin import DECLARED, MEASURED, Origin, about_file
from xlfuncs.systems.teradata.ddl.tables import read_ddl
from xlfuncs.systems.teradata.scripts.facts import Import, Script, Task
from xlfuncs.systems.teradata.scripts.records import read_records
from xlfuncs.systems.teradata.scripts.script import read_script
from xlfuncs.systems.teradata.table_origins import table_origins


def origins(files: References, typed: Mapping[str, Value]) -> list[Origin]:
    cells, cache = files.cells, files.cache
    paths = {column: files.path(column) for column in cells if column != "task"}
    origins, task = [], None
    ddl = paths.get("ddl") if paths.get("ddl") != paths.get("script") else None
    if ddl and not cache.once(read_ddl, ddl, cache.encoding)[0]:
        raise FileError(f"ddl must name a file with a CREATE TABLE statement, not {quoted(cells['ddl'])}")
    if "script" in paths:
        script = cache.once(_script, paths["script"], ddl, cache)
        task = _chosen_task(script, cells)
        origins += _task_origins(cells["script"], script, task)
    elif "task" in cells:
        raise FileError(f"task {quoted(cells['task'])} needs a script; name one, or leave task blank")
    if ddl:
        declared, about_targets = cache.once(
            _targets, cache, ddl, cells["ddl"], tuple(task.targets if task else ())
        )
        origins += declared + about_file(
            "ddl", cells["ddl"], DECLARED, cache.once(read_ddl, ddl, cache.encoding)[1] + about_targets
        )
    elif task and (task.defines_targets or "ddl" in paths):
        declared, about_targets = table_origins(cells["script"], task.created, task.targets)
        origins += declared + about_file("ddl", cells["script"], DECLARED, about_targets)
    elif task and task.created:
        why = "it defines only part of its targets; name ddl, or check fallback, journal and nusis"
        origins += about_file("ddl", cells["script"], DECLARED, [why])
    if "data" in paths:
        origins += _measured(cache, paths["data"], cells["data"], task, typed)
    return origins


def _measured(
    cache: FileCache, path: Path, file: str, task: Task | None, typed: Mapping[str, Value]
) -> list[Origin]:
    sources = task.imports if task else [Import(file, "TEXT")]
    if len(sources) != 1:
        why = f"the task has {len(sources)} IMPORT commands, so one file does not give its rows"
        return [Origin("rows", None, MEASURED, file, why)]
    if "rows" in typed and ("using_bytes" in typed or sources[0].format != "VARTEXT"):
        return []
    rows, using_bytes, warning = cache.once(read_records, path, sources[0], cache.encoding, cache.progress)
    if rows is None and "rows" not in typed:
        return [Origin("rows", None, MEASURED, file, warning)]
    origins = [Origin("rows", rows, MEASURED, file)]
    if using_bytes is not None:
        origins.append(Origin("using_bytes", using_bytes, MEASURED, file))
    return origins + about_file("data", file, MEASURED, [warning] if warning else [])


def _script(path: Path, ddl: Path | None, cache: FileCache) -> Script:
    return read_script(path, cache.encoding, cache.once(read_ddl, ddl, cache.encoding)[0] if ddl else ())


def _targets(
    cache: FileCache, ddl: Path, file: str, names: tuple[str, ...]
) -> tuple[list[Origin], list[str]]:
    return table_origins(file, cache.once(read_ddl, ddl, cache.encoding)[0], names)


def _chosen_task(script: Script, cells: Mapping[str, str]) -> Task:
    file, count = quoted(cells["script"]), len(script.tasks)
    if not count:
        raise FileError(f"script must name a file with a BEGIN MLOAD command, not {file}")
    cell = cells.get("task", "1" if count == 1 else "")
    number = re.fullmatch(r"([0-9]{1,9})(?:[.,]0+)?", cell.strip())
    if not number or not 1 <= int(number[1]) <= count:
        given = quoted(cell) if cell else "blank"
        raise FileError(f"task must be from 1 to {count}, the tasks of {file}, not {given}")
    return script.tasks[int(number[1]) - 1]


def _task_origins(file: str, script: Script, task: Task) -> list[Origin]:
    origins = [Origin("sql_statements", script.sql_statements, DECLARED, file)]
    for name in ("using_bytes", "dml_per_row", "updates", "checkpoint"):
        if name in task.unknown:
            origins.append(Origin(name, None, DECLARED, file, task.unknown[name]))
        elif (value := getattr(task, name)) is not None:
            origins.append(Origin(name, value, DECLARED, f"{file}, line {task.lines.get(name, task.line)}"))
    return origins + about_file("script", file, DECLARED, script.warnings + task.warnings)


multiload_origins = fastload_origins = tpump_origins = origins
