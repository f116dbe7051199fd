"""A job's inputs from the scripts, DDL, data files and SQL that its row names."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from xlfuncs.calc.expression import Value
from xlfuncs.errors import FileError, SizingError, quoted
from xlfuncs.files.stream import Progress
from xlfuncs.files.text import read_text
from xlfuncs.plan.origin import DECLARED, MEASURED, Origin
from xlfuncs.systems.informix.unload import read_unload, unload_warnings
from xlfuncs.systems.neoview.mode import JOINS_SAFE, decide
from xlfuncs.systems.neoview.query import SQL_LIMIT
from xlfuncs.systems.teradata.ddl.tables import read_ddl
from xlfuncs.systems.teradata.scripts.facts import Import, Script, Task
from xlfuncs.systems.teradata.scripts.records import read_records
from xlfuncs.systems.teradata.scripts.script import read_script
from xlfuncs.systems.teradata.table_origins import table_origins

REFERENCES: dict[str, tuple[str, ...]] = {
    "multiload": ("script", "task", "ddl", "data"),
    "informix": ("data",),
    "cold": (),
    "neoview_extract": ("sql", "views", "partitioning_table", "joins_safe"),
    "neoview_load": (),
}
_SQL_ITSELF = re.compile(r"(?<![\w/\\.-])(?:SELECT|CREATE)[\s*(\[]", re.IGNORECASE)
_LOGON = re.compile(
    r'(?<![\w"])\.[ \t]*+LOG(?:ON|DATA)\s|(?:^|;)\s*+LOGON\s|\bLOGON\s++[^\s,;(/]++[ \t]*+/[^*]',
    re.IGNORECASE,
)
_MOST_WARNINGS = 10


class FileLookup:
    """Reads each file once, however many jobs name it."""

    def __init__(self, encoding: str | None, report: Progress) -> None:
        self.files: set[Path] = set()
        self._ddl = cache(lambda path: read_ddl(path, encoding))
        self._script = cache(lambda path, ddl: read_script(path, encoding, self._ddl(ddl)[0] if ddl else ()))
        self._targets = cache(lambda path, file, names: table_origins(file, self._ddl(path)[0], names))
        self._records = cache(lambda path, source: read_records(path, source, encoding, report))
        self._unload = cache(lambda path: (read_unload(path, report), unload_warnings(path)))
        self._sql = cache(lambda path: read_text(path, encoding, SQL_LIMIT))

    def origins(
        self, system: str, references: Mapping[str, str], folder: Path, typed: Mapping[str, Value]
    ) -> list[Origin]:
        """At most one Origin for each input that is not typed, and one for each file with a remark."""
        cells = {column: references[column] for column in REFERENCES[system] if column in references}
        if not cells:
            return []
        for column, cell in cells.items():
            # Messages and the workbook quote these cells.
            if _LOGON.search(cell) and not _is_file(folder / cell.replace("\\", "/")):
                raise FileError(
                    f"{column} holds a LOGON command, which is not shown; name a file in its place"
                )
        read = {"multiload": self._multiload, "informix": self._informix, "neoview_extract": self._extract}
        latest = {origin.input: origin for origin in read[system](cells, folder, typed)}
        return [origin for origin in latest.values() if origin.input not in typed]

    def _path(self, column: str, cell: str, folder: Path) -> Path:
        # Explorer's "Copy as path" adds the quotes.
        path = folder / cell.strip().strip('"').replace("\\", "/")
        if not _is_file(path):
            rule = "name a file, by its path from the job list's folder"
            other = ", or be the SQL itself" if column in ("sql", "views") else ""
            raise FileError(f"{column} must {rule}{other}, not {quoted(cell)}")
        self.files.add(path := path.resolve())
        return path

    def _multiload(self, cells: Mapping[str, str], folder: Path, typed: Mapping[str, Value]) -> list[Origin]:
        paths = {column: self._path(column, cells[column], folder) for column in cells if column != "task"}
        origins, task = [], None
        ddl = paths.get("ddl") if paths.get("ddl") != paths.get("script") else None
        if ddl and not self._ddl(ddl)[0]:
            raise FileError(f"ddl must name a file with a CREATE TABLE statement, not {quoted(cells['ddl'])}")
        if "script" in paths:
            script = self._script(paths["script"], ddl)
            task = _chosen_task(script, cells)
            origins += _task_origins(cells["script"], script, task)
        elif "task" in cells:
            raise FileError(f"task {quoted(cells['task'])} needs a script; name one, or leave task blank")
        if ddl:
            declared, about_targets = self._targets(ddl, cells["ddl"], tuple(task.targets if task else ()))
            origins += declared + _about_file(
                "ddl", cells["ddl"], DECLARED, self._ddl(ddl)[1] + about_targets
            )
        elif task and (task.defines_targets or "ddl" in paths):
            declared, about_targets = table_origins(cells["script"], task.created, task.targets)
            origins += declared + _about_file("ddl", cells["script"], DECLARED, about_targets)
        elif task and task.created:
            why = "it defines only part of its targets; name ddl, or check fallback, journal and nusis"
            origins += _about_file("ddl", cells["script"], DECLARED, [why])
        if "data" in paths:
            origins += self._measured(paths["data"], cells["data"], task, typed)
        return origins

    def _measured(self, path: Path, file: str, task: Task | None, typed: Mapping[str, Value]) -> list[Origin]:
        sources = task.imports if task else [Import(file, "TEXT")]
        if len(sources) != 1:
            why = f"the task has {len(sources)} IMPORT commands, so one file does not give its rows"
            return [Origin("rows", None, MEASURED, file, why)]
        if "rows" in typed and ("using_bytes" in typed or sources[0].format != "VARTEXT"):
            return []
        rows, using_bytes, warning = self._records(path, sources[0])
        if rows is None and "rows" not in typed:
            return [Origin("rows", None, MEASURED, file, warning)]
        origins = [Origin("rows", rows, MEASURED, file)]
        if using_bytes is not None:
            origins.append(Origin("using_bytes", using_bytes, MEASURED, file))
        return origins + _about_file("data", file, MEASURED, [warning] if warning else [])

    def _informix(self, cells: Mapping[str, str], folder: Path, typed: Mapping[str, Value]) -> list[Origin]:
        file = cells["data"]
        path = self._path("data", file, folder)
        if {"rows", "row_bytes", "lob_bytes"} <= typed.keys():
            return []
        (rows, largest), warnings = self._unload(path)
        if "lob_bytes" in typed:
            part, given = "row_bytes", typed["lob_bytes"]
            split = "whatever exceeds the typed lob_bytes is row_bytes"
        elif "row_bytes" in typed:
            part, given = "lob_bytes", typed["row_bytes"]
            split = "whatever exceeds the typed row_bytes is TEXT or BYTE data"
        else:
            part, given = "lob_bytes", 0
            split = "all of it is TEXT or BYTE data, which never undersizes; type row_bytes to refine that"
        remark = f"The largest record is {largest:,} bytes. We assume that {split}."
        return [
            Origin("rows", rows, MEASURED, file),
            Origin("row_bytes", 0, MEASURED, file),
            Origin(part, max(largest - int(given), 0), MEASURED, file, remark),
            *_about_file("data", file, MEASURED, warnings),
        ]

    def _extract(self, cells: Mapping[str, str], folder: Path, typed: Mapping[str, Value]) -> list[Origin]:
        if "sql" not in cells:
            raise FileError(f"{next(iter(cells))} needs sql; give the query, or leave it blank and type mode")
        texts, places = {}, {}
        for column in cells.keys() & {"sql", "views"}:
            cell = cells[column]
            if _SQL_ITSELF.search(cell) and not _is_file(folder / cell.replace("\\", "/")):
                texts[column], places[column] = cell, f"the {column} column"
            else:
                texts[column], places[column] = self._sql(self._path(column, cell, folder)), cell
        try:
            joins_safe = JOINS_SAFE.read(cells.get("joins_safe", False))
            mode, reason = decide(
                texts["sql"], cells.get("partitioning_table"), texts.get("views"), joins_safe
            )
        except SizingError as error:
            raise FileError(str(error)) from None
        if typed.get("mode") == "parallel" and mode == "serial":
            remark = f"The job is sized as parallel, as typed, but check that its SQL allows it. {reason}"
            return [Origin("sql", cells["sql"], DECLARED, places["sql"], remark)]
        return [Origin("mode", mode, DECLARED, places["sql"], reason if mode == "serial" else "")]


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # Such as a name that is too long.
        return False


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
    return origins + _about_file("script", file, DECLARED, script.warnings + task.warnings)


def _about_file(column: str, file: str, how: str, warnings: Sequence[str]) -> list[Origin]:
    sentences = [f"{warning[0].upper()}{warning[1:]}." for warning in dict.fromkeys(warnings)]
    if len(sentences) > _MOST_WARNINGS:
        sentences[_MOST_WARNINGS:] = ["Run xlfuncs scan on the file for the other warnings."]
    return [Origin(column, file, how, file, " ".join(sentences))] if sentences else []
