"""The space that jobs take while they run, and each container's busiest wave."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from xlfuncs.calc.blocks import Block, Grouped
from xlfuncs.calc.expression import Expr, Operand, all_of, any_of, if_, is_number, larger, node, smaller
from xlfuncs.calc.formulas import (
    clamped,
    date_part,
    first_of,
    greatest,
    in_sheet,
    nth_least,
    remainder,
    total_where,
)
from xlfuncs.calc.ranges import on_ranges
from xlfuncs.calc.spelling import OnArrays
from xlfuncs.calc.table import BLANK, Cells, Matrix, Table, off_the_sheet
from xlfuncs.calc.units import TOO_LARGE, Unit
from xlfuncs.plan.forecast.calendar import WEEK, Window, Windows
from xlfuncs.plan.forecast.demands import Demands, JobSizes
from xlfuncs.plan.forecast.jobs import Of, own, row_above
from xlfuncs.plan.forecast.runs import Runs
from xlfuncs.plan.forecast.timeline import spare_periods
from xlfuncs.plan.growth import grown
from xlfuncs.plan.inputs import ONCE
from xlfuncs.plan.system import Lasts

_EVERY_DAY, _ONE_DAY = 0, WEEK + 1
_WEEKDAYS = tuple(range(1, WEEK + 1))


class Loads(NamedTuple):
    """A container's rows in a window, which is that column of `sizes`."""

    rows: Block
    window: Window
    sizes: Matrix
    column: Expr | int


class Running(Grouped):
    """A row for each demand that lasts while its job runs, and each of the job's periods.

    Where periods share a month, a later one counts only for what it takes over the earlier ones.
    """

    def __init__(self, runs: Runs, containers: Table) -> None:
        jobs, timeline = runs.jobs, runs.timeline
        self.demands = demands = Demands("Demands while a job runs", runs.sizes.values(), Lasts.RUN)
        size = demands.gather(
            "Size at its peak",
            lambda each, demand: (
                each.columns[demand.step] * (each.table["peak_factor"] if demand.grows else 1)
            ),
            Unit.BYTES,
        )
        # In one number, to spare the sheet two columns.
        slot = demands.gather(
            "Wave * 100 + day * 10, + 1 if it grows with volume",
            lambda each, demand: each.table["wave"] * 100 + _day(each) * 10 + int(demand.grows),
        )
        periods = demands.gather(
            "Periods", lambda each, demand: demands.of_job(each, runs.holdings.periods) if demand.grows else 1
        )
        super().__init__(
            "Space while jobs run", containers, demands.container, spare_periods(periods), periods
        )
        self.job, own_slot = self.copied(demands.job), slot.at(self.source)
        self.wave = self.add("Wave", (own_slot - remainder(own_slot, 100)) / 100)
        # A sheet's work grows with the waves, so it takes those in use: two at least, to make a range.
        # The months' table lends its row numbers, of which it has more than there are waves.
        last_wave = runs.typed.figures.add("The last wave in use", larger(2, greatest(self.wave.cells)))
        self._waves_in_use = Block(node(0), last_wave, (node(1), last_wave)).of(runs.horizon.months.number)
        self._grows = self.add("Grows with volume", remainder(own_slot, 10))
        self._day = self.add(
            f"Day: {_EVERY_DAY} any, 1 to {WEEK} its weekday, {_ONE_DAY} once",
            (remainder(own_slot, 100) - self._grows) / 10,
        )

        changes = timeline.block(self.job)
        turns, typed_on = (
            changes.across(timeline.turns),
            larger(jobs.first_day.at(self.job), runs.horizon.as_of),
        )
        since = if_(self.repeat > 1, nth_least(turns, self.repeat - 1), 0)
        until = if_(
            self.repeat < periods.at(self.source), nth_least(turns, self.repeat) - 1, runs.horizon.last_day
        )
        self._first_day = self.add("First day", larger(since, typed_on), Unit.DATE)
        self._last_day = self.add("Last day", smaller(until, jobs.last_day.at(self.job)), Unit.DATE)
        runs_at_all = self._first_day <= self._last_day
        self._growth = self.add(
            "Monthly growth", if_(runs_at_all, jobs.growth.at(self.job) * self._grows, 0), Unit.SHARE
        )
        self._peak_day = self.add(
            "Day on which it is largest", if_(self._growth < 0, self._first_day, self._last_day), Unit.DATE
        )
        volume = if_(
            changes.size * self._grows > 0,
            timeline.volume.at(changes.row_at(self._first_day, timeline.date)),
            1,
        )
        grown_size = size.at(self.source) * volume * grown(self._growth, self._first_day - typed_on)
        self._size = self.add("Size on that first day", if_(runs_at_all, grown_size, 0), Unit.BYTES)
        last_size = self._size * grown(self._growth, self._last_day - self._first_day)
        self.too_large = self.inline(
            if_(self._growth.equals(0), False, if_(last_size < TOO_LARGE, False, True)), False
        )
        self._earlier = self.running(
            "Most that earlier periods take in that month", self._earlier_in_month, Unit.BYTES
        )
        self._day_growing, self._day_fixed = (
            self.add(
                f"If it runs once, its wave's total that day: {label}", self._on_its_day(grows), Unit.BYTES
            )
            for label, grows in (("what grows", 1), ("what does not", 0))
        )

    def _earlier_in_month(self, above: Expr) -> Expr:
        month_start = self._first_day - date_part("DAY", self._first_day) + 1
        month = Window(month_start, self._first_day, self._first_day)
        previous = self._highest_in(month, row_above)
        is_in_month = all_of(self._last_day.above >= month_start, self._size.above > 0)
        earlier = larger(if_(is_in_month, previous, 0), if_(self._first_day.above > month_start, above, 0))
        return if_(self.repeat > 1, earlier, 0)

    def _on_its_day(self, grows: int) -> Expr:
        rows = self.block(self.owner)
        same = (
            (self._day, _ONE_DAY),
            (self.wave, self.wave),
            (self._first_day, self._first_day),
            (self._grows, grows),
        )
        together = total_where(
            rows.of(self._size), *((rows.of(column), "=", value) for column, value in same)
        )
        return if_(all_of(self._day.equals(_ONE_DAY), self._size > 0), together, 0)

    def _highest_in(self, window: Window, of: Of = own) -> Expr:
        day = clamped(window.first, of(self._peak_day), window.last)
        return of(self._size) * grown(of(self._growth), day - of(self._first_day))

    def size_in(self, window: Window) -> Expr:
        more = self._highest_in(window) - if_(self._first_day > window.first, self._earlier, 0)
        return if_(self._first_day <= window.last, if_(self._last_day >= window.first, larger(0, more), 0), 0)

    def read(self, windows: Windows, rows: Sequence[Expr | int]) -> Matrix:
        """Each row's size in each of those rows of the windows. A sheet works that out where it needs it."""
        with off_the_sheet(self):
            sizes = (if_(is_number(windows.first.at(row)), self.size_in(windows.at(row)), 0) for row in rows)
            return Matrix([self.add(windows.title, size, idle=0) for size in sizes])

    def peak(self, loads: Loads, factor: Operand) -> Expr:
        """The busiest wave: its other jobs, its busiest weekday, and its busiest day of one-off loads."""
        array, operands = self._waves(loads, factor)
        return if_(
            loads.rows.size > 0,
            OnArrays(in_sheet("MAX", array), lambda *given: _busiest(*given)[0], *operands),
            0,
        )

    def busiest(self, loads: Loads) -> Expr:
        """For `is_in`: a row of the busiest wave and day, times 10, plus its weekday."""
        (array, operands), rows = self._waves(loads, 1), loads.rows
        places = rows.of(self.number) * 10 + _WEEKDAYS
        first = in_sheet("MIN", in_sheet("IF", array.equals(in_sheet("MAX", array)), places, BLANK))
        found = OnArrays(
            first, lambda before, *given: before * 10 + _busiest(*given)[1], rows.before, *operands
        )
        return if_(rows.size > 0, found, 0)

    def is_in(self, busiest: Expr) -> Expr:
        day, weekday = self._day, remainder(busiest, 10)
        row = (busiest - weekday) / 10
        same_day = all_of(day.at(row).equals(_ONE_DAY), self._first_day.at(row).equals(self._first_day))
        on_the_day = if_(day.equals(_ONE_DAY), same_day, any_of(day.equals(_EVERY_DAY), day.equals(weekday)))
        return all_of(self.wave.equals(self.wave.at(row)), on_the_day)

    def _waves(self, loads: Loads, factor: Operand) -> tuple[Expr, list[Operand]]:
        """A sheet's array of each row's wave on each weekday, and what `_busiest` takes instead."""
        of, window = loads.rows.of, loads.window
        wave, day, grows, growing, fixed, first = map(
            of, (self.wave, self._day, self._grows, self._day_growing, self._day_fixed, self._first_day)
        )
        size = on_ranges(self.size_in(window), set(self.columns), of)
        one_off = growing + fixed
        if not isinstance(factor, int):
            size, one_off = size * (grows * (node(factor) - 1) + 1), growing * factor + fixed
        on_each_weekday = size * (day.equals(_EVERY_DAY) + day.equals(_WEEKDAYS))
        by_wave = in_sheet(
            "MMULT", in_sheet("TRANSPOSE", wave).equals(self._waves_in_use) * 1, on_each_weekday
        )
        own_wave = in_sheet("MMULT", wave.equals(in_sheet("TRANSPOSE", self._waves_in_use)) * 1, by_wave)
        array = own_wave + one_off * (first >= window.first) * (first <= window.last)
        return array, [
            loads.rows.of_grid(loads.sizes, loads.column),
            wave,
            day,
            grows,
            growing,
            fixed,
            factor,
        ]


