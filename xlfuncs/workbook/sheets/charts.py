"""The Summary's charts. Their columns are stacked, so that nothing can hide behind anything else."""

from typing import Any

from xlfuncs.calc.table import Column
from xlfuncs.workbook.live.whole import LivePlan
from xlfuncs.workbook.plan_sheet import PlanSheet
from xlfuncs.workbook.styles import GREY, NAVY, RED, RULE

CHART_ROWS = 15
_PIXELS_PER_WIDTH, _PIXELS_PER_ROW = 7.3, 20
_COLOURS = ("#3D5A80", "#C9D6E6", RED)


def insert_charts(sheet: PlanSheet, live: LivePlan, row: int) -> None:
    def cells(column: Column) -> list[object]:
        name, first, at = sheet.addresses.places[column]
        return [name, first, at, first + len(column.value) - 1, at]

    width = int(_PIXELS_PER_WIDTH * sum(sheet.column_widths.values()) / len(live.charts))
    small = {"size": 9, "color": GREY}
    for number, data in enumerate(live.charts):
        chart: Any = sheet.book.add_chart({"type": "column", "subtype": "stacked"})
        for series, colour in zip(data.series, _COLOURS, strict=True):
            # XlsxWriter never sees the cells that it would copy these from, and previews need them.
            stored = {"categories_data": data.name.value, "values_data": series.value}
            chart.add_series(
                {
                    "name": series.label,
                    "categories": cells(data.name),
                    "values": cells(series),
                    "fill": {"color": colour},
                    "gap": 8,
                }
                | stored
            )
        title = list(sheet.addresses.places[data.heading])
        chart.set_title(
            {"name": title, "data": [data.heading.value], "name_font": {"size": 10, "color": NAVY}}
        )
        chart.set_x_axis({"text_axis": True, "num_font": small | {"rotation": -45}, "line": {"color": RULE}})
        chart.set_y_axis(
            {
                "min": 0,
                "num_format": "General",
                "num_font": small,
                "line": {"none": True},
                "major_gridlines": {"visible": True, "line": {"color": RULE}},
            }
        )
        chart.set_legend({"position": "bottom", "font": {"size": 9}})
        chart.set_chartarea({"border": {"none": True}})
        chart.set_size({"width": width, "height": (CHART_ROWS - 0.5) * _PIXELS_PER_ROW})
        description = "A container's use against its capacity, month by month, before any order"
        sheet.page.insert_chart(row, 0, chart, {"x_offset": number * width, "description": description})
