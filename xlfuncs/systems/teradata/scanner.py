"""Teradata's part in a scan: scripts, with the DDL, the data and the job variables that belong to each."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

from xlfuncs.files.sql_names import VARIABLE
from xlfuncs.files.text import SCRIPT_LIMIT, read_text
from xlfuncs.plan.inputs import WAVES
from xlfuncs.plan.scanning import Claim, Evidence, FoundJob, Missing, Sample, Scan, Scanned, Scanner, Section
from xlfuncs.systems.teradata.from_files import SCRIPT_INPUTS
from xlfuncs.systems.teradata.names import database_of
from xlfuncs.systems.teradata.pairing.data_files import DataFiles
from xlfuncs.systems.teradata.pairing.ddl_files import DdlFiles
from xlfuncs.systems.teradata.pairing.variable_files import Run, VariableFiles
from xlfuncs.systems.teradata.scripts.facts import Import, Script, Task
from xlfuncs.systems.teradata.scripts.records import Records, read_records
from xlfuncs.systems.teradata.scripts.script import MAY_LOAD, read_script, read_tables
from xlfuncs.systems.teradata.scripts.unsized import BTEQ_IMPORT, bteq_loads, kind_of_script
from xlfuncs.systems.teradata.table_origins import catalogue_of, find_targets, table_origins

_LOADERS = {
    "multiload": "MultiLoad script",
    "fastload": "FastLoad script",
    "tpump": "TPump script",
    "tpt": "TPT script",
}
_TASK_FACTS = (
    "kind",
    "line",
    "tables",
    "using_bytes",
    "dml_per_row",
    "updates",
    "checkpoint",
    "sessions",
    "system",
)
_NO_LOAD = "a script with no load"
_TPUMP_FACTS = ("pack", "robust", "statements_per_second")
_TABLE_FACTS = ("name", "line", "fallback", "journal", "nusis", "index_bytes")
_OPTIONAL = ("checkpoint", "sessions", "fallback", "journal", *_TPUMP_FACTS)
_OWN_DDL = re.compile(
    r"\b(?:(?:MULTI)?SET\s++TABLE|FALLBACK|PRIMARY\s++INDEX|CASESPECIFIC|BYTEINT|JOURNAL\s*+[,(])|^\s*+CT\s",
    re.IGNORECASE | re.MULTILINE,
)


class TeradataScanner(Scanner):
    titles: ClassVar = _LOADERS | {
        "bteq": "BTEQ script",
        "fastexport": "FastExport script",
        "job_variables": "TPT job variables",
        "ddl": "Teradata DDL",
        "vartext": "VARTEXT input",
        "input": "load input",
    }

    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._scripts: dict[Path, Script] = {}
        self._ddl, self._ddl_in_scripts, self._variables = DdlFiles(), DdlFiles(), VariableFiles()
        self._records: dict[tuple[Path, Import], Records] = {}

    def recognise(self, sample: Sample) -> Claim | None:
        holds_variables = self._variables.look_at(sample.path, sample.text)
        if MAY_LOAD.search(sample.text):
            script = self._scripts[sample.path] = read_script(sample.path, self.scan.encoding)
            if script.tasks:
                self._ddl_in_scripts.add(sample.path, script.own)
                return Claim(script.tasks[0].utility, Evidence.SIGNATURE)
        kind = kind_of_script(sample.text)
        # BTEQ is how most DDL is run, and such a file matters for its tables.
        if kind and not (kind == "bteq" and sample.kind == "ddl" and not BTEQ_IMPORT.search(sample.text)):
            if sample.path in self._scripts:
                self._ddl_in_scripts.add(sample.path, self._scripts[sample.path].own)
            return Claim(kind, Evidence.SIGNATURE)
        if sample.kind == "ddl":
            return Claim("ddl", Evidence.DIALECT if kind or _OWN_DDL.search(sample.text) else Evidence.NONE)
        return Claim("job_variables", Evidence.DIALECT) if holds_variables else None

    def readers(self) -> Mapping[str, Callable[[Scanned], None]]:
        scripts = dict.fromkeys(_LOADERS, self._script)
        return {
            "ddl": self._definitions,
            "bteq": self._bteq,
            "fastexport": _export,
            **scripts,
            "job_variables": _unused,
        }

    def sections(self, file: Scanned) -> Iterator[Section]:
        facts = dict(file.facts)
        for number, task in enumerate(facts.pop("tasks", ()), 1):
            yield _section(f"task {number}, line {task['line']}: {task['kind']}", task, task["lines"])
        for table in facts.pop("tables", ()):
            yield _section(f"table {table['name']}, line {table['line']}", table, {})
        yield Section("", facts)

    @cached_property
    def _files(self) -> dict[Path, Scanned]:
        return {file.path: file for file in self.scan.files}

    @cached_property
    def _data(self) -> DataFiles:
        """A script that names a file outweighs a row in it that reads as SQL."""
        return DataFiles(file for file in self.scan.files if file.kind not in (*_LOADERS, "unreadable"))

    def _definitions(self, file: Scanned) -> None:
        self._ddl.add(file.path, ddl := read_tables(file.path, self.scan.encoding))
        file.facts["tables"] = [{fact: getattr(table, fact) for fact in _TABLE_FACTS} for table in ddl.tables]
        file.warnings = list(ddl.warnings)
        for table in ddl.tables:
            file.warnings += filter(None, (table.unknown, *table.warnings, *table.usi_warnings))

    def _bteq(self, file: Scanned) -> None:
        text = read_text(file.path, self.scan.encoding, SCRIPT_LIMIT)
        self._ddl_in_scripts.add(file.path, read_tables(file.path, self.scan.encoding))
        file.facts, file.warnings = {"tasks": []}, bteq_loads(text)
        file.left_out = "a BTEQ load, which is not sized" if file.warnings else _NO_LOAD

    def _script(self, file: Scanned) -> None:
        bare = self._scripts[file.path]
        is_tpt = file.kind == "tpt" or any(task.utility == "tpt" for task in bare.tasks)
        unsettled = not bare.tasks or any(map(_has_open_variables, bare.tasks))
        runs = (
            self._variables.runs_of(file.path, bare.lacking if unsettled else ()) if is_tpt else [Run(None)]
        )
        file.facts = {"sql_statements": bare.sql_statements, "tasks": []}
        for run in runs:
            script = read_script(file.path, self.scan.encoding, run.variables) if run.variables else bare
            if run.variables:
                self.take(self._files[run.variables], "job_variables")
                self._files[run.variables].facts["script"] = file.path.as_posix()
            file.warnings += script.warnings + [run.doubt] * bool(run.doubt and script.tasks)
            for number, task in enumerate(script.tasks, 1):
                job = self._job(file, task, run)
                job.cells |= {"task": number} if script.tasks[1:2] else {}
                if run.variables and runs[1:]:
                    job.name = run.variables.name.partition(".")[0]
        file.warnings = list(dict.fromkeys(file.warnings))
        file.left_out = "" if file.facts["tasks"] else _NO_LOAD

    def _job(self, file: Scanned, written: Task, run: Run) -> FoundJob:
        task = written.with_layouts_from(partial(self._ddl.named, file.path.parent))
        names = _TASK_FACTS + _TPUMP_FACTS * (task.system == "tpump")
        file.facts["tasks"].append({name: getattr(task, name) for name in names} | {"lines": task.lines})
        file.warnings += [
            f"{why}, so {name} is unknown" for name, why in task.unknown.items()
        ] + task.warnings
        job = FoundJob(
            task.system, {"script": file.path} | ({"variables": run.variables} if run.variables else {})
        )
        notes = [f"{run.doubt[0].upper()}{run.doubt[1:]}."] if run.doubt else []
        task = self._find_ddl(job, written, notes)
        job.unknown[:0] = ["rows"] * (task.kind == "import") + [
            name for name in task.unknown if name in SCRIPT_INPUTS[task.system]
        ]
        for source in task.imports:
            self._find_data(job, task, source, notes)
        _place(job, task, notes)
        job.advice = " ".join(notes)
        self.scan.jobs.append(job)
        return job

    def _find_ddl(self, job: FoundJob, task: Task, notes: list[str]) -> Task:
        """Gives the task as the job will read it, with this DDL alone."""
        script = job.files["script"]
        if task.defines_targets:
            job.files["ddl"], ddl = script, catalogue_of(task.created)
        elif paths := [
            (path, files.catalogues[path])
            for files in (self._ddl, self._ddl_in_scripts)
            if (path := files.defining(task.targets, script.parent)) and path != script
        ]:
            job.files["ddl"], ddl = paths[0]
        else:
            check = "fallback, journal and nusis" if task.system == "multiload" else "fallback"
            if task.kind == "import":
                grows = " Give kept_row_bytes if its rows stay." * bool(task.inserts or not task.dml)
                notes.append(f"No one DDL file defines its targets: name ddl, or check {check}.{grows}")
            return task
        origins, _ = table_origins("", find_targets("", ddl, task.targets), task.system)
        job.unknown += [origin.input for origin in origins if origin.value is None]
        return task.with_layouts_from(ddl.named)

    def _find_data(self, job: FoundJob, task: Task, source: Import, notes: list[str]) -> None:
        script = job.files["script"]
        if not (matches := self._data.read_by(script, source.file)):
            self.scan.missing += [Missing(script, source.delimiter, source.may_name)] * bool(source.file)
            return
        data, *older = matches
        if (key := (data.path, source)) not in self._records:
            self._records[key] = read_records(data.path, source, self.scan.encoding, self.scan.report)
        rows, using_bytes, warning, _ = self._records[key]
        for file in [data, *(file for file in older if file.owner is not self)]:
            self.take(file, "vartext" if source.format == "VARTEXT" else "input")
            file.facts = {"script": script.as_posix()}
            file.left_out = "" if file is data else "an older file of a dated input"
        data.facts |= {"rows": rows, "using_bytes": using_bytes, "declared_using_bytes": task.using_bytes}
        data.warnings = [warning] if warning else []
        if rows is not None and len(task.imports) == 1:
            job.files["data"] = data.path
            job.unknown = [
                name for name in job.unknown if name != "rows" and not (name == "using_bytes" and using_bytes)
            ]
            if older:
                notes.append(
                    f"Its data is the newest of {len(matches):,} files; if one run reads several, type rows."
                )


def _has_open_variables(task: Task) -> bool:
    names = [*task.targets, *task.work_tables, *(source.file or "$" for source in task.imports)]
    return not task.targets or bool(task.unknown) or any(map(VARIABLE.search, names))


def _place(job: FoundJob, task: Task, notes: list[str]) -> None:
    """Temporary space goes where the work tables are, and by default where the target is."""
    databases = [database_of(name) for name in [dml.table for dml in task.inserts] + task.targets]
    target = "".join(databases[:1])
    # With no DDL, FastLoad's temporary space is its target table.
    work_tables = [] if task.system == "fastload" and "ddl" not in job.files else task.work_tables
    work = next((database_of(name) for name in work_tables if "." in name), target)
    if work:
        job.cells["container"] = work
    if target and target.upper() != work.upper():
        job.cells["target_container"] = target
    if not (work and target):
        notes.append(
            "The script does not name its databases: give container, and target_container if it differs."
        )
    elif len({database.upper() for database in databases}) > 1:
        notes.append(f"Its targets lie in several databases, and all that it keeps is put in {target}.")
    if task.replaces:
        job.cells["replaces"] = True
    if task.step > 1:
        job.cells["wave"] = min(task.step, WAVES)
        notes.append("It runs after the script's earlier steps, so it has a later wave.")


def _export(file: Scanned) -> None:
    file.facts, file.left_out = {"tasks": []}, _NO_LOAD


def _unused(file: Scanned) -> None:
    if not file.facts:
        file.warnings.append("no script here is known to use it; if one does, name it under variables")


def _section(heading: str, facts: Mapping[str, Any], lines: Mapping[str, int]) -> Section:
    shown = {
        name: "not stated" if value is None and name in _OPTIONAL and name not in lines else value
        for name, value in facts.items()
        if name not in ("kind", "name", "line", "lines")
    }
    return Section(heading, shown, lines)
