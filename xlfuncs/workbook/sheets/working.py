"""The layout of the working sheets: tables and lists of figures, one below another."""

from collections.abc import Mapping, Sequence

from xlfuncs.calc.table import Figures, Table
from xlfuncs.calc.units import Unit
from xlfuncs.workbook.addresses import Addresses, Place
from xlfuncs.workbook.live.live_plan import LivePlan
from xlfuncs.workbook.plan_sheet import PlanSheet
from xlfuncs.workbook.sheet import GUIDE_ROW
from xlfuncs.workbook.styles import DAY, MONEY, WHOLE
from xlfuncs.workbook_format import FORECAST_SHEET, INPUT_NAME, STEPS_SHEET

FIGURE_COLUMN = 3
# A cell of each style is written here, for the rows that take this row's place to copy.
STYLE_ROW = GUIDE_ROW + 1
COLUMN_WIDTH = 19
_LEFT, _RIGHT, _WRAPPED = {"align": "left", "indent": 1}, {"align": "right"}, {"text_wrap": True}
# A role, a number format and more of the look.
STYLES: dict[str, tuple[str, str, Mapping[str, object]]] = {
    "section": ("section", "", {}),
    "words": ("plain", "", _LEFT),
    "above words": ("label", "", _LEFT | _WRAPPED),
    "numbers": ("plain", "", _RIGHT),
    "above numbers": ("label", "", _RIGHT | _WRAPPED),
    **dict.fromkeys((Unit.BYTES, Unit.ADDRESSES, Unit.ROWS), ("plain", WHOLE, _RIGHT)),
    Unit.DATE: ("plain", DAY, _RIGHT),
    Unit.MONEY: ("plain", MONEY, _RIGHT),
}
_FIRST_ROW, _ROWS_BETWEEN = GUIDE_ROW + 4, 4
_GUIDES = {
    STEPS_SHEET: "Each input as read and checked, one run's size, and the months of each job and container. "
    "A container goes by its number, which Capacity has in the column row.",
    FORECAST_SHEET: "What the Summary, its charts and To do show.",
}


def name_inputs(addresses: Addresses, live: LivePlan) -> None:
    """A formula that names a sheet cannot be shared, but one that uses a defined name can."""
    for entry in live.entries.values():
        for column in (each for each in entry.columns if each in (*entry.typed, "system")):
            addresses.names[entry.cells(column).address] = f"{INPUT_NAME}{entry.name}.{column}".replace(
                " ", "_"
            )
    # The answers beside each job wait for this check.
    addresses.names[addresses.formula(live.works, STEPS_SHEET)] = f"{INPUT_NAME}checks_pass"
    for constant, copy in live.copies_of_constants.items():
        addresses.copies[addresses.formula(constant, STEPS_SHEET)] = addresses.formula(copy, STEPS_SHEET)


def place_blocks(addresses: Addresses, sheet: str, blocks: Sequence[Table | Figures]) -> None:
    row = _FIRST_ROW
    for block in blocks:
        if isinstance(block, Figures):
            addresses.places |= {
                figure: Place(sheet, at, FIGURE_COLUMN) for at, figure in enumerate(block, row)
            }
        else:
            addresses.places |= {column: Place(sheet, row, at) for at, column in enumerate(block.columns)}
        row += _ROWS_BETWEEN + (len(block) if isinstance(block, Figures) else block.height)


def write_working(sheet: PlanSheet, live: LivePlan) -> None:
    sheet.guide(f"{_GUIDES[sheet.name]} It is locked, with no password, and is not printed.")
    widest = max(len(block.columns) for block in live.blocks[sheet.name] if isinstance(block, Table))
    sheet.page.set_column(0, widest, COLUMN_WIDTH)
    for at, (role, numbers, look) in enumerate(STYLES.values()):
        sheet.put(STYLE_ROW, at, None, sheet.style(role, numbers, **look))
    sheet.page.freeze_panes(GUIDE_ROW, 0)
    sheet.lock()
    sheet.leave_unprinted()


def write_chart_values(sheet: PlanSheet, live: LivePlan) -> None:
    """A workbook of values has no working, but its charts need cells."""
    sheet.guide("The figures behind the Summary's charts. xlfuncs size --json has the rest.")
    for column in (column for chart in live.charts for column in chart.columns):
        _, top, at = sheet.addresses.places[column]
        sheet.set_width(at, COLUMN_WIDTH)
        sheet.put(top - 1, at, column.label, sheet.style("label", text_wrap=True))
        for row, value in enumerate(column.value, top):
            sheet.put(row, at, value, sheet.style("plain"))
    sheet.lock()
    sheet.leave_unprinted()
