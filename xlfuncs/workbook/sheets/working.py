"""The working sheets: tables and lists of figures, one below another, and a formula in every cell."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from xlfuncs.calc.table import Column, Figure, Figures, Table
from xlfuncs.calc.units import Unit
from xlfuncs.joblist.own_workbook import DEMANDS_SHEET, FORECAST_SHEET, STEPS_SHEET
from xlfuncs.workbook.addresses import Addresses, Place
from xlfuncs.workbook.live.whole import LivePlan
from xlfuncs.workbook.plan_sheet import GUIDE_ROW, PlanSheet
from xlfuncs.workbook.styles import DAY, MONEY, WHOLE

_FIRST_ROW, _ROWS_BETWEEN = GUIDE_ROW + 4, 4
_LABEL_COLUMNS = 3
_FORMATS = dict.fromkeys((Unit.BYTES, Unit.ADDRESSES, Unit.ROWS), WHOLE) | {Unit.DATE: DAY, Unit.MONEY: MONEY}
_GUIDES = {
    STEPS_SHEET: "Each input as read from its sheet, each step of one run, and each row's checks.",
    DEMANDS_SHEET: "What each job takes and keeps in each month, sorted by container so that running totals add it up.",
    FORECAST_SHEET: "Each container month by month, the day that it runs out, and what the other sheets show.",
}


def place_blocks(addresses: Addresses, sheet: str, blocks: Sequence[Table | Figures]) -> None:
    row = _FIRST_ROW
    for block in blocks:
        if isinstance(block, Figures):
            addresses.places |= {
                figure: Place(sheet, at, _LABEL_COLUMNS) for at, figure in enumerate(block, row)
            }
        else:
            addresses.places |= {column: Place(sheet, row, at) for at, column in enumerate(block.columns)}
        row += _ROWS_BETWEEN + (len(block) if isinstance(block, Figures) else block.height)


def write_working(sheet: PlanSheet, live: LivePlan) -> None:
    blocks = live.blocks[sheet.name]
    sheet.guide(f"{_GUIDES[sheet.name]} It is locked, with no password, and is not printed.")
    sheet.page.set_column(0, max(len(block.columns) for block in blocks if isinstance(block, Table)), 19)
    for block in blocks:
        if isinstance(block, Figures):
            for figure in block:
                write_figure(
                    sheet, live, figure, sheet.style("plain", _FORMATS.get(figure.unit, ""), align="left")
                )
            continue
        top = sheet.addresses.places[block.number].row
        sheet.put(top - 2, 0, block.title, sheet.style("section"))
        sheet.page.set_row(top - 1, 40)
        for at, column in enumerate(block.columns):
            sheet.write(
                sheet.page.write_string, top - 1, at, column.label, sheet.style("label", text_wrap=True)
            )
        sheet.write(_write_rows, top, sheet, live, block)
    sheet.page.freeze_panes(GUIDE_ROW, 0)
    sheet.lock()
    sheet.leave_unprinted()


def write_figure(sheet: PlanSheet, live: LivePlan, figure: Figure, style: Any) -> None:
    _, row, column = sheet.addresses.places[figure]
    formula = live.formulas.get(figure, figure.formula)
    assert formula is not None
    sheet.put(row, 0, figure.label, sheet.style("plain"))
    sheet.formula(row, column, sheet.addresses.formula(formula, sheet.name), figure.value, style)


def _write_rows(top: int, sheet: PlanSheet, live: LivePlan, table: Table) -> None:
    def formulas(column: Column) -> Iterator[str]:
        pieces = [(table.height, live.formulas[column])] if column in live.formulas else column.pieces
        home, aliases = sheet.addresses.places[column], live.aliases.get(table)
        return chain.from_iterable(
            sheet.addresses.template(formula, home, aliases).down(height) for height, formula in pieces
        )

    write = sheet.page.write_formula
    styles = [
        sheet.style("plain", _FORMATS[each.unit]) if each.unit in _FORMATS else None for each in table.columns
    ]
    texts = zip(*map(formulas, table.columns), strict=True)
    values = zip(*(column.value for column in table.columns), strict=True)
    for row, cells in enumerate(zip(texts, values, strict=True), top):
        for column, (text, value, style) in enumerate(zip(*cells, styles, strict=True)):
            write(row, column, text, style, value)
