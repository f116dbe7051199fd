"""What a set of files says, and which of them belong to one job."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from xlfuncs.errors import FileError, SizingError
from xlfuncs.files.sql_names import teradata_name
from xlfuncs.files.stream import Progress, head, why_not_lines
from xlfuncs.files.text import read_text
from xlfuncs.scan.recognise import named_unload, recognise
from xlfuncs.systems.informix.unload import read_unload, unload_warnings
from xlfuncs.systems.neoview.query import SQL_LIMIT, Query, Unreadable, read_query
from xlfuncs.systems.teradata.ddl.table import Table
from xlfuncs.systems.teradata.ddl.tables import read_ddl, tables_named
from xlfuncs.systems.teradata.scripts.facts import Import, Task
from xlfuncs.systems.teradata.scripts.records import read_records
from xlfuncs.systems.teradata.scripts.script import read_script
from xlfuncs.systems.teradata.table_origins import table_origins

_TASK_FACTS = ("kind", "line", "tables", "using_bytes", "dml_per_row", "updates", "checkpoint", "sessions")
_TABLE_FACTS = ("name", "line", "fallback", "journal", "nusis", "index_bytes")


@dataclass
class Scanned:
    path: Path
    kind: str
    facts: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


@dataclass
class FoundJob:
    system: str
    files: dict[str, Path]
    """By the job list's column. The first names the job."""
    unknown: list[str]
    """The columns that the user must fill in."""
    task: int | None = None
    advice: str = ""


