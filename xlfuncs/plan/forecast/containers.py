"""What follows for each container from its own row, its pool, its changes and the jobs that use it."""

from collections.abc import Sequence

from xlfuncs.calc.expression import Expr, all_of, any_of, if_, is_number, larger, node, rounded, smaller
from xlfuncs.calc.formulas import (
    added,
    count_where,
    date_part,
    first_of,
    nth_least_where,
    only_if,
    or_else,
    or_zero,
    total_where,
)
from xlfuncs.calc.table import BLANK, Column
from xlfuncs.calc.units import GB, Unit
from xlfuncs.plan.forecast.calendar import Horizon
from xlfuncs.plan.forecast.demands import JobSizes
from xlfuncs.plan.history.growth import FEWEST_MONTHS
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.typed import TypedPlan
from xlfuncs.plan.verdicts import METERED


class Containers:
    """A pool is bought for in the row of its first member, its `buyer`. Any other container is its own."""

    def __init__(self, typed: TypedPlan, sizes: Sequence[JobSizes], horizon: Horizon) -> None:
        self.table = table = typed.containers
        self.name = table["container"]
        table.live = table.add("Worked out", all_of(table.filled, typed.is_valid), idle=False)
        self.pooled, self.buyer = typed.pooled, typed.buyer
        used, free = or_zero(table["used"]), table["free"]
        share = rounded(used / (used + larger(free, 0)), 6)  # A criterion of COUNTIFS has only 15 digits.
        self.share_in_use = table.add(
            "Share in use", if_(all_of(used > 0, is_number(free)), share, BLANK), Unit.SHARE
        )
        self.changes = Changes(typed, self, horizon)
        own = (typed.change_container.cells, "=", table.number)
        demands = added(*typed.demands_in.values())
        reasons = (
            demands > 0,
            table["other_per_month"].differs(0),
            or_zero(table["other_high"]) > 0,
            is_number(table["history_months"]),
            or_zero(table["free"]) < 0,
            count_where(own, (typed.changes["change"].cells, "<", 0)) > 0,
            total_where(self.changes.bought.cells, own) > 0,
            self.pooled,
        )
        self.in_plan = table.live = table.add("In the plan", any_of(*reasons), idle=False)
        self.is_buyer = table.inline(self.buyer.equals(table.number), False)
        self.buyer_name = table.add(
            "Its name, or its pool's", or_else(table["pool"].at(self.buyer), self.name)
        )
        self._add_space(typed, sizes)
        self._add_other_growth(typed)
        self._add_history(typed, has_jobs=demands > 0)
        self._add_prices(typed.in_bytes.equals(1))

    def _add_space(self, typed: TypedPlan, sizes: Sequence[JobSizes]) -> None:
        table = self.table
        self.unit = table.add(
            "Bytes or addresses", if_(typed.in_bytes.equals(1), Unit.BYTES.value, Unit.ADDRESSES.value)
        )
        self.margin = table.add(
            "Skew and headroom together", table["skew"] * (node(1) + typed.settings["headroom"]), Unit.FACTOR
        )
        default = node(0)
        for each in sizes:
            for demand, numbers in each.table.container_numbers.items():
                if demand.reserve is not None:
                    asks = count_where((numbers.cells, "=", table.number)) > 0
                    default = larger(default, if_(asks, demand.reserve, 0))
        self.reserve = table.add("Reserve, or its default", or_else(table["reserve"], default), Unit.BYTES)
        self.metered = table.add("Metered", table["free"].equals(METERED))
        self.usable = table.add(
            "Free less the reserve",
            if_(is_number(table["free"]), table["free"] - self.reserve, BLANK),
            Unit.BYTES,
        )

    def _add_other_growth(self, typed: TypedPlan) -> None:
        """A case goes by the factors where its own figure is blank, or other_per_month has passed it."""
        table = self.table
        other, low, high = table["other_per_month"], table["other_low"], table["other_high"]
        scaled = [other * typed.settings[name] for name in ("low_factor", "high_factor")]
        self.other_low, self.other_high = (
            table.add(
                f"Other growth, {name}", if_(only_if(is_number(own), holds), own, otherwise), Unit.BYTES
            )
            for name, own, holds, otherwise in (
                ("low", low, or_zero(low) <= other, smaller(*scaled)),
                ("high", high, or_zero(high) >= other, larger(*scaled)),
            )
        )

    def _add_history(self, typed: TypedPlan, has_jobs: Expr) -> None:
        table, months, fitted = self.table, self.table["history_months"], self.table["fitted_expected"]
        self.growth_is_unknown = table.add(
            "Only too few readings tell of its growth",
            if_(
                any_of(typed.gives_growth, has_jobs),
                False,
                only_if(is_number(months), months < FEWEST_MONTHS),
            ),
        )
        altered = (
            count_where((numbers.cells, "=", table.number), (alters.cells, "=", True))
            for jobs, alters in typed.alters_fit.items()
            for demand, numbers in jobs.container_numbers.items()
            if demand.lasts is Lasts.KEPT
        )
        self.fit_is_outdated = table.add(
            "Its growth is as fitted before a job's past was filled in",
            all_of(fitted.equals(table["other_per_month"]), added(*altered) > 0),
        )

    def _add_prices(self, in_bytes: Expr) -> None:
        table = self.table
        self.lead_days = table.add("Days from order to use", or_zero(self._agreed("lead_days")), Unit.DAYS)
        self.buy_in = table.add("Bought in multiples of", or_zero(self._agreed("buy_in")), Unit.BYTES)
        self.price, self.buy_price = (
            table.add(
                f"{price.label}, for a billion bytes or addresses",
                first_of(
                    [
                        (any_of(in_bytes, price.equals(BLANK)), price),
                        (self.buy_in > 0, price * GB / self.buy_in),
                    ],
                    BLANK,
                ),
                Unit.MONEY,
            )
            for price in map(self._agreed, ("price", "buy_price"))
        )
        self.priced = table.add(
            "Has a price", any_of(is_number(self.price), if_(self.metered, False, is_number(self.buy_price)))
        )

    def _agreed(self, name: str) -> Column:
        """In a pool, what any member gives holds for all."""
        own = self.table[name]
        given = count_where((self.buyer.cells, "=", self.buyer), (own.cells, ">=", 0))
        of_pool = if_(given > 0, nth_least_where(own.cells, given, self.buyer.cells, self.buyer), BLANK)
        return self.table.add(f"{name}, or its pool's", if_(self.pooled, of_pool, own), own.unit)


