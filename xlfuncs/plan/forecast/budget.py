"""The whole estate: what to order by when, what each month costs, and the three cases."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from xlfuncs.calc.expression import all_of, any_of, if_, rounded
from xlfuncs.calc.formulas import added, count, count_where, is_number, least, or_zero, total, total_where
from xlfuncs.calc.table import BLANK, Column, Figure, Figures
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.demands import Containers
from xlfuncs.plan.forecast.first_excess import FirstExcess
from xlfuncs.plan.forecast.horizon import MONTHS, Horizon
from xlfuncs.plan.forecast.job_sizes import JobSizes
from xlfuncs.plan.forecast.ledger import Ledger
from xlfuncs.plan.forecast.outcomes import Outcomes
from xlfuncs.plan.verdicts import UNKNOWN


class CaseTotals(NamedTuple):
    cost: Figure
    unpriced: Figure
    """How many containers have something to pay for, and no price."""
    is_floor: Figure
    runs_out: Figure
    is_exact: Figure


class Budget:
    def __init__(
        self,
        figures: Figures,
        horizon: Horizon,
        containers: Containers,
        ledger: Ledger,
        outcomes: Outcomes,
        excesses: Mapping[str, FirstExcess],
        sizes: Iterable[JobSizes],
    ) -> None:
        expected, container = ledger.cases["expected"], ledger.container
        first_order = expected.order.equals(expected.owned)
        due = if_(first_order, outcomes.runs_out.at(container), horizon.windows.first.at(ledger.month))
        self.due = ledger.add("Order is due", if_(expected.order > 0, due, BLANK), Unit.DATE)
        lead_days = containers.table["lead_days"].at(container)
        self.order_by = ledger.add(
            "Order by", if_(expected.order > 0, self.due - lead_days, BLANK), Unit.DATE
        )

        # A container that is past full has missed its order, even with no lead time.
        overdrawn = all_of(first_order, or_zero(outcomes.now.usable.at(container)) < 0)
        late = if_(expected.order > 0, any_of(self.order_by < horizon.as_of, overdrawn), False)
        self.late = ledger.add("Of the order, what is late", if_(late, expected.order, 0), Unit.BYTES)
        self.late_in_all = outcomes.add("Late orders in all", total(self.late.in_blocks(MONTHS)), Unit.BYTES)

        in_month = (ledger.month.cells, "=", horizon.months.number)
        self.monthly = horizon.months.add(
            "Cost", rounded(total_where(expected.cost.cells, in_month), 2), Unit.MONEY
        )
        self.unknown = figures.add(
            "Containers whose free space is unknown", count_where((outcomes.verdict.cells, "=", UNKNOWN))
        )
        floors = added(*(total(each.is_floor.cells) for each in sizes))
        self.floors = figures.add("Jobs whose sizes are a floor", floors)
        self.cases = {}
        self.unpriced: dict[str, Column] = {}
        for name, excess in excesses.items():
            pays = any_of(containers.metered, is_number(excess.day))
            self.unpriced[name] = outcomes.add(
                f"Lacks a price that it needs, {name}", if_(containers.priced, 0, if_(pays, 1, 0))
            )
            unpriced = figures.add(f"Containers that lack a price, {name}", total(self.unpriced[name].cells))
            days = excess.day.cells
            first = figures.add(
                f"First to run out, {name}", if_(count(days) > 0, least(days), BLANK), Unit.DATE
            )
            exact = outcomes.add(
                f"Runs out on this very day, {name}",
                if_(is_number(excess.day), if_(excess.is_exact, excess.day, BLANK), BLANK),
                Unit.DATE,
            )
            cost = figures.add(
                f"Total cost, {name}", rounded(total(ledger.cases[name].cost.cells), 2), Unit.MONEY
            )
            self.cases[name] = CaseTotals(
                cost,
                unpriced,
                figures.add(
                    f"That total is a floor, {name}",
                    unpriced + self.unknown + if_(cost > 0, self.floors, 0) > 0,
                ),
                first,
                figures.add(
                    f"That is the very day, {name}",
                    if_(is_number(first), count_where((exact.cells, "=", first)) > 0, False),
                ),
            )
        self.cost_is_unknown = outcomes.add(
            "Its cost is unknown", any_of(self.unpriced["expected"] > 0, outcomes.verdict.equals(UNKNOWN))
        )
