"""The most that each demand holds in each window of days. A block of the rows adds up to a container."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xlfuncs.calc.blocks import Block, sum_over
from xlfuncs.calc.expression import Expr, Operand, if_, is_number, larger
from xlfuncs.calc.formulas import added, clamped, date_part, round_up_signed
from xlfuncs.calc.spelling import spelt_as
from xlfuncs.calc.table import Column, Matrix, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.calendar import EVEN_FLOW, Windows, place_of
from xlfuncs.plan.forecast.jobs import ENDLESS, Of, own, row_above
from xlfuncs.plan.forecast.kept import COUNTS_FOR_EVER, COUNTS_ON_ESTIMATE, Kept, at_factor
from xlfuncs.plan.forecast.runs import Runs

_LOWEST = -1e300
_LATE = "runs up to its end, or until it shrinks for good"
_EARLY = "if it purges past runs, the first that it purges"


class Case(NamedTuple):
    name: str
    factor: Operand
    """Multiplies each run from as_of on, in the demands that grow with volume."""
    other_per_month: Column
    """Each container's growth from anything but the jobs."""


class Peaks(NamedTuple):
    """In any case, a period holds the most in a window at one of two points."""

    late: Expr
    """The runs made by the window's end, or by the time that the job shrinks for good."""
    early: Expr
    """The first past run that the window purges, counted from 1, or 0 for none. The point is just before."""


