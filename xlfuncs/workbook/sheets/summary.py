"""The page for finance: is there a problem, what to order by when, what it costs, and why."""

import textwrap
from collections.abc import Mapping, Sequence

from xlsxwriter.utility import xl_rowcol_to_cell

from xlfuncs.calc.expression import Expr, Operand, all_of, any_of, if_, is_number, rounded
from xlfuncs.calc.formulas import added, count_where, first_of, joined, only_if, or_else
from xlfuncs.calc.table import BLANK, Column, Figure
from xlfuncs.calc.units import Unit
from xlfuncs.calc.wording import counted, date_text, month_text
from xlfuncs.plan.findings.usage import count_actions
from xlfuncs.plan.verdicts import UNKNOWN
from xlfuncs.workbook.live.live_plan import LivePlan
from xlfuncs.workbook.live.spend_lines import known_cost, known_spend
from xlfuncs.workbook.live.summary_lines import LATE
from xlfuncs.workbook.plan_sheet import PlanSheet
from xlfuncs.workbook.saving import DEFAULT_TITLE
from xlfuncs.workbook.sheet import GUIDE_ROW, TITLE_ROW
from xlfuncs.workbook.sheets.charts import CHART_ROWS, insert_charts
from xlfuncs.workbook.styles import ANSWER_FORMATS, DAY, MONEY, RED, VOID

_WIDEST = 36
_WIDTHS = (19, 11, 10, 10, 11, 13, 13, 14, 12, 11, 15)
_LAST_COLUMN, _CASES_COLUMN = len(_WIDTHS) - 1, 5
_FORMATS = ANSWER_FORMATS | {Unit.SHARE: "0%"}
_HEADING_HEIGHT, _SPARE_CAUTIONS = 29, 1
_BEST_OPTIONS = 2
# In characters, across the page.
_LINE = 156
_MEANINGS = (
    "A container is a database or a disk. It runs out when only its headroom, the safety margin, is left. "
    "Skew allows for uneven filling.",
    "Full at the end counts the data alone, with the listed changes and before any new order or move.",
    "Costs are for added or metered space only. A job with no retention is taken to keep its data for ever.",
)
_FITTED = (
    "Other growth, in each case, is fitted to past readings. The high case has all containers high at once, "
    "which is unlikely."
)
_LEFT_OUT = "More containers have readings, which do not show that they run out. Findings names them."
_FIRST_STEPS = (
    "First, on Settings, check as_of: the day on which you measured the free space.",
    "Then, on Capacity, type each database or disk with its free space and its price.",
    "Then type each job on the sheet of its system, or on Other. This page follows.",
)


def _in_currency(live: LivePlan) -> Expr:
    currency = live.sizing.forecast.typed.settings["currency"]
    return if_(currency.equals(BLANK), BLANK, joined(", ", currency))


def cost_heading(live: LivePlan) -> Expr:
    budget = live.sizing.forecast.budget
    return joined(
        "Cost",
        _in_currency(live),
        if_(only_if(live.passed, budget.spend > 0), if_(budget.spend_is_floor, ", at least", BLANK), BLANK),
    )


