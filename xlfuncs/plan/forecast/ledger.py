"""Each container month by month: its use, what must be owned by then, and what that costs."""

from collections.abc import Sequence
from typing import NamedTuple

from xlfuncs.calc.expression import all_of, if_, larger, rounded
from xlfuncs.calc.formulas import or_zero, remainder, whole_part
from xlfuncs.calc.table import Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.balance import Balance, Ground, Level
from xlfuncs.plan.forecast.horizon import MONTHS, Horizon
from xlfuncs.plan.forecast.use import Case
from xlfuncs.plan.growth import cost_of, whole_units


class Purchases(NamedTuple):
    level: Level
    shortfall: Column
    owned: Column
    order: Column
    cost: Column


class Ledger(Table):
    def __init__(self, ground: Ground, horizon: Horizon, cases: Sequence[Case]) -> None:
        containers, windows = ground.containers, horizon.windows
        super().__init__("Containers by month", containers.table.height * MONTHS)
        self.container = container = self.add("Container", whole_part((self.number - 1) / MONTHS) + 1)
        self.month = month = self.add("Month", remainder(self.number - 1, MONTHS) + 1)
        self.continues = self.add("After its first month", month > 1)
        self.live = self.add("In use", all_of(containers.in_plan.at(container), windows.on.at(month)))
        reading = ground.use.read(windows, by_container=False)
        self.balance = Balance(ground, self, "Month", container, reading, month, windows.span_at(month))
        metered = containers.metered.at(container)
        self.cases: dict[str, Purchases] = {}
        for case in cases:
            level = self.balance.level(case)
            shortfall = self.running_highest(
                f"Highest shortfall so far, {case.name}", level.excess, self.continues, Unit.BYTES
            )
            bought = whole_units(shortfall, containers.buy_in.at(container))
            owned = self.add(f"Owned, {case.name}", if_(metered, larger(0, level.use), bought), Unit.BYTES)
            order = self.add(
                f"Order, {case.name}",
                if_(metered, 0, owned - if_(self.continues, owned.above, 0)),
                Unit.BYTES,
            )
            rent = cost_of(owned, or_zero(containers.price.at(container))) * horizon.share.at(month)
            purchase = cost_of(order, or_zero(containers.buy_price.at(container)))
            cost = self.add(f"Cost, {case.name}", rounded(rent + purchase, 2), Unit.MONEY)
            self.cases[case.name] = Purchases(level, shortfall, owned, order, cost)
