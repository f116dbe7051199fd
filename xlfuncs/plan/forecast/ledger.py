"""Each container's balance, orders and cost, month by month and before each delivery."""

from collections.abc import Sequence
from typing import NamedTuple

from xlfuncs.calc.expression import Expr, all_of, if_, item, larger, rounded, smaller
from xlfuncs.calc.formulas import (
    count_where,
    first_over,
    greatest,
    nth_least_where,
    only_if,
    or_zero,
    remainder,
    total_where,
    whole_part,
)
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.balance import EXPECTED, FULL, STEADY, UNFREED, Balance, Estate, Grids, Use
from xlfuncs.plan.forecast.calendar import Window, Windows
from xlfuncs.plan.forecast.grid import Case
from xlfuncs.plan.forecast.jobs import ENDLESS
from xlfuncs.plan.forecast.timeline import ROOMY_JOBS
from xlfuncs.plan.growth import cost_of, whole_units

# For deliveries within a month that are typed into a sheet. Each takes four cells for every job.
_SPARE_DELIVERIES, _FEWEST_DELIVERIES = 4, 2


class ByWindow(Table):
    """`count` rows for each container. `excess` has a column for each case, and FULL, UNFREED and STEADY."""

    def __init__(self, title: str, estate: Estate, count: int) -> None:
        super().__init__(title, estate.containers.table.height * count)
        self._estate, self.count = estate, count
        self.container = self.add("Container", whole_part((self.number - 1) / count) + 1)
        self.place = self.add("Its place among the container's rows", remainder(self.number - 1, count) + 1)
        self.buyer = self.add("Bought for in the row", estate.containers.buyer.at(self.container))

    def _balance(self, window: Window, grids: Grids, cases: Sequence[Case]) -> None:
        self._window = window
        self.balance = balance = Balance(
            self._estate, self, "At its worst", self.container, window, grids, self.place
        )
        parts = {case.name: balance.parts(case) for case in cases}
        labels = "kept by jobs that hold more", "by those that hold less", "other growth"
        self.peak, others = parts[EXPECTED].peak, parts[EXPECTED][1:]
        placed = [balance.add(*each) for each in zip(labels, others, strict=True)]
        self.parts = [self.peak, *placed]
        parts[EXPECTED] = expected = Use(self.peak, *placed)
        parts[STEADY] = expected._replace(rising=expected.rising - balance.kept_for_ever())
        self.use = {name: balance.use(name, each) for name, each in parts.items()}
        unfreed = if_(expected.falling < 0, balance.freed_on_estimate(), 0)
        uses = self.use | {FULL: balance.use(FULL, expected), UNFREED: self.use[EXPECTED] - unfreed}
        self.excess = {
            name: self.add(f"Use less usable, {name}", balance.excess(use), Unit.BYTES, idle=-(ENDLESS**2))
            for name, use in uses.items()
        }
        self.pool_excess = self.add("Its pool's use less usable", self._of_pool(EXPECTED), Unit.BYTES, idle=0)

    def _of_pool(self, case: str) -> Expr:
        """The excess of the pool that is bought for in this row, or else 0."""
        containers = self._estate.containers
        members = (self.buyer.cells, "=", self.container), (self.place.cells, "=", self.place)
        changed = containers.changes.of_pool(self.container, self._window.last)
        is_pool = all_of(containers.pooled.at(self.container), self.buyer.equals(self.container))
        return if_(is_pool, total_where(self.excess[case].cells, *members) - changed, 0)

    def lacking(self, case: str) -> Expr:
        """What the row's buyer must order. A bought delivery that no new order could beat counts already."""
        horizon, containers = self._estate[:2]
        changes, last = containers.changes, self._window.last
        of_pool = self.pool_excess if case == EXPECTED else self._of_pool(case)
        excess = if_(containers.pooled.at(self.container), of_pool, self.excess[case])
        on_its_way = changes.bought_for(
            self.container, last + 1, horizon.as_of + containers.lead_days.at(self.container)
        )
        return if_(self.buyer.equals(self.container), larger(0, excess - on_its_way), 0)

    def own(self, column: Column) -> Expr:
        """In a formula of a table of containers, the container's rows."""
        return column.in_blocks(self.count)


