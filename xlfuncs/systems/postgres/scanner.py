"""PostgreSQL's part in a scan: a plain pg_dump, or DDL with a data file for each table."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from xlfuncs.errors import FileError
from xlfuncs.plan.findings.usage import listed
from xlfuncs.plan.inputs import ONCE
from xlfuncs.plan.scanning import Claim, Evidence, FoundJob, Sample, Scanned, Scanner, Section, the_one_for
from xlfuncs.systems.postgres.ddl.schema import Schema, read_schema
from xlfuncs.systems.postgres.ddl.statements import is_dump
from xlfuncs.systems.postgres.ddl.tables import PgTable
from xlfuncs.systems.postgres.from_files import cautions
from xlfuncs.systems.postgres.load import AFTER, DURING, NEWEST
from xlfuncs.systems.postgres.measuring import Options, measure_data, measure_dump
from xlfuncs.systems.postgres.storage.table import MeasuredTable

DUMP, DDL, DATA = "pg_dump", "ddl", "copy"
# TEXT and SERIAL are left out, since Informix has them too.
_DIALECT = re.compile(
    r"""[\w"]\s++(?:jsonb|bytea|timestamptz|uuid|tsvector|inet|int[24]|float[48]|bigserial|smallserial)\b
    | \b(?:without\s++time\s++zone | UNLOGGED\s++TABLE | USING\s++(?:btree|gin|gist|brin)\b | AS\s++ENUM
        | CREATE\s++(?:DOMAIN|EXTENSION) | PARTITION\s++OF | TABLE\s++IF\s++NOT\s++EXISTS)
    | \bCREATE\s++(?:UNIQUE\s++)?INDEX\s++ON\s | \w\[\] | '::\w""",
    re.IGNORECASE | re.VERBOSE,
)
_CREATES_A_TABLE = re.compile(r"^\s*+CREATE\s++(?:UNLOGGED\s++)?TABLE\s", re.IGNORECASE | re.MULTILINE)
_NOT_SQL = re.compile(r"--.*+|/\*[\s\S]*?\*/|(?<=')[^'\n]*+(?=')")


class PostgresScanner(Scanner):
    titles: ClassVar = {DUMP: "PostgreSQL dump", DDL: "PostgreSQL DDL", DATA: "data for PostgreSQL's COPY"}

    def recognise(self, sample: Sample) -> Claim | None:
        if is_dump(sample.start):
            return Claim(DUMP, Evidence.SIGNATURE)
        if sample.kind != "ddl" or not _CREATES_A_TABLE.search(sample.text):
            return None
        return Claim(
            DDL, Evidence.DIALECT if _DIALECT.search(_NOT_SQL.sub("", sample.text)) else Evidence.NONE
        )

    def readers(self) -> Mapping[str, Callable[[Scanned], None]]:
        return {DUMP: self._read, DDL: self._read}

    def sections(self, file: Scanned) -> Iterator[Section]:
        if file.kind == DATA:
            yield Section("", file.facts)
        for table in file.facts.get("tables", []):
            facts = {name: value for name, value in table.items() if name not in ("name", "line")}
            yield Section(f"Table {table['name']}, line {table['line']}", facts)

    @property
    def _options(self) -> Options:
        return Options(NEWEST, encoding=self.scan.encoding)

    def _read(self, file: Scanned) -> None:
        schema = read_schema(file.path, self.scan.encoding, self.scan.report)
        in_dump = (
            measure_dump(file.path, schema, schema, self._options, self.scan.report) if schema.copies else {}
        )
        file.warnings += schema.warnings
        file.facts = {"tables": []}
        jobs = len(self.scan.jobs)
        for table in schema.tables:
            facts = {
                "name": str(table),
                "line": table.line,
                "columns": len(table.columns),
                "btrees": len(table.btrees),
            }
            file.facts["tables"].append(facts)
            if table.problem:
                file.warnings.append(f"{table} is left out: {table.problem}")
                continue
            file.warnings += cautions(table) if table.has_copy or not schema.copies else []
            if table.unmodelled:
                file.warnings.append(
                    f"the sizes of {table} are a floor: we do not model {listed(table.unmodelled)}"
                )
            if table.has_copy:
                facts |= self._draft_restore(file, table, in_dump[str(table)])
            elif table.has_inserts:
                file.warnings.append(
                    f"{table} is left out: its rows are INSERT statements, and we read only COPY"
                )
            else:
                self._draft_load(file, table, schema)
        if len(self.scan.jobs) == jobs:
            file.left_out = "PostgreSQL DDL with no rows, and no data file named after a table"

    def _draft_restore(
        self, file: Scanned, table: PgTable, measured: MeasuredTable | FileError
    ) -> dict[str, Any]:
        cells: dict[str, str | float | bool] = {
            "table": str(table),
            "every_days": ONCE,
            "index_build": DURING if table.indexes_before_copy else AFTER,
            "version": "",
        }
        files = {"ddl": file.path, "data": file.path}
        self.scan.jobs.append(FoundJob("postgres", files, cells=cells, name=_job_name(table)))
        if isinstance(measured, FileError):
            file.warnings += measured.problems
            return {"rows": None}
        return _facts(measured)

    def _draft_load(self, file: Scanned, table: PgTable, schema: Schema) -> None:
        names = {table.name.casefold(), str(table).casefold()}
        if len(schema.tables) == 1:
            names.add(_stem(file))
        candidates = {
            each.path: each
            for each in self.scan.files
            if each.kind in ("data", "unknown") and _stem(each) in names
        }
        if not (path := the_one_for(file.path, list(candidates))):
            return
        self.take(data := candidates[path], DATA)
        data.facts = {"table": str(table), "rows": None}
        cells: dict[str, str | float | bool] = {"table": str(table), "index_build": "", "version": ""}
        job = FoundJob("postgres", {"data": path, "ddl": file.path}, cells=cells, name=_job_name(table))
        self.scan.jobs.append(job)
        try:
            measured, warning = measure_data(path, table, self._options, self.scan.report)
        except FileError as error:
            data.warnings += error.problems
            job.advice = "Its data does not fit its DDL."
            job.cells["null_as"] = ""
        else:
            data.facts |= _facts(measured)
            data.warnings += [warning] if warning else []


def _facts(measured: MeasuredTable) -> dict[str, Any]:
    means = {f"{name}_bytes": round(measured.means[name], 1) for name in ("data", "toast") if measured.rows}
    return {"rows": measured.rows} | means


def _stem(file: Scanned) -> str:
    return file.path.name.casefold().removesuffix(".gz").rsplit(".", 1)[0]


def _job_name(table: PgTable) -> str:
    return table.name if table.schema == "public" else str(table)
