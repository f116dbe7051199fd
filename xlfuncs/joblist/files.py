"""Gathers the records of every table in one file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xlfuncs.errors import FileError
from xlfuncs.files.tables.book import open_book
from xlfuncs.files.tables.grid import Book, Formula, value_of
from xlfuncs.joblist import own_workbook
from xlfuncs.joblist.cells import Record
from xlfuncs.joblist.headers import find_tables, is_header
from xlfuncs.joblist.notation import Notation
from xlfuncs.joblist.plan_table import Kind, Messages, PlanTable

HEADERS = (
    "a job list has the columns job and system; capacity, container and free; "
    "changes, container, date and change; settings, setting and value"
)
# From format 2 on these hold only working, and are far larger than the inputs.
WORKING_SHEETS = ("Steps", "Demands", "Forecast")


@dataclass(eq=False)
class PlanFile:
    path: Path
    records: list[Record] = field(default_factory=list)
    messages: Messages = field(default_factory=Messages)
    generated: bool = False
    has_tables: bool = False

    def of_kind(self, kind: Kind) -> list[Record]:
        return [record for record in self.records if record.table.kind is kind]


def read_file(path: Path, encoding: str | None) -> PlanFile:
    file = PlanFile(path)
    try:
        with open_book(path, encoding, is_header) as book:
            file.generated = own_workbook.is_ours(book)
            tables = _tables(book, file.messages)
            notation = Notation(tables)
            file.has_tables = bool(tables)
            file.records = [
                Record(table, row, notation, file.messages) for table in tables for row in table.rows
            ]
            _fetch_stored_values(file.records)
            if tables:
                file.messages.warnings += (
                    f"{path}: its {kind} are not carried over"
                    for kind, count in book.extras.items()
                    if count > (file.generated and kind == "charts")  # One chart is ours.
                )
    except FileError as error:
        file.records = []
        file.messages.problems += error.problems
    return file


def _tables(book: Book, messages: Messages) -> list[PlanTable]:
    tables = []
    version: Any = book.properties.get(own_workbook.FORMAT_PROPERTY, 0)
    for grid in book.grids:
        own_workbook.check_format(grid, version)
        if version >= 2 and grid.sheet in WORKING_SHEETS:
            continue
        is_ours = own_workbook.fingerprint_property(grid.sheet) in book.properties
        if is_ours and grid.sheet in own_workbook.WITHOUT_INPUTS:
            messages.warnings += own_workbook.left_behind(book, grid, list(grid.rows))
        elif found := find_tables(grid, messages, int(version)):
            tables += found
            if is_ours:
                messages.warnings += own_workbook.left_behind(
                    book, grid, found[0].above, found[0].worked_out_cells()
                )
            if grid.hidden:
                messages.warnings.append(f"{grid}: is hidden, but it holds a {found[0].kind} and is read")
        elif grid.sheet:
            messages.warnings.append(
                f"{grid}: holds no job, capacity or settings table, and is not carried over"
            )
    return tables


def _fetch_stored_values(records: list[Record]) -> None:
    """They can be had only while the workbook is open."""
    for record in records:
        for cell in record.cells.values():
            if isinstance(cell, Formula):
                value_of(cell)
