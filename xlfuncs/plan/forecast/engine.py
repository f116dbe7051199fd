"""Joins the forecast's tables, each after those that it reads."""

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.table import Table, off_the_sheet
from xlfuncs.calc.units import Unit
from xlfuncs.errors import FileError, quoted
from xlfuncs.plan.forecast.balance import EXPECTED, FULL, Balance, Estate
from xlfuncs.plan.forecast.budget import Budget
from xlfuncs.plan.forecast.calendar import Window, Windows
from xlfuncs.plan.forecast.containers import Containers
from xlfuncs.plan.forecast.first_excess import FirstExcess, first_excess
from xlfuncs.plan.forecast.for_ever import ForEver
from xlfuncs.plan.forecast.grid import Case, Grid
from xlfuncs.plan.forecast.ledger import BeforeDeliveries, Ledger
from xlfuncs.plan.forecast.outcomes import Drivers, Outcomes
from xlfuncs.plan.forecast.pools import Moves, Pools
from xlfuncs.plan.forecast.runs import Runs
from xlfuncs.plan.forecast.waves import Running
from xlfuncs.plan.typed import TypedPlan


class Costs(Runs):
    """The part of a forecast that gives each month's use and cost, in the expected case or in all three."""

    def __init__(self, typed: TypedPlan, *, all_cases: bool = False) -> None:
        super().__init__(typed)
        horizon, sizes, settings = self.horizon, list(self.sizes.values()), typed.settings
        self.containers = containers = Containers(typed, sizes, horizon)
        cases = [
            Case("low", settings["low_factor"], containers.other_low),
            Case(EXPECTED, 1, containers.table["other_per_month"]),
            Case("high", settings["high_factor"], containers.other_high),
        ]
        cases = [case for case in cases if all_cases or case.name == EXPECTED]
        self.cases = {case.name: case for case in cases}
        self.kept, self.running = Grid(self, containers.table, cases), Running(self, containers.table)
        self._refuse_overgrown_jobs()
        self.estate = estate = Estate(horizon, containers, self.kept, self.running)
        self.early = BeforeDeliveries(estate, cases, len(typed.plan.jobs))
        self.ledger = Ledger(estate, cases, self.early)

    def _refuse_overgrown_jobs(self) -> None:
        numbers = {
            job
            for grid in (self.running, self.kept)
            for job, too_large in zip(
                grid.job.value, Evaluation().column(grid.too_large, grid.height), strict=True
            )
            if too_large
        }
        if numbers:
            raise FileError(
                *(
                    f"{self.job_of[number].place}: job {quoted(self.job_of[number].name)}: a monthly_growth "
                    "of "
                    f"{100 * self.jobs.growth.value[number - 1]:g}% takes its size past the 15 digits of a "
                    "spreadsheet; lower it, or shorten the plan"
                    for number in sorted(map(int, numbers))
                )
            )


class Forecast(Costs):
    def __init__(self, typed: TypedPlan) -> None:
        super().__init__(typed, all_cases=True)
        estate, cases, sizes = self.estate, list(self.cases.values()), list(self.sizes.values())
        self.high_need = self.ledger.add("Need in the high case", self.ledger.use["high"], Unit.BYTES)
        self.outcomes = Outcomes(estate, self.ledger, self.early, cases, sizes)
        self.drivers = Drivers(estate, self.ledger, self.outcomes)
        self.pools = Pools(estate, self.ledger, self.early, self.outcomes)
        self.moves = Moves(estate, self.ledger, self.early, self.outcomes, self.pools, sizes)
        self.budget = Budget(typed.figures, estate, self.ledger, self.outcomes, sizes)
        self.for_ever = ForEver(typed.figures, estate, self.ledger, self.outcomes)

    def first_excess(self, name: str) -> FirstExcess:
        """In a case, or when FULL. A sheet looks for the very day only in the expected case."""
        search, month = self.outcomes.search, self.outcomes.short_month[name]
        if name == EXPECTED:
            return search
        if not any(month.value):  # The search takes a tenth of a small plan's time.
            return search._replace(day=month, is_exact=month)
        with off_the_sheet(self.kept):
            return first_excess(
                self.estate, self.early, month, self.cases[EXPECTED if name == FULL else name], name
            )

    def today(self) -> tuple[list[float], list[float]]:
        """Each container's use on as_of, and its usable space."""
        table, as_of, case = Table("Today", self.outcomes.height), self.horizon.as_of, self.cases[EXPECTED]
        table.live = self.containers.in_plan
        windows = Windows(table, "Today", table.live, Window(as_of, as_of, as_of))
        with off_the_sheet(self.kept):
            grids = self.estate.read_by_container(windows, [case])
        balance = Balance(self.estate, table, "Today", None, windows.own, grids, 1)
        return Evaluation().column(
            balance.use(EXPECTED, balance.parts(case)), table.height
        ), balance.usable.value