class BeforeDeliveries(ByWindow):
    """For each delivery within a month, that month up to the day before: the space must last until then."""

    def __init__(self, estate: Estate, cases: Sequence[Case], listed_jobs: int) -> None:
        horizon, containers, changes = estate.horizon, estate.containers, estate.containers.changes
        self.deliveries = containers.table.add(
            "Deliveries within a month", count_where((changes.splits.cells, "=", containers.buyer)), idle=0
        )
        spare = _SPARE_DELIVERIES * (listed_jobs <= ROOMY_JOBS)
        super().__init__(
            "Before each delivery", estate, max(max(self.deliveries.value) + spare, _FEWEST_DELIVERIES)
        )
        self.live = self.add("In use", self.place <= self.deliveries.at(self.container))
        self.day = self.add(
            "Day of the delivery",
            nth_least_where(changes.date.cells, self.place, changes.splits.cells, self.buyer),
            Unit.DATE,
            idle=0,
        )
        self.month = self.add("Its month", horizon.month_of(self.day), idle=0)
        before = Window(horizon.windows.first.at(self.month), self.day - 1, self.day - 1)
        windows = Windows(self, "Before delivery", self.live, before)
        self._balance(windows.own, estate.read_by_container(windows, cases, self.count), cases)
        self.most_lacking = {name: self._so_far(f"Lacking, {name}", self.lacking(name)) for name in self.use}
        self.most_excess = self._so_far("Use less usable", self.excess[EXPECTED])

    def _so_far(self, label: str, size: Expr) -> Column:
        same_month = only_if(self.place > 1, self.month.equals(self.month.above))
        return self.running(
            f"{label}: the most so far in its month",
            lambda above: larger(size, if_(same_month, above, 0)),
            Unit.BYTES,
            idle=0,
        )

    def last_in(self, container: Expr, month: Expr) -> Expr:
        """The row of the container's last delivery in that month, or 0."""
        own = (self.container.cells, "=", container)
        so_far = count_where(own, (self.month.cells, ">", 0), (self.month.cells, "<=", month))
        has_any = only_if(
            self.deliveries.at(container) > 0, count_where(own, (self.month.cells, "=", month)) > 0
        )
        return if_(has_any, (container - 1) * self.count + so_far, 0)

    def first_short(self, case: str, column: Column) -> Expr:
        """In a formula of a table of containers, that column for the first delivery that comes too late."""
        excess = self.own(self.excess[case])
        return if_(greatest(excess) > 0, item(self.own(column), first_over(excess, 0)), ENDLESS)


class Purchases(NamedTuple):
    owned: Column
    order: Expr
    cost: Column


class Ledger(ByWindow):
    def __init__(self, estate: Estate, cases: Sequence[Case], early: BeforeDeliveries) -> None:
        horizon, containers = estate.horizon, estate.containers
        super().__init__("Containers by month", estate, horizon.months.height)
        self.month, self._early = self.place, early
        self.live = self.add(
            "In use", all_of(containers.in_plan.at(self.container), horizon.in_plan.at(self.month))
        )
        self.grids = estate.read(horizon.windows, range(1, self.count + 1), cases)
        days = zip(("First day", "Last day", "The day after"), horizon.windows.at(self.month), strict=True)
        self._balance(Window(*(self.add(*each, Unit.DATE) for each in days)), self.grids, cases)
        self.need = self.add("Need", self.use[EXPECTED], Unit.BYTES)
        self._delivery = self.add(
            "Its last row in Before each delivery", early.last_in(self.container, self.month)
        )
        before = self._before_deliveries(early.most_excess)
        self.shortfall = self.add(
            "Shortfall, also before a delivery", larger(before, self.excess[EXPECTED]), Unit.BYTES
        )
        self.usable = self.add(
            "Usable when it is shortest",
            if_(self.shortfall > 0, self.need - self.shortfall, self.balance.usable),
            Unit.BYTES,
        )
        self._price, self._buy_price = (
            self.inline(or_zero(price.at(self.container)))
            for price in (containers.price, containers.buy_price)
        )
        self.pool_excess_unfreed = self.add(
            f"Its pool's use less usable, {UNFREED}", self._of_pool(UNFREED), Unit.BYTES, idle=0
        )
        self._bought, self._newly_bought = (
            containers.changes.bought_for(self.container, since, self._window.last)
            for since in (0, self._window.first)
        )
        self.committed = self.add(
            "Cost of what is already bought", self._cost(self._bought, self._newly_bought), Unit.MONEY
        )
        self.cases = {case.name: self._purchases(case.name) for case in cases}
        self.steady = self._purchases(STEADY)
        self.order = self.add("Order", self.cases[EXPECTED].order, Unit.BYTES)

    def _before_deliveries(self, most: Column) -> Expr:
        return if_(self._delivery > 0, most.at(self._delivery), 0)

    def _purchases(self, case: str) -> Purchases:
        containers, is_later = self._estate.containers, self.month > 1
        metered = containers.metered.at(self.container)
        lacking = larger(self.lacking(case), self._before_deliveries(self._early.most_lacking[case]))
        lacking = self.add(f"Lacking, {case}", lacking, Unit.BYTES)
        bought = whole_units(lacking, containers.buy_in.at(self.container))
        owned = self.running(
            f"Owned, {case}",
            lambda above: if_(metered, larger(0, self.use[case]), larger(bought, if_(is_later, above, 0))),
            Unit.BYTES,
        )
        order = self.inline(if_(metered, 0, owned - if_(is_later, owned.above, 0)))
        # The month's whole bill is rounded, so that placing an order does not move it by a cent.
        spend = self._cost(owned + self._bought, order + self._newly_bought)
        cost = if_(self.committed > 0, rounded(spend - self.committed, 2), self._cost(owned, order))
        return Purchases(owned, order, self.add(f"Cost, {case}", cost, Unit.MONEY))

    def _cost(self, owned: Expr, new: Expr) -> Expr:
        rent = cost_of(owned, self._price) * self._estate.horizon.share.at(self.month)
        return rounded(rent + cost_of(new, self._buy_price), 2)

    def first_short_month(self, case: str) -> Expr:
        """In a formula of a table of containers. It is blank if the space lasts."""
        excess, early = self.own(self.excess[case]), self._early
        first = smaller(
            if_(greatest(excess) > 0, first_over(excess, 0), ENDLESS), early.first_short(case, early.month)
        )
        return if_(larger(greatest(excess), greatest(early.own(early.excess[case]))) > 0, first, BLANK)
