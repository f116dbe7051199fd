"""Rows of cells, from a CSV file or from a sheet, with what a sheet knows beyond the value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Percent(float):
    """A number that its cell shows as a percentage, so 1.5 is surely 150%."""


class Labelled(float):
    """A number that its cell shows with a word after it, as 400 with the format 0 "GB"."""

    label: str
    shown: float
    """Less than the value where the format divides it by thousands."""


class Formula(NamedTuple):
    text: str
    stored: Callable[[], object]
    """Gives the stored value, or None where there is none. It costs a second pass over the sheet."""


class Italic(NamedTuple):
    """Our workbooks set defaults in italics."""

    value: object


class Row(NamedTuple):
    number: int
    cells: list[object]


@dataclass
class Grid:
    path: Path
    rows: Iterator[Row]
    """Only the rows that hold something."""
    sheet: str = ""
    hidden: bool = False
    separator: str = ""
    ends_mid_line: bool = False

    def __str__(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else str(self.path)


class Book(NamedTuple):
    grids: list[Grid]
    properties: dict[str, object]
    extras: dict[str, int]
    """How many of each thing it holds besides cells."""


def value_of(cell: object) -> object:
    if isinstance(cell, Formula):
        return cell.stored()
    return cell.value if isinstance(cell, Italic) else cell
