"""What the Summary lists of the spend: by quarter and by cost centre."""

from xlfuncs.calc.expression import Expr, all_of, any_of, if_, is_number, rounded
from xlfuncs.calc.formulas import (
    count,
    count_where,
    date_part,
    greatest,
    joined,
    least,
    only_if,
    or_else,
    position,
    remainder,
    total,
    total_where,
    whole_part,
)
from xlfuncs.calc.table import BLANK, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.results import Sizing
from xlfuncs.plan.verdicts import UNKNOWN
from xlfuncs.workbook.live.summary_lines import MOST_LINES

_FEWEST_CENTRES, _MOST_QUARTERS = 3, 9


class CentreLines(Table):
    """The cost centres, costliest first. The last line also takes the rest. With no names, it is blank."""

    def __init__(self, sizing: Sizing, works: Expr) -> None:
        forecast, budget, own = sizing.forecast, sizing.forecast.budget, sizing.forecast.outcomes.number
        height = min(max(len(sizing.by_cost_centre) + 1, _FEWEST_CENTRES), MOST_LINES)
        super().__init__("Summary: cost centres", height)
        self.ranks = ranks = Table("Cost centres by their spend", forecast.outcomes.height)
        names, spend = forecast.containers.table["cost_centre"], budget.centre_spend
        ranks.live = ranks.add(
            "Is listed",
            only_if(is_number(spend), any_of(names.differs(BLANK), spend > 0, budget.centre_is_floor)),
        )
        is_named = ranks.add("Has a name", if_(names.equals(BLANK), 0, 1))
        cents = ranks.add("Spend in cents", rounded(spend * 100, 0), Unit.COUNT)
        rank = ranks.add(
            "Place",
            count_where((cents.cells, ">", cents))
            + count_where((cents.cells, "=", cents), (own.cells, "<=", own)),
        )
        floors = ranks.add("Is a floor", if_(budget.centre_is_floor, 1, 0))
        listed = if_(total(is_named.cells) > 0, count(rank.cells), 0)
        self.live = self.add("In use", if_(works, self.number <= listed, False))
        takes_rest = self.add("Takes the rest", all_of(self.number.equals(height), listed > height))
        name = or_else(names.at(position(self.number, rank.cells)), "(no cost centre)")
        self.name = self.add("Name", if_(takes_rest, joined(listed - height + 1, " others"), name))
        places = (rank.cells, ">=", self.number), (rank.cells, "<=", if_(takes_rest, listed, self.number))
        amount = self.add("Spend", total_where(cents.cells, *places) / 100, Unit.MONEY)
        is_floor = total_where(floors.cells, *places) > 0
        self.at_least = self.add("At least", if_(all_of(is_floor, amount > 0), "at least", BLANK))
        self.spend = self.add(
            "Spend, if known", if_(all_of(is_floor, amount.equals(0)), UNKNOWN, amount), Unit.MONEY
        )


class Quarters(Table):
    """The last line also takes whatever comes later."""

    def __init__(self, sizing: Sizing, works: Expr) -> None:
        horizon = sizing.forecast.horizon
        self.months = months = Table("Quarter of each month", horizon.months.height)
        months.live = horizon.in_plan

        def quarter_of(day: Expr) -> Expr:
            return date_part("YEAR", day) * 4 + whole_part((date_part("MONTH", day) - 1) / 3)

        quarters = months.add("Quarter", quarter_of(horizon.month_start))
        super().__init__(
            "Summary: quarters", min(len(set(quarters.cells.value.ascending)) + 1, _MOST_QUARTERS)
        )
        quarter = self.add("Quarter", least(quarters.cells) + self.number - 1)
        self.live = self.add(
            "In use",
            only_if(
                works, all_of(sizing.answer.containers > 0, count_where((quarters.cells, "=", quarter)) > 0)
            ),
        )
        open_ended = self.add(
            "Takes the rest", all_of(self.number.equals(self.height), greatest(quarters.cells) > quarter)
        )
        self.name = self.add(
            "Name",
            joined(
                whole_part(quarter / 4), " Q", remainder(quarter, 4) + 1, if_(open_ended, " and later", BLANK)
            ),
        )
        costs = sizing.forecast.budget.monthly_spend.cells
        cost = if_(
            open_ended,
            total_where(costs, (quarters.cells, ">=", quarter)),
            total_where(costs, (quarters.cells, "=", quarter)),
        )
        self.cost = self.add("Cost", known_spend(sizing, rounded(cost, 2)), Unit.MONEY)


def known_spend(sizing: Sizing, spend: Expr) -> Expr:
    budget = sizing.forecast.budget
    return if_(all_of(budget.spend_is_floor, budget.spend.equals(0)), UNKNOWN, spend)


def known_cost(sizing: Sizing, case: str, cost: Expr) -> Expr:
    totals = sizing.forecast.budget.cases[case]
    return if_(all_of(totals.is_floor, totals.cost.equals(0)), UNKNOWN, cost)
