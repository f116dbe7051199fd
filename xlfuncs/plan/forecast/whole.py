"""Joins the forecast's tables, each after those that it reads."""

from xlfuncs.errors import FileError, quoted
from xlfuncs.plan.forecast.balance import Ground
from xlfuncs.plan.forecast.budget import Budget
from xlfuncs.plan.forecast.dated_use import DatedUse
from xlfuncs.plan.forecast.demands import Containers, Demands
from xlfuncs.plan.forecast.even_use import EvenUse
from xlfuncs.plan.forecast.first_excess import first_excess
from xlfuncs.plan.forecast.horizon import Horizon
from xlfuncs.plan.forecast.job_sizes import JobSizes
from xlfuncs.plan.forecast.ledger import Ledger
from xlfuncs.plan.forecast.outcomes import Drivers, Outcomes
from xlfuncs.plan.forecast.schedule import Jobs, Schedule
from xlfuncs.plan.forecast.use import Case, Use
from xlfuncs.plan.rules import MOST_DATED_JOBS, dated_inputs
from xlfuncs.plan.typed import TypedPlan


class Forecast:
    def __init__(self, typed: TypedPlan) -> None:
        """Raises FileError if a job's figure passes the 15 digits that a spreadsheet holds."""
        self.typed = typed
        self.sizes = {system: JobSizes(typed, table) for system, table in typed.jobs.items()}
        if problems := [problem for sizes in self.sizes.values() for problem in sizes.problems]:
            raise FileError(*problems)
        self.job_of = {
            number: job
            for number, job in enumerate(
                (job for table in typed.jobs.values() for job in table.job_in_each_row), 1
            )
            if job
        }
        self.horizon = horizon = Horizon(typed)
        self.jobs = Jobs(list(typed.jobs.values()))
        self.demands = Demands(list(self.sizes.values()))
        self.containers = containers = Containers(typed, self.demands)
        expected = Case("expected", 1)
        cases = [
            Case("low", typed.settings["low_factor"]),
            expected,
            Case("high", typed.settings["high_factor"]),
        ]
        self.is_large = len(typed.plan.jobs) > MOST_DATED_JOBS
        self.use: Use = (
            EvenUse(self.demands, self.jobs, containers, horizon, cases)
            if self.is_large and not any(dated_inputs(typed))
            else self._dated_use()
        )
        ground = Ground(containers, self.use, horizon.as_of)
        self.ledger = ledger = Ledger(ground, horizon, cases)
        self.excesses = {
            case.name: first_excess(ground, horizon, ledger.cases[case.name].shortfall, case)
            for case in cases
        }
        self.outcomes = Outcomes(ground, horizon, ledger, expected, self.excesses[expected.name])
        self.drivers = Drivers(
            ground, horizon, ledger, self.outcomes, self.demands, self.jobs, by_job=not self.is_large
        )
        self.budget = Budget(
            typed.figures, horizon, containers, ledger, self.outcomes, self.excesses, self.sizes.values()
        )

    def _dated_use(self) -> DatedUse:
        use = DatedUse(
            self.demands, Schedule(self.typed, self.jobs, self.horizon), self.containers, self.horizon.days
        )
        if jobs := [self.job_of[number] for number in use.overgrown_jobs()]:
            growth = self.typed.settings["monthly_growth"].value
            raise FileError(
                *(
                    f"{job.place}: job {quoted(job.name)}: a monthly_growth of "
                    f"{100 * (growth if job.monthly_growth is None else job.monthly_growth):g}% takes its "
                    "size past the 15 digits of a spreadsheet; lower it, or shorten the plan"
                    for job in jobs
                )
            )
        return use
