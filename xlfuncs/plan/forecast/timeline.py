"""How job changes alter each job's volume and retention, and the room that a sheet has for them."""

from xlfuncs.calc.blocks import Block, Blocks
from xlfuncs.calc.expression import (
    Expr,
    Operand,
    all_of,
    if_,
    larger,
    smaller,
)
from xlfuncs.calc.formulas import (
    count_where,
    nth_least_where,
    only_if,
    or_else,
    remainder,
)
from xlfuncs.calc.table import BLANK, Column, Matrix
from xlfuncs.calc.units import Unit
from xlfuncs.plan.declaration import EVERY_ROW
from xlfuncs.plan.forecast.calendar import (
    Horizon,
)
from xlfuncs.plan.forecast.jobs import ENDLESS, Jobs
from xlfuncs.plan.growth import runs_worth
from xlfuncs.plan.typed import TypedPlan

# A sheet has room for a change to every job of a plan up to this size, and else for a few to single jobs.
ROOMY_JOBS, SPARE_CHANGES, SPARE_DEMANDS = 200, 30, 60


def spare_periods(periods: Column) -> int:
    """Rows for the jobs and job changes that may be typed into a sheet."""
    listed = len(periods.cells.value.ascending)
    return SPARE_DEMANDS + SPARE_CHANGES + 2 * listed * (listed <= ROOMY_JOBS)


class Timeline(Blocks):
    """For each job that has changes, a row for the time before them, and then one for each by date.

    While a row is in force, the runs before run `n` add up to `volume * runs_worth(ratio, n) + offset`.
    """

    def __init__(self, typed: TypedPlan, jobs: Jobs, horizon: Horizon) -> None:
        changes, changed, as_of = typed.job_changes, typed.changed_job.cells, horizon.as_of
        apply = count_where((changed, "=", jobs.number)) + count_where((changed, "=", EVERY_ROW))
        rows = jobs.add("Job changes: its rows", if_(apply > 0, apply + 1, 0), idle=0)
        listed = len(typed.plan.jobs)
        super().__init__(
            "Job changes, by job", jobs, rows, 2 * (SPARE_CHANGES + listed * (listed <= ROOMY_JOBS))
        )
        self._jobs, self._horizon, self._rows = jobs, horizon, self.block(self.owner)
        self._is_change = is_change = self.inline(self.number > self._rows.before + 1)
        order = changes.add("Sort key", changes["date"] * (changes.height + 1) + changes.number, Unit.COUNT)
        key = nth_least_where(
            order.cells, self.number - self._rows.before - 1, changed, self.owner, EVERY_ROW
        )
        change = self.add("Its row in Job changes", if_(is_change, remainder(key, changes.height + 1), 0))
        self._factor = self.add(
            "Volume factor", if_(is_change, or_else(changes["volume_factor"].at(change), 1), 1), Unit.FACTOR
        )
        self.date = self.add("In force from", if_(is_change, changes["date"].at(change), 0), Unit.DATE)
        self.run = self.add(
            "First run under it", if_(is_change, jobs.run_after(self.date, self._of), -ENDLESS), Unit.COUNT
        )
        self._add_volumes(self.add("Row in force before as_of", self._rows.last_up_to(as_of - 1, self.date)))
        self._is_to_come = self.inline(self.date >= as_of)
        keep_days = if_(self._is_to_come, changes["keep_days"].at(change), BLANK)
        self.runs_kept = self.running(
            "Runs kept",
            lambda above: if_(
                keep_days.equals(BLANK),
                if_(is_change, above, self._of(jobs.runs_kept)),
                jobs.runs_kept_for(keep_days, self._of),
            ),
            Unit.COUNT,
        )

    def _of(self, column: Column) -> Expr:
        return column.at(self.owner)

    def _add_volumes(self, today: Column) -> None:
        is_change = self._is_change
        product = self.running(
            "The factors so far", lambda above: if_(is_change, above * self._factor, 1), Unit.FACTOR
        )
        self.volume = self.add("Volume over the typed one", product / product.at(today), Unit.FACTOR)
        worth = self.add(
            "The runs before it, had they the typed volume",
            if_(is_change, runs_worth(self._of(self._jobs.ratio), self.run), 0),
        )
        so_far = self.running(
            "What the changes so far take from that",
            lambda above: if_(is_change, above + (self.volume.above - self.volume) * worth, 0),
        )
        self.offset = self.add("The same, counted from as_of", so_far - so_far.at(today))
        self.loaded = self.add(
            "The runs before it", if_(is_change, self.volume * worth + self.offset, -1e300)
        )

    def add_purging(self, oldest: Column) -> None:
        """`oldest` is the number of each job's oldest run on as_of."""
        jobs, as_of, last_day = self._jobs, self._horizon.as_of, self._horizon.last_day
        kept_so_far = if_(self.date > as_of, smaller(self.runs_kept.above, self.runs_kept), self.runs_kept)
        self.oldest = self.running(
            "Oldest run held once it is in force",
            lambda above: if_(self._is_to_come, larger(above, self.run - kept_so_far), self._of(oldest)),
            Unit.COUNT,
        )
        is_held = all_of(self._factor.differs(1), self.run >= self._of(oldest))
        purger = self.add(
            "Run that purges the first run under it",
            if_(is_held, self.run + self.runs_kept.at(self._rows.last_up_to(self.run, self.oldest)), ENDLESS),
            Unit.COUNT,
        )
        in_time = only_if(is_held, purger <= jobs.run_after(last_day + 1, self._of))

        def in_plan(day: Expr) -> Expr:
            return if_(all_of(day > as_of, day <= last_day), day, BLANK)

        purged_on = self.add("Day of that run", if_(in_time, jobs.day_of(purger, self._of), 0), Unit.DATE)
        self.turns = Matrix(
            [
                self.add("A period starts: the change", in_plan(self.date), Unit.DATE),
                self.add("A period starts: its runs are purged", in_plan(purged_on), Unit.DATE),
            ]
        )

    def at(self, column: Column, row: Expr, unchanged: Operand) -> Expr:
        """Row 0 stands for a job that has no changes."""
        return if_(row > 0, column.at(row), unchanged)

    def volume_of(self, run: Expr, rows: Block) -> Expr:
        """That run's volume over the typed volume. `rows` are the job's."""
        return if_(rows.size > 0, self.volume.at(rows.row_at(run, self.run)), 1)

    def loaded_before(self, run: Expr, ratio: Expr, rows: Block) -> Expr:
        offset = if_(rows.size > 0, self.offset.at(rows.row_at(run, self.run)), 0)
        return self.volume_of(run, rows) * runs_worth(ratio, run) + offset
