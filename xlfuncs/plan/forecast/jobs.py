"""When each job runs, and how its runs grow.

Runs are numbered from 0, the first on or after as_of, so past runs have negative numbers. An even flow
counts as one run a day. Sizes are in units of run 0 at the typed volume.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate

from xlfuncs.calc.expression import (
    Expr,
    Operand,
    all_of,
    any_of,
    if_,
    is_number,
    larger,
    node,
    round_up,
    rounded,
    smaller,
)
from xlfuncs.calc.formulas import (
    absolute,
    count_where,
    date_part,
    first_of,
    months_after,
    nth_least_where,
    or_else,
    position,
    round_up_signed,
    whole_part,
)
from xlfuncs.calc.model import Step
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import Unit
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
from xlfuncs.plan.system import Keeping, runs_at_peak
from xlfuncs.plan.typed import JobTable, TypedPlan

ENDLESS = 1e12
"""More runs, or days, than any job has."""
_ANY_DAY = 367
"""Spreadsheets agree on the dates from 1901."""

Of = Callable[[Column], Expr]
"""How a formula finds its cell of a column."""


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


def row_above(column: Column) -> Expr:
    return column.above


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
