"""Every check in one place, and the master check that each sheet shows in its header."""

from xlfuncs.workbook.addresses import Addresses, Place
from xlfuncs.workbook.live.as_built import FIRST_COLUMN, FIRST_ROW, AsBuilt
from xlfuncs.workbook.live.live_plan import LivePlan
from xlfuncs.workbook.live.row_checks import OK
from xlfuncs.workbook.plan_sheet import PlanSheet
from xlfuncs.workbook.sheet import BANNER_ROW, GUIDE_ROW
from xlfuncs.workbook.styles import ALARM, GOOD
from xlfuncs.workbook_format import CHECKS_SHEET

_MASTER_ROW = GUIDE_ROW + 1
_HEADER_ROW = _MASTER_ROW + 4
_BANNER_COLUMNS = 12


def place_checks(addresses: Addresses, live: LivePlan) -> None:
    for first, figures in (
        (_MASTER_ROW, (live.banner, live.passed, live.works)),
        (_HEADER_ROW + 1, live.checks),
    ):
        addresses.places |= {figure: Place(CHECKS_SHEET, row, 1) for row, figure in enumerate(figures, first)}


def write_banner(sheet: PlanSheet, live: LivePlan) -> None:
    """It is a formula even in a workbook of values, whose answers it strikes out once they are stale."""
    formula = sheet.addresses.formula(live.banner, sheet.name)
    sheet.formula(
        BANNER_ROW, 0, formula, live.banner.value, sheet.style("remark" if live.is_live else "warning")
    )
    fails = f'$A${BANNER_ROW + 1}<>"{live.banner.value}"'
    sheet.highlight((BANNER_ROW, 0, BANNER_ROW, _BANNER_COLUMNS), fails, ALARM)
    if not live.is_live and sheet.name in ("Summary", "To do"):
        sheet.highlight(
            (GUIDE_ROW, 0, sheet.page.dim_rowmax, _BANNER_COLUMNS), fails, {"font_strikeout": True}
        )


def write_checks(sheet: PlanSheet, live: LivePlan) -> None:
    sheet.widths(58, 110)
    sheet.guide("One failed check voids every verdict, so that bad input cannot give a plausible total.")
    sheet.header(_HEADER_ROW, ["Check", "Result"])
    for figure in (live.banner, live.passed, live.works, *live.checks):
        assert figure.formula is not None
        row, formula = sheet.addresses.places[figure].row, sheet.addresses.formula(figure.formula, sheet.name)
        sheet.put(row, 0, figure.label, sheet.style("plain"))
        sheet.formula(row, 1, formula, figure.value, sheet.style("plain", align="left"))
    results = _HEADER_ROW + 1, 1, _HEADER_ROW + len(live.checks), 1
    sheet.highlight(results, f'B{_HEADER_ROW + 2}="{OK}"', GOOD)
    sheet.highlight(results, f'B{_HEADER_ROW + 2}<>"{OK}"', ALARM)
    _write_as_built(sheet, live.as_built)
    sheet.page.freeze_panes(_HEADER_ROW + 1, 0)
    sheet.lock()
    sheet.leave_unprinted()


def _write_as_built(sheet: PlanSheet, built: AsBuilt) -> None:
    sheet.put(
        FIRST_ROW - 1, FIRST_COLUMN, "The inputs and answers as they were built", sheet.style("section")
    )
    for column, (heading, values) in enumerate(built.values.items(), FIRST_COLUMN):
        sheet.set_width(column, 24)
        sheet.put(FIRST_ROW, column, heading, sheet.style("header"))
        sheet.fill(FIRST_ROW + 1, column, [(value, None) for value in values])
