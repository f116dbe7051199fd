"""The settings that hold for the whole plan."""

from xlfuncs.calc.inputs import Text
from xlfuncs.calc.spelling import spell_value
from xlfuncs.joblist.columns import SETTINGS
from xlfuncs.workbook.input_table import text_style
from xlfuncs.workbook.layout import GUIDE_ROW, OK, Layout
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import ALARM, TYPED_OVER, number_format
from xlfuncs.workbook.validity import first_fault, is_bad, validation


def write_settings(sheet: Sheet, layout: Layout) -> None:
    table, plan = layout.settings, layout.working.plan
    sheet.widths(18, 16, 12, 80)
    sheet.put(GUIDE_ROW, 0, "To see 30% more volume, set volume_factor to 1.3.", sheet.style("remark"))
    sheet.header(table.header_row, table.columns)
    for row, line in zip(table.rows, SETTINGS.values(), strict=True):
        cell, given = table.cell("value", row), line.name in plan.given_settings
        sheet.put(row, 0, line.name, sheet.style("text"))
        style = sheet.style("given" if given else "default", number_format(line), align="left")
        sheet.put(row, 1, plan.settings[line.name], style)
        sheet.page.data_validation(row, 1, row, 1, validation(line))
        if line.default is not None:
            sheet.highlight((row, 1, row, 1), f"{cell}<>{spell_value(line.default)}", TYPED_OVER)
        fault = f"ISERROR({cell})" if isinstance(line, Text) else is_bad(line, cell)
        sheet.formula(row, 2, first_fault([(fault, line.name)]), OK, sheet.style("text", "General"))
        sheet.put(row, 3, line.help, text_style(sheet, "working", first=True))
    sheet.highlight(table.area("check"), f'{table.cell("check", table.rows[0])}<>"{OK}"', ALARM)
    sheet.page.freeze_panes(table.rows[0], 0)
