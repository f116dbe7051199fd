"""When each job runs, how its volume and retention change, and what it holds on as_of.

Runs are numbered from 0, the first on or after as_of, so past runs have negative numbers. An even flow
counts as one run a day. Sizes are in units of run 0 at the typed volume.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from xlfuncs.calc.blocks import Block, Blocks
from xlfuncs.calc.expression import (
    Expr,
    Operand,
    all_of,
    any_of,
    if_,
    is_number,
    larger,
    logarithm,
    node,
    round_up,
    rounded,
    smaller,
)
from xlfuncs.calc.formulas import (
    absolute,
    added,
    between,
    count,
    count_where,
    date_part,
    first_of,
    greatest,
    least,
    months_after,
    nth_least_where,
    only_if,
    or_else,
    or_zero,
    position,
    remainder,
    round_up_signed,
    whole_part,
)
from xlfuncs.calc.model import Step
from xlfuncs.calc.table import BLANK, Column, Matrix, Table
from xlfuncs.calc.units import Unit
from xlfuncs.errors import FileError
from xlfuncs.plan.declaration import EVERY_ROW
from xlfuncs.plan.forecast.calendar import (
    DAYS,
    EVEN_FLOW,
    LONGEST_MONTH,
    MONTHS,
    WEEK,
    WEEKDAYS,
    Horizon,
    place_of,
    weekday_at,
)
from xlfuncs.plan.forecast.demands import JobSizes, days_apart
from xlfuncs.plan.growth import grown, runs_worth
from xlfuncs.plan.inputs import INTERVAL_DAYS, MONTHS_APART, ONCE
from xlfuncs.plan.plan import WORKED_OUT
from xlfuncs.plan.system import Keeping, Lasts, runs_at_peak
from xlfuncs.plan.typed import JobTable, TypedPlan

ENDLESS = 1e12
"""More runs, or days, than any job has."""
# A sheet has room for a change to every job of a plan up to this size, and else for a few to single jobs.
ROOMY_JOBS, SPARE_CHANGES, SPARE_DEMANDS = 200, 30, 60
_SLACK, _NOISE = 1e-7, 1e-12
_ANY_DAY = 367
"""Spreadsheets agree on the dates from 1901."""

Of = Callable[[Column], Expr]
"""How a formula finds its cell of a column."""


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
        self.holdings = _holdings(self.jobs, self.timeline, self.horizon)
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


def spare_periods(periods: Column) -> int:
    """Rows for the jobs and job changes that may be typed into a sheet."""
    listed = len(periods.cells.value.ascending)
    return SPARE_DEMANDS + SPARE_CHANGES + 2 * listed * (listed <= ROOMY_JOBS)


class Jobs(Table):
    """The systems' tables, one below another."""

    def __init__(self, typed: TypedPlan, sizes: Sequence[JobSizes], horizon: Horizon) -> None:
        super().__init__("All jobs", sum(each.table.height for each in sizes))
        self._sizes, self._as_of = sizes, horizon.as_of
        heights = (each.table.height for each in sizes)
        self.rows_before = dict(zip(sizes, accumulate(heights, initial=0), strict=False))
        self.has_batches = any(each.system.keeping.sets("extra_days") for each in sizes)
        self.name = self.gather("Job", lambda job: job["job"])
        self.interval = self.gather("Days between runs", lambda job: days_apart(job["every_days"]), Unit.DAYS)
        self.live = self.inline(is_number(self.interval))
        self._add_dates(typed, horizon)
        self._add_volume(typed)

    def gather(self, label: str, formula: Callable[[JobTable], Operand], unit: Unit = Unit.NONE) -> Column:
        return self.gather_sized(label, lambda sizes: formula(sizes.table), unit)

    def gather_sized(
        self, label: str, formula: Callable[[JobSizes], Operand], unit: Unit = Unit.NONE
    ) -> Column:
        return self.stacked(
            label, [(each.table.height, each.table.if_live(formula(each))) for each in self._sizes], unit
        )

    def _add_dates(self, typed: TypedPlan, horizon: Horizon) -> None:
        as_of, changes = horizon.as_of, typed.job_changes
        changes.live = changes.add("Worked out", all_of(changes.filled, typed.is_valid), idle=False)
        drops = changes.add("Job that it drops", if_(changes["drop"], typed.changed_job, BLANK))
        first_drop = changes.add(
            "Day of that job's first drop",
            if_(changes["drop"], nth_least_where(changes["date"].cells, node(1), drops.cells, drops), BLANK),
            Unit.DATE,
        )
        self.dropped = self.add(
            "Day on which it is dropped",
            if_(
                count_where((drops.cells, "=", self.number)) > 0,
                first_drop.at(position(self.number, drops.cells)),
                ENDLESS,
            ),
            Unit.COUNT,
        )
        self.first_day = self.gather(
            "First run, or as_of", lambda job: or_else(job["starts"], as_of), Unit.DATE
        )

        def last_day(sizes: JobSizes) -> Expr:
            job, dropped = sizes.table, self.dropped.at(sizes.table.number + self.rows_before[sizes])
            only_run = if_(job["every_days"].equals(ONCE), or_else(job["starts"], as_of), horizon.last_day)
            ends = smaller(or_else(job["ends"], horizon.last_day), horizon.last_day)
            return smaller(smaller(ends, only_run), dropped - 1)

        self.last_day = self.gather_sized("Last day on which it may run", last_day, Unit.DATE)
        self.calendar = self.gather_sized(
            f"Calendar: {EVEN_FLOW} even flow, {DAYS} days, {MONTHS} months, {WEEKDAYS} weekdays",
            lambda sizes: _calendar(
                sizes.table, self.interval.at(sizes.table.number + self.rows_before[sizes])
            ),
        )
        self.flows = self.inline(self.calendar.equals(EVEN_FLOW))
        months = rounded(self.interval / INTERVAL_DAYS["monthly"], 0)
        self.step = self.add(
            "Distance between runs on that calendar",
            first_of(
                [
                    (self.calendar.equals(DAYS), self.interval),
                    (self.calendar.equals(MONTHS), months * LONGEST_MONTH),
                ],
                1,
            ),
        )
        self.origin = self.add(
            "First run on that calendar", place_of(self.first_day, self.calendar), Unit.COUNT
        )
        self.runs_ever = self.gather(
            "Runs before the first, if it has been running with no starts",
            lambda job: if_(
                all_of(job["starts"].equals(BLANK), job["every_days"].differs(ONCE), _has_a_past(job)),
                ENDLESS,
                0,
            ),
            Unit.COUNT,
        )
        self.runs_before = self.add("Runs before as_of", self._runs_from_origin(as_of, own), Unit.COUNT)

    def _add_volume(self, typed: TypedPlan) -> None:
        self.growth = self.gather(
            "Monthly growth",
            lambda job: if_(
                job["every_days"].equals(ONCE),
                0,
                or_else(job["monthly_growth"], typed.settings["monthly_growth"]),
            ),
            Unit.SHARE,
        )
        self.ratio = self.add(
            "Growth from one run to the next",
            grown(self.growth, if_(self.flows, 1, self.interval)),
            Unit.FACTOR,
        )
        next_day = self.first_day + self.runs_before * self.interval
        self.next_run = self.add(
            "Its next run, or a day's flow, over the typed run",
            if_(
                self.flows,
                runs_worth(grown(self.growth, self.interval), node(1) / self.interval),
                grown(self.growth, next_day - larger(self.first_day, self._as_of)),
            ),
            Unit.FACTOR,
        )
        keep_days = self.gather(
            "Days that a run is kept", lambda job: if_(job["replaces"], 0, job["keep_days"]), Unit.DAYS
        )
        self.runs_kept = self.add("Runs that it keeps", self.runs_kept_for(keep_days, own), Unit.COUNT)

    def keeping(self, name: str, job: Expr) -> Expr:
        """That term of Keeping, for the job in that row. Other systems' jobs need no cells for it."""
        usual, cases = Keeping._field_defaults[name], []
        for sizes, before in self.rows_before.items():
            if sizes.system.keeping.sets(name):
                term = getattr(sizes.system.keeping, name)
                value = sizes.columns[term].at(job - before) if isinstance(term, Step) else term
                cases.append((all_of(job > before, job <= before + sizes.table.height), value))
        return first_of(cases, usual)

    def runs_kept_for(self, keep_days: Expr, of: Of) -> Expr:
        """At its peak."""
        runs = larger(1, round_up(keep_days / of(self.interval)))
        names = ("stretch", "extra_days", "extra_runs")
        if any(each.system.keeping.sets(*names) for each in self._sizes):
            terms = (self.keeping(name, of(self.number)) for name in names)
            runs = runs_at_peak(runs, of(self.interval), *terms)
        return if_(is_number(keep_days), runs * self._in_days(of), ENDLESS)

    def _in_days(self, of: Of) -> Expr:
        return if_(of(self.calendar).equals(EVEN_FLOW), of(self.interval), 1)

    def runs_held_on(self, day: Expr, runs_kept: Expr, of: Of) -> Expr:
        """With a full retention. Only a month's runs leave on a known day; others may just have left."""
        if not self.has_batches:
            return runs_kept
        days, interval = self.keeping("extra_days", of(self.number)), of(self.interval)
        retained = runs_kept / self._in_days(of) - round_up(days / interval)
        since = larger(whole_part(smaller(day, of(self.last_day) + 1) - retained * interval), _ANY_DAY)
        waiting = if_(absolute(days - 29.5) < 2, whole_part((date_part("DAY", since) - 1) / interval), 0)
        return if_(all_of(days > 0, runs_kept < ENDLESS), (retained + waiting) * self._in_days(of), runs_kept)

    def _runs_from_origin(self, day: Expr, of: Of) -> Expr:
        terms = map(of, (self.calendar, self.origin, self.step, self.runs_ever))
        return runs_before(smaller(day, of(self.last_day) + 1), *terms)

    def run_after(self, day: Expr, of: Of) -> Expr:
        """The number of the first run that is not before that day."""
        return self._runs_from_origin(day, of) - of(self.runs_before)

    def day_of(self, run: Expr, of: Of) -> Expr:
        calendar, distance = of(self.calendar), (run + of(self.runs_before)) * of(self.step)
        return first_of(
            [
                (calendar.equals(EVEN_FLOW), of(self.origin) + round_up_signed(distance)),
                (calendar.equals(DAYS), of(self.origin) + whole_part(rounded(distance, 6))),
                (calendar.equals(MONTHS), months_after(of(self.first_day), distance / LONGEST_MONTH)),
            ],
            weekday_at(of(self.origin) + distance),
        )


