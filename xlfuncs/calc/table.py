"""Tables of expression columns. A column is evaluated as it is added, and spelt when a sheet shows it."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, Literal, Operand, Operation, Value, if_, larger, node
from xlfuncs.calc.model import Line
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


class Stretch(Placed):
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
        return Operation("INDEX", lambda values, row: values[int(row) - 1], self.cells, number)

    def in_blocks(self, size: int) -> Area:
        """For each row of a shorter table, its block of rows here."""
        blocks = [Cells(self.value[start : start + size]) for start in range(0, len(self.value), size)]
        return Area([self], blocks, 0, size, size)


class Matrix:
    """Adjacent columns, of which a formula picks one by its number."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        values = tuple(column.cells.value for column in columns)
        self._area = Area(columns, values, 0, 0, len(values[0]))

    def at(self, row: Expr | int, column: Expr | int) -> Expr:
        if isinstance(column, int):
            return self.columns[column - 1].at(row)
        return Operation("INDEX", lambda grid, r, c: grid[int(c) - 1][int(r) - 1], self._area, row, column)

    def column(self, number: Expr | int) -> Expr:
        if isinstance(number, int):
            return self.columns[number - 1].cells
        return Operation("INDEX", lambda grid, _, c: grid[int(c) - 1], self._area, 0, number)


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

    def running_total(self, label: str, amount: Expr, continues: Column, unit: Unit, on: Expr) -> Column:
        """Adds the row above wherever `continues`. It is 0 in idle rows, and in all rows unless `on`."""
        amount = self.if_live(amount, 0)
        column = self._running(label, if_(on, amount, 0), continues, unit, operator.add)
        column.pieces = [(self.height, if_(on, amount + if_(continues, column.above, 0), 0))]
        return column

    def running_highest(self, label: str, amount: Expr, continues: Column, unit: Unit) -> Column:
        column = self._running(label, self.if_live(amount), continues, unit, max)
        column.pieces = [(self.height, self.if_live(larger(amount, if_(continues, column.above, 0))))]
        return column

    def _running(self, label: str, amount: Expr, continues: Column, unit: Unit, join: Any) -> Column:
        above: Any = 0
        amounts = Evaluation()[amount]
        if not isinstance(amounts, list):
            return self.given(label, [amounts] * self.height, unit)
        values = [
            above := BLANK if own == BLANK else join(own, above if carried else 0)
            for own, carried in zip(amounts, continues.value, strict=True)
        ]
        return self.given(label, values, unit)