def _day(sizes: JobSizes) -> Expr:
    every_days, starts = sizes.table["every_days"], sizes.table["starts"]
    # A starts that an update gave says nothing of the weekday.
    has_weekday = all_of(is_number(starts), starts.differs(sizes.table["worked_out_starts"]))
    is_weekly = all_of(any_of(every_days.equals("weekly"), every_days.equals(WEEK)), has_weekday)
    return first_of(
        [(every_days.equals(ONCE), _ONE_DAY), (is_weekly, remainder(starts, WEEK) + 1)], _EVERY_DAY
    )


def _busiest(
    sizes: Cells, waves: Cells, days: Cells, grows: Cells, growing: Cells, fixed: Cells, factor: float
) -> tuple[float, int]:
    """The greatest in the array of `Running._waves`, and its first place there."""
    loads: dict[float, list[float]] = defaultdict(lambda: [0.0] * (_ONE_DAY + 1))
    one_offs: dict[float, int] = {}
    for row, (size, wave, day, scales) in enumerate(zip(sizes, waves, days, grows, strict=True)):
        if day != _ONE_DAY:
            loads[wave][int(day)] += size * factor if scales else size
        elif size and (together := growing[row] * factor + fixed[row]) > loads[wave][_ONE_DAY]:
            loads[wave][_ONE_DAY], one_offs[wave] = together, row
    found = [(0.0, -11)]
    for wave, (others, *weekly, once) in loads.items():
        row = one_offs.get(wave, waves.index(wave)) + 1
        found.append((others + max(weekly) + once, -(row * 10 + weekly.index(max(weekly)) + 1)))
    peak, place = max(found)
    return peak, -place
