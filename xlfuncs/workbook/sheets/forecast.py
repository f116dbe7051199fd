"""Use over the months as a share of what is usable, and the Summary's chart of it."""

from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from xlfuncs.calc.expression import if_, rounded, smaller
from xlfuncs.calc.spelling import Reference, spell
from xlfuncs.plan.outlook import BLANK, Outlook, months_after, use_after
from xlfuncs.workbook.formulas import count, item, numbers_in, position, start_of
from xlfuncs.workbook.layout import GUIDE_ROW, PASSED, Layout
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.sheets.capacity import CapacitySheet
from xlfuncs.workbook.styles import DAY, GREY, NAVY, RED, RULE, WHOLE

# Lines differ by dash as well as by colour, for black-and-white prints.
_LINES = [
    (RED, "solid"),
    ("#E07B00", "solid"),
    ("#7B4FA3", "long_dash"),
    ("#1F77B4", "solid"),
    ("#2A9D8F", "dash_dot"),
    ("#8A94A0", "square_dot"),
]
_POINTS = 12
# A container far over capacity would flatten every other line, so the axis ends here.
_TOP = 2
_ROW_ROW, _NAME_ROW, _FIRST_SERIES = 6, 12, 4
_FIGURES = {"peak": WHOLE, "per_day": WHOLE, "margin": "General", "usable": WHOLE}


def write_forecast(sheet: Sheet, layout: Layout, capacity: CapacitySheet) -> Any:
    """Returns the chart."""
    guide = (
        "The chart's data: use, with skew and headroom, over usable space for the most urgent containers. "
        "One that is short now is held at 200%."
    )
    sheet.put(GUIDE_ROW, 0, guide, sheet.style("remark"))
    sheet.widths(22, 14, 10, 11, *[20] * len(_LINES))
    for row, step, numbers in ((3, Outlook.ends, DAY), (4, Outlook.days, WHOLE)):
        formula = f'IFERROR({spell(step.formula, layout.shared_cells.__getitem__)},"")'
        sheet.put(row, 0, step.label, sheet.style("text"))
        sheet.formula(row, 1, formula, layout.shared(step).value, sheet.style("text", numbers))
    for row, label in enumerate(["Row in Capacity", *_FIGURES], _ROW_ROW):
        sheet.put(row, _FIRST_SERIES - 1, label, sheet.style("remark", align="right"))
    sheet.header(_NAME_ROW, ["Twelfths of the plan", "Date", "Days", "Capacity"], right_from=1)
    days = [_write_date(sheet, layout, point) for point in range(_POINTS + 1)]
    charted = min(len(_LINES), len(numbers_in(capacity.values["chart_rank"])) or len(layout.working.outlooks))
    for series in range(charted):
        _write_series(sheet, capacity, series, days)
    sheet.page.freeze_panes(2, 0)
    return _chart(sheet, charted)


def _write_date(sheet: Sheet, layout: Layout, point: int) -> Reference:
    row = _NAME_ROW + 1 + point
    as_of, months, days = map(layout.shared, (Outlook.as_of, Outlook.months, Outlook.days))
    sheet.put(row, 0, point, sheet.style("working", "0", align="left"))
    share = Reference(xl_rowcol_to_cell(row, 0), point) / _POINTS
    whole_years = (rounded(months / _POINTS, 0) * _POINTS).equals(months)
    day = if_(whole_years, months_after(as_of, rounded(months * share, 0)), as_of + rounded(days * share, 0))
    date = sheet.calculate(row, 1, if_(PASSED, day, BLANK), sheet.style("text", DAY))
    date.address = xl_rowcol_to_cell(row, 1)
    elapsed = sheet.calculate(row, 2, if_(PASSED, date - as_of, BLANK), sheet.style("working", WHOLE))
    sheet.put(row, 3, 1, sheet.style("working", "0%"))
    return Reference(xl_rowcol_to_cell(row, 2, col_abs=True), elapsed.value)


def _write_series(sheet: Sheet, capacity: CapacitySheet, series: int, days: list[Reference]) -> None:
    column, ranks = _FIRST_SERIES + series, capacity.column("chart_rank")
    found = if_(PASSED * count(ranks) > series, position(series + 1, ranks), BLANK)
    number = sheet.calculate(_ROW_ROW, column, found, sheet.style("working", "0"))
    absent = number.equals(BLANK)
    peak, per_day, margin, usable = (
        sheet.calculate(
            row,
            column,
            if_(absent, BLANK, item(capacity.column(name), number)),
            sheet.style("working", numbers),
        )
        for row, (name, numbers) in enumerate(_FIGURES.items(), _ROW_ROW + 1)
    )
    name = if_(absent, " ", start_of(item(capacity.column("container"), number), 60))  # Not "Column E".
    sheet.calculate(_NAME_ROW, column, name, sheet.style("header", "General", align="right"))
    # Holding down a line that starts under capacity would make it cross on a later day.
    short_now = use_after(days[0], peak, per_day, margin) > usable
    for row, elapsed in enumerate(days, _NAME_ROW + 1):
        full = use_after(elapsed, peak, per_day, margin) / usable
        share = if_(absent, BLANK, if_(usable > 0, if_(short_now, smaller(full, _TOP), full), _TOP))
        sheet.calculate(row, column, share, sheet.style("text", "0.0%"))


def _chart(sheet: Sheet, charted: int) -> Any:
    chart = sheet.book.add_chart({"type": "line"})
    first, last = _NAME_ROW + 1, _NAME_ROW + 1 + _POINTS
    for column, (colour, dash) in enumerate([("#000000", "dash"), *_LINES[:charted]], _FIRST_SERIES - 1):
        chart.add_series(
            {
                "name": [sheet.name, _NAME_ROW, column],
                "categories": [sheet.name, first, 1, last, 1],
                "values": [sheet.name, first, column, last, column],
                "line": {"color": colour, "dash_type": dash, "width": 2 if column >= _FIRST_SERIES else 1.25},
            }
        )
    small = {"size": 9, "color": GREY}
    title = "Use against usable capacity, most urgent containers (shown up to 200%)"
    chart.set_title({"name": title, "name_font": {"size": 11, "color": NAVY}})
    chart.set_x_axis(
        {
            # A date axis would move each point to the first of its month.
            "text_axis": True,
            "position_axis": "on_tick",
            "num_format": "d mmm yy",
            "num_font": small | {"rotation": -45},
            "line": {"color": RULE},
        }
    )
    chart.set_y_axis(
        {
            # Excel draws empty text as 0, which this keeps below the axis.
            "min": 1e-9,
            "max": _TOP + 0.1,
            "major_unit": 0.25,
            "num_format": "0%",
            "num_font": small,
            "line": {"none": True},
            "major_gridlines": {"visible": True, "line": {"color": RULE}},
        }
    )
    chart.set_legend({"position": "right", "font": {"size": 9}})
    chart.set_chartarea({"border": {"none": True}})
    return chart
