"""Measures the tables in a data file or a dump."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

from xlfuncs.errors import FileError
from xlfuncs.files.stream import Progress, head, why_not_lines
from xlfuncs.systems.postgres.copy.detection import detect
from xlfuncs.systems.postgres.copy.formats import Format
from xlfuncs.systems.postgres.copy.rows import Layout
from xlfuncs.systems.postgres.copy.text import pieces
from xlfuncs.systems.postgres.ddl.clauses import after, name_of
from xlfuncs.systems.postgres.ddl.schema import Schema
from xlfuncs.systems.postgres.ddl.statements import Statement, statements
from xlfuncs.systems.postgres.ddl.tables import PgTable
from xlfuncs.systems.postgres.storage.table import MeasuredTable, TableMeter

_DUMP_FORMAT = Format(False, "\t", r"\N")


class Options(NamedTuple):
    version: int
    fillfactor: int | None = None
    """In place of each table's own."""
    null: str | None = None
    encoding: str | None = None


def measure_data(path: Path, table: PgTable, options: Options, report: Progress) -> tuple[MeasuredTable, str]:
    """With a warning about the file, or ""."""
    reason = why_not_lines(head(path))
    if reason and not (options.encoding and b"\0" in head(path)):
        raise FileError(f"{path}: {reason}")
    text = pieces(path, options.encoding, report)
    start = next(text, "") + next(text, "")
    layout, _, header, warning = detect(start, table, str(path), options.null)
    meter = TableMeter(table, layout, options.fillfactor, options.version)
    meter.read(layout, chain([start[len(header) :]], text), 1 + header.count("\n"))
    measured = meter.result()
    return measured, warning if measured.rows else "it has no rows"


def measure_dump(
    path: Path, names: Schema, schema: Schema, options: Options, report: Progress
) -> dict[str, MeasuredTable | FileError]:
    """Every table, in one pass. `names` is the dump's own schema, and `schema` the one that it fills."""
    tables = {str(table): table for table in schema.tables if not table.problem}
    last_copy = {name: line for line, name in names.copies.items()}
    meters: dict[str, TableMeter] = {}
    results: dict[str, MeasuredTable | FileError] = {}
    for statement in statements(path, options.encoding, report):
        name = names.copies.get(statement.line, "")
        if not statement.rows or name not in tables or name in results:
            continue
        try:
            layout = _layout(path, statement, tables[name])
            if name not in meters:
                meters[name] = TableMeter(tables[name], layout, options.fillfactor, options.version)
            meters[name].read(layout, statement.rows, statement.rows_line)
            if statement.line == last_copy[name]:
                results[name] = meters.pop(name).result()
        except FileError as error:
            results[name] = error
    return results


def _layout(path: Path, copy: Statement, table: PgTable) -> Layout:
    place = f"{path}, line {copy.line}"
    if after(copy.tokens, "stdin"):
        raise FileError(f"{place}: this COPY has options, which pg_dump's have not; put its rows in a file")
    listed = copy.tokens[2] if isinstance(copy.tokens[2], list) else []
    names = [name_of(str(name)) for name in listed if name != ","]
    names = names or [name for name, column in table.columns.items() if not column.generated]
    if not names or not table.columns.keys() >= set(names) or len(set(names)) < len(names):
        raise FileError(f"{place}: this COPY's columns are not those of {table}")
    return Layout(str(path), _DUMP_FORMAT, [table.columns[name] for name in names])
