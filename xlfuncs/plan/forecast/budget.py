"""What to order by when, what each month costs, and the three cases."""

from collections.abc import Sequence
from typing import NamedTuple

from xlfuncs.calc.expression import Expr, all_of, any_of, if_, item, larger, rounded, smaller
from xlfuncs.calc.formulas import (
    added,
    count,
    count_where,
    greatest,
    least,
    name_key,
    only_if,
    or_zero,
    position,
    total,
    total_where,
)
from xlfuncs.calc.table import BLANK, Column, Figure, Figures
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.balance import EXPECTED, Estate
from xlfuncs.plan.forecast.demands import NOT_KEPT, NOT_SIZED, JobSizes
from xlfuncs.plan.forecast.ledger import Ledger
from xlfuncs.plan.forecast.outcomes import Outcomes
from xlfuncs.plan.growth import cost_of


class CaseTotals(NamedTuple):
    cost: Figure
    lacks_price: Column
    unpriced: Figure
    """How many containers and pools have something to pay for, and no price."""
    is_floor: Figure
    short_month: Figure
    """The first day of the first month in which a container has too little."""


class Budget:
    """A pool's orders and costs stand in the row of its first member."""

    def __init__(
        self, figures: Figures, estate: Estate, ledger: Ledger, outcomes: Outcomes, sizes: Sequence[JobSizes]
    ) -> None:
        self._figures, self._estate, self._ledger, self._outcomes = figures, estate, ledger, outcomes
        self._add_orders()
        self.unknown = figures.add(
            "Containers whose verdict is unknown", count_where((outcomes.gap.cells, ">", 0))
        )
        self.doubts = figures.add(
            "Those, and the short ones that may need more", count_where((outcomes.doubt.cells, ">", 0))
        )
        self.incomplete, self.floors = (
            figures.add(label, added(*(count_where((each.missing.cells, ">=", worst)) for each in sizes)))
            for label, worst in (
                ("Jobs of which something is missing", NOT_KEPT),
                ("Of those, jobs with a part not sized", NOT_SIZED),
            )
        )
        self.cases = {name: self._totals(name) for name in ledger.cases}
        expected = self.cases[EXPECTED]
        self.cost, self.committed = (
            outcomes.add(f"{column.label}, in the plan", rounded(total(ledger.own(column)), 2), Unit.MONEY)
            for column in (ledger.cases[EXPECTED].cost, ledger.committed)
        )
        self.monthly, self.monthly_committed = (
            estate.horizon.months.add(
                column.label,
                rounded(
                    total_where(column.cells, (ledger.month.cells, "=", estate.horizon.months.number)), 2
                ),
                Unit.MONEY,
            )
            for column in (ledger.cases[EXPECTED].cost, ledger.committed)
        )
        self.monthly_spend = estate.horizon.months.add(
            "Spend", rounded(self.monthly + self.monthly_committed, 2), Unit.MONEY
        )
        own_price_lacks = if_(estate.containers.pooled, False, expected.lacks_price > 0)
        self.cost_is_unknown = outcomes.add(
            "Its own cost is unknown", any_of(own_price_lacks, outcomes.gap > 0)
        )
        self.own_cost = outcomes.add(
            "Its own cost: none in a pool", if_(estate.containers.pooled, 0, self.cost), Unit.MONEY
        )
        self._add_bill(expected)
        self._add_cost_centres()

    def _add_orders(self) -> None:
        (horizon, containers, *_), ledger, outcomes = self._estate, self._ledger, self._outcomes
        container, month = ledger.container, horizon.windows.at(ledger.month)
        is_first = if_(
            containers.pooled.at(container),
            False,
            outcomes.short_month[EXPECTED].at(container).equals(ledger.month),
        )
        due = if_(is_first, smaller(outcomes.runs_out.at(container), month.last), month.first)
        lead_days = containers.lead_days.at(container)
        self.order_by = ledger.add("Order by", if_(ledger.order > 0, due - lead_days, BLANK), Unit.DATE)
        # A container that is past full has missed its order, even with no lead time.
        today = or_zero(containers.usable.at(container)) + containers.changes.of_container(
            container, horizon.as_of
        )
        late = only_if(ledger.order > 0, any_of(self.order_by < horizon.as_of, only_if(is_first, today < 0)))
        self.late = ledger.add("Of the order, what is late", if_(late, ledger.order, 0), Unit.BYTES)
        self.late_in_all = outcomes.add("Late orders in all", total(ledger.own(self.late)), Unit.BYTES)
        self.to_buy = outcomes.add("To buy in all", total(ledger.own(ledger.order)), Unit.BYTES)

    def _totals(self, name: str) -> CaseTotals:
        (horizon, containers, *_), ledger, figures = self._estate, self._ledger, self._figures
        pays = any_of(containers.metered, greatest(ledger.own(ledger.cases[name].owned)) > 0)
        lacks_price = self._outcomes.add(
            f"Lacks a price that it needs, {name}", if_(containers.priced, 0, if_(pays, 1, 0))
        )
        unpriced = figures.add(f"Containers that lack a price, {name}", total(lacks_price.cells))
        cost = figures.add(
            f"Total cost, {name}", rounded(total(ledger.cases[name].cost.cells), 2), Unit.MONEY
        )
        months = self._outcomes.short_month[name].cells
        return CaseTotals(
            cost,
            lacks_price,
            unpriced,
            figures.add(f"That total is a floor, {name}", unpriced + self.doubts + self.incomplete > 0),
            figures.add(
                f"First month with too little, {name}",
                if_(count(months) > 0, horizon.windows.first.at(least(months)), BLANK),
                Unit.DATE,
            ),
        )

    def _add_bill(self, expected: CaseTotals) -> None:
        (horizon, containers, *_), ledger, outcomes, figures = (
            self._estate,
            self._ledger,
            self._outcomes,
            self._figures,
        )
        changes = containers.changes
        is_priced = only_if(containers.in_plan.at(changes.buyer), containers.priced.at(changes.buyer))
        has_price = any_of(
            *(
                count_where(
                    (containers.buyer.cells, "=", changes.buyer), (containers.table[name].cells, ">=", 0)
                )
                > 0
                for name in ("price", "buy_price")
            )
        )
        self.unsaid = changes.table.add(
            "Does not say if it is bought", if_(all_of(changes.is_unsaid, has_price), 1, 0)
        )
        self.bought_unpriced = changes.table.add(
            "Bought at no known price", if_(changes.bought > 0, if_(is_priced, 0, 1), 0)
        )
        self.committed_cost = figures.add(
            "Cost of what is already bought", rounded(total(self.committed.cells), 2), Unit.MONEY
        )
        self.spend = figures.add("Spend", rounded(expected.cost + self.committed_cost, 2), Unit.MONEY)
        self.open_changes = figures.add(
            "Changes whose cost is not known", total(self.unsaid.cells) + total(self.bought_unpriced.cells)
        )
        self.spend_is_floor = figures.add(
            "The spend is a floor", any_of(expected.is_floor, self.open_changes > 0)
        )
        owned = item(ledger.own(ledger.cases[EXPECTED].owned), horizon.month_count)
        rented = owned + changes.bought_for(outcomes.number, 0, horizon.last_day)
        rent = outcomes.add(
            "Cost of a month at the end", cost_of(rented, or_zero(containers.price)), Unit.MONEY
        )
        self.run_rate = figures.add(
            "Cost of a year at the last month's rate", rounded(total(rent.cells) * 12, 2), Unit.MONEY
        )

    def _add_cost_centres(self) -> None:
        """A pool's members share its spend by their shortfalls, or alike if none is short."""
        containers, outcomes = self._estate.containers, self._outcomes
        members = (containers.buyer.cells, "=", containers.buyer)
        is_short = total_where(outcomes.shortfall.cells, members) > 0
        weight = outcomes.add(
            "Its weight in its pool's spend",
            if_(containers.pooled, if_(is_short, outcomes.shortfall, 1), 1),
            Unit.COUNT,
        )
        spend = self.cost.at(containers.buyer) + self.committed.at(containers.buyer)

        def up_to(sign: str) -> Expr:
            earlier = total_where(weight.cells, members, (outcomes.number.cells, sign, outcomes.number))
            return rounded(spend * earlier / larger(1, total_where(weight.cells, members)), 2)

        self.share_of_spend = outcomes.add(
            "Its share of the spend", rounded(up_to("<=") - up_to("<"), 2), Unit.MONEY
        )
        key = outcomes.add("Its cost centre, as others match it", name_key(containers.table["cost_centre"]))
        first = outcomes.add("First container of that cost centre", position(key, key.cells))
        changes = containers.changes
        open_changes = added(
            *(
                total_where(each.cells, (changes.buyer.cells, "=", containers.buyer))
                for each in (self.unsaid, self.bought_unpriced)
            )
        )
        gaps = self.cases[EXPECTED].lacks_price.at(containers.buyer) + total_where(
            outcomes.doubt.cells, members
        )
        self.share_is_floor = outcomes.add(
            "That share is a floor, unless this is 0",
            gaps + open_changes + if_(self.share_of_spend > 0, self.incomplete, 0),
        )
        self.centre_is_floor = outcomes.add(
            "Its cost centre's spend is a floor",
            total_where(self.share_is_floor.cells, (first.cells, "=", first)) > 0,
        )
        self.centre_spend = outcomes.add(
            "Spend of its cost centre",
            if_(
                first.equals(outcomes.number),
                rounded(total_where(self.share_of_spend.cells, (first.cells, "=", first)), 2),
                BLANK,
            ),
            Unit.MONEY,
        )
