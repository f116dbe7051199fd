"""Each container's temporary space, wave by wave, and its peak."""

from xlfuncs.joblist.columns import WAVES
from xlfuncs.plan.outlook import BLANK
from xlfuncs.workbook.input_table import text_style, width_for
from xlfuncs.workbook.layout import GUIDE_ROW, INPUTS_PASSED, Layout
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import PALE, WHOLE


def write_waves(sheet: Sheet, layout: Layout) -> None:
    table, capacity = layout.waves, layout.capacity
    names = [container.name if container.unit else BLANK for container in layout.working.plan.containers]
    first_wave = table.index("1")
    sheet.widths(6, width_for(names, 24), *[16] * (WAVES + 1))
    guide = "Jobs of one wave run together, and waves run in turn. Figures are in each container's own unit."
    sheet.put(GUIDE_ROW, first_wave, guide, sheet.style("remark"))
    sheet.header(table.header_row, ["Row", "Container", "Peak"], right_from=2)
    for wave in range(1, WAVES + 1):
        sheet.put(table.header_row, table.index(str(wave)), wave, sheet.style("header", '"Wave "0'))

    figures = sheet.style("text", '#,##0;-#,##0;"-"', align="right")
    for number, row in enumerate(table.rows, 1):
        name = names[number - 1] if number <= len(names) else BLANK
        sums = layout.working.waves.get(name)
        own_row, unused = f"${table.cell('row', row)}", f'${table.cell("container", row)}=""'
        sized = f'AND({INPUTS_PASSED},INDEX({capacity.range("unit")},{own_row})<>"")'
        sheet.formula(row, 0, table.row_number, number, sheet.style("working", "0", align="left"))
        container = f'IFERROR(IF({sized},INDEX({capacity.range("container")},{own_row}),""),"")'
        sheet.formula(row, 1, container, name, text_style(sheet, "text", first=True))
        peak = f'IF({unused},"",MAX({table.cell("1", row)}:{table.cell(str(WAVES), row)}))'
        sheet.formula(row, 2, peak, max(sums) if sums else BLANK, sheet.style("result", WHOLE))
        for wave in range(WAVES):
            heading = f"{table.letter(str(wave + 1))}${table.header_row + 1}"
            parts = (
                f"SUMIFS({jobs.range('temporary')},{jobs.range('container_row')},{own_row},{jobs.range('wave')},{heading})"
                for jobs in layout.jobs.values()
            )
            sheet.formula(
                row,
                first_wave + wave,
                f'IF({unused},"",{"+".join(parts)})',
                sums[wave] if sums else BLANK,
                figures,
            )

    top = table.cell("1", table.rows[0])
    area = table.rows[0], first_wave, table.rows[-1], first_wave + WAVES - 1
    sheet.highlight(
        area, f"AND(N({top})>0,{top}=${table.cell('peak', table.rows[0])})", {"bold": True, "bg_color": PALE}
    )
    sheet.page.freeze_panes(table.rows[0], first_wave)
    sheet.page.repeat_rows(table.header_row)
    sheet.page.repeat_columns(0, 2)
    sheet.page.fit_to_pages(2, 0)
