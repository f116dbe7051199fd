"""The answers that the input sheets show beside their rows, under the same headings."""

from xlfuncs.calc.expression import Expr, if_, is_number
from xlfuncs.calc.formulas import joined, only_if
from xlfuncs.calc.table import BLANK, Table
from xlfuncs.calc.units import Unit
from xlfuncs.calc.wording import month_text
from xlfuncs.plan.forecast.balance import FULL
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.typed import InputTable, JobTable
from xlfuncs.workbook.entry_layout import EntrySheet, step_heading
from xlfuncs.workbook.live.row_checks import RowChecks
from xlfuncs.workbook.styles import VOID

NO_JOBS = "no jobs"


class Shown(Table):
    """`meanings` has the label that stands above each heading."""

    def __init__(
        self, forecast: Forecast, table: InputTable, sheet: EntrySheet, rows: RowChecks, works: Expr
    ) -> None:
        super().__init__(f"{sheet.name}: answers shown", table.height)
        self.meanings: dict[str, str] = {}
        self.live = table.filled
        self._show("check", "OK, or what to fix", rows.verdict)
        self._show("row", "Its number in the working", table.number)
        if table is forecast.typed.containers:
            verdict = if_(forecast.containers.in_plan, forecast.outcomes.verdict, NO_JOBS)
            self._show("verdict", "Does it last?", if_(works, verdict, VOID))
            self.live = only_if(works, forecast.containers.in_plan)
            self._containers(forecast)
        elif isinstance(table, JobTable):
            self.live = only_if(works, table.filled)
            sizes = forecast.sizes[table.system]
            self._show("temporary", "Space while it runs", sizes.totals[Lasts.RUN], table.system.unit)
            self._show("kept", "Kept by each run", sizes.totals[Lasts.KEPT], table.system.unit)
            for key, step in table.system.reports.items():
                if step.unit is Unit.FLAG:
                    self._show(step_heading(table, key), step.label, if_(sizes.columns[step], "yes", "no"))
                else:
                    self._show(step_heading(table, key), step.label, sizes.columns[step], step.unit)

    def _show(self, heading: str, meaning: str, value: Expr, unit: Unit = Unit.NONE) -> None:
        self.meanings[heading] = meaning
        self.add(heading, value, unit)

    def _containers(self, forecast: Forecast) -> None:
        outcomes = forecast.outcomes
        self._show("runs_out", "First day that eats into the headroom", outcomes.runs_out, Unit.DATE)
        full = outcomes.short_month[FULL]
        month = joined("in ", month_text(forecast.horizon.month_start.at(full), 3))
        self._show("full_on", "When it is completely full", if_(is_number(full), month, BLANK))
        self._show("need", "Highest use, with skew and headroom", outcomes.need, Unit.BYTES)
        self._show(
            "shortfall", "Most that it lacks", if_(outcomes.is_unsized, BLANK, outcomes.shortfall), Unit.BYTES
        )
        cost = if_(forecast.budget.cost_is_unknown, "unknown", forecast.budget.own_cost)
        self._show("total_cost", "Cost over the plan", cost, Unit.MONEY)
        self._show("usable", "Free less the reserve", forecast.containers.usable, Unit.BYTES)
        self._show("peak", "Its highest wave", outcomes.peak, Unit.BYTES)
        self._show("per_day", "Change in what is kept, a day", outcomes.per_day, Unit.BYTES)
        one_month = if_(outcomes.is_unsized, BLANK, outcomes.monthly_cost)
        self._show("cost", "Shortfall times price: one month", one_month, Unit.MONEY)
        self._show("unit", "What its jobs count", forecast.containers.unit)
        exact = if_(is_number(outcomes.runs_out), if_(outcomes.is_exact, "yes", "no"), BLANK)
        self._show("exact_day", "No: only the month is known", exact)
