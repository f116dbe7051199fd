"""Finds a plan's tables in a grid, each by its header."""

import re
from collections import Counter
from functools import lru_cache

from xlfuncs.calc.inputs import normalised
from xlfuncs.calc.numerals import parse_numeral
from xlfuncs.calc.units import SIZES
from xlfuncs.catalogue import SYSTEMS
from xlfuncs.errors import FileError, did_you_mean, nearest, quoted
from xlfuncs.files.tables.csv_file import HEADER_WITHIN
from xlfuncs.files.tables.grid import Formula, Grid, Row
from xlfuncs.joblist import columns
from xlfuncs.joblist.columns import Vocabulary, vocabulary
from xlfuncs.joblist.plan_table import KEY_COLUMNS, Kind, Messages, PlanTable, text_of
from xlfuncs.joblist.stray_cells import check_rows

_MISSPELT = 0.8
_WIDEST_HEADER = 300
# Our workbooks have spare rows after the jobs.
_MOST_ROWS = columns.MOST_JOBS + 1_000
_SOURCES_OF_A_JOB = 20


def is_header(cells: list[object]) -> bool:
    return _kind_of(cells) is not None


def find_tables(grid: Grid, messages: Messages, book_format: int = 0) -> list[PlanTable]:
    tables: list[PlanTable] = []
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
            tables.append(PlanTable(kind, grid, row, [] if tables else above))
        elif not tables:
            above.append(row)
        elif count > _MOST_ROWS * (_SOURCES_OF_A_JOB if tables[-1].kind is Kind.SOURCES else 1):
            limits = f"{columns.MOST_JOBS:,} jobs and {columns.MOST_CONTAINERS:,} containers"
            raise FileError(f"{grid}: has too many rows; a plan holds at most {limits}")
        else:
            tables[-1].rows.append(row)
    for table in tables:
        _recognise_our_own(table, book_format)
        _match_columns(table, messages)
        check_rows(table, messages)
    return tables


@lru_cache(maxsize=4096)
def _meant(heading: str, known: Vocabulary) -> str | None:
    word = normalised(re.sub(r"[(\[].*", "", heading))
    names = known.by_spelling
    return names.get(word) or names.get(nearest(word, names, _MISSPELT) or "")


def _kind_of(cells: list[object]) -> Kind | None:
    known = vocabulary()
    headings = (text_of(cell) for cell in cells[:_WIDEST_HEADER] if not isinstance(cell, Formula))
    names = {_meant(heading, known) for heading in headings if heading}
    for kind, keys in KEY_COLUMNS.items():
        if names.issuperset(keys):
            return kind
    # A table that lacks a key column must be refused, not passed over.
    if len(names.intersection(["job", "system", *known.system_inputs])) >= 3:
        return Kind.JOBS
    if names.issuperset(["container", "change"]):
        return Kind.CHANGES
    return Kind.CAPACITY if len(names.intersection(columns.CAPACITY_COLUMNS) - {"note"}) >= 3 else None


def _next_kind(cells: list[object]) -> Kind | None:
    """Below a table, only an exact header starts another."""
    words = {cell.strip().lower() for cell in cells if isinstance(cell, str)}
    return next((kind for kind, keys in KEY_COLUMNS.items() if words.issuperset(keys)), None)


def _recognise_our_own(table: PlanTable, book_format: int) -> None:
    """Notes the format of a table that we wrote, and the columns that it works out beside the inputs."""
    headings = [text_of(cell) for cell in table.header.cells]
    if "check" not in headings:
        return
    if "container_row" in headings or "chart_rank" in headings:
        table.own_format = 1
    elif "meaning" in headings:
        table.own_format = book_format or 1
    elif "row" in headings:
        table.own_format = 2
    else:
        return
    known = vocabulary()
    inputs = known.columns[table.kind]
    if table.kind is Kind.JOBS and "system" in headings:
        named = Counter(map(known.system_named, map(text_of, table.column(headings.index("system")))))
        titled = (system for system in SYSTEMS.values() if system.title == table.grid.sheet)
        table.system = next((system for system, _ in named.most_common() if system), next(titled, None))
        inputs = list(columns.job_columns(table.system)) if table.system else inputs
    has_formulas = any(isinstance(cell, Formula) for cell in table.column(headings.index("check")))
    lacking = [name for name in inputs if name not in headings]
    for position, heading in enumerate(headings):
        if not heading or heading in inputs:
            continue
        if has_formulas:
            is_worked_out = any(isinstance(cell, Formula) for cell in table.column(position))
        else:
            is_worked_out = not nearest(heading, lacking, _MISSPELT)
        if is_worked_out:
            table.worked_out[position] = heading


def _match_columns(table: PlanTable, messages: Messages) -> None:
    kind, header, known = table.kind, table.header, vocabulary()
    headings = [text_of(cell) for cell in header.cells]
    exact = {known.by_spelling.get(normalised(heading)) for heading in headings}
    for position, heading in enumerate(headings):
        place = f"{table.place(header)}, column {quoted(heading)}"
        name = known.by_spelling.get(normalised(heading))
        if not heading or position in table.worked_out:
            continue
        if name in table.positions:
            messages.problems.append(f"{place}: there are two {name} columns")
        elif name and name in known.columns[kind]:
            table.positions[name] = position
        elif "unit" in heading.lower() and _holds_units(table, position):
            messages.problems.append(
                f"{place}: units in a column of their own are read only if it is named for its size, "
                "as free_unit is for free"
            )
        elif name in ("free", "setting"):
            messages.problems.append(f"{place}: belongs in a table of its own, not in a {kind}")
        elif (meant := _meant(heading, known)) and meant in known.columns[kind] and meant not in exact:
            has_more = re.search(r"[(\[]", heading) or normalised(meant) in normalised(heading)
            units = ", and put any unit in its cells" if has_more else ""
            messages.problems.append(f"{place}: no such column; did you mean {meant}? Rename it{units}")
            table.positions[meant] = position
        else:
            hint = did_you_mean(heading, known.columns[kind])
            messages.warnings.append(f"{place}: is not a column of a {kind}, so it is not carried over{hint}")
    for key in KEY_COLUMNS[kind]:
        if key not in table.positions:
            like = next((heading for heading in headings if key in heading.lower()), None)
            hint = f"; if that is {quoted(like)}, rename it" if like else ""
            raise FileError(f"{table.place(header)}: a {kind} needs a {key} column{hint}")


def _holds_units(table: PlanTable, position: int) -> bool:
    words = {text_of(cell).upper() for cell in table.column(position)}
    return not words.isdisjoint(unit.upper() for unit, scale in SIZES.items() if scale > 1)
