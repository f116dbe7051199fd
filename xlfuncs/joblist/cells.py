"""Reads a row's cells as inputs, in the notation of the file that they stand in."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from xlfuncs.calc.inputs import Input, Number, is_blank, normalised
from xlfuncs.calc.numerals import Numeral, parse_numeral
from xlfuncs.calc.units import Unit
from xlfuncs.errors import SizingError, quoted
from xlfuncs.files.tables.grid import Formula, Italic, Labelled, Percent, Row, value_of
from xlfuncs.joblist import columns
from xlfuncs.joblist.table import Kind, Report, Table

# Error cells as a sheet and, in several languages, its CSV export spell them.
_ERROR_CELL = re.compile(r"#(N/[AD]|NV|[^\W\d][^\s#]*[!?]|¡\S+!|¿\S+\?|#{2,})|Err:5\d\d")
_SIGNS = "[$€£¥]|AUD|BRL|CAD|CHF|CNY|CZK|DKK|EUR|GBP|HKD|HUF|INR|JPY|MXN|NOK|NZD|PLN|SEK|SGD|USD|ZAR"
CURRENCY = re.compile(rf"^\s*+(?:{_SIGNS})|(?:{_SIGNS})\s*+$")


class Notation:
    """One file's way with numbers. Plain ones such as 0,5 settle what 1.500 means."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        self._known: dict[tuple[Number, str], float] = {}

    def number(self, line: Number, text: str) -> float:
        if (line, text) not in self._known:
            self._known[line, text] = self._read(line, text)
        return self._known[line, text]

    def _read(self, line: Number, text: str) -> float:
        numeral = parse_numeral(CURRENCY.sub("", text) if line.unit is Unit.MONEY else text)
        if not numeral or not numeral.ambiguous:
            return line.read_numeral(text, numeral)
        marks = self._decimal_marks
        if len(marks) == 1:
            return line.read_numeral(text, numeral, *marks)
        if marks and line.whole and not numeral.suffix:
            # The file is of two minds, but a count has no decimals.
            return line.read_numeral(text, numeral, "," if "." in text else ".")
        # Commas between fields go with a decimal point. But 1.500 is suspect: programs drop such zeros.
        if not marks and self._tables[0].grid.separator == "," and not re.search(r"\...0", text):
            return line.read_numeral(text, numeral)
        raise line.ambiguity(text, numeral)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        numerals = filter(None, (parse_numeral(CURRENCY.sub("", text)) for text in set(self._number_texts())))
        return {mark for numeral in numerals if len(numeral.readings) == 1 for mark in numeral.readings}

    def _number_texts(self) -> Iterator[str]:
        for table in self._tables:
            for name, position in table.positions.items():
                if table.kind is Kind.SETTINGS or isinstance(columns.INPUT_COLUMNS.get(name), Number):
                    cells = (row.cells[position] for row in table.rows if position < len(row.cells))
                    yield from (cell for cell in cells if isinstance(cell, str))


class Record:
    """A row of a table. What is wrong with it goes to the report, with its place."""

    def __init__(self, table: Table, row: Row, notation: Notation, report: Report) -> None:
        self.table = table
        self.place = table.place(row)
        self.given: set[str] = set()
        self.valid = True
        self.cells = {
            name: row.cells[position]
            for name, position in table.positions.items()
            if position < len(row.cells) and not is_blank(row.cells[position])
        }
        self._notation = notation
        self._report = report

    def refuse(self, column: str, problem: str) -> None:
        self.valid = False
        self._report.problems.append(f"{self.place}, column {column}: {problem}")

    def warn(self, column: str, doubt: str) -> None:
        self._report.warnings.append(f"{self.place}, column {column}: {doubt}")

    def holds(self, column: str) -> bool:
        cell = self.cells.get(column)
        return cell is not None and value_of(cell) != ""

    def is_total(self, column: str) -> bool:
        """People sum their tables in a last row."""
        return normalised(str(value_of(self.cells.get(column)))) in ("total", "totals", "sum", "grandtotal")

    def required(self, line: Input) -> Any:
        if not self.holds(line.name):
            self.refuse(line.name, f"{line.name} is required, and must be {line.rule}")
        return self.read(line)

    def read(self, line: Input, column: str = "", default: object = None) -> Any:
        """The cell's value; for a blank or a refused cell, the default."""
        column = column or line.name
        default = line.default if default is None else default
        if not self.holds(column):
            return default
        cell = self.cells[column]
        try:
            value = self._interpret(line, column, value_of(cell))
        except SizingError as error:
            self.refuse(column, str(error))
            return default
        if isinstance(cell, Formula):
            self.warn(
                column, f"the formula {quoted(cell.text)} is carried over as its value, {quoted(value)}"
            )
        if not (isinstance(cell, Italic) and value == default):
            self.given.add(line.name)
        return value

    def _interpret(self, line: Input, column: str, cell: object) -> object:
        if cell is None:
            raise SizingError(
                "this formula has no stored value; open the workbook in a spreadsheet and save it"
            )
        if isinstance(cell, str):
            if line is not columns.Columns.note and _ERROR_CELL.fullmatch(cell.strip()):
                raise SizingError(f"{line.name} holds the error {quoted(cell)}; fix the cell that gave it")
            if isinstance(line, columns.Note) and columns.UNPRINTABLE.search(cell):
                self.warn(column, f"control characters are left out of {quoted(cell)}")
        if not isinstance(line, Number):
            return line.read(cell)
        if isinstance(cell, Labelled) and line.unit is not Unit.MONEY:
            return line.read_numeral(
                f"{cell:.15g} {cell.label}", Numeral({".": Decimal(str(cell))}, cell.label)
            )
        if line.unit is Unit.FACTOR and isinstance(cell, str) and "%" in cell:
            factor = self._notation.number(line, cell)
            if factor < 1:
                self.warn(
                    column, f"{line.name} {quoted(cell)} is read as {factor:g} times, which is less, not more"
                )
        if line.unit is Unit.SHARE and not isinstance(cell, Percent) and "%" not in str(cell):
            return self._bare_share(line, column, cell)
        return self._notation.number(line, cell) if isinstance(cell, str) else line.read(cell)

    def _bare_share(self, line: Number, column: str, cell: object) -> float:
        unbounded = Number(line.label, Unit.FACTOR)
        unbounded.name = line.name
        share = self._notation.number(unbounded, cell) if isinstance(cell, str) else unbounded.read(cell)
        if share > 1:
            raise SizingError(f"{line.name} {share:g} is ambiguous; write it with a % sign, as in 20%")
        if share == 1:
            self.warn(column, f"{line.name} 1 is read as 100%; for one in a hundred write 1%")
        return share
