"""Finds a plan's tables in a grid, each by its header."""

import re
from collections.abc import Collection

from xlfuncs.calc.inputs import normalised
from xlfuncs.calc.numerals import parse_numeral
from xlfuncs.calc.units import SIZES
from xlfuncs.errors import FileError, did_you_mean, nearest, quoted
from xlfuncs.files.tables.csv_file import HEADER_WITHIN
from xlfuncs.files.tables.grid import Grid, Row
from xlfuncs.joblist import columns
from xlfuncs.joblist.stray_cells import check_rows
from xlfuncs.joblist.table import KEYS, Kind, Report, Table, text_of

_MISSPELT = 0.8
_WIDEST_HEADER = 300
# Our workbooks have spare rows after the jobs.
_MOST_ROWS = columns.MOST_JOBS + 1_000
_SOURCES_OF_A_JOB = 20


_COLUMNS: dict[Kind, Collection[str]] = {
    Kind.JOBS: [*columns.JOB_COLUMNS, *columns.SYSTEM_COLUMNS, *sorted(columns.FILE_COLUMNS)],
    Kind.CAPACITY: columns.CAPACITY_COLUMNS,
    Kind.SETTINGS: ("setting", "value", "meaning"),
    Kind.SOURCES: columns.SOURCE_COLUMNS,
}
_NAMES = {normalised(name): name for names in _COLUMNS.values() for name in names}


def is_header(cells: list[object]) -> bool:
    return _kind_of(cells) is not None


def find_tables(grid: Grid, report: Report) -> list[Table]:
    tables: list[Table] = []
    above: list[Row] = []
    for count, row in enumerate(grid.rows):
        if not tables and count >= HEADER_WITHIN:
            break
        if kind := _next_kind(row.cells) if tables else _kind_of(row.cells):
            if any(parse_numeral(text_of(cell)) for cell in row.cells) and tables:
                raise FileError(
                    f"{grid}, row {row.number}: a {kind} starts beside another table; move it below"
                )
            if tables and not tables[-1].rows:
                above.append(tables.pop().header)  # That was a row of labels.
            tables.append(Table(kind, grid, row, [] if tables else above))
        elif not tables:
            above.append(row)
        elif count > _MOST_ROWS * (_SOURCES_OF_A_JOB if tables[-1].kind is Kind.SOURCES else 1):
            limits = f"{columns.MOST_JOBS:,} jobs and {columns.MOST_CONTAINERS:,} containers"
            raise FileError(f"{grid}: has too many rows; a plan holds at most {limits}")
        else:
            tables[-1].rows.append(row)
    for table in tables:
        _match_columns(table, report)
        check_rows(table, report)
    return tables


def _meant(heading: str) -> str | None:
    word = normalised(re.sub(r"[(\[].*", "", heading))
    return _NAMES.get(word) or _NAMES.get(nearest(word, _NAMES, _MISSPELT) or "")


def _kind_of(cells: list[object]) -> Kind | None:
    names = {_meant(heading) for heading in map(text_of, cells[:_WIDEST_HEADER]) if heading}
    for kind, keys in KEYS.items():
        if names.issuperset(keys):
            return kind
    # A table that lacks a key column must be refused, not passed over.
    if len(names.intersection(["job", "system", *columns.SYSTEM_COLUMNS])) >= 3:
        return Kind.JOBS
    return Kind.CAPACITY if len(names & {"container", "free", "reserve", "skew", "price"}) >= 3 else None


def _next_kind(cells: list[object]) -> Kind | None:
    """Below a table, only an exact header starts another."""
    words = {cell.strip().lower() for cell in cells if isinstance(cell, str)}
    return next((kind for kind, keys in KEYS.items() if words.issuperset(keys)), None)


def _match_columns(table: Table, report: Report) -> None:
    kind, header = table.kind, table.header
    headings = [text_of(cell) for cell in header.cells]
    is_ours = "check" in headings and not {"container_row", "chart_rank", "meaning"}.isdisjoint(headings)
    exact = {_NAMES.get(normalised(heading)) for heading in headings}
    for position, heading in enumerate(headings):
        place = f"{table.place(header)}, column {quoted(heading)}"
        name = _NAMES.get(normalised(heading))
        if not heading:
            continue
        if heading in columns.WORKED_OUT and is_ours:
            table.worked_out[heading] = position
        elif name in table.positions:
            report.problems.append(f"{place}: there are two {name} columns")
        elif name and name in _COLUMNS[kind]:
            table.positions[name] = position
        elif "unit" in heading.lower() and _holds_units(table, position):
            report.problems.append(
                f"{place}: units in a column of their own are not read; write 500 GB in one cell"
            )
        elif name in ("free", "setting"):
            report.problems.append(f"{place}: belongs in a table of its own, not in a {kind}")
        elif (meant := _meant(heading)) and meant in _COLUMNS[kind] and meant not in exact:
            has_more = re.search(r"[(\[]", heading) or normalised(meant) in normalised(heading)
            units = ", and put any unit in its cells" if has_more else ""
            report.problems.append(f"{place}: no such column; did you mean {meant}? Rename it{units}")
            table.positions[meant] = position
        else:
            hint = did_you_mean(heading, _COLUMNS[kind])
            report.warnings.append(f"{place}: is not a column of a {kind}, so it is not carried over{hint}")
    for key in KEYS[kind]:
        if key not in table.positions:
            like = next((heading for heading in headings if key in heading.lower()), None)
            hint = f"; if that is {quoted(like)}, rename it" if like else ""
            raise FileError(f"{table.place(header)}: a {kind} needs a {key} column{hint}")


def _holds_units(table: Table, position: int) -> bool:
    words = {text_of(row.cells[position]).upper() for row in table.rows if position < len(row.cells)}
    return not words.isdisjoint(unit.upper() for unit, scale in SIZES.items() if scale > 1)
