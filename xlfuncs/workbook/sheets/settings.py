"""The settings that hold for the whole plan. The working finds each by its name."""

from xlfuncs.calc.expression import item
from xlfuncs.calc.formulas import if_error, position
from xlfuncs.calc.spelling import Reference
from xlfuncs.joblist.plan_table import SETTINGS
from xlfuncs.workbook.entry_layout import HEADER_ROW
from xlfuncs.workbook.live.live_plan import LivePlan
from xlfuncs.workbook.live.row_checks import DOUBT, FIX
from xlfuncs.workbook.plan_sheet import HOW_TO_PRINT, PlanSheet
from xlfuncs.workbook.sheets.own_columns import write_own_columns
from xlfuncs.workbook.styles import ALARM, CAUTION, INPUT_TAB, number_format
from xlfuncs.workbook.validation import validation


def write_settings(sheet: PlanSheet, live: LivePlan) -> None:
    entry, plan, checks = live.settings_entry, live.sizing.plan, live.setting_checks
    sheet.widths(18, 40, 30, 80)
    sheet.guide(
        f"To see 30% more volume, set volume_factor to 1.3. Defaults are in grey italics. {HOW_TO_PRINT}"
    )
    sheet.header(HEADER_ROW, entry.columns)
    live.as_built.record(entry, "setting", list(plan.known_settings))
    live.as_built.record(entry, "value", [plan.settings[name] for name in plan.known_settings])
    own_name = item(entry.cells("setting"), Reference(f"ROW()-ROW($A${HEADER_ROW + 1})+1", None))
    check = sheet.spelt(if_error(checks.verdict.at(position(own_name, checks.name.cells)), ""))
    for row, (name, line), verdict in zip(
        entry.rows, plan.known_settings.items(), checks.verdict.value, strict=True
    ):
        sheet.put(row, 0, name, sheet.style("text"))
        role = "given" if name in plan.given_settings or plan.settings[name] == "" else "default"
        sheet.put(row, 1, plan.settings[name], sheet.style(role, number_format(line), align="left"))
        sheet.page.data_validation(row, 1, row, 1, validation(name, line))
        sheet.answer(row, 2, check, verdict, sheet.style("working", text_wrap=True, indent=1))
        sheet.put(row, 3, line.help, sheet.style("working", text_wrap=True))
    write_own_columns(sheet, entry, SETTINGS, plan.extras)
    sheet.highlight_start(entry.area("check"), entry.first_cell("check"), FIX, ALARM)
    sheet.highlight_start(entry.area("check"), entry.first_cell("check"), DOUBT, CAUTION)
    sheet.page.set_tab_color(INPUT_TAB)
    sheet.page.freeze_panes(entry.rows[0], 0)
    sheet.leave_unprinted()
