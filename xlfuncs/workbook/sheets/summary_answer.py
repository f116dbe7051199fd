"""The top of the Summary: the answer in a few sentences and four figures."""

import operator
from functools import reduce

from xlfuncs.calc.expression import Expr, if_
from xlfuncs.calc.spelling import Reference
from xlfuncs.calc.units import Unit
from xlfuncs.joblist.columns import Columns
from xlfuncs.plan.outlook import BLANK, FITS, SHORT_NOW, UNKNOWN, Outlook
from xlfuncs.workbook.formulas import (
    all_of,
    count,
    count_of,
    count_where,
    date_text,
    item,
    joined,
    least,
    money_text,
    position,
    start_of,
    total,
    total_where,
)
from xlfuncs.workbook.layout import PASSED, Layout
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.sheets.capacity import CapacitySheet
from xlfuncs.workbook.styles import DAY, LARGE_BYTES, MONEY, VOID

_HEADLINE_ROW, _FIGURES_ROW = 2, 6


class Answer:
    def __init__(self, sheet: Sheet, layout: Layout, capacity: CapacitySheet, to_do: int) -> None:
        self.to_do = to_do
        self.sheet = sheet
        self.layout = layout
        self.of = capacity.column
        self.short = count(self.of("runs_out"))
        self.unknown = count_of(self.of("verdict"), UNKNOWN)
        self.known = self.short + count_of(self.of("verdict"), FITS)
        self.priced_short = count_where((self.of("shortfall"), ">", 0), (self.of("cost"), ">=", 0))

    def write(self, columns: int) -> None:
        sheet, short, unknown = self.sheet, self.short, self.unknown
        for row, height in (
            (_HEADLINE_ROW, 30),
            (_FIGURES_ROW - 1, 22),
            (_FIGURES_ROW, 18),
            (_FIGURES_ROW + 1, 26),
        ):
            sheet.page.set_row(row, height)
        for column in range(columns):
            sheet.put(_FIGURES_ROW, column, None, sheet.style("label"))
            sheet.put(_FIGURES_ROW + 1, column, None, sheet.style("figure"))
        nothing = if_(unknown > 0, UNKNOWN, "none")
        lacking = total_where(self.of("shortfall"), self.of("unit"), Unit.BYTES)
        no_cost = all_of(self.priced_short.equals(0), short + unknown > 0)
        self._figure(0, "Containers that fall short", if_(short > 0, short, nothing), "0")
        first_day = self._figure(
            2, "First to run out", if_(short > 0, least(self.of("runs_out")), nothing), DAY
        )
        self._figure(5, "Space to add (bytes only)", if_(lacking > 0, lacking, nothing), LARGE_BYTES)
        cost = self._figure(7, "Total cost a month", if_(no_cost, UNKNOWN, total(self.of("cost"))), MONEY)
        sheet.calculate(_HEADLINE_ROW, 0, self._headline(), sheet.style("headline"))
        sheet.calculate(_HEADLINE_ROW + 1, 0, self._when_and_how_much(first_day, cost), sheet.style("lead"))
        sheet.calculate(_HEADLINE_ROW + 2, 0, self._left_out(), sheet.style("lead"))
        sheet.calculate(_HEADLINE_ROW + 3, 0, self._caveats(), sheet.style("lead"))

    def _figure(self, column: int, label: str, figure: Expr, numbers: str) -> Reference:
        sheet, align = self.sheet, "right" if column else "left"
        sheet.put(_FIGURES_ROW, column, label, sheet.style("label", align=align))
        style = sheet.style("figure", numbers, align=align)
        return sheet.calculate(_FIGURES_ROW + 1, column, if_(PASSED, figure, VOID), style)

    def _headline(self) -> Expr:
        short, unknown = self.short, self.unknown
        ends, of_all = (
            date_text(self.layout.shared(Outlook.ends)),
            (" of ", self.known + unknown, " containers"),
        )
        falling = joined(short, *of_all, if_(short > 1, " fall", " falls"), " short by ", ends, ".")
        open_question = joined(
            "Free space is not given for ", unknown, *of_all, ", so the answer is unknown."
        )
        fitting = if_(
            self.known > 0, joined("Every container fits until ", ends, "."), "The plan has no jobs."
        )
        answer = if_(short > 0, falling, if_(unknown > 0, open_question, fitting))
        return if_(PASSED, answer, "No verdicts: fix the failed check above.")

    def _when_and_how_much(self, first_day: Expr, cost: Expr) -> Expr:
        first = start_of(item(self.of("container"), position(1, self.of("rank"))), 60)
        now, currency = count_of(self.of("verdict"), SHORT_NOW), self.layout.shared(Columns.currency)
        when = if_(
            now > 0,
            if_(now > 1, joined(" and ", now - 1, " more are short now. "), " is short now. "),
            joined(" runs out first, on ", date_text(first_day), ". "),
        )
        gap = if_(currency.equals(BLANK), BLANK, " ")
        price = joined("Adding the space costs ", currency, gap, money_text(cost), " a month.")
        return if_(
            PASSED * self.short > 0, joined(first, when, if_(self.priced_short > 0, price, BLANK)), BLANK
        )

    def _left_out(self) -> Expr:
        unpriced, unknown = self.short - self.priced_short, self.unknown
        sentence = joined(
            "Left out of the cost: ",
            if_(unpriced > 0, joined(unpriced, " short with no price"), BLANK),
            if_(unpriced * unknown > 0, ", and ", BLANK),
            if_(unknown > 0, joined(unknown, " whose free space is not given"), BLANK),
            ".",
        )
        return if_(PASSED * (unpriced + unknown) > 0, sentence, BLANK)

    def _caveats(self) -> Expr:
        """What can make "fits" the wrong thing to take away."""
        working = self.layout.working
        kept = (
            Reference(
                table.range("kept"),
                tuple(working.steps[system].column(system.kept, len(working.jobs[system]))),
            )
            for system, table in self.layout.jobs.items()
        )
        keep_nothing: Expr = reduce(operator.add, (count_where((column, "<=", 0)) for column in kept))
        no_growth = joined(
            "No growth is counted for ", keep_nothing, if_(keep_nothing > 1, " jobs. ", " job. ")
        )
        things = "1 thing" if self.to_do == 1 else f"{self.to_do:,} things"
        findings = f"Findings lists {things} to do (as generated)." if self.to_do else BLANK
        return if_(PASSED, joined(if_(keep_nothing > 0, no_growth, BLANK), findings), BLANK)
