"""A sheet of a plan's workbook, whose formulas may refer to any column or figure that has a place."""

from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr
from xlfuncs.workbook.addresses import Addresses
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import Styles

TITLE_ROW, BANNER_ROW, GUIDE_ROW = 0, 1, 2
HOW_TO_PRINT = "To print this sheet, clear its print area."
_ALLOWED = dict.fromkeys(("format_columns", "format_rows", "autofilter"), True)


class PlanSheet(Sheet):
    def __init__(self, book: Any, style: Styles, addresses: Addresses, name: str, title: str) -> None:
        super().__init__(book, style, name, title)
        self.addresses = addresses

    def show(self, row: int, column: int, expr: Expr, style: Any) -> None:
        self.formula(row, column, self.addresses.formula(expr, self.name), Evaluation()[expr], style)

    def guide(self, text: str) -> None:
        self.put(GUIDE_ROW, 0, text, self.style("remark"))

    def lock(self) -> None:
        """With no password: it stops a slip, and nobody who means it."""
        self.page.protect("", _ALLOWED)

    def leave_unprinted(self) -> None:
        """Nothing stands in this cell, and a page with nothing on it is not printed."""
        self.page.print_area(f"{xl_rowcol_to_cell(TITLE_ROW, 200)}:{xl_rowcol_to_cell(TITLE_ROW, 201)}")
