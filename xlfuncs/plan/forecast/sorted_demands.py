"""The demands, sorted by container, each with its job's dates, growth and retention.

Running totals then add them up. Sums by criteria would take a sheet a pass over every job for each
container, wave and month.
"""

from xlfuncs.calc.expression import Expr, all_of, if_, larger, smaller
from xlfuncs.calc.formulas import (
    absolute,
    count,
    first_of,
    if_error,
    nth_least,
    position_in_sorted,
    remainder,
)
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import TOO_LARGE, Unit
from xlfuncs.plan.forecast.demands import KEPT_WAVE, Demands
from xlfuncs.plan.forecast.horizon import CALENDAR, Span, Windows
from xlfuncs.plan.forecast.schedule import WEEK, Schedule, runs_up_to
from xlfuncs.plan.growth import grown, runs_worth
from xlfuncs.plan.inputs import WAVES
from xlfuncs.plan.system import Lasts

SPARE_DEMANDS = 60
EVEN_FLOW, DAILY_RUNS, OTHER_RUNS = 1, 2, 3


class SortedDemands(Table):
    """The demands that last alike, by container and then by `group`, a whole number up to WAVES."""

    def __init__(self, title: str, demands: Demands, lasts: Lasts, group: Expr) -> None:
        rows = demands.height + 1
        chosen = demands.wave.equals(KEPT_WAVE) if lasts is Lasts.KEPT else demands.wave.differs(KEPT_WAVE)
        possible = sum(sizes.table.height for sizes, demand in demands.blocks if demand.lasts is lasts)
        key = (demands.container * (WAVES + 1) + group) * rows + demands.number
        self.keys = demands.add(f"{title}: sort key", if_(chosen, key, BLANK), Unit.COUNT)
        super().__init__(title, max(1, min(possible, len(self.keys.cells.value.ascending) + SPARE_DEMANDS)))
        self.live = self.add("In use", self.number <= count(self.keys.cells))
        self.key = self.add("Sort key", nth_least(self.keys.cells, self.number), Unit.COUNT)
        self._demand = self.add("Demand", remainder(self.key, rows))
        self.container = self.of_demand(demands.container)
        self.size = self.of_demand(demands.size)
        self.grows = self.of_demand(demands.grows)
        self.job = self.of_demand(demands.job)

    def of_demand(self, column: Column) -> Column:
        return self.add(column.label, column.at(self._demand), column.unit)

    def of_job(self, column: Column) -> Column:
        return self.add(column.label, column.at(self.job), column.unit)

    def flag_too_large(self, growth: Expr, last_size: Expr) -> Column:
        too_large = if_error(if_(last_size < TOO_LARGE, 0, 1), 1)
        return self.add("Growth takes it past what a cell holds", if_(growth.equals(0), 0, too_large))

    def for_demand(self, column: Column) -> Expr:
        """A column's cell, as the table of demands finds it."""
        return column.at(position_in_sorted(self.keys, self.key.cells))


class RunDemands(SortedDemands):
    def __init__(self, demands: Demands, schedule: Schedule) -> None:
        super().__init__("Space while jobs run", demands, Lasts.RUN, demands.wave)
        self.wave = self.of_demand(demands.wave)
        same = all_of(self.container.equals(self.container.above), self.wave.equals(self.wave.above))
        self.continues = self.add("Same wave as the row above", same, idle=False)
        self.first_day, self.last_day, self.growth, self.typed_on = map(
            self.of_job, (schedule.first_day, schedule.last_day, schedule.growth, schedule.typed_on)
        )
        self.growing = self.add(
            "Part that grows, at its peak",
            self.size * self.grows * schedule.peak_factor.at(self.job),
            Unit.BYTES,
        )
        self.fixed = self.add("Part that does not", self.size - self.size * self.grows, Unit.BYTES)
        self.too_large = self.flag_too_large(
            self.growth, self.growing * grown(self.growth, self.last_day - self.typed_on)
        )

    def growing_in(self, span: Span) -> Expr:
        day = if_(self.growth < 0, larger(span.first, self.first_day), smaller(span.last, self.last_day))
        return self._while_it_runs(span, self.growing * grown(self.growth, day - self.typed_on))

    def fixed_in(self, span: Span) -> Expr:
        return self._while_it_runs(span, self.fixed)

    def _while_it_runs(self, span: Span, size: Expr) -> Expr:
        return if_(all_of(self.first_day <= span.last, self.last_day >= span.first), size, 0)


