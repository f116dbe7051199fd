"""Teradata's part in a scan: scripts, with the DDL and the data that belong to each."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, ClassVar

from xlfuncs.files.sql_names import teradata_name
from xlfuncs.plan.scanning import (
    Claim,
    Evidence,
    FoundJob,
    Missing,
    Sample,
    Scan,
    Scanned,
    Scanner,
    Section,
    the_one_for,
)
from xlfuncs.systems.teradata.ddl.table import Table
from xlfuncs.systems.teradata.ddl.tables import read_ddl, tables_named
from xlfuncs.systems.teradata.scripts.facts import Task
from xlfuncs.systems.teradata.scripts.records import read_records
from xlfuncs.systems.teradata.scripts.script import read_script
from xlfuncs.systems.teradata.table_origins import table_origins

_TASK_FACTS = ("kind", "line", "tables", "using_bytes", "dml_per_row", "updates", "checkpoint", "sessions")
_TABLE_FACTS = ("name", "line", "fallback", "journal", "nusis", "index_bytes")
_OPTIONAL = ("checkpoint", "sessions", "fallback", "journal")
_OWN_DDL = re.compile(
    r"\b(?:(?:MULTI)?SET\s++TABLE|FALLBACK|PRIMARY\s++INDEX|CASESPECIFIC|BYTEINT|JOURNAL\s*+[,(])|^\s*+CT\s",
    re.IGNORECASE | re.MULTILINE,
)


class TeradataScanner(Scanner):
    titles: ClassVar = {
        "multiload": "MultiLoad script",
        "ddl": "Teradata DDL",
        "vartext": "MultiLoad VARTEXT data",
        "input": "MultiLoad input",
    }

    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._tables: dict[Path, list[Table]] = {}
        self._defining: defaultdict[str, list[Path]] = defaultdict(list)

    def recognise(self, sample: Sample) -> Claim | None:
        if "MLOAD" in sample.text.upper() and read_script(sample.path, self.scan.encoding).tasks:
            return Claim("multiload", Evidence.SIGNATURE)
        if sample.kind == "ddl":
            return Claim("ddl", Evidence.DIALECT if _OWN_DDL.search(sample.text) else Evidence.NONE)
        return None

    def readers(self) -> Mapping[str, Callable[[Scanned], None]]:
        return {"ddl": self._ddl, "multiload": self._script}

    def sections(self, file: Scanned) -> Iterator[Section]:
        facts = dict(file.facts)
        for number, task in enumerate(facts.pop("tasks", ()), 1):
            yield _section(f"task {number}, line {task['line']}: {task['kind']}", task, task["lines"])
        for table in facts.pop("tables", ()):
            yield _section(f"table {table['name']}, line {table['line']}", table, {})
        yield Section("", facts)

    @cached_property
    def _by_name(self) -> defaultdict[str, list[Scanned]]:
        """An INFILE that names a file outweighs a row in it that reads as SQL."""
        files = defaultdict(list)
        for file in self.scan.files:
            if file.kind not in ("multiload", "unreadable"):
                files[file.path.name.lower().removesuffix(".gz")].append(file)
        return files

    def _ddl(self, file: Scanned) -> None:
        tables, file.warnings = read_ddl(file.path, self.scan.encoding)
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
        script = read_script(file.path, self.scan.encoding)
        if any(task.layout_tables for task in script.tasks):
            script = read_script(file.path, self.scan.encoding, self._tables_seen_from(file.path.parent))
        file.facts = {"sql_statements": script.sql_statements, "tasks": []}
        warnings = list(script.warnings)
        for index, task in enumerate(script.tasks):
            facts = {fact: getattr(task, fact) for fact in _TASK_FACTS} | {"lines": task.lines}
            file.facts["tasks"].append(facts)
            warnings += [f"{why}, so {name} is unknown" for name, why in task.unknown.items()] + task.warnings
            job = FoundJob("multiload", {"script": file.path}, ["rows", *task.unknown])
            job.cells = {"task": index + 1} if len(script.tasks) > 1 else {}
            self._find_ddl(job, task, index)
            self._find_data(job, task)
            self.scan.jobs.append(job)
        file.warnings = list(dict.fromkeys(warnings))

    def _find_ddl(self, job: FoundJob, task: Task, index: int) -> None:
        script = job.files["script"]
        candidates = self._defining[teradata_name(task.targets[0])[-1]] if task.targets else []
        ddl = (
            script
            if task.defines_targets
            else the_one_for(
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
            job.unknown += read_script(script, self.scan.encoding, tables).tasks[index].unknown

    def _find_data(self, job: FoundJob, task: Task) -> None:
        for source in task.imports:
            namesakes = {
                file.path: file
                for file in self._by_name[PureWindowsPath(source.file).name.lower().removesuffix(".gz")]
            }
            if not (path := the_one_for(job.files["script"], list(namesakes))):
                self.scan.missing.append(Missing(job.files["script"], source.delimiter, source.may_name))
                continue
            rows, using_bytes, warning = read_records(path, source, self.scan.encoding, self.scan.report)
            data = namesakes[path]
            self.take(data, "vartext" if source.format == "VARTEXT" else "input")
            data.facts = {"script": job.files["script"].as_posix(), "rows": rows, "using_bytes": using_bytes}
            data.facts["declared_using_bytes"] = task.using_bytes
            data.warnings = [warning] if warning else []
            if rows is not None and len(task.imports) == 1:
                job.files["data"] = path
                job.unknown.remove("rows")


def _section(heading: str, facts: Mapping[str, Any], lines: Mapping[str, int]) -> Section:
    shown = {
        name: "not stated" if value is None and name in _OPTIONAL and name not in lines else value
        for name, value in facts.items()
        if name not in ("kind", "name", "line", "lines")
    }
    return Section(heading, shown, lines)