class Changes:
    """Space that is added or taken away. One dated before as_of is in `free` already."""

    def __init__(self, typed: TypedPlan, containers: Containers, horizon: Horizon) -> None:
        self.table = table = typed.changes
        self.date, size, named = table["date"], table["change"], typed.change_container
        table.live = table.add("Worked out", all_of(table.filled, typed.is_valid), idle=False)
        self.buyer = table.add("Bought for in the row", containers.buyer.at(named))
        self._container = table.add("Container, or 0 for a pool", if_(table.names_group, 0, named))
        self._to_come = table.add("Still to come", if_(self.date >= horizon.as_of, size, 0), Unit.BYTES)
        self.bought = table.add("Bought", if_(table["bought"].equals(True), larger(0, size), 0), Unit.BYTES)
        in_plan = all_of(size > 0, self.date <= horizon.last_day)
        self.splits = table.add(
            "A delivery within a month: its buyer",
            if_(
                all_of(in_plan, self.date > horizon.as_of, date_part("DAY", self.date) > 1), self.buyer, BLANK
            ),
        )
        self.is_unsaid = table.inline(all_of(in_plan, table["bought"].equals(BLANK)), False)

    def of_container(self, container: Expr, up_to: Expr) -> Expr:
        return total_where(
            self._to_come.cells, (self._container.cells, "=", container), (self.date.cells, "<=", up_to)
        )

    def of_pool(self, buyer: Expr, up_to: Expr) -> Expr:
        tests = (
            (self.buyer.cells, "=", buyer),
            (self._container.cells, "=", 0),
            (self.date.cells, "<=", up_to),
        )
        return total_where(self._to_come.cells, *tests)

    def bought_for(self, buyer: Expr, since: Expr | int, up_to: Expr) -> Expr:
        days = (self.date.cells, ">=", since), (self.date.cells, "<=", up_to)
        return total_where(self.bought.cells, (self.buyer.cells, "=", buyer), *days)
