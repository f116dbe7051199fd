"""A container's use against its capacity, month by month, in a unit that suits it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from xlfuncs.calc.dates import add_months, from_serial
from xlfuncs.calc.expression import Expr, Value, if_, is_number, larger, node, round_up, smaller
from xlfuncs.calc.formulas import (
    between,
    first_of,
    first_where,
    greatest,
    greatest_where,
    joined,
    name_key,
    only_if,
    or_zero,
    position,
    start_of,
)
from xlfuncs.calc.table import BLANK, Column, Figure, Figures, Table
from xlfuncs.calc.units import DECIMAL_SIZES, Unit
from xlfuncs.calc.wording import month_text
from xlfuncs.plan.declaration import row_of
from xlfuncs.plan.history.fitting import FRESH_DAYS
from xlfuncs.plan.history.growth import FITTED_MONTHS
from xlfuncs.plan.history.readings import Reading, by_container, value_on
from xlfuncs.plan.plan import Plan
from xlfuncs.plan.results import Sizing

_FEWEST_POINTS = 12
_MILLION = 10**6


def charted_containers(sizing: Sizing, figures: Figures, passed: Expr) -> list[Expr]:
    """The most urgent, and the costliest of the others. A chart with no container is blank."""
    outcomes, containers = sizing.forecast.outcomes, sizing.answer.containers
    first = figures.add(
        "Container of chart 1", if_(only_if(passed, containers > 0), position(1, outcomes.rank.cells), BLANK)
    )
    if len(sizing.containers) == 1:
        return [first]
    costs = sizing.forecast.budget.cost.cells
    costliest = figures.add(
        "The costliest container",
        if_(
            only_if(passed, containers > 0),
            if_(greatest(costs) > 0, position(greatest(costs), costs), first),
            BLANK,
        ),
    )
    # A pool's cost stands in the row of its first member, which may lack nothing.
    lacks, pooled = outcomes.shortfall.cells, sizing.forecast.containers.pooled
    shown = if_(
        only_if(pooled.at(costliest), greatest(lacks) > 0), position(greatest(lacks), lacks), costliest
    )
    second = if_(shown.equals(first), position(2, outcomes.rank.cells), shown)
    return [first, figures.add("Container of chart 2", if_(only_if(passed, containers > 1), second, BLANK))]


class PastMonths(Table):
    """`count` rows for each container that has readings: its use as each month before as_of ended."""

    def __init__(self, plan: Plan) -> None:
        planned = {each.name.casefold() for each in plan.containers}
        every = [one for key, one in by_container(plan.readings).items() if key in planned]
        as_of = float(plan.settings["as_of"])
        days = [add_months(as_of + 1 - from_serial(as_of).day, -back) for back in range(FITTED_MONTHS)][::-1]
        self.days = [day for day in days if any(one[0].date <= day for one in every)]
        self.count = len(self.days)
        super().__init__("Past months, from Readings as they were built", self.count * len(every))
        months = [_read_on(self.days, one) for one in every]
        self.used, self.jobs_held, self.free = (
            self.given(label, [each[at] if each else BLANK for one in months for each in one], Unit.BYTES)
            for at, label in enumerate(("Used", "Held by the jobs", "Free"))
        )
        self.containers = table = Table("Containers that have past months", len(every))
        names = table.given("Container", [one[0].container for one in every])
        self.keys = table.add("Its name as others match it", name_key(names))
        firsts = [
            next(filter(None, own), (one[-1].used, one[-1].jobs_held or 0))
            for own, one in zip(months, every, strict=True)
        ]
        self.first_used = table.given("Used in its first month", [each[0] for each in firsts], Unit.BYTES)
        self.first_held = table.given("Held by the jobs then", [each[1] for each in firsts], Unit.BYTES)
        self.last_held = table.given(
            "Held at its last reading", [one[-1].jobs_held or 0 for one in every], Unit.BYTES
        )


def _read_on(
    days: Sequence[float], series: Sequence[Reading]
) -> list[tuple[float, float, float | str] | None]:
    """Used, held by the jobs and free; or None outside the readings."""
    dates, used = [each.date for each in series], [each.used for each in series]
    held = [each.jobs_held or 0 for each in series]

    def read(day: float) -> tuple[float, float, float | str]:
        size, nearest = value_on(day, dates, used), series[bisect_left(dates, day)]
        free = BLANK if nearest.free is None else nearest.used + nearest.free - size
        return size, value_on(day, dates, held), free

    return [read(min(day, dates[-1])) if dates[0] <= day <= dates[-1] + FRESH_DAYS else None for day in days]


class Points(NamedTuple):
    """Columns of a table with a row for each point. Sizes are in bytes, and growth is since the first."""

    name: Expr
    data: Expr
    by_jobs: Expr
    by_others: Expr
    use: Expr
    high_use: Expr
    capacity: Expr


class ChartData(Table):
    """The past months, and then the plan's. `tables` are those that it reads, and itself."""

    def __init__(
        self, sizing: Sizing, figures: Figures, number: int, container: Expr, past: PastMonths
    ) -> None:
        self._forecast = forecast = sizing.forecast
        self._figures, self._container, self.past_points = figures, container, past.count
        points = max(forecast.horizon.month_count.value, _FEWEST_POINTS)
        super().__init__(f"Chart {number}", past.count + points)
        self.tables: list[Table] = []

        typed_used = forecast.containers.table["used"].at(container)
        self._used = used = self._figure("used today", or_zero(typed_used))
        pieces, by_jobs, by_others = [], node(0), node(0)
        remark = if_(is_number(typed_used), BLANK, " on top of today's use")
        if past.count:
            key = forecast.containers.table.keys.at(container)
            found = self._figure("its past months", if_(is_number(typed_used), row_of(key, past.keys), 0), 0)
            by_jobs = self._figure(
                "growth of its jobs so far",
                if_(found > 0, past.last_held.at(found) - past.first_held.at(found), 0),
            )
            by_others = self._figure(
                "other growth so far", if_(found > 0, used - past.first_used.at(found) - by_jobs, 0)
            )
            pieces.append((past.count, self._past(past, found)))
            remark = if_(found > 0, joined(", forecast from ", month_text(forecast.horizon.as_of, 3)), remark)
        pieces.append((points, self._plan(points, by_jobs, by_others)))

        usable = or_zero(forecast.containers.usable.at(container))
        top = self._figure("height", used + larger(forecast.outcomes.need.at(container), usable))
        in_bytes = forecast.containers.unit.at(container).equals(Unit.BYTES.value)
        units = [(top >= scale, name, scale) for name, scale in reversed(DECIMAL_SIZES.items())]
        scale = self._figure(
            "unit's size", if_(in_bytes, first_of([(fits, size) for fits, _, size in units], 1), _MILLION), 1
        )
        unit = if_(in_bytes, first_of([(fits, name) for fits, name, _ in units], "B"), "million addresses")
        name = start_of(forecast.containers.name.at(container), 30)
        self.heading = self._figure("title", joined(name, ": ", unit, remark), " ")
        self._add_series(pieces, scale)
        self.tables.append(self)

    def _figure(self, label: str, formula: Expr, idle: Value = BLANK) -> Figure:
        return self._figures.add(
            f"{self.title}: {label}", if_(is_number(self._container), formula, idle), Unit.COUNT
        )

    def _table(self, title: str, height: int) -> Table:
        self.tables.append(Table(f"{self.title}: {title}", height))
        return self.tables[-1]

    def _past(self, past: PastMonths, found: Expr) -> Points:
        table = self._table("the past", past.count)
        name = table.add("Name", month_text(table.given("Day", [day - 1 for day in past.days], Unit.DATE), 3))
        row = (found - 1) * past.count + table.number
        table.live = table.add("It was read", only_if(found > 0, is_number(past.used.at(row))))
        data = table.add("Used", past.used.at(row), Unit.BYTES, idle=0)
        by_jobs = table.add(
            "Growth of its jobs", past.jobs_held.at(row) - past.first_held.at(found), Unit.BYTES, idle=0
        )
        by_others = table.add("Other growth", data - past.first_used.at(found) - by_jobs, Unit.BYTES, idle=0)
        free = past.free.at(row)
        capacity = table.add("Capacity", if_(is_number(free), data + free, BLANK), Unit.BYTES)
        return Points(name, data, by_jobs, by_others, data, data, capacity)

    def _plan(self, points: int, by_jobs: Expr, by_others: Expr) -> Points:
        """If the plan is made longer than the chart, each point shows the fullest of several months."""
        horizon, ledger = self._forecast.horizon, self._forecast.ledger
        container, used = self._container, self._used
        stride = self._figure("months to a point", round_up(horizon.month_count / points))
        by_month = self._table("how full each month is", ledger.count)
        by_month.live = if_(is_number(container), by_month.number <= horizon.month_count, False)
        point = by_month.add("Point", round_up(by_month.number / stride))
        at = (container - 1) * ledger.count + by_month.number
        fullness = larger(0, used + ledger.need.at(at)) / larger(1, used + or_zero(ledger.usable.at(at)))
        fullness = by_month.add("Use over capacity", fullness, idle=0)

        table = self._table("the plan", points)
        table.live = if_(is_number(container), (table.number - 1) * stride < horizon.month_count, False)
        fullest = table.add("Fullest", greatest_where(point.cells, table.number, (1, fullness.cells)))
        month = table.add("Month", first_where(point.cells, table.number, fullness.cells, fullest))
        row = (container - 1) * ledger.count + month
        _, rising, falling, other = (each.at(row) for each in ledger.parts)
        usable = ledger.usable.at(row)

        def size(label: str, formula: Expr) -> Column:
            return table.add(label, formula, Unit.BYTES, idle=0)

        return Points(
            table.add("Name", month_text(horizon.month_start.at(month), 3), idle=" "),
            size("Data", larger(0, used + rising + falling + other)),
            size("Growth of its jobs", by_jobs + rising + falling),
            size("Other growth", by_others + other),
            size("Use", used + ledger.need.at(row)),
            size("Use in the high case", used + self._forecast.high_need.at(row)),
            table.add("Capacity", if_(is_number(usable), used + usable, BLANK), Unit.BYTES),
        )

    def _add_series(self, pieces: Sequence[tuple[int, Points]], scale: Expr) -> None:
        def add(label: str, formula: Callable[[Points], Expr]) -> Column:
            return self.stacked(label, [(height, formula(points)) for height, points in pieces])

        def jobs(point: Points) -> Expr:
            return between(0, point.by_jobs, point.data)

        def grown(point: Points) -> Expr:
            return smaller(jobs(point) + larger(0, point.by_others), point.data)

        self.name = add("Name", lambda point: point.name)
        self.layers = [
            add("Older data", lambda point: (point.data - grown(point)) / scale),
            add("Jobs' growth", lambda point: jobs(point) / scale),
            add("Other growth", lambda point: (grown(point) - jobs(point)) / scale),
            add("Loads, headroom", lambda point: larger(0, point.use - point.data) / scale),
            add("High case", lambda point: larger(0, point.high_use - larger(point.use, point.data)) / scale),
        ]
        # An unknown capacity lies below the axis, where nothing is drawn. #N/A would show as an error.
        self.capacity = add(
            "Capacity", lambda point: if_(is_number(point.capacity), larger(0, point.capacity) / scale, -1)
        )
