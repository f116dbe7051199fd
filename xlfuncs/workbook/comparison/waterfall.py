"""The bridge as a chart. It is of ordinary stacked columns, which every viewer can draw."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from xlfuncs.calc.expression import Expr, larger, node, rounded, smaller
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import GREY, MONEY, NAVY, RED, RULE

CHART_ROWS = 15
_ROW_PIXELS, _PIXELS_PER_WIDTH, _COLUMN_PADDING = 20, 7, 5
_GREEN = "#2E7D32"
_FILLS = {"Below the bar": None, "Total": NAVY, "More": RED, "Less": _GREEN}
_TITLES = ("For the chart", "Running total", *_FILLS, "Top of the bar")


class Bar(NamedTuple):
    name: str
    amount: Expr
    label: str


def write_waterfall(sheet: Sheet, bars: Sequence[Bar], row: int, last_column: int, axis_title: str) -> None:
    """The first and last bars are totals. The working stands to the right of the printed page."""
    left = last_column + 2
    _write_working(sheet, bars, row, left)

    def series(title: str) -> dict[str, Any]:
        column, first, last = left + _TITLES.index(title), row + 1, row + len(bars)
        return {
            "name": title,
            "categories": [sheet.name, first, left, last, left],
            "values": [sheet.name, first, column, last, column],
        }

    chart = sheet.book.add_chart({"type": "column", "subtype": "stacked"})
    for title, colour in _FILLS.items():
        fill = {"color": colour} if colour else {"none": True}
        chart.add_series(series(title) | {"fill": fill, "border": {"none": True}, "gap": 60})
    # A stacked column has no place for a label above it, so an unseen line carries them.
    tops = sheet.book.add_chart({"type": "line"})
    font = {"size": 10, "bold": True, "color": NAVY}
    labels = {
        "value": True,
        "position": "above",
        "custom": [{"value": bar.label, "font": font} for bar in bars],
    }
    tops.add_series(series("Top of the bar") | {"line": {"none": True}, "data_labels": labels})
    chart.combine(tops)

    small = {"size": 9, "color": GREY, "bold": False}
    chart.set_x_axis(
        {"num_font": {"size": 9, "rotation": 0}, "line": {"color": GREY}, "major_tick_mark": "none"}
    )
    chart.set_y_axis(
        {
            "name": axis_title,
            "name_font": small,
            "num_font": small,
            "num_format": "#,##0",
            "min": 0,
            "line": {"color": RULE},
            "major_gridlines": {"visible": False},
        }
    )
    chart.set_legend({"none": True})
    chart.set_chartarea({"border": {"none": True}})
    widths = (sheet.column_widths[column] for column in range(last_column + 1))
    width = sum(each * _PIXELS_PER_WIDTH + _COLUMN_PADDING for each in widths)
    chart.set_size({"width": width - 10, "height": CHART_ROWS * _ROW_PIXELS - 10})
    description = "; ".join(f"{bar.name}: {bar.label}" for bar in bars)
    sheet.page.insert_chart(row, 0, chart, {"description": description})


def _write_working(sheet: Sheet, bars: Sequence[Bar], row: int, left: int) -> None:
    style = sheet.style("working", MONEY)
    for column, title in enumerate(_TITLES, left):
        sheet.set_width(column, 22 if column == left else 13)
        sheet.put(row, column, title, sheet.style("label", align="left" if column == left else "right"))
    before: Expr = node(0)
    for number, bar in enumerate(bars, 1):
        is_total = number in (1, len(bars))
        sheet.put(row + number, left, bar.name, sheet.style("working"))
        after = sheet.calculate(
            row + number, left + 1, bar.amount if is_total else rounded(before + bar.amount, 2), style
        )
        parts = (
            {"Total": after, "Top of the bar": after}
            if is_total
            else {
                "Below the bar": smaller(before, after),
                "More": larger(bar.amount, 0),
                "Less": larger(bar.amount * -1, 0),
                "Top of the bar": larger(before, after),
            }
        )
        for title, formula in parts.items():
            sheet.calculate(row + number, left + _TITLES.index(title), formula, style)
        before = after
