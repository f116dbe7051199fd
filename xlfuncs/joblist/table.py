"""One table of a plan, and the report that reading it adds to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from xlfuncs.files.tables.grid import Grid, Row, value_of


class Kind(StrEnum):
    JOBS = "job list"
    CAPACITY = "capacity table"
    SETTINGS = "settings table"
    SOURCES = "table of sources"


KEYS = {
    Kind.SOURCES: ("job", "input", "how"),
    Kind.JOBS: ("job", "system"),
    Kind.CAPACITY: ("container", "free"),
    Kind.SETTINGS: ("setting", "value"),
}


@dataclass
class Report:
    """Everything wrong or doubtful, gathered so that the user sees it all at once."""

    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class Table:
    kind: Kind
    grid: Grid
    header: Row
    above: list[Row]
    rows: list[Row] = field(default_factory=list)
    positions: dict[str, int] = field(default_factory=dict)
    worked_out: dict[str, int] = field(default_factory=dict)

    def place(self, row: Row) -> str:
        return f"{self.grid}, row {row.number}"

    def worked_out_cells(self) -> Iterator[tuple[int, object]]:
        for row in self.rows:
            yield from ((row.number, row.cells[at]) for at in self.worked_out.values() if at < len(row.cells))


def text_of(cell: object) -> str:
    text = value_of(cell)
    return text.strip() if isinstance(text, str) else "" if text is None else str(text)
