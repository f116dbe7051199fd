"""A sheet of a plan's workbook. That is streamed to keep its memory small, so cells wait to go in row order."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr
from xlfuncs.workbook.addresses import Addresses
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import Styles

TITLE_ROW, BANNER_ROW, GUIDE_ROW = 0, 1, 2
_ALLOWED = dict.fromkeys(("format_columns", "format_rows", "autofilter"), True)


class PlanSheet(Sheet):
    def __init__(self, book: Any, style: Styles, addresses: Addresses, name: str, title: str) -> None:
        self._waiting: dict[int, list[Callable[[], None]]] = defaultdict(list)
        super().__init__(book, style, name, title)
        self.addresses = addresses

    def write(self, method: Callable[..., None], row: int, *arguments: object) -> None:
        self._waiting[row].append(partial(method, row, *arguments))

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

    def finish(self) -> None:
        self.fit_rows()
        for row in sorted(self._waiting):
            for write in self._waiting.pop(row):
                write()
