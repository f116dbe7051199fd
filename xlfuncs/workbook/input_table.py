"""What the sheets that people type into have in common: headings, input cells and row checks."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Line
from xlfuncs.calc.spelling import spell_value
from xlfuncs.calc.units import Unit
from xlfuncs.joblist.columns import Columns
from xlfuncs.workbook.layout import GUIDE_ROW, LABEL_ROW, OK, Table
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import ALARM, TEXT, TYPED_OVER, number_format
from xlfuncs.workbook.validity import validation

_SELF_EVIDENT = (Unit.NONE, Unit.COUNT, Unit.ROWS, Unit.DAYS, Unit.DATE, Unit.MONEY, Unit.FACTOR)
_PAGE_WIDTH = 230


def label_of(line: Line) -> str:
    unit = "%" if line.unit is Unit.SHARE else line.unit
    return line.label if line.unit in _SELF_EVIDENT else f"{line.label} ({unit})"


def width_for(names: Iterable[str], least: int = 18, most: int = 40) -> int:
    return min(max(least, *(len(name) + 2 for name in names)), most)


def write_heading(
    sheet: Sheet, table: Table, column: str, label: str, width: float, *, text: bool = False
) -> None:
    index, align = table.index(column), "left" if text else "right"
    indent = 1 if text and index else 0
    sheet.put(
        LABEL_ROW,
        index,
        label,
        sheet.style("label", text_wrap=True, align=align, indent=indent, left=1, left_color="white"),
    )
    sheet.put(table.header_row, index, column, sheet.style("header", align=align, indent=indent))
    sheet.set_width(index, max(width, len(column) + 3))


def text_style(sheet: Sheet, role: str, numbers: str = "", *, first: bool = False) -> Any:
    return sheet.style(role, numbers, text_wrap=True, align="left", indent=0 if first else 1)


def write_inputs(
    sheet: Sheet, table: Table, line: Input, cells: Sequence[tuple[object, str]], default: object = None
) -> None:
    """`cells` has a value and a style's role for each filled row. Spare rows get the default."""
    column, numbers = table.index(line.name), number_format(line)
    default = line.default if default is None else default
    styles = {
        role: text_style(sheet, role, "" if line is Columns.note else TEXT, first=not column)
        if numbers == TEXT
        else sheet.style(role, numbers, align="right")
        for role in ("given", "default", "read")
    }
    spare = (default, "default" if default not in (None, "") else "given")
    for row, (value, role) in zip(table.rows, [*cells, *[spare] * (table.height - len(cells))], strict=True):
        sheet.put(row, column, value, styles[role])
    if isinstance(default, str | int | float) and default != "":
        shown = ("yes" if default else "no") if isinstance(default, bool) else default
        sheet.highlight(
            table.area(line.name), f"{table.cell(line.name, table.rows[0])}<>{spell_value(shown)}", TYPED_OVER
        )


def validate(sheet: Sheet, table: Table, line: Input, **more: object) -> None:
    sheet.page.data_validation(*table.area(line.name), validation(line) | more)


def finish(sheet: Sheet, table: Table, kind: str) -> None:
    guide = (
        f"Type a new {kind} into the next free row. For more rows, copy a free row and insert it above the "
        "last."
    )
    sheet.put(GUIDE_ROW, 1, guide, sheet.style("remark"))
    check = f"${table.cell('check', table.rows[0])}"
    for column in (table.columns[0], "check"):
        sheet.highlight(table.area(column), f'AND({check}<>"",{check}<>"{OK}")', ALARM)
    sheet.page.freeze_panes(table.rows[0], 1)
    sheet.page.repeat_rows(LABEL_ROW, table.header_row)
    sheet.page.repeat_columns(0)
    sheet.page.fit_to_pages(math.ceil(sum(sheet.column_widths.values()) / _PAGE_WIDTH), 0)
