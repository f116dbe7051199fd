"""Joins the tables that look at each job alone: its sizes, schedule, changes and past."""

from collections.abc import Callable
from functools import partial

from xlfuncs.calc.expression import (
    Expr,
    if_,
    larger,
    smaller,
)
from xlfuncs.calc.formulas import (
    greatest,
    least,
)
from xlfuncs.errors import FileError
from xlfuncs.plan.forecast.calendar import (
    Horizon,
)
from xlfuncs.plan.forecast.demands import JobSizes
from xlfuncs.plan.forecast.jobs import ENDLESS, Jobs
from xlfuncs.plan.forecast.past import holdings_on_as_of
from xlfuncs.plan.forecast.timeline import Timeline
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.typed import TypedPlan


class Runs:
    """The part of a forecast that looks at each job alone."""

    def __init__(self, typed: TypedPlan) -> None:
        """Raises FileError if a job's figure passes the 15 digits that a spreadsheet holds."""
        self.typed = typed
        self.sizes = {system: JobSizes(typed, table) for system, table in typed.jobs.items()}
        self._refuse_faults()
        rows = (job for table in typed.jobs.values() for job in table.job_in_each_row)
        self.job_of = {number: job for number, job in enumerate(rows, 1) if job}
        self.horizon = Horizon(typed)
        self.jobs = Jobs(typed, list(self.sizes.values()), self.horizon)
        self.timeline = Timeline(typed, self.jobs, self.horizon)
        self.holdings = holdings_on_as_of(self.jobs, self.timeline, self.horizon)
        for sizes, before in self.jobs.rows_before.items():
            number = sizes.table.number + before
            sizes.finish(partial(self._most_held, sizes, number), partial(self._purges, number))
        self._refuse_faults()

    def _refuse_faults(self) -> None:
        if problems := [problem for sizes in self.sizes.values() for problem in sizes.problems]:
            raise FileError(*problems)

    def _runs_to_come(self, job: Expr) -> Expr:
        return self.jobs.run_after(self.horizon.last_day + 1, lambda column: column.at(job))

    def _of_retentions(self, pick: Callable[[Expr], Expr], job: Expr) -> Expr:
        rows = self.timeline.block(job)
        return if_(rows.size > 0, pick(rows.of(self.timeline.runs_kept)), self.jobs.runs_kept.at(job))

    def may_be_freed(self, sizes: JobSizes) -> Expr:
        """In a formula of that system's table: what a job holds, if it has a retention, a cut or a drop."""
        job = sizes.table.number + self.jobs.rows_before[sizes]
        is_purged = smaller(self._of_retentions(least, job), self.jobs.dropped.at(job)) < ENDLESS
        return if_(is_purged, self.holdings.size.at(job), 0)

    def _most_held(self, sizes: JobSizes, job: Expr) -> Expr:
        """Without growth and volume factors, which scale whatever is worked out from this."""
        holds, run = self.holdings.size.at(job), sizes.totals[Lasts.KEPT] * self.jobs.next_run.at(job)
        when_full = run * self._of_retentions(greatest, job)
        return larger(holds, smaller(when_full, holds + run * self._runs_to_come(job)))

    def _purges(self, job: Expr) -> Expr:
        runs = smaller(self._runs_to_come(job) - self.holdings.oldest.at(job), ENDLESS / 10)
        stretch, extra_runs = (self.jobs.keeping(name, job) for name in ("stretch", "extra_runs"))
        return runs * stretch + extra_runs > self._of_retentions(least, job)
