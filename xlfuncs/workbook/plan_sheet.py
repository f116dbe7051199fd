"""A sheet of a plan's workbook, whose formulas may refer to any column or figure that has a place."""

from typing import Any

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr
from xlfuncs.workbook.addresses import Addresses
from xlfuncs.workbook.sheet import TITLE_ROW, Sheet
from xlfuncs.workbook.styles import Styles

HOW_TO_PRINT = "To print this sheet, clear its print area."
_EMPTY_COLUMN = 200
_ALLOWED = dict.fromkeys(("format_columns", "format_rows", "autofilter"), True)


class PlanSheet(Sheet):
    def __init__(self, book: Any, style: Styles, addresses: Addresses, name: str, title: str) -> None:
        super().__init__(book, style, name, title)
        self.addresses = addresses

    def show(self, row: int, column: int, expr: Expr, style: Any) -> None:
        self.formula(row, column, self.addresses.formula(expr, self.name), Evaluation()[expr], style)

    def lock(self) -> None:
        """With no password: it stops a slip, and nobody who means it."""
        self.page.protect("", _ALLOWED)

    def leave_unprinted(self) -> None:
        """A workbook cannot say that a sheet is not printed, but a page with nothing on it is skipped."""
        self.page.print_area(TITLE_ROW, _EMPTY_COLUMN, TITLE_ROW, _EMPTY_COLUMN + 1)
