"""Cells as a file spells them. XlsxWriter takes several times as long over a long column."""

import re
from collections.abc import Iterable
from typing import Any
from xml.sax.saxutils import escape

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

# A spreadsheet would take _x0041_ for the letter A.
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def escaped(text: str) -> str:
    return text and _ESCAPE.sub("_x005F_", escape(text))


def calculated(formula: str, value: object) -> str:
    """A cell from its type on. `formula` is its XML, or blank in the range of an array formula."""
    if isinstance(value, str):
        return f' t="str">{formula}<v>{escaped(value)}</v></c>'
    if isinstance(value, bool):
        return f' t="b">{formula}<v>{value:d}</v></c>'
    return f">{formula}<v>{value}</v></c>"


class _Text(str):
    """XlsxWriter leaves a result untyped if it equals "", and a viewer may then show the cell as 0."""

    def __eq__(self, other: object) -> bool:
        return self is other

    __hash__ = str.__hash__


class QuickWorksheet(Worksheet):  # type: ignore[misc]
    def fill(self, top: int, column: int, cells: Iterable[tuple[Any, Any]], formula: str = "") -> None:
        """Values and their styles, down a column. With a formula, each is its result.

        A cell with neither a value nor a style is left out.
        """
        formula, row = formula and f"<f>{escape(formula)}</f>", top
        letter = xl_col_to_name(column)
        styles: dict[Any, str] = {None: ""}
        for row, (value, style) in enumerate(cells, top):
            if style not in styles:
                styles[style] = f' s="{style._get_xf_index()}"'
            if formula:
                rest = calculated(formula, value)
            elif value is None or value == "":
                if style is None:
                    continue
                rest = "/>"
            elif isinstance(value, str):
                rest = f' t="s"><v>{self.str_table._get_shared_string_index(value)}</v></c>'
            else:
                rest = f"><v>{value:.16G}</v></c>"
            self.table[row][column] = f'<c r="{letter}{row + 1}"{styles[style]}{rest}'
        for each in (top, row):
            self._check_dimensions(each, column)

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        """A formula's text result is stored as Excel stores it: typed as text, and with _x0041_ escaped."""
        if type(cell) is str:
            self.fh.write(cell)
            return
        if isinstance(result := getattr(cell, "value", None), str):
            cell = cell._replace(value=_Text(self._escape_control_characters(result)))
        super()._write_cell(row, column, cell)

    def _calculate_spans(self) -> None:
        """They are optional, and take a pass over every cell."""
