"""What the To do sheet lists."""

from xlfuncs.calc.expression import Expr, if_
from xlfuncs.calc.formulas import (
    count,
    first_of,
    is_number,
    nth_least,
    position,
    remainder,
)
from xlfuncs.calc.table import BLANK, Table
from xlfuncs.calc.units import Unit
from xlfuncs.calc.wording import size_text
from xlfuncs.plan.results import Sizing
from xlfuncs.plan.verdicts import UNKNOWN

ORDER_NOW = "Order now: it is late"
_SPARE_TASKS, _MOST_TASKS = 24, 500


class Tasks(Table):
    """What must be found out, and then each order by its day."""

    def __init__(self, sizing: Sizing, works: Expr) -> None:
        forecast, ledger, budget = sizing.forecast, sizing.forecast.ledger, sizing.forecast.budget
        self.questions = Table("To do: what must be found out", forecast.containers.table.height)
        self.questions.live = forecast.containers.in_plan
        open_rank = self.questions.add(
            "Its urgency", if_(budget.cost_is_unknown, forecast.outcomes.rank, BLANK)
        )
        self.orders = Table("To do: orders", ledger.height)
        rows = ledger.height + 1  # The key is a day and a row in one number, since SMALL takes only one.
        key = self.orders.add(
            "Sort key",
            if_(is_number(budget.order_by), budget.order_by * rows + ledger.number, BLANK),
            Unit.COUNT,
        )
        asked = count(open_rank.cells)
        self.count = asked + count(key.cells)
        listed_now = len(open_rank.cells.value.ascending) + len(sizing.orders)
        super().__init__("To do: lines", min(listed_now * 2 + _SPARE_TASKS, _MOST_TASKS))
        self.live = self.add("In use", if_(works, self.number <= self.count, False))
        is_order = self.add("Is an order", self.number > asked)
        row = self.add(
            "Row of its order",
            if_(is_order, remainder(nth_least(key.cells, self.number - asked), rows), BLANK),
        )
        container = self.add(
            "Container",
            if_(
                is_order,
                ledger.container.at(row),
                position(nth_least(open_rank.cells, self.number), open_rank.cells),
            ),
        )
        self.where = self.add("Where", forecast.containers.name.at(container))
        self.by_when = self.add(
            "Order by", if_(is_order, budget.order_by.at(row), forecast.horizon.as_of), Unit.DATE
        )
        unknown = forecast.outcomes.verdict.at(container).equals(UNKNOWN)
        self.what = self.add(
            "What",
            first_of(
                [
                    (if_(is_order, budget.late.at(row) > 0, False), ORDER_NOW),
                    (is_order, "Order"),
                    (unknown, "Measure the free space"),
                ],
                "Get a price",
            ),
        )
        size = self.add("Size", if_(is_order, ledger.cases["expected"].order.at(row), BLANK), Unit.BYTES)
        self.how_much = self.add(
            "Size, in words",
            if_(is_order, size_text(size, forecast.containers.unit.at(container), up=True), BLANK),
        )
        self.due = self.add("Needed on", if_(is_order, budget.due.at(row), BLANK), Unit.DATE)
