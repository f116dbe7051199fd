"""Reads a row's cells as inputs."""

import math
import re
from functools import cache
from typing import Any

from xlfuncs.calc.expression import round_half_up
from xlfuncs.calc.inputs import Input, Number, is_blank, normalised
from xlfuncs.calc.text_inputs import UNPRINTABLE, Note
from xlfuncs.calc.units import SIZES, TOO_LARGE, Unit
from xlfuncs.errors import SizingError, quoted
from xlfuncs.files.tables.grid import Formula, Italic, Labelled, Percent, Row, value_of
from xlfuncs.joblist.columns import is_size, unit_column
from xlfuncs.joblist.notation import Notation, suffix_of
from xlfuncs.joblist.plan_table import Kind, Messages, PlanTable, text_of
from xlfuncs.plan.inputs import CapacityInputs

# Error cells as a sheet and, in several languages, its CSV export spell them.
_ERROR_CELL = re.compile(r"#(N/[AD]|NV|[^\W\d][^\s#]*[!?]|¡\S+!|¿\S+\?|#{2,})|Err:5\d\d")
_SCALES = {name.lower(): scale for name, scale in SIZES.items()}


class Record:
    """A row of a table. What is wrong with it goes to the messages, with its place."""

    def __init__(self, table: PlanTable, row: Row, notation: Notation, messages: Messages) -> None:
        self.table = table
        self.place = table.place(row)
        self.given: set[str] = set()
        self.unitless: set[str] = set()
        self.valid = True
        self.cells = {
            name: row.cells[position]
            for name, position in table.positions.items()
            if position < len(row.cells) and not is_blank(row.cells[position])
        }
        self._notation = notation
        self._messages = messages

    def refuse(self, column: str, problem: str) -> None:
        self.valid = False
        self._messages.problems.append(f"{self.place}, column {column}: {problem}")

    def warn(self, column: str, doubt: str) -> None:
        self._messages.warnings.append(f"{self.place}, column {column}: {doubt}")

    def holds(self, column: str) -> bool:
        cell = self.cells.get(column)
        return cell is not None and value_of(cell) != ""

    def text(self, column: str) -> str:
        return text_of(self.cells.get(column))

    def is_empty(self, *but_for: str) -> bool:
        """A unit with no size beside it says nothing."""
        return not any(
            self.holds(column) for column in self.cells if not (column in but_for or column.endswith("_unit"))
        )

    def is_total(self, column: str) -> bool:
        """People sum their tables in a last row."""
        return normalised(self.text(column)) in ("total", "totals", "sum", "grandtotal")

    def required(self, line: Input) -> Any:
        if not self.holds(line.name):
            self.refuse(line.name, f"{line.name} is required, and must be {line.rule}")
        return self.read(line)

    def read(self, line: Input, column: str = "", *, is_volume: bool = False) -> Any:
        """The cell's value; for a blank or a refused cell, the default."""
        column = column or line.name
        if not self.holds(column):
            return line.default
        cell = self.cells[column]
        content = value_of(cell)
        if is_volume and isinstance(cell, Formula) and isinstance(line, Number) and line.whole:
            content = _rounded_up(content)
        try:
            value = self._interpret(line, column, content)
        except SizingError as error:
            self.refuse(column, str(error))
            return line.default
        if isinstance(cell, Formula):
            self.warn(
                column, f"the formula {quoted(cell.text)} is carried over as its value, {quoted(value)}"
            )
        marks_defaults = self.table.own_format == 1 or self.table.kind is Kind.SETTINGS
        if not (marks_defaults and isinstance(cell, Italic) and value == line.default):
            self.given.add(line.name)
        return value

    def _interpret(self, line: Input, column: str, cell: object) -> object:
        if cell is None:
            raise SizingError(
                "this formula has no stored value; open the workbook in a spreadsheet and save it"
            )
        if isinstance(cell, str):
            if line.name != "note" and _ERROR_CELL.fullmatch(cell.strip()):
                raise SizingError(f"{line.name} holds the error {quoted(cell)}; fix the cell that gave it")
            if isinstance(line, Note) and UNPRINTABLE.search(cell):
                self.warn(column, f"control characters are left out of {quoted(cell)}")
        if not isinstance(line, Number):
            return line.read(cell)
        if word := line.word(cell):
            return word
        if isinstance(cell, Labelled):
            cell = self._without_format(line, column, cell)
        if is_size(line):
            return self._size(line, column, cell)
        if line.unit is Unit.SHARE and not isinstance(cell, Percent) and "%" not in str(cell):
            return self._bare_share(line, column, cell)
        if line.unit is Unit.FACTOR and (isinstance(cell, Percent) or "%" in str(cell)):
            return self._percentage_as_factor(line, column, cell)
        return self._notation.number(line, cell)

    def _without_format(self, line: Number, column: str, cell: Labelled) -> object:
        """What a number means whose format shows a word after it."""
        if self.table.own_format < 2:
            return cell if line.unit is Unit.MONEY else f"{_unambiguous(cell.shown)} {cell.label}"
        # The sheet's formulas cannot see a format.
        unit = self.text(unit_column(column)) or line.unit
        if is_size(line) and _SCALES.get(cell.label.lower()) != _SCALES.get(unit.lower()):
            self.warn(column, f"its format shows {cell.label}, but {quoted(float(cell))} is read as {unit}")
        return float(cell)

    def _size(self, line: Number, column: str, cell: object) -> float:
        unit, own_unit = self.text(unit_column(column)), suffix_of(cell)
        scale = _scale(line, unit) if unit else 1
        if own_unit:
            size = self._notation.number(line, cell)
            if unit and _SCALES.get(own_unit.lower(), 1) != scale:
                raise SizingError(f"{line.name} has two units, {own_unit} and {unit}; keep one")
        elif unit or (unit_column(column) in self.table.positions and not isinstance(cell, str)):
            size = line.number(_rounded_up(self._unbounded(line, cell) * scale, decimals=2))
        else:
            size = self._notation.number(line, cell)
        if line.unit is Unit.BYTES and _SCALES.get((own_unit or unit or "B").lower()) == 1:
            self.unitless.add(line.name)
        return size

    def _bare_share(self, line: Number, column: str, cell: object) -> float:
        share = self._unbounded(line, cell)
        if abs(share) > 1:
            raise SizingError(f"{line.name} {share:g} is ambiguous; write it with a % sign, as in 20%")
        if share == 1 != line.default:
            self.warn(column, f"{line.name} 1 is read as 100%; for one in a hundred write 1%")
        return line.number(share)

    def _percentage_as_factor(self, line: Number, column: str, cell: object) -> float:
        if isinstance(cell, Percent) and self.table.own_format >= 2:
            return line.number(cell)
        if line is CapacityInputs.skew and 0 <= (share := self._unbounded(line, cell)) < 1:
            # A database reports skew as 1 - average / fullest.
            return line.number(1 / (1 - share))
        factor = self._notation.number(line, cell)
        if factor < 1 and isinstance(cell, str) and line.most > 1:
            self.warn(
                column, f"{line.name} {quoted(cell)} is read as {factor:g} times, which is less, not more"
            )
        return factor

    def _unbounded(self, line: Number, cell: object) -> float:
        return self._notation.number(_any_number(line), cell)


@cache
def _any_number(line: Number) -> Number:
    unbounded = Number(line.label, Unit.FACTOR if line.unit is Unit.FACTOR else Unit.NONE, least=-math.inf)
    unbounded.name, unbounded.rule = line.name, line.rule
    return unbounded


def _unambiguous(number: float) -> str:
    """Three decimals could be read as a group of thousands."""
    return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{number:.15g}")


def _scale(line: Number, unit: str) -> int:
    if line.unit is Unit.ADDRESSES:
        if unit.lower() != Unit.ADDRESSES:
            raise SizingError(f"{line.name} counts addresses here, so its unit cannot be {quoted(unit)}")
        return 1
    if unit.lower() not in _SCALES:
        raise SizingError(f"the unit of {line.name} must be B, KB to PB or KiB to PiB, not {quoted(unit)}")
    return _SCALES[unit.lower()]


def _rounded_up(amount: Any, decimals: int | None = None) -> Any:
    """As a sheet rounds, which sees 15 digits. What is no such number is left for its input to refuse."""
    if not isinstance(amount, float) or not abs(amount) < TOO_LARGE:
        return amount
    return float(math.ceil(float(f"{amount:.15g}") if decimals is None else round_half_up(amount, decimals)))