class Grid(Kept):
    """Of a demand's rows, only the period in force on a window's last day has a size there."""

    def __init__(self, runs: Runs, containers: Table, cases: Sequence[Case]) -> None:
        super().__init__(runs, containers)
        self._kind = self.add(
            "How its demand counts", self.counts.at(self.number + self._periods - self.repeat), idle=0
        )
        self._when_full = self.add(
            "Held of the plan's runs once its retention is full",
            self._new + self._adds * self._worth(self._filling, own),
            Unit.BYTES,
            idle=0,
        )
        self._adds_when_full = self.add(
            "Next run to be kept then", self._adds * self._ratio**self._filling, Unit.BYTES, idle=0
        )
        self._carried_until = self.first_day
        if isinstance(self.frees, Column):  # Space that is not freed stays at its highest so far.
            self._carried_until = self.add(
                "Earlier periods count in a window that starts before",
                if_(self.frees, self.first_day, ENDLESS),
                Unit.COUNT,
                idle=0,
            )
        self._add_earlier(cases)

    def _add_earlier(self, cases: Sequence[Case]) -> None:
        """A window starts its month or is one day, so earlier periods count from that month's start."""
        first = larger(self.first_day - date_part("DAY", self.first_day) + 1, self._horizon.as_of)
        opening = place_of(first + if_(self._calendar.equals(EVEN_FLOW), 0, 1), self._calendar)
        title = "Earlier periods in its first month"
        runs = self._if_freeing(self._runs_up_to(opening, row_above), row_above)
        made = self.add(f"{title}: runs by its first day", if_(self._is_later, runs, 0), Unit.COUNT)
        late = self.add(
            f"{title}: {_LATE}",
            if_(self._is_later, self._late_peak(made, self._runs.above, row_above), 0),
            Unit.COUNT,
        )
        peaks = Peaks(late, self._early_peak(made, late, row_above))

        def add(case: Case) -> Column:
            return self.running(
                f"{title}, {case.name}",
                lambda earlier: if_(self._is_later, self._most(peaks, case, first, earlier, row_above), 0),
                Unit.BYTES,
                idle=0,
            )

        self._earlier = {case.name: add(case) for case in cases}

    def _runs_up_to(self, place: Expr, of: Of) -> Expr:
        return round_up_signed((place - of(self._origin)) / of(self._step)) - of(self._counted)

    def _if_freeing(self, opening: Expr, of: Of) -> Expr:
        """Otherwise every window reaches back to the period's start."""
        return if_(of(self.frees), opening, 0) if isinstance(self.frees, Column) else opening

    def _late_peak(self, opening: Expr, closing: Expr, of: Of) -> Expr:
        """`opening` and `closing` are the runs made by the end of a window's first day, and of its last."""
        turn = of(self._turn)
        return clamped(0, closing, turn) + (clamped(turn, opening, of(self._runs)) - turn)

    def _early_peak(self, opening: Expr, late: Expr, of: Of) -> Expr:
        number = larger(0, opening - of(self._filling)) + 1
        return if_(late > of(self._filling), if_(opening < of(self._renewing), number, 0), 0)

    def _most(self, peaks: Peaks, case: Case, first: Expr, earlier: Expr, of: Of) -> Expr:
        net = at_factor(of(self._adds_when_full), case.factor) - of(self._past_out)
        early = (
            at_factor(of(self._when_full), case.factor)
            - of(self._purged)
            + net * self._worth(peaks.early - 1, of)
        )
        others = larger(
            if_(peaks.early > 0, early, _LOWEST), if_(of(self._carried_until) > first, earlier, _LOWEST)
        )
        return larger(self._change(peaks.late, case.factor, of), others)

    def read(self, windows: Windows, rows: Sequence[Expr | int], cases: Sequence[Case]) -> dict[str, Matrix]:
        """By case, a column for each of those rows of the windows. A row may be each demand's own."""
        titles = [f"{windows.title} {n}" for n in range(1, len(rows) + 1)] if rows[1:] else [windows.title]
        adders = [self._add_peaks(title, windows, row) for title, row in zip(titles, rows, strict=True)]
        return {case.name: Matrix([add_size(case) for add_size in adders]) for case in cases}

    def _add_peaks(self, title: str, windows: Windows, row: Expr | int) -> Callable[[Case], Column]:
        """Returns what adds a case's sizes. They come later, so that a case's columns stand together."""
        window, is_for_all = windows.at(row), isinstance(row, int)
        on = is_number(window.first) if is_for_all else self.inline(is_number(window.first), False)

        def add(label: str, formula: Expr, unit: Unit) -> Column:
            if is_for_all:
                return self.whole_column(label, on, formula, unit)
            return self.add(label, if_(on, formula, 0), unit, idle=0)

        def runs_up_to(places: Matrix) -> Expr:
            place = places.at(row, self._calendar)
            if is_for_all:  # INDEX takes no range of calendars.
                cells = enumerate((each.at(row) for each in places.columns), EVEN_FLOW)
                place = spelt_as(added(*(self._calendar.equals(kind) * cell for kind, cell in cells)), place)
            return self._runs_up_to(place, own)

        opening, closing = runs_up_to(windows.opening), runs_up_to(windows.closing)
        # Only a job that purges can peak before the end. The test saves Python time.
        opening = self.inline(spelt_as(opening, if_(self._filling < self._runs, opening, 0)), when=on)
        opening = self._if_freeing(opening, own)
        late = add(f"{title}: {_LATE}", self._late_peak(opening, closing, own), Unit.COUNT)
        peaks = Peaks(late, add(f"{title}: {_EARLY}", self._early_peak(opening, late, own), Unit.COUNT))

        def add_size(case: Case) -> Column:
            size = self._most(peaks, case, window.first, self._earlier[case.name], own)
            in_force = if_(self.first_day <= window.last, if_(self._next_day > window.last, size, 0), 0)
            return add(f"{title}, {case.name}", in_force, Unit.BYTES)

        return add_size

    def rising(self, rows: Block, grid: Matrix, column: Expr | int) -> Expr:
        """The sum of the demands that hold more than on as_of."""
        return _sum(rows, lambda change: change * (change > 0), rows.of_grid(grid, column))

    def falling(self, rows: Block, grid: Matrix, column: Expr | int) -> Expr:
        return _sum(rows, lambda change: change * (change < 0), rows.of_grid(grid, column))

    def falling_on_estimate(self, rows: Block, grid: Matrix, column: Expr | int) -> Expr:
        ranges = rows.of_grid(grid, column), rows.of(self._kind)
        return _sum(rows, lambda change, kind: change * (change < 0) * (kind >= COUNTS_ON_ESTIMATE), *ranges)

    def for_ever(self, rows: Block, grid: Matrix, column: Expr | int) -> Expr:
        ranges = rows.of_grid(grid, column), rows.of(self._kind)
        return _sum(rows, lambda change, kind: change * kind.equals(COUNTS_FOR_EVER), *ranges)


def _sum(rows: Block, formula: Callable[..., Expr], *ranges: Expr) -> Expr:
    return if_(rows.size > 0, sum_over(formula, ranges), 0)
