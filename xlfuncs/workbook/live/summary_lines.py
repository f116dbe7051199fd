"""What the Summary lists: the containers, most urgent first."""

from xlfuncs.calc.blocks import key_of_greatest_total
from xlfuncs.calc.expression import Expr, all_of, if_, is_number, larger
from xlfuncs.calc.formulas import (
    absolute,
    count_where,
    first_of,
    joined,
    nth_least_where,
    number_text,
    position,
    total,
    total_where,
)
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import MONTH_DAYS, Unit
from xlfuncs.calc.wording import month_text, size_text
from xlfuncs.plan.forecast.balance import EXPECTED, FULL
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.results import Sizing
from xlfuncs.plan.verdicts import FITS, SHORT, SHORT_LATER, UNKNOWN

LATE = "now (late)"
_FEWEST_LINES, MOST_LINES = 10, 25
_FEWEST_CAUSES = 6


def day_or_month(day: Expr, is_exact: Expr) -> Expr:
    return if_(is_exact, day, joined("in ", month_text(day)))


class _Lines(Table):
    """The containers, most urgent first, below so many pools."""

    def __init__(self, title: str, height: int, sizing: Sizing, works: Expr, pools: Expr | int = 0) -> None:
        super().__init__(title, height)
        forecast, outcomes = sizing.forecast, sizing.forecast.outcomes
        self.live = self.add("In use", if_(works, self.number <= sizing.answer.containers + pools, False))
        self.is_pool = self.add("A pool", self.number <= pools)
        pool = nth_least_where(outcomes.number.cells, self.number, forecast.pools.is_pool.cells, 1)
        self.row = self.add(
            "Container", if_(self.is_pool, pool, position(self.number - pools, outcomes.rank.cells))
        )
        containers = forecast.containers
        self._unit = self.add("Unit", containers.unit.at(self.row))
        self.name = self.add(
            "Name",
            if_(
                self.is_pool,
                joined(containers.buyer_name.at(self.row), " (pool)"),
                containers.name.at(self.row),
            ),
        )

    def _size(self, label: str, amount: Expr, *, up: bool = False, otherwise: Expr | str = BLANK) -> Column:
        figure = self.add(label, amount, Unit.BYTES)
        words = size_text(figure, self._unit, up=up)
        if not up:  # The columns are too narrow to say "addresses" in each.
            words = if_(self._unit.equals(Unit.BYTES.value), words, number_text(figure, 0))
        words = if_(absolute(figure) < 1, "-", words)
        return self.add(f"{label}, in words", if_(is_number(figure), words, otherwise))


class Fullness(Table):
    """Each container's size and data, with the listed changes and before any order."""

    def __init__(self, forecast: Forecast) -> None:
        containers, outcomes, horizon = forecast.containers, forecast.outcomes, forecast.horizon
        super().__init__("Summary: how full each is", outcomes.height)
        used, free = containers.table["used"], containers.table["free"]
        self.live = self.add(
            "Its size is known", all_of(containers.in_plan, is_number(used), is_number(free))
        )
        self.known = self.add("Counted", 1, idle=0)
        self.size, self.used = self.add("Size", used + free, Unit.BYTES), self.add("Used", used, Unit.BYTES)
        added = containers.changes.of_container(self.number, horizon.last_day)
        self.size_at_end = self.add("Size at the end", self.size + added, Unit.BYTES)
        other = containers.table["other_per_month"] / MONTH_DAYS
        self.used_at_end = self.add(
            "Used at the end", larger(0, used + (outcomes.per_day + other) * horizon.days), Unit.BYTES
        )


