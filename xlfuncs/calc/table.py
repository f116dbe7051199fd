"""Tables of expression columns. A column is evaluated as it is added, and spelt when a sheet shows it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, Literal, Operand, Operation, Value, if_, item, node
from xlfuncs.calc.model import Line
from xlfuncs.calc.spelling import Inline, WholeColumn
from xlfuncs.calc.units import Unit

# Unknown or idle is empty text, here as in the sheet. It is never 0.
BLANK = ""


class Cells(tuple[Any, ...]):
    """A range's values. Their index saves a lookup the search that a sheet makes."""

    @cached_property
    def rows_of(self) -> dict[object, list[int]]:
        rows = defaultdict(list)
        for row, value in enumerate(self):
            rows[value].append(row)
        return dict(rows)

    @cached_property
    def ascending(self) -> list[float]:
        return sorted(value for value in self if not isinstance(value, str))


class Placed(Line, Literal):
    """What has a value here, and an address in a workbook."""

    def __init__(self, label: str, unit: Unit, value: Any) -> None:
        super().__init__(label, unit)
        self.value = value


class Figure(Placed):
    """One cell. With no formula, its value is given."""

    def __init__(self, label: str, unit: Unit, value: Any, formula: Expr | None = None) -> None:
        super().__init__(label, unit, value)
        self.formula = formula


class Figures(list[Figure]):
    def given(self, label: str, value: object, unit: Unit = Unit.NONE) -> Figure:
        self.append(Figure(label, unit, value))
        return self[-1]

    def add(self, label: str, formula: Expr, unit: Unit = Unit.NONE) -> Figure:
        self.append(Figure(label, unit, Evaluation()[formula], formula))
        return self[-1]


class FigureRange(Placed):
    """Figures that stand one below another, as a range."""

    def __init__(self, figures: Sequence[Figure]) -> None:
        super().__init__(figures[0].label, Unit.NONE, Cells(figure.value for figure in figures))
        self.first, self.last = figures[0], figures[-1]


class Area(Placed):
    """For row `n` of a formula, `span` rows of adjacent columns from row `start + n * stride`."""

    def __init__(self, columns: Sequence[Column], value: Any, start: int, stride: int, span: int) -> None:
        super().__init__(columns[0].label, columns[0].unit, value)
        self.columns = columns
        self.start = start
        self.stride = stride
        self.span = span


class Column(Placed):
    """In a formula, it is its cell in the same row. `pieces` has each run of rows that share a formula."""

    def __init__(self, label: str, unit: Unit, values: list[Any]) -> None:
        super().__init__(label, unit, values)
        self.pieces: list[tuple[int, Expr]] = []

    @cached_property
    def cells(self) -> Area:
        return Area([self], Cells(self.value), 0, 0, len(self.value))

    @property
    def above(self) -> Area:
        return Area([self], [self.label, *self.value[:-1]], -1, 1, 1)

    def at(self, number: Expr | int) -> Expr:
        """The cell in the row of that number, counted from 1."""
        if isinstance(number, int):
            return Area([self], self.value[number - 1], number - 1, 0, 1)
        return item(self.cells, number)

    def in_blocks(self, size: int) -> Area:
        """For each row of a shorter table, its block of rows here."""
        blocks = [Cells(self.value[start : start + size]) for start in range(0, len(self.value), size)]
        return Area([self], blocks, 0, size, size)


class Matrix:
    """Adjacent columns, of which a formula picks one by its number."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.area = Area(columns, tuple(column.value for column in columns), 0, 0, len(columns[0].value))

    def at(self, row: Expr | int, column: Expr | int) -> Expr:
        if isinstance(column, int):
            return self.columns[column - 1].at(row)
        return Operation("INDEX", lambda grid, r, c: grid[int(c) - 1][int(r) - 1], self.area, row, column)


class RowNumber(Placed):
    """Counts a table's rows from 1."""


class Table:
    """Once `live` is set, new columns are worked out only in the rows where it holds."""

    def __init__(self, title: str, height: int) -> None:
        self.title = title
        self.height = height
        self.columns: list[Column] = []
        self.live: Expr | None = None
        self.number = self.add("No.", RowNumber("No.", Unit.COUNT, list(range(1, height + 1))))

    def given(self, label: str, values: Sequence[object], unit: Unit = Unit.NONE) -> Column:
        self.columns.append(Column(label, unit, [*values, *[BLANK] * (self.height - len(values))]))
        return self.columns[-1]

    def add(self, label: str, formula: Operand, unit: Unit = Unit.NONE, idle: Value = BLANK) -> Column:
        if isinstance(self.live, Column) and not any(self.live.value):  # Spares folding the formula.
            column = self.given(label, [idle] * self.height, unit)
            column.pieces = [(self.height, self.if_live(formula, idle))]
            return column
        return self.stacked(label, [(self.height, self.if_live(formula, idle))], unit)

    def whole_column(self, label: str, on: Expr, formula: Expr, unit: Unit) -> Column:
        """A sheet has one formula for all its rows, which must give 0 in those that are not live.

        LibreOffice compiles each cell of a shared formula anew, which would take most of its time.
        """
        column = self.stacked(label, [(self.height, if_(on, self.if_live(formula, 0), 0))], unit)
        column.pieces = [(self.height, WholeColumn(if_(on, formula, 0)))]
        return column

    def listed(self, label: str, values: Sequence[Operand], unit: Unit = Unit.NONE) -> Column:
        return self.stacked(label, [(1, value) for value in values], unit)

    def assumed(self, label: str, formula: Expr, values: Sequence[object], unit: Unit = Unit.NONE) -> Column:
        """A column whose values are known without evaluating its formula here."""
        column = self.given(label, values, unit)
        column.pieces = [(self.height, self.if_live(formula))]
        return column

    def if_live(self, formula: Operand, idle: Operand = BLANK) -> Expr:
        return node(formula) if self.live is None else if_(self.live, formula, idle)

    def stacked(self, label: str, pieces: Sequence[tuple[int, Operand]], unit: Unit = Unit.NONE) -> Column:
        """Each piece takes so many rows, and its formula reads another table from its first row on."""
        values: list[object] = []
        for height, formula in pieces:
            values += Evaluation().column(node(formula), height)
        column = self.given(label, values, unit)
        column.pieces = [(height, node(formula)) for height, formula in pieces]
        return column

    def running(
        self, label: str, formula: Callable[[Expr], Expr], unit: Unit = Unit.NONE, idle: Value = BLANK
    ) -> Column:
        """`formula` takes the column's own cell in the row above."""
        column = self.given(label, [], unit)
        above = Area([column], None, -1, 1, 1)
        column.pieces = [(self.height, self.if_live(formula(above), idle))]
        column.value = Evaluation().running(column.pieces[0][1], above, self.height)
        return column

    def inline(self, formula: Expr, idle: Value = BLANK, when: Expr | None = None) -> Inline:
        """It has values only in live rows, and there only `when` that holds."""
        gated = formula if when is None else if_(when, formula, idle)
        values = (
            Evaluation()[gated if self.live is None else if_(self.live, gated, idle)]
            if when is None or Evaluation()[when]
            else idle
        )
        return Inline(formula, values)


@contextmanager
def off_the_sheet(*tables: Table) -> Iterator[None]:
    """Columns that are added to these tables meanwhile are for Python alone."""
    widths = [len(table.columns) for table in tables]
    yield
    for table, width in zip(tables, widths, strict=True):
        del table.columns[width:]