class SummarySheet:
    def __init__(self, sheet: PlanSheet, live: LivePlan) -> None:
        self.sheet, self.live = sheet, live
        self.sizing, self.forecast = live.sizing, live.sizing.forecast
        self.has_jobs = only_if(live.passed, live.sizing.answer.containers > 0)
        self.row = GUIDE_ROW

    def write(self) -> None:
        sheet = self.sheet
        sheet.widths(*_WIDTHS)
        sheet.show(
            TITLE_ROW, 0, or_else(self.forecast.typed.settings["title"], DEFAULT_TITLE), sheet.style("title")
        )
        self._answer()
        self._orders()
        self._options()
        self._costs()
        self._causes()
        insert_charts(sheet, self.live, self.row)
        self.row += CHART_ROWS + 1
        self._basis()
        sheet.page.set_portrait()
        sheet.page.print_area(0, 0, self.row - 1, _LAST_COLUMN)
        sheet.page.fit_to_pages(1, 1)
        sheet.page.freeze_panes(GUIDE_ROW, 0)
        sheet.lock()

    def _line(self, text: Expr, role: str, height: float | None = None) -> None:
        self.sheet.show(self.row, 0, text, self.sheet.style(role))
        if height:
            self.sheet.page.set_row(self.row, height)
        self.row += 1

    def _answer(self) -> None:
        live = self.live
        headline, *sentences = self.sizing.answer.sentences
        self._line(if_(live.passed, headline, "No verdicts: fix the failed check above."), "headline", 26)
        for sentence, first_step in zip(sentences, _FIRST_STEPS, strict=True):
            self._line(first_of([(self.has_jobs, sentence), (live.passed, first_step)], BLANK), "lead", 17)
        self._cautions([*self.sizing.answer.caveats, live.doubts, live.other_sheets])
        if count := len(self.sizing.warnings):
            warnings = "1 warning. Read it" if count == 1 else f"{count:,} warnings. Read them"
            text = f"When this was built, its inputs gave {warnings} on the Findings sheet."
            self.sheet.put(self.row, 0, text, self.sheet.style("warning"))
            self.row += 1

    def _cautions(self, texts: Sequence[Figure]) -> None:
        """Those that say something stand together. The last line takes all that are left."""
        said = [text.differs(BLANK) * 1 for text in texts]
        lines = min(sum(bool(text.value) for text in texts) + _SPARE_CAUTIONS, len(texts))
        for line in range(1, lines + 1):
            places = (added(*said[:number]) for number in range(1, len(texts) + 1))
            parts = (
                if_(place.equals(line), text, if_(all_of(place > line, each > 0), joined(" ", text), BLANK))
                if line == lines
                else if_(place.equals(line), text, BLANK)
                for text, each, place in zip(texts, said, places, strict=True)
            )
            self._line(if_(self.live.passed, joined(*parts), BLANK), "warning", 13)

    def _section(self, title: str, column: int = 0) -> None:
        self.sheet.put(self.row, column, title, self.sheet.style("section"))
        self.sheet.page.set_row(self.row, 26)

    def _table(self, columns: Mapping[str | Expr, Column], lines: int, left: int) -> None:
        """The first `left` columns are aligned to the left."""
        names = next(iter(columns.values())).value
        for at, (heading, column) in enumerate(columns.items()):
            align = "left" if at < left else "right"
            self._cell(self.row, at, heading, "header", align=align)
            longest = max((len(value) for value in column.value if isinstance(value, str)), default=0)
            self.sheet.set_width(at, max(self.sheet.column_widths[at], min(longest + 1, _WIDEST)))
            for line in range(1, lines + 1):
                void = VOID if column is self.live.lines.verdict and line == 1 else BLANK
                numbers = _FORMATS.get(column.unit, "General")
                role = "text" if names[line - 1] else "unruled"
                self._cell(
                    self.row + line, at, if_(self.live.passed, column.at(line), void), role, numbers, align
                )
        self.sheet.height_limits[self.row] = _HEADING_HEIGHT
        self.row += lines + 1

    def _cell(
        self, row: int, column: int, value: Operand, role: str, numbers: str = "General", align: str = "right"
    ) -> None:
        style = self.sheet.style(role, numbers, align=align, valign="vcenter", text_wrap=role == "header")
        if isinstance(value, Expr):
            self.sheet.show(row, column, value, style)
        else:
            self.sheet.put(row, column, value, style)

    def _orders(self) -> None:
        lines, answer = self.live.lines, self.sizing.answer
        self._section("What to order or move, and by when")
        self.row += 1
        top = self.row + 1
        columns: dict[str | Expr, Column] = {
            "Container": lines.name,
            "Verdict": lines.verdict,
            "Size": lines.size,
            "Full today": lines.full_today,
            "Full at the end": lines.full_at_end,
            "Runs out: only headroom left": lines.runs_out,
            "Completely full": lines.full_on,
            "First step": lines.first_order,
            "Do it by": lines.order_by,
            "To buy in all": lines.to_buy,
            joined("That costs", _in_currency(self.live)): lines.cost,
        }
        self._table(columns, lines.height, left=2)
        self.sheet.colour_verdicts(top, self.row - 1, 1)
        at = list(columns).index("Do it by")
        self.sheet.highlight_start(
            (top, at, self.row - 1, at), xl_rowcol_to_cell(top, at), LATE, {"font_color": RED, "bold": True}
        )
        more, short = (each + lines.pools - lines.height for each in (answer.containers, answer.short))
        others = joined(
            "The Capacity sheet has ",
            counted(more, "more container", "more containers"),
            if_(short > 0, joined(", and ", short, " of them run out too. "), ". "),
        )
        later = if_(
            answer.orders > count_where((self.forecast.budget.to_buy.cells, ">", 0)),
            joined("There are ", answer.orders, " orders in all: see the To do sheet."),
            BLANK,
        )
        self._line(if_(self.live.passed, joined(if_(more > 0, others, BLANK), later), BLANK), "remark")

    def _options(self) -> None:
        """They are not live, so they go once an input changes."""
        live, options = self.live, self.live.options
        texts = [
            f"Save {options.money(each.saving)}: {each.message}" for each in options.options[:_BEST_OPTIONS]
        ]
        if not texts:
            return
        self._section("Before you buy: the best of the Options sheet, each on its own")
        self.row += 1
        stale = "Inputs have changed. Run xlfuncs build on this workbook to price the options anew."
        lines = (line for text in texts for line in textwrap.wrap(text, _LINE, subsequent_indent="    "))
        for number, line in enumerate(lines):
            self._line(if_(live.passed, if_(live.is_stale, BLANK if number else stale, line), BLANK), "plain")

    def _costs(self) -> None:
        quarters, budget, totals = self.live.quarters, self.forecast.budget, self.forecast.budget.cases
        self._section("What it costs")
        self._section("If volumes are lower or higher", _CASES_COLUMN)
        self.row = top = self.row + 1
        self._table(
            {"Quarter": quarters.name, cost_heading(self.live): quarters.cost}, quarters.height, left=1
        )
        for label, amount, role in (
            ("Whole plan", known_spend(self.sizing, budget.spend), "total"),
            ("Already ordered", budget.committed_cost, "unruled"),
            ("Still to order", known_cost(self.sizing, "expected", totals["expected"].cost), "unruled"),
            ("A year at the last rate", known_spend(self.sizing, budget.run_rate), "unruled"),
        ):
            self._cell(self.row, 0, label, role, align="left")
            self._cell(self.row, 1, if_(self.has_jobs, amount, BLANK), role, MONEY)
            self.row += 1
        self.row = max(self.row, self._cost_centres(top + len(totals) + 2))

        headings: tuple[Operand, ...] = (
            "Case",
            "Volume",
            "First runs out",
            BLANK,
            BLANK,
            joined("Cost in all", _in_currency(self.live)),
        )
        for at, heading in enumerate(headings, _CASES_COLUMN):
            self._cell(top, at, heading, "header", align="left" if at == _CASES_COLUMN else "right")
        settings = self.forecast.typed.settings
        for row, (name, case) in enumerate(totals.items(), top + 1):
            nothing = if_(self.forecast.budget.unknown > 0, "none known", "nothing")
            spend, is_floor = (
                rounded(case.cost + budget.committed_cost, 2),
                any_of(case.is_floor, budget.open_changes > 0),
            )
            cells = (
                (settings.get(f"{name}_factor", 1), "0%"),
                (
                    if_(is_number(case.short_month), joined("in ", month_text(case.short_month, 3)), nothing),
                    DAY,
                ),
                (BLANK, "General"),
                (if_(all_of(is_floor, spend > 0), "at least", BLANK), "General"),
                (if_(all_of(is_floor, spend.equals(0)), UNKNOWN, spend), MONEY),
            )
            self._cell(row, _CASES_COLUMN, name.capitalize(), "text", align="left")
            for at, (value, numbers) in enumerate(cells, _CASES_COLUMN + 1):
                self._cell(row, at, if_(self.has_jobs, value, BLANK), "text", numbers)

    def _cost_centres(self, top: int) -> int:
        """Returns the row after them."""
        centres, passed = self.live.centres, self.live.passed
        title = if_(only_if(passed, centres.name.at(1).differs(BLANK)), "Who pays", BLANK)
        self.sheet.show(top, _CASES_COLUMN, title, self.sheet.style("section"))
        for line in range(1, centres.height + 1):
            name, at_least, spend = (
                if_(passed, column.at(line), BLANK)
                for column in (centres.name, centres.at_least, centres.spend)
            )
            self.sheet.show(top + line, _CASES_COLUMN, name, self.sheet.style("unruled"))
            self._cell(top + line, _LAST_COLUMN - 1, at_least, "unruled")
            self._cell(top + line, _LAST_COLUMN, spend, "unruled", MONEY)
        return top + centres.height + 1

    def _causes(self) -> None:
        lines = self.live.causes
        self._section("Why: what each needs in its worst month, on top of what it holds today")
        self.row += 1
        columns: dict[str | Expr, Column] = {
            "Container": lines.name,
            "Data added": lines.kept,
            "+ other growth": lines.other,
            "+ running loads": lines.peak,
            "+ headroom, skew": lines.margin,
            "= need": lines.need,
            "Space it has": lines.usable,
            "Largest job": lines.largest_job,
        }
        self._table(columns, lines.height, left=1)

    def _basis(self) -> None:
        settings, live = self.forecast.typed.settings, self.live

        def percent(name: str) -> Expr:
            return joined(rounded(settings[name] * 100, 2), "%")

        author = settings["author"]
        basis = joined(
            *("From ", date_text(settings["as_of"]), " to ", date_text(self.forecast.horizon.last_day)),
            *(", with ", percent("headroom"), " headroom"),
            if_(
                settings["volume_factor"].equals(1), BLANK, joined(", volumes at ", percent("volume_factor"))
            ),
            if_(
                settings["monthly_growth"].equals(0),
                BLANK,
                joined(", growth of ", percent("monthly_growth"), " a month unless a job gives its own"),
            ),
            if_(author.equals(BLANK), ".", joined(". Prepared by ", author, ".")),
        )
        self._line(if_(live.passed, basis, BLANK), "remark", 13)
        is_fitted = any(each.fitted_high is not None for each in self.sizing.plan.containers)
        is_partial = any(each.code == "history-left-out" for each in self.sizing.findings)
        for meaning in (*_MEANINGS, *[_FITTED] * is_fitted, *[_LEFT_OUT] * is_partial):
            self.sheet.put(self.row, 0, meaning, self.sheet.style("remark"))
            self.sheet.page.set_row(self.row, 13)
            self.row += 1
        actions = count_actions(self.sizing.findings)
        things = (
            f"Findings has {actions:,} thing{'s' * (actions != 1)} to do or decide"
            if actions
            else "Findings has nothing to do or decide"
        )
        stale = if_(live.is_stale, ", but for inputs that have changed since", BLANK)
        self._line(joined(things, stale, ". Method gives the sources and our assumptions."), "remark", 13)
