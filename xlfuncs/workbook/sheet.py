"""A worksheet on which text stays text and every formula has its value."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr
from xlfuncs.calc.spelling import Reference, spell
from xlfuncs.workbook.cell_xml import QuickWorksheet
from xlfuncs.workbook.styles import VERDICTS, Styles

TITLE_ROW, BANNER_ROW, GUIDE_ROW = 0, 1, 2
_A4 = 9
_CHARACTERS_PER_WIDTH = 1.15
_LINE_HEIGHT, _PADDING = 13, 4
_TALLEST_ROW = 409


def qualified(sheet: str, address: str) -> str:
    return f"'{sheet}'!{address}" if " " in sheet else f"{sheet}!{address}"


@lru_cache(maxsize=1024)
def wrapped_height(text: str, width: float) -> int:
    """Of a row that shows all of this text in a column of that width."""
    room = int(width * _CHARACTERS_PER_WIDTH) - 1
    lines = sum(
        len(textwrap.wrap(part, room, break_on_hyphens=False)) if len(part) > room else 1
        for part in text.split("\n")
    )
    return lines * _LINE_HEIGHT + _PADDING


def _as_typed(value: object) -> object:
    """Flags are written as yes and no, which a dropdown offers alike in every language."""
    return "yes" if value is True else "no" if value is False else value


class Sheet:
    """Rows and columns count from 0."""

    def __init__(self, book: Any, style: Styles, name: str, title: str) -> None:
        self.book = book
        self.style = style
        self.name = name
        self.page = book.add_worksheet(name, worksheet_class=QuickWorksheet)
        self._typed: dict[tuple[int, int], object] = {}
        self.column_widths: dict[int, float] = {}
        self._wrapping: list[tuple[int, int, str]] = []
        self.height_limits: dict[int, float] = {}
        self.formulas: set[str] = set()
        self.page.hide_gridlines(2)
        self.page.set_paper(_A4)
        self.page.set_landscape()
        self.page.set_margins(0.5, 0.5, 0.6, 0.7)
        self.set_footer()
        self.page.fit_to_pages(1, 0)
        self.page.set_row(TITLE_ROW, 26)
        self.page.set_row(GUIDE_ROW, 22)
        self.put(TITLE_ROW, 0, title, style("title"))

    def guide(self, text: str) -> None:
        self.put(GUIDE_ROW, 0, text, self.style("remark"))

    def set_footer(self, footnote: str = "") -> None:
        self.page.set_footer(f"&L&8&A{footnote and f'. {footnote}'}&R&8Page &P of &N")

    def put(self, row: int, column: int, value: object, style: Any) -> None:
        value = _as_typed(value)
        if value is None or value == "":
            self.page.write_blank(row, column, None, style)
            return
        write = self.page.write_string if isinstance(value, str) else self.page.write_number
        write(row, column, value, style)
        self._typed[row, column] = value
        self._note_wrapping(row, column, value, style)

    def formula(self, row: int, column: int, text: str, value: object, style: Any) -> Reference:
        self.page.write_formula(row, column, text, style, value)
        self.formulas.add(text[1:-1] if text.startswith("{") else text)  # A file holds no braces.
        self._note_wrapping(row, column, value, style)
        return Reference(xl_rowcol_to_cell(row, column, True, True), value)

    def fill(self, top: int, column: int, cells: Sequence[tuple[object, Any]], formula: str = "") -> None:
        """As `put` for each value and style down a column, or as `formula` with one that all rows have."""
        if formula:
            self.formulas.add(formula)
        else:
            cells = [(_as_typed(value), style) for value, style in cells]
        self.page.fill(top, column, cells, formula)
        for row, (value, style) in enumerate(cells, top):
            if value is not None and value != "":
                self._note_wrapping(row, column, value, style)
                if not formula:
                    self._typed[row, column] = value

    def _note_wrapping(self, row: int, column: int, value: object, style: Any) -> None:
        if isinstance(value, str) and style and style.text_wrap:
            self._wrapping.append((row, column, value))

    def typed_above(self, row: float) -> list[object]:
        """The text and numbers in reading order."""
        return [self._typed[cell] for cell in sorted(cell for cell in self._typed if cell[0] < row)]

    def typed_cells(self) -> list[tuple[tuple[int, int], object]]:
        """With their rows and columns as a spreadsheet counts them."""
        return [((row + 1, column + 1), value) for (row, column), value in self._typed.items()]

    def fit_rows(self) -> None:
        """Previews and LibreOffice do not make a row taller for its wrapped text."""
        heights: dict[int, int] = {}
        for row, column, text in self._wrapping:
            heights[row] = max(wrapped_height(text, self.column_widths[column]), heights.get(row, 0))
        for row, height in heights.items():
            if height > _LINE_HEIGHT + _PADDING:
                self.page.set_row(row, min(height, self.height_limits.get(row, _TALLEST_ROW)))

    def calculate(self, row: int, column: int, expr: Expr, style: Any) -> Reference:
        return self.formula(row, column, spell(expr), Evaluation()[expr], style)

    def header(self, row: int, titles: Sequence[str], to_the_right: Sequence[int] = ()) -> None:
        for column, title in enumerate(titles):
            align = "right" if column in to_the_right else "left"
            self.put(row, column, title, self.style("header", align=align))

    def widths(self, *widths: float) -> None:
        for column, width in enumerate(widths):
            self.set_width(column, width)

    def set_width(self, column: int, width: float) -> None:
        self.column_widths[column] = width
        self.page.set_column(column, column, width)

    def highlight(self, area: tuple[int, int, int, int], when: str, look: dict[str, Any]) -> None:
        """`when` is a formula for the area's first cell."""
        rule = {"type": "formula", "criteria": f"={when}", "format": self.style.conditional(look)}
        self.page.conditional_format(xl_range(*area), rule)

    def highlight_start(
        self, area: tuple[int, int, int, int], cell: str, start: str, look: dict[str, Any]
    ) -> None:
        """Highlights where the text in `cell` has that start."""
        self.highlight(area, f'LEFT({cell},{len(start)})="{start}"', look)

    def colour_verdicts(self, first_row: int, last_row: int, column: int) -> None:
        for verdict, look in VERDICTS.items():
            cell = xl_rowcol_to_cell(first_row, column)
            self.highlight((first_row, column, last_row, column), f'{cell}="{verdict}"', look)
