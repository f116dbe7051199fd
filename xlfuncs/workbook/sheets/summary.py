"""The page for finance: the answer first, then each container, then the chart."""

from typing import Any

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, Operand, if_, rounded
from xlfuncs.calc.spelling import Reference
from xlfuncs.calc.units import Unit
from xlfuncs.joblist.columns import Columns
from xlfuncs.plan.outlook import BLANK, SHORT_LATER, SHORT_NOW, UNKNOWN, Outlook, is_number
from xlfuncs.workbook.formulas import (
    count,
    date_text,
    item,
    joined,
    or_zero,
    position,
)
from xlfuncs.workbook.input_table import width_for
from xlfuncs.workbook.layout import PASSED, Layout, Table
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.sheets.capacity import CapacitySheet
from xlfuncs.workbook.sheets.summary_answer import Answer
from xlfuncs.workbook.styles import DAY, LARGE_BYTES, MONEY, VOID, WHOLE

MOST_LINES = 40
_COLUMNS = ["Container", "Verdict", "Runs out", "Need", "Usable", "Shortfall", "Counted in", "Cost a month"]
_WIDTHS = [13, 14, 14, 14, 14, 12, 14]
_HEADER_ROW = 9
_SMALL_BYTES = '#,##0" B";-#,##0" B";0'
# Negatives too: LibreOffice drops the minus sign from a format with conditions.
_SMALL_BELOW = 100_000


class SummarySheet:
    def __init__(self, sheet: Sheet, layout: Layout, capacity: CapacitySheet, to_do: int) -> None:
        self.sheet = sheet
        self.layout = layout
        self.of = capacity.column
        lines = min(max(len(layout.working.plan.containers) + 3, 10), MOST_LINES)
        self.table = Table(sheet.name, _COLUMNS, lines, _HEADER_ROW)
        self.answer = Answer(sheet, layout, capacity, to_do)

    def write(self, chart: Any) -> None:
        sheet, last = self.sheet, self.table.rows[-1]
        sheet.widths(width_for(map(str, self.of("container").value), 28, 60), *_WIDTHS)
        self.answer.write(len(_COLUMNS))
        self._containers()
        hidden = count(self.of("rank")) - self.table.height
        more = if_(hidden > 0, joined(hidden, " less urgent containers are on the Capacity sheet."), BLANK)
        sheet.calculate(last + 1, 0, more, sheet.style("remark"))
        chart.set_size({"width": 7.2 * sum(sheet.column_widths.values()), "height": 380})
        description = "Each container's use as a share of its usable capacity, month by month"
        sheet.page.insert_chart(last + 2, 0, chart, {"description": description})
        self._basis(last + 22)
        sheet.page.set_portrait()
        sheet.page.print_area(0, 0, last + 24, len(_COLUMNS) - 1)
        sheet.page.fit_to_pages(1, 1)
        sheet.page.freeze_panes(2, 0)

    def _containers(self) -> None:
        sheet, table = self.sheet, self.table
        sheet.header(table.header_row, _COLUMNS, right_from=2)
        sheet.page.set_row(table.header_row, 20)
        for line, row in enumerate(table.rows, 1):
            self._container(Reference(table.row_number, line), row)
        first, last = table.rows[0], table.rows[-1]
        sheet.colour_verdicts(first, last, 1)
        verdict, unit = (f"${table.cell(column, first)}" for column in ("Verdict", "Counted in"))
        sheet.highlight(
            table.area("Container"), f'OR({verdict}="{SHORT_NOW}",{verdict}="{SHORT_LATER}")', {"bold": True}
        )
        # The lines are sorted live, so each one's number format must follow its unit.
        amounts, amount = (
            (first, table.index("Need"), last, table.index("Shortfall")),
            table.cell("Need", first),
        )
        sheet.highlight(amounts, f'{unit}="{Unit.ADDRESSES}"', {"num_format": WHOLE})
        sheet.highlight(amounts, f"N({amount})<{_SMALL_BELOW}", {"num_format": _SMALL_BYTES})
        sheet.highlight(amounts, f'{unit}="{Unit.BYTES}"', {"num_format": LARGE_BYTES})

    def _container(self, line: Reference, row: int) -> None:
        sheet, ranks, listed = self.sheet, self.of("rank"), len(self.layout.working.plan.containers)

        def shown(name: str, when_blank: Operand = BLANK) -> Expr:
            value = item(self.of(name), position(line, ranks))
            if when_blank is not BLANK:
                value = if_(is_number(value), value, when_blank)
            if name != "container":
                value = if_(PASSED, value, VOID if name == "verdict" else BLANK)
            return if_(line > count(ranks), BLANK, value)

        def write(column: int, expr: Expr, numbers: str = "General") -> Reference:
            align = "right" if column > 1 else "left"
            style = sheet.style(
                "text" if line.value <= listed else "bare", numbers, align=align, valign="vcenter"
            )
            cell = sheet.calculate(row, column, expr, style)
            return Reference(self.table.cell(_COLUMNS[column], row), cell.value)

        def amount(column: int, expr: Expr) -> Reference:
            value = Evaluation()[or_zero(expr)]
            in_bytes = _SMALL_BYTES if value < _SMALL_BELOW else LARGE_BYTES
            return write(column, expr, WHOLE if unit.value == Unit.ADDRESSES else in_bytes)

        sheet.page.set_row(row, 18)
        write(0, shown("container"))
        verdict = write(1, shown("verdict"))
        write(2, shown("runs_out"), DAY)
        unit = write(6, shown("unit"))
        amount(3, shown("need"))
        amount(4, shown("usable", if_(verdict.equals(UNKNOWN), "not given", BLANK)))
        shortfall = amount(5, shown("shortfall"))
        write(7, shown("cost", if_(or_zero(shortfall) > 0, "no price", BLANK)), MONEY)

    def _basis(self, row: int) -> None:
        as_of, months, headroom, volume, currency = map(
            self.layout.shared,
            (Outlook.as_of, Outlook.months, Outlook.headroom, Columns.volume_factor, Columns.currency),
        )
        basis = joined(
            *(
                "Basis: ",
                months,
                " months from ",
                date_text(as_of),
                ", headroom ",
                rounded(headroom * 100, 2),
            ),
            *("%, volume at ", rounded(volume * 100, 2), "%"),
            if_(currency.equals(BLANK), ".", joined(", costs in ", currency, ".")),
        )
        remark = self.sheet.style("remark")
        self.sheet.calculate(row, 0, if_(PASSED, basis, BLANK), remark)
        meaning = (
            "Need is the busiest wave plus what is kept by the last day, with skew and headroom. A GB is "
            "1,000,000,000 bytes."
        )
        self.sheet.put(row + 1, 0, meaning, remark)
        guide = (
            "Change the yellow cells on the other sheets and this page follows. Findings says what to do; "
            "Method gives the sources."
        )
        self.sheet.put(row + 2, 0, guide, remark)
