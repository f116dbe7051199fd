"""One table of a plan, and the messages that reading it adds to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from xlfuncs.files.tables.grid import Grid, Row, value_of
from xlfuncs.plan.system import System


class Kind(StrEnum):
    JOBS = "job list"
    CAPACITY = "capacity table"
    CHANGES = "table of changes"
    SETTINGS = "settings table"
    SOURCES = "table of sources"


KEY_COLUMNS = {
    Kind.SOURCES: ("job", "input", "how"),
    Kind.JOBS: ("job", "system"),
    Kind.CAPACITY: ("container", "free"),
    Kind.CHANGES: ("container", "date", "change"),
    Kind.SETTINGS: ("setting", "value"),
}


@dataclass
class Messages:
    """Everything wrong or doubtful, gathered so that the user sees it all at once."""

    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class PlanTable:
    kind: Kind
    grid: Grid
    header: Row
    above: list[Row]
    rows: list[Row] = field(default_factory=list)
    positions: dict[str, int] = field(default_factory=dict)
    worked_out: dict[int, str] = field(default_factory=dict)
    own_format: int = 0
    """The format of the workbook of ours that it stands in or was exported from, if any."""
    system: System | None = None
    """That of a job sheet of ours."""
    has_formulas: bool = False
    units: dict[str, str] = field(default_factory=dict)
    """By column, the unit that a heading or a title gives to its bare numbers."""
    unit_warnings: dict[str, str] = field(default_factory=dict)
    """By column, what to say at its first bare number. It is then in `warned`."""
    warned: set[str] = field(default_factory=set)

    @cached_property
    def headings(self) -> list[str]:
        return [text_of(cell) for cell in self.header.cells]

    def column(self, position: int) -> Iterator[object]:
        return (row.cell(position) for row in self.rows)

    def place(self, row: Row) -> str:
        return f"{self.grid}, row {row.number}"

    def worked_out_cells(self) -> Iterator[tuple[int, object]]:
        return ((row.number, row.cell(at)) for row in self.rows for at in self.worked_out)


def text_of(cell: object) -> str:
    text = value_of(cell)
    return text.strip() if isinstance(text, str) else "" if text is None else str(text)
