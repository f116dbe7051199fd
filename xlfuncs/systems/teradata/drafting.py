"""A load's row in the draft: its DDL, its data and its containers."""

from functools import cached_property
from pathlib import Path

from xlfuncs.plan.inputs import WAVES
from xlfuncs.plan.scanning import FoundJob, Missing, Scanner
from xlfuncs.systems.teradata.from_files import SCRIPT_INPUTS
from xlfuncs.systems.teradata.names import database_of
from xlfuncs.systems.teradata.pairing.data_files import DataFiles
from xlfuncs.systems.teradata.pairing.ddl_files import DdlFiles
from xlfuncs.systems.teradata.scripts.facts import UTILITIES, Import, Task
from xlfuncs.systems.teradata.scripts.records import Records, read_records
from xlfuncs.systems.teradata.table_origins import catalogue_of, find_targets, table_origins


class Drafter:
    def __init__(self, scanner: Scanner) -> None:
        self.ddl, self.ddl_in_scripts = DdlFiles(), DdlFiles()
        self._scanner, self._scan = scanner, scanner.scan
        self._records: dict[tuple[Path, Import], Records] = {}

    @cached_property
    def _data(self) -> DataFiles:
        """A script that names a file outweighs a row in it that reads as SQL."""
        return DataFiles(file for file in self._scan.files if file.kind not in (*UTILITIES, "unreadable"))

    def draft(self, script: Path, task: Task) -> FoundJob:
        job = FoundJob(task.system, {"script": script})
        task = self._find_ddl(job, task)
        unknown = [name for name in task.unknown if name in SCRIPT_INPUTS[task.system]]
        job.unknown = ["rows", *unknown, *job.unknown] if task.kind == "import" else unknown + job.unknown
        for source in task.imports:
            self._find_data(job, task, source)
        _place(job, task)
        return job

    def _find_ddl(self, job: FoundJob, task: Task) -> Task:
        """Gives the task as the job will read it, with this DDL alone."""
        script = job.files["script"]
        found = [
            (path, files.catalogues[path])
            for files in (self.ddl, self.ddl_in_scripts)
            if (path := files.defining(task.targets, script.parent)) and path != script
        ]
        if task.defines_targets:
            found = [(script, catalogue_of(task.created))]
        if not found:
            check = "fallback, journal and nusis" if task.system == "multiload" else "fallback"
            if task.kind == "import":
                add_note(job, f"No one DDL file defines its targets: name ddl, or check {check}.")
            if task.inserts:
                add_note(job, "Give kept_row_bytes if its rows stay.")
            return task
        job.files["ddl"], ddl = found[0]
        origins, _ = table_origins("", find_targets("", ddl, task.targets), task.system)
        job.unknown += [origin.input for origin in origins if origin.value is None]
        return task.with_layouts_from(ddl.named)

    def _find_data(self, job: FoundJob, task: Task, source: Import) -> None:
        script = job.files["script"]
        if not (matches := self._data.read_by(script, source.file)):
            self._scan.missing += [Missing(script, source.delimiter, source.may_name)] if source.file else []
            return
        data, *older = matches
        if (key := (data.path, source)) not in self._records:
            self._records[key] = read_records(data.path, source, self._scan.encoding, self._scan.report)
        rows, using_bytes, warning, _ = self._records[key]
        for file in [data, *(file for file in older if file.owner is not self._scanner)]:
            self._scanner.take(file, "vartext" if source.format == "VARTEXT" else "input")
            file.facts = {"script": script.as_posix()}
            file.left_out = "" if file is data else "an older file of a dated input"
        data.facts |= {"rows": rows, "using_bytes": using_bytes, "declared_using_bytes": task.using_bytes}
        data.warnings = [warning] if warning else []
        if rows is not None and len(task.imports) == 1:
            job.files["data"] = data.path
            measured = ("rows", "using_bytes") if using_bytes else ("rows",)
            job.unknown = [name for name in job.unknown if name not in measured]
            if older:
                add_note(
                    job,
                    f"Its data is the newest of {len(matches):,} files; if a run reads several, type rows.",
                )


def _place(job: FoundJob, task: Task) -> None:
    """Temporary space goes where the work tables are, and by default where the target is."""
    databases = [database_of(name) for name in [dml.table for dml in task.inserts] or task.targets]
    target = "".join(databases[:1])
    # With no DDL, FastLoad's temporary space is its target table.
    work_tables = [] if task.system == "fastload" and "ddl" not in job.files else task.work_tables
    work = next((database_of(name) for name in work_tables if "." in name), target)
    if work:
        job.cells["container"] = work
    if target and target.upper() != work.upper():
        job.cells["target_container"] = target
    if not (work and target):
        add_note(job, "The script does not name all its databases: check container and target_container.")
    elif len({database.upper() for database in databases}) > 1:
        add_note(job, f"Its targets lie in several databases, and all that it keeps is put in {target}.")
    if task.replaces:
        job.cells["replaces"] = True
    if task.step > 1:
        job.cells["wave"] = min(task.step, WAVES)
        add_note(job, "It runs after the script's earlier steps, so it has a later wave.")


def add_note(job: FoundJob, sentence: str) -> None:
    job.advice = f"{job.advice} {sentence}".strip()