class Survey:
    def __init__(self, files: Sequence[tuple[Path, bool]], encoding: str | None, report: Progress) -> None:
        """A file that was named itself must be readable; one found in a folder only gets a warning."""
        self._encoding, self._report = encoding, report
        self._tables: dict[Path, list[Table]] = {}
        self._defining: defaultdict[str, list[Path]] = defaultdict(list)
        self._data: defaultdict[str, list[Scanned]] = defaultdict(list)
        self._unfound: dict[Import, Path] = {}
        self._views: dict[Path, str] = {}
        self.files = [Scanned(path, "") for path, _ in files]
        self.jobs: list[FoundJob] = []
        named = dict(files)
        problems: list[str] = []
        # Scripts need the DDL, and claim the data files that they import; queries need the views.
        for kinds, read in (
            ({""}, self._recognise),
            ({"ddl"}, self._ddl),
            ({"multiload"}, self._script),
            ({"views"}, self._view_definitions),
            ({"sql"}, self._query),
            ({"unload", "data"}, self._unload),
            ({"unknown"}, self._unknown),
        ):
            for done, file in enumerate(chosen := [file for file in self.files if file.kind in kinds]):
                report(f"Reading {file.path.name}", done, len(chosen))
                try:
                    read(file)
                except FileError as error:
                    file.kind, file.warnings = "unreadable", list(error.problems)
                    problems += error.problems if named[file.path] else ()
        if problems:
            raise FileError(*problems)

    def _recognise(self, file: Scanned) -> None:
        file.kind = recognise(file.path, self._encoding)
        if file.kind != "multiload":  # An INFILE that names it outweighs a row that reads as SQL.
            self._data[file.path.name.lower().removesuffix(".gz")].append(file)

    def _ddl(self, file: Scanned) -> None:
        tables, file.warnings = read_ddl(file.path, self._encoding)
        self._tables[file.path] = tables
        file.facts["tables"] = [{fact: getattr(table, fact) for fact in _TABLE_FACTS} for table in tables]
        for table in tables:
            self._defining[table.parts[-1]].append(file.path)
            file.warnings += filter(None, (table.unknown, *table.warnings))

    def _tables_seen_from(self, folder: Path) -> list[Table]:
        """A table's last definition counts, so the folder's own DDL goes last."""
        paths = sorted(self._tables, key=lambda path: path.parent == folder)
        return [table for path in paths for table in self._tables[path]]

    def _script(self, file: Scanned) -> None:
        script = read_script(file.path, self._encoding)
        if any(task.layout_tables for task in script.tasks):
            script = read_script(file.path, self._encoding, self._tables_seen_from(file.path.parent))
        file.facts = {"sql_statements": script.sql_statements, "tasks": []}
        warnings = list(script.warnings)
        for index, task in enumerate(script.tasks):
            facts = {fact: getattr(task, fact) for fact in _TASK_FACTS} | {"lines": task.lines}
            file.facts["tasks"].append(facts)
            warnings += [f"{why}, so {name} is unknown" for name, why in task.unknown.items()] + task.warnings
            job = FoundJob("multiload", {"script": file.path}, ["rows", *task.unknown])
            job.task = index + 1 if len(script.tasks) > 1 else None
            self._find_ddl(job, task, index)
            self._find_data(job, task)
            self.jobs.append(job)
        file.warnings = list(dict.fromkeys(warnings))

    def _find_ddl(self, job: FoundJob, task: Task, index: int) -> None:
        script = job.files["script"]
        candidates = self._defining[teradata_name(task.targets[0])[-1]] if task.targets else []
        ddl = (
            script
            if task.defines_targets
            else _the_one_for(
                script,
                [
                    path
                    for path in dict.fromkeys(candidates)
                    if all(len(tables_named(target, self._tables[path])) == 1 for target in task.targets)
                ],
            )
        )
        tables = self._tables.get(ddl, task.created) if ddl else []
        if ddl:
            job.files["ddl"] = ddl
            job.unknown += [o.input for o in table_origins("", tables, task.targets)[0] if o.value is None]
        else:
            job.advice = (
                "No one DDL file defines its targets: name ddl, or check fallback, journal and nusis."
            )
        # The job has this DDL alone, where the scan had every file's.
        if task.layout_tables and not all(tables_named(name, tables) for name in task.layout_tables):
            job.unknown += read_script(script, self._encoding, tables).tasks[index].unknown

    def _find_data(self, job: FoundJob, task: Task) -> None:
        for source in task.imports:
            namesakes = {
                file.path: file
                for file in self._data[PureWindowsPath(source.file).name.lower().removesuffix(".gz")]
            }
            if not (path := _the_one_for(job.files["script"], list(namesakes))):
                self._unfound[source] = job.files["script"]
                continue
            rows, using_bytes, warning = read_records(path, source, self._encoding, self._report)
            data = namesakes[path]
            data.kind = "vartext" if source.format == "VARTEXT" else "input"
            data.facts = {"script": job.files["script"].as_posix(), "rows": rows, "using_bytes": using_bytes}
            data.facts["declared_using_bytes"] = task.using_bytes
            data.warnings = [warning] if warning else []
            if rows is not None and len(task.imports) == 1:
                job.files["data"] = path
                job.unknown.remove("rows")

    def _view_definitions(self, file: Scanned) -> None:
        views = read_text(file.path, self._encoding, SQL_LIMIT)
        if _readable(file, "SELECT 1", views):
            self._views[file.path] = views

    def _query(self, file: Scanned) -> None:
        sql = read_text(file.path, self._encoding, SQL_LIMIT)
        if not (query := _readable(file, sql, "")):
            return
        job = FoundJob("neoview_extract", {"sql": file.path}, ["partitions"])
        job.advice = "It is serial until you give partitioning_table."
        tried = {path: _readable(file, sql, views) for path, views in self._views.items()}
        if views := _the_one_for(
            file.path, [path for path, read in tried.items() if not read or read.uses_view]
        ):
            job.files["views"], query = views, tried[views] or query
        file.facts["tables"] = [".".join(name) for name in dict.fromkeys(query.tables + query.view_tables)]
        file.facts["constructs"] = list(query.constructs)
        self.jobs.append(job)

    def _unload(self, file: Scanned) -> None:
        file.facts = read_unload(file.path, self._report)._asdict()
        job = FoundJob("informix", {"data": file.path}, ["data_files", "cpu_vps"])
        # VARTEXT with a closing | looks just like an unload file.
        rivals = [] if named_unload(file.path) else [s for s in self._unfound if s.delimiter == "|"]
        if file.kind == "data" or any(source.may_name(file.path.name) for source in rivals):
            file.kind = "data"
            file.warnings.append("no script here imports it by name; if a job loads it, name it under data")
            return
        file.warnings += unload_warnings(file.path)
        if rivals:
            doubt = f"may be the input of {self._unfound[rivals[0]].name}, and not an Informix unload file"
            file.warnings.append(f"it {doubt}")
            job.advice = f"Its data {doubt}."
        self.jobs.append(job)

    def _unknown(self, file: Scanned) -> None:
        reason = why_not_lines(head(file.path)) or "holds no MultiLoad task, DDL, query or delimited data"
        file.warnings.append(f"the file {reason}")


def _the_one_for(owner: Path, candidates: Sequence[Path]) -> Path | None:
    """Between files that would serve alike, only lying in the same folder decides."""
    nearest = [path for path in candidates if path.parent == owner.parent] or candidates
    return nearest[0] if len(nearest) == 1 else None


def _readable(file: Scanned, sql: str, views: str) -> Query | None:
    try:
        return read_query(sql, views)
    except SizingError as error:
        raise FileError(f"{file.path}: {error}") from None
    except Unreadable as error:
        file.warnings.append(str(error))
        return None
