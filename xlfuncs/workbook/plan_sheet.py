"""A sheet of a plan's workbook, whose formulas may refer to any column or figure that has a place."""

from collections.abc import Sequence
from typing import Any

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr
from xlfuncs.workbook.addresses import Addresses
from xlfuncs.workbook.sheet import TITLE_ROW, Sheet
from xlfuncs.workbook.styles import Styles

HOW_TO_PRINT = "To print this sheet, clear its print area."
_EMPTY_COLUMN = 200
_ALLOWED = dict.fromkeys(("format_columns", "format_rows", "autofilter"), True)


def _as_kept(value: object) -> object:
    """A spreadsheet keeps 15 digits, and a later reading must find what was written."""
    return float(f"{value:.15g}") if isinstance(value, float) else value


class PlanSheet(Sheet):
    is_live = True

    def __init__(self, book: Any, style: Styles, addresses: Addresses, name: str, title: str) -> None:
        super().__init__(book, style, name, title)
        self.addresses = addresses

    def show(self, row: int, column: int, expr: Expr, style: Any) -> None:
        self.answer(row, column, self.spelt(expr), Evaluation()[expr], style)

    def spelt(self, expr: Expr) -> str:
        return self.addresses.formula(expr, self.name) if self.is_live else ""

    def answer(self, row: int, column: int, formula: str, value: object, style: Any) -> None:
        if self.is_live:
            self.formula(row, column, formula, value, style)
        else:
            self.put(row, column, _as_kept(value), style)

    def answers(self, top: int, column: int, formula: str, cells: Sequence[tuple[object, Any]]) -> None:
        """As `answer` down a column, in which every row has that formula."""
        if self.is_live:
            self.fill(top, column, cells, formula)
        else:
            self.fill(top, column, [(_as_kept(value), style) for value, style in cells])

    def lock(self) -> None:
        """With no password: it stops a slip, and nobody who means it."""
        self.page.protect("", _ALLOWED)

    def leave_unprinted(self) -> None:
        """A workbook cannot say that a sheet is not printed, but a page with nothing on it is skipped."""
        self.page.print_area(TITLE_ROW, _EMPTY_COLUMN, TITLE_ROW, _EMPTY_COLUMN + 1)


class ValuesSheet(PlanSheet):
    is_live = False