def runs_before(day: Expr, calendar: Expr, origin: Expr, step: Expr, runs_ever: Expr) -> Expr:
    """Counted from the run at the origin."""
    return larger(runs_ever * -1, round_up_signed((place_of(day, calendar) - origin) / step))


def own(column: Column) -> Expr:
    return column


def _has_a_past(job: JobTable) -> Expr:
    return any_of(is_number(job["holds"]), is_number(job["holds_since"]))


def _calendar(job: JobTable, interval: Expr) -> Expr:
    every_days = job["every_days"]
    dated = any_of(is_number(job["starts"]), _has_a_past(job), every_days.equals(ONCE))
    return first_of(
        [
            (any_of(*map(every_days.equals, MONTHS_APART)), MONTHS),
            (dated, if_(every_days.equals("weekdays"), WEEKDAYS, DAYS)),
        ],
        if_(interval > WEEK, DAYS, EVEN_FLOW),
    )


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


class Holdings(NamedTuple):
    """Columns of All jobs."""

    size: Column
    oldest: Column
    """The number of its oldest run."""
    scale: Column
    """The size that past runs had, over what is typed."""
    typed_run: Column
    is_estimate: Column
    periods: Column
    """How many periods the plan has for it: a new one starts with each change, and as that is purged."""


def _holdings(jobs: Jobs, timeline: Timeline, horizon: Horizon) -> Holdings:
    rows, ratio = timeline.block(), jobs.ratio
    given, since = (
        jobs.gather(f"{name}, unless it is worked out anew", lambda job, name=name: _given(job, name), unit)  # type: ignore[misc]
        for name, unit in (("holds", Unit.BYTES), ("holds_since", Unit.DATE))
    )
    is_estimate = jobs.gather(
        "Its holdings are worked out",
        lambda job: any_of(job["holds"].equals(BLANK), _is_as_worked_out(job, "holds")),
    )
    typed_run = jobs.gather_sized(
        "Kept by a run of the typed volume",
        lambda sizes: added(*(sizes.past[each.step] for each in sizes.demands(Lasts.KEPT))),
        Unit.BYTES,
    )
    unit = typed_run * jobs.next_run
    is_given = all_of(is_number(given), typed_run > 0)
    in_runs = (given + 1) / unit
    row = rows.row_at(in_runs * -1, timeline.loaded)
    worth = jobs.add(
        "holds, in runs of the typed volume",
        if_(
            is_given,
            if_(rows.size > 0, (in_runs + timeline.offset.at(row)) / timeline.volume.at(row), in_runs),
            0,
        ),
    )
    fitting = jobs.add(
        "Newest runs that fit in holds", if_(is_given, _runs_in(worth, ratio), ENDLESS), Unit.COUNT
    )
    # A refresh holds its last run, whatever its size. On the day of holds_since, several runs may have come.
    newest = if_(jobs.runs_kept > 1, fitting, larger(1, fitting))
    # Should as_of be typed over, the runs that were worked out still count as many.
    counted_on = jobs.gather(
        "Day on which its runs were counted",
        lambda job: if_(
            all_of(is_number(job["worked_out_on"]), _is_as_worked_out(job, "holds_since")),
            job["worked_out_on"],
            horizon.as_of,
        ),
        Unit.DATE,
    )
    counted = jobs.add("Runs from as_of to that day", jobs.run_after(counted_on, own), Unit.COUNT)
    since_then, since_next = (counted - jobs.run_after(day, own) for day in (since, since + 1))
    when_full = if_(is_number(given), jobs.runs_kept, jobs.runs_held_on(horizon.as_of, jobs.runs_kept, own))
    held = if_(
        is_number(since),
        smaller(since_then, larger(since_next + 1, if_(is_number(given), fitting, jobs.runs_kept))),
        smaller(when_full if jobs.has_batches else jobs.runs_kept, newest),
    )
    is_gone = jobs.dropped < horizon.as_of
    oldest = jobs.add(
        "Number of its oldest run",
        if_(is_gone, 0, between(0, held, jobs.runs_before + jobs.runs_ever) * -1),
        Unit.COUNT,
    )
    past = jobs.add(
        "What those runs add up to",
        timeline.loaded_before(oldest, ratio, rows) * unit * -1,
        Unit.BYTES,
    )
    size = jobs.add("What it holds on as_of", if_(is_gone, 0, or_else(given, past)), Unit.BYTES)
    scale = jobs.add(
        "Size of past runs, over the typed one",
        if_(size + 1 + past * _NOISE < past, size / past, 1),
        Unit.FACTOR,
    )
    timeline.add_purging(oldest)
    periods = jobs.add("Periods", if_(rows.size > 0, count(rows.across(timeline.turns)), 0) + 1)
    return Holdings(size, oldest, scale, typed_run, is_estimate, periods)


def _is_as_worked_out(job: JobTable, name: str) -> Expr:
    return job[name].equals(job[WORKED_OUT[name]])


def _given(job: JobTable, name: str) -> Expr:
    """A retention or a starts that is typed where there was none says what has always been so."""
    starts, assumed = job["starts"], job["worked_out_starts"]
    is_new = any_of(
        all_of(job["worked_out_for_ever"], any_of(is_number(job["keep_days"]), job["replaces"])),
        all_of(is_number(assumed), starts.differs(assumed)),
        or_zero(starts) >= job.settings["as_of"],
    )
    return if_(all_of(is_new, _is_as_worked_out(job, name)), BLANK, job[name])


def _runs_in(worth: Expr, ratio: Expr) -> Expr:
    """How many of the newest past runs are worth no more: `runs_worth`, solved for the run."""
    shrunk = node(1) - worth * (ratio - 1)
    runs = if_(ratio.equals(1), worth, if_(shrunk > 0, logarithm(shrunk) / logarithm(ratio) * -1, ENDLESS))
    return between(0, whole_part(runs + _SLACK), ENDLESS)