class KeptDemands(SortedDemands):
    def __init__(self, demands: Demands, schedule: Schedule, days: Expr) -> None:
        super().__init__("Space that is kept", demands, Lasts.KEPT, demands.grows)
        same = all_of(self.container.equals(self.container.above), self.grows.equals(self.grows.above))
        self.continues = self.add("Same total as the row above", same, idle=False)
        self.clock, self.tick, self.origin, self.stop, self.worst, self.runs_before, self.room = map(
            self.of_job,
            (
                schedule.clock,
                schedule.tick,
                schedule.origin,
                schedule.stop,
                schedule.worst,
                schedule.runs_before,
                schedule.room,
            ),
        )
        interval, flows = self.of_job(schedule.interval), self.of_job(schedule.flows)
        growth = self.add("Monthly growth", schedule.growth.at(self.job) * self.grows, Unit.SHARE)
        per_run = self.add("Growth from one run to the next", grown(growth, interval), Unit.FACTOR)
        self.ratio = self.add(
            "The same, for a day of even flow", if_(flows, grown(growth, 1), per_run), Unit.FACTOR
        )
        next_day = schedule.first_day.at(self.job) + self.runs_before * interval
        self.next_run = self.add(
            "Kept by the next run, or in a day of even flow",
            if_(
                flows,
                if_(growth.equals(0), self.size / interval, self.size * runs_worth(per_run, interval**-1)),
                self.size * grown(growth, next_day - schedule.typed_on.at(self.job)),
            ),
            Unit.BYTES,
        )
        self.oldest = self.add(
            "Oldest run held, over the next",
            self.ratio ** (schedule.held_before.at(self.job) * -1),
            Unit.FACTOR,
        )
        all_runs = self.add(
            "Runs in the plan", runs_up_to(self.stop, self.origin, self.tick) - self.runs_before, Unit.COUNT
        )
        self.too_large = self.flag_too_large(growth, absolute(self.change(all_runs)))
        self.per_day = self.add(
            "Change over the plan, a day", self.next_run * (self._worth(all_runs) / days), Unit.BYTES
        )
        steady = all_of(self.tick <= WEEK, self.clock.differs(CALENDAR), self.ratio >= 1)
        self.least_run = self.add(
            "Least that a run keeps, if weekly or more often",
            if_(steady, self.next_run * self.grows, 0),
            Unit.BYTES,
        )
        self.daily = self.add("The same, a day", self.least_run / self.tick, Unit.BYTES)
        self.first_drop = self.add(
            "Day on which it ends, or first drops a run",
            smaller(self.stop, self.origin + (self.runs_before + self.room) * self.tick),
            Unit.COUNT,
        )
        self.rhythm = self.add(
            f"Rhythm: {EVEN_FLOW} even flow, {DAILY_RUNS} daily runs, {OTHER_RUNS} other runs",
            first_of([(flows, EVEN_FLOW), (self.tick.equals(1), DAILY_RUNS)], OTHER_RUNS),
        )

    def runs_in(self, windows: Windows, row: Expr | int) -> Expr:
        """Runs since as_of, at the point of the window where it holds the most."""
        point = smaller(
            windows.latest.at(row, self.clock), larger(windows.earliest.at(row, self.clock), self.worst)
        )
        return runs_up_to(smaller(point, self.stop), self.origin, self.tick) - self.runs_before

    def change(self, runs: Expr) -> Expr:
        return self.next_run * self._worth(runs)

    def _worth(self, runs: Expr) -> Expr:
        """The change that so many runs make, in units of the next."""
        dropped = self.oldest * runs_worth(self.ratio, larger(0, runs - self.room))
        return runs_worth(self.ratio, runs) - dropped
