"""When each job runs, how its volume grows and how many runs it holds."""

from collections.abc import Callable, Sequence

from xlfuncs.calc.expression import Expr, Operand, all_of, if_, larger, lookup, round_up, smaller
from xlfuncs.calc.formulas import date_part, first_of, is_number, or_else
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.horizon import (
    CALENDAR,
    CALENDAR_MONTH,
    DATED,
    EVEN,
    Horizon,
    calendar_end_of,
    calendar_position,
)
from xlfuncs.plan.inputs import INTERVAL_DAYS, MONTHS_APART, ONCE
from xlfuncs.plan.typed import JobTable, TypedPlan

WEEK = 7
FOR_EVER = 1e12


def interval_days(every_days: Expr) -> Expr:
    # In hours, since a sheet cannot spell a twenty-fourth in full.
    hours = {word: round(days * 24, 1) for word, days in INTERVAL_DAYS.items()} | {ONCE: 24}
    return if_(is_number(every_days), every_days, lookup(every_days, hours) / 24)


class Jobs(Table):
    """The systems' tables, one below another."""

    def __init__(self, tables: Sequence[JobTable]) -> None:
        super().__init__("All jobs", sum(table.height for table in tables))
        self._tables = tables
        self.name = self.gather("Job", lambda job: job["job"])
        self.interval = self.gather(
            "Days between runs", lambda job: interval_days(job["every_days"]), Unit.DAYS
        )
        self.live = self.add("In use", is_number(self.interval))

    def gather(self, label: str, formula: Callable[[JobTable], Operand], unit: Unit = Unit.NONE) -> Column:
        return self.stacked(
            label, [(table.height, table.if_live(formula(table))) for table in self._tables], unit
        )


class Schedule:
    def __init__(self, typed: TypedPlan, jobs: Jobs, horizon: Horizon) -> None:
        as_of, interval = horizon.as_of, jobs.interval
        self.interval = interval
        self.first_day = first_day = jobs.gather(
            "First run", lambda job: or_else(job["starts"], as_of), Unit.DATE
        )
        self.last_day = jobs.gather(
            "Last day on which it may run",
            lambda job: smaller(
                smaller(or_else(job["ends"], horizon.last_day), horizon.last_day),
                if_(job["every_days"].equals(ONCE), or_else(job["starts"], as_of), horizon.last_day),
            ),
            Unit.DATE,
        )
        self.growth = jobs.gather(
            "Monthly growth",
            lambda job: or_else(job["monthly_growth"], typed.settings["monthly_growth"]),
            Unit.SHARE,
        )
        self.peak_factor = jobs.gather("Peak factor", lambda job: job["peak_factor"], Unit.FACTOR)
        self.typed_on = jobs.add("Day of the typed volume", larger(first_day, as_of), Unit.DATE)
        months_apart = jobs.gather(
            "Calendar months between runs",
            lambda job: first_of(
                [(job["every_days"].equals(word), months) for word, months in MONTHS_APART.items()], 0
            ),
        )
        undated = jobs.gather(
            "Has no dates", lambda job: all_of(job["starts"].equals(BLANK), job["every_days"].differs(ONCE))
        )
        keep_days = jobs.gather(
            "Days that a run is kept", lambda job: if_(job["replaces"], 0, job["keep_days"]), Unit.DAYS
        )
        self.runs_held = jobs.add(
            "Runs that it holds",
            if_(is_number(keep_days), larger(1, round_up(keep_days / interval)), FOR_EVER),
            Unit.COUNT,
        )
        self.clock = jobs.add(
            f"Clock: {EVEN} even flow, {DATED} dated runs, {CALENDAR} calendar runs",
            first_of([(months_apart > 0, CALENDAR), (all_of(undated, interval <= WEEK), EVEN)], DATED),
        )
        on_calendar = self.clock.equals(CALENDAR)
        self.flows = jobs.add(
            "Flows evenly, counted as a run of one day's worth each day", self.clock.equals(EVEN)
        )
        self.tick = jobs.add(
            "Distance between runs on its clock",
            first_of([(on_calendar, months_apart * CALENDAR_MONTH), (self.flows, 1)], interval),
        )
        self.origin = jobs.add(
            "First run on its clock",
            if_(on_calendar, calendar_position(first_day, date_part("DAY", first_day) - 1), first_day),
            Unit.COUNT,
        )
        self.stop = jobs.add(
            "End on its clock",
            if_(on_calendar, calendar_end_of(self.last_day), self.last_day + 1),
            Unit.COUNT,
        )
        now = if_(on_calendar, calendar_end_of(as_of - 1), as_of)
        self.runs_before = jobs.add(
            "Runs before as_of", runs_up_to(smaller(now, self.stop), self.origin, self.tick), Unit.COUNT
        )
        self.held_before = jobs.add(
            "Of those, runs that it will drop",
            if_(self.runs_held < FOR_EVER, smaller(self.runs_before, self.runs_held), 0),
            Unit.COUNT,
        )
        self.room = jobs.add(
            "Runs until its retention is full",
            (self.runs_held - self.held_before) * if_(self.flows, interval, 1),
            Unit.COUNT,
        )
        # Half a tick short of the next run, so that rounding cannot count that one.
        full = self.origin + (self.runs_before + round_up(self.room) - 0.5) * self.tick
        self.worst = jobs.add(
            "When it holds the most, on its clock", if_(self.growth < 0, full, self.stop), Unit.COUNT
        )


def runs_up_to(position: Expr, origin: Expr, tick: Expr) -> Expr:
    return round_up(larger(0, position - origin) / tick)