class OrderLines(_Lines):
    """A pool has the orders, and its members the moves."""

    def __init__(self, sizing: Sizing, works: Expr) -> None:
        forecast, outcomes, pools = sizing.forecast, sizing.forecast.outcomes, sizing.forecast.pools
        wanted = len(sizing.containers) + 2 if sizing.containers else _FEWEST_LINES
        height = min(wanted, MOST_LINES) + min(len(sizing.pools), MOST_LINES)
        self.pools = total(pools.is_pool.cells)
        super().__init__("Summary: orders", height, sizing, works, self.pools)
        row, is_pool, starts = self.row, self.is_pool, forecast.horizon.month_start
        short = self.add("Falls short", if_(is_pool, pools.shortfall.at(row) > 0, outcomes.is_short.at(row)))
        gaps = total_where(outcomes.doubt.cells, (forecast.containers.buyer.cells, "=", row))
        of_pool = first_of(
            [(pools.short_month.at(row).equals(1), SHORT), (short, SHORT_LATER), (gaps > 0, UNKNOWN)], FITS
        )
        self.verdict = self.add("Verdict", if_(is_pool, of_pool, outcomes.verdict.at(row)))
        day = self.add("Day", outcomes.runs_out.at(row), Unit.DATE)
        when = if_(
            is_pool,
            joined("in ", month_text(starts.at(pools.short_month.at(row)), 3)),
            day_or_month(day, outcomes.is_exact.at(row)),
        )
        self.runs_out = self.add("Runs out", if_(short, when, BLANK), Unit.DATE)
        full = outcomes.short_month[FULL].at(row)
        self.full_on = self.add(
            "Completely full",
            first_of(
                [
                    (is_pool, BLANK),
                    (is_number(full), joined("in ", month_text(starts.at(full), 3))),
                    (short, "after the plan"),
                ],
                BLANK,
            ),
        )
        self._add_orders(forecast, day)
        self._add_fullness(forecast)

    def _add_fullness(self, forecast: Forecast) -> None:
        self.fullness = each = Fullness(forecast)
        members = forecast.containers.buyer.cells, "=", self.row

        def own(column: Column) -> Expr:
            return if_(self.is_pool, total_where(column.cells, members), column.at(self.row))

        is_known = self.add(
            "Its size is known", own(each.known).equals(if_(self.is_pool, count_where(members), 1))
        )
        size = self.add("Its size", if_(is_known, own(each.size), 0), Unit.BYTES)
        to_pool = if_(
            self.is_pool, forecast.containers.changes.of_pool(self.row, forecast.horizon.last_day), 0
        )
        at_end = self.add(
            "Its size at the end", if_(is_known, own(each.size_at_end) + to_pool, 0), Unit.BYTES
        )
        self.size = self._size("Size", if_(size > 0, size, BLANK))
        self.full_today = self.add("Full today", if_(size > 0, own(each.used) / size, BLANK), Unit.SHARE)
        self.full_at_end = self.add(
            "Full at the end",
            if_(
                at_end > 0, if_(self.verdict.equals(UNKNOWN), UNKNOWN, own(each.used_at_end) / at_end), BLANK
            ),
            Unit.SHARE,
        )

    def _add_orders(self, forecast: Forecast, runs_out: Column) -> None:
        ledger, budget, row = forecast.ledger, forecast.budget, self.row
        buys = self.add("Is bought for", if_(forecast.containers.pooled.at(row), self.is_pool, True))
        orders = self.add("Has orders", all_of(buys, budget.to_buy.at(row) > 0))
        takes = self.add("Space to move to it", if_(buys, 0, forecast.moves.at_once.at(row)), Unit.BYTES)
        before = count_where((ledger.container.cells, "=", row), (ledger.cases[EXPECTED].owned.cells, "=", 0))
        first = self.add("Row of its first order", if_(orders, (row - 1) * ledger.count + before + 1, BLANK))
        late = self.add("Late orders", budget.late_in_all.at(row), Unit.BYTES)
        self.order_by = self.add(
            "Order by, or late",
            first_of(
                [(orders, if_(late > 0, LATE, budget.order_by.at(first))), (takes > 0, runs_out)], BLANK
            ),
            Unit.DATE,
        )
        step = self.add(
            "First order or move", if_(orders, if_(late > 0, late, ledger.order.at(first)), takes), Unit.BYTES
        )
        self.first_order = self.add(
            "First step",
            if_(
                step > 0, joined(if_(orders, "order ", "move "), size_text(step, self._unit, up=True)), BLANK
            ),
        )
        self.to_buy = self._size("To buy", if_(orders, budget.to_buy.at(row), BLANK), up=True)
        self.cost = self.add(
            "Cost",
            first_of(
                [
                    (if_(buys, False, True), "in its pool"),
                    (self.verdict.equals(UNKNOWN), UNKNOWN),
                    (budget.cases[EXPECTED].lacks_price.at(row) > 0, "no price"),
                ],
                budget.cost.at(row),
            ),
            Unit.MONEY,
        )


class CauseLines(_Lines):
    def __init__(self, sizing: Sizing, works: Expr, most: int) -> None:
        forecast, drivers = sizing.forecast, sizing.forecast.drivers
        troubled = sum(bool(each.runs_out) for each in sizing.containers)
        super().__init__("Summary: causes", min(most, max(troubled, _FEWEST_CAUSES)), sizing, works)
        row = self.row
        self.kept, self.other, self.peak, self.margin, self.need = (
            self._size(column.label, column.at(row))
            for column in (drivers.kept, drivers.other, drivers.peak, drivers.margin, drivers.use)
        )
        self.usable = self._size(
            "Usable then",
            drivers.usable.at(row),
            otherwise=if_(forecast.containers.metered.at(row), "no limit", "not given"),
        )
        parts = (forecast.kept, drivers.kept_parts), (forecast.running, drivers.run_parts)
        job = self.add(
            "Its largest job",
            key_of_greatest_total(
                [(grid.block(row).placed_in(self, grid.title), grid.job, part) for grid, part in parts]
            ),
        )
        self.largest_job = self.add("Largest job", if_(job > 0, forecast.jobs.name.at(job), BLANK))
