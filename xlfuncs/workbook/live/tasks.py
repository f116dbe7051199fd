"""What the To do sheet lists: first what must be found out, and then each thing to do by its day."""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from xlfuncs.calc.expression import Expr, Operand, all_of, any_of, if_, is_number
from xlfuncs.calc.formulas import (
    chosen,
    count,
    count_where,
    first_of,
    joined,
    nth_least,
    only_if,
    remainder,
    total_where,
)
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.calc.wording import size_text
from xlfuncs.plan.forecast.balance import EXPECTED
from xlfuncs.plan.forecast.engine import Forecast

ORDER_NOW = "Order now: it is late"
_SPARE_TASKS, _MOST_TASKS = 24, 500


class Task(NamedTuple):
    container: Expr
    what: Operand
    by_when: Expr
    size: Operand = BLANK
    due: Operand = BLANK
    where: Expr | None = None
    """By default, the container's name."""
    command: Operand = BLANK
    rounds_up: bool = True


class Kind(NamedTuple):
    table: Table
    order: Expr
    """In a row of the table: a day, or a smaller number to come first. It is blank if nothing is to do."""
    task: Callable[[Expr], Task]
    """For the row of that number."""


def _kinds(forecast: Forecast) -> list[Kind]:
    outcomes, ledger, budget, kept = forecast.outcomes, forecast.ledger, forecast.budget, forecast.kept
    as_of, containers, changes = forecast.horizon.as_of, forecast.containers, forecast.containers.changes

    def question(row: Expr) -> Task:
        gap = outcomes.doubt.at(row)
        what = if_(gap > 0, chosen(gap, *(each.task for each in outcomes.gaps)), "Get a price")
        return Task(
            row, what, as_of, where=if_(gap > 0, containers.name.at(row), containers.buyer_name.at(row))
        )

    def delivery(row: Expr) -> Task:
        what = if_(
            budget.unsaid.at(row) > 0,
            "Is this paid for? On Changes, set bought to yes or no",
            "Get a price for what is bought",
        )
        size, where = (changes.table[name].at(row) for name in ("change", "container"))
        return Task(forecast.typed.change_container.at(row), what, as_of, size, changes.date.at(row), where)

    def move(row: Expr) -> Task:
        moves, day = forecast.moves, outcomes.runs_out.at(row)
        return Task(
            row, moves.words.at(row), day, forecast.pools.takes.at(row), day, command=moves.command.at(row)
        )

    def order(row: Expr) -> Task:
        container, day = ledger.container.at(row), budget.order_by.at(row)
        what = if_(budget.late.at(row) > 0, ORDER_NOW, "Order")
        due = day + containers.lead_days.at(container)
        return Task(container, what, day, ledger.order.at(row), due, containers.buyer_name.at(container))

    def same_cut(own: Callable[[Column], Expr]) -> list[tuple[Expr, str, Operand]]:
        return [(each.cells, "=", own(each)) for each in (kept.job, kept.owner, kept.first_day)]

    def remedy(job: Expr) -> Expr:
        return forecast.jobs.keeping("remedy", job)

    def purge(row: Expr) -> Task:
        job, day = forecast.jobs.name.at(kept.job.at(row)), kept.first_day.at(row)
        what = if_(
            forecast.jobs.dropped.at(kept.job.at(row)) <= day, "Drop the data of ", "Purge old data of "
        )
        if isinstance(kept.frees, Column):
            unfreed = joined("Only ", remedy(kept.job.at(row)), " frees the purged space of ")
            what = if_(kept.frees.at(row), what, unfreed)
        size = total_where(kept.cut.cells, *same_cut(lambda column: column.at(row)))
        return Task(kept.owner.at(row), joined(what, job), day, size, day, rounds_up=False)

    earlier_parts = count_where(
        *same_cut(lambda column: column), (kept.cut.cells, ">", 0), (kept.number.cells, "<", kept.number)
    )
    can_be_freed = any_of(kept.frees, remedy(kept.job).differs(BLANK))
    is_open = outcomes.doubt + budget.cases[EXPECTED].lacks_price > 0
    return [
        Kind(outcomes, if_(is_open, outcomes.rank, BLANK), question),
        Kind(changes.table, if_(budget.unsaid + budget.bought_unpriced > 0, as_of - 1, BLANK), delivery),
        Kind(ledger, budget.order_by, order),
        Kind(outcomes, if_(forecast.pools.takes > 0, outcomes.runs_out, BLANK), move),
        Kind(
            kept,
            if_(only_if(all_of(kept.cut > 0, can_be_freed), earlier_parts.equals(0)), kept.first_day, BLANK),
            purge,
        ),
    ]


class Tasks(Table):
    def __init__(self, forecast: Forecast, works: Expr) -> None:
        kinds, containers = _kinds(forecast), forecast.containers
        *before, rows = accumulate((kind.table.height for kind in kinds), initial=0)
        self.keys = Table("To do: all that may need doing", rows)
        rows += 1  # The key is a day and a row in one number, since SMALL takes only one.
        key = self.keys.stacked(
            "Sort key",
            [
                (
                    table.height,
                    table.if_live(if_(is_number(order), order * rows + table.number + offset, BLANK)),
                )
                for (table, order, _), offset in zip(kinds, before, strict=True)
            ],
            Unit.COUNT,
        )
        self.count = count(key.cells)
        super().__init__("To do: lines", min(len(key.cells.value.ascending) * 2 + _SPARE_TASKS, _MOST_TASKS))
        self.live = self.add("In use", if_(works, self.number <= self.count, False))
        row = self.add("Its row above", remainder(nth_least(key.cells, self.number), rows))
        tasks = [(row > offset, kind.task(row - offset)) for kind, offset in zip(kinds, before, strict=True)]

        def of_task(label: str, part: Callable[[Task], Operand], unit: Unit = Unit.NONE) -> Column:
            return self.add(
                label, first_of([(is_its, part(task)) for is_its, task in reversed(tasks)], BLANK), unit
            )

        container = of_task("Container", lambda task: task.container)
        self.where = of_task(
            "Where",
            lambda task: containers.name.at(container) if task.where is None else task.where,
        )
        self.what = of_task("What", lambda task: task.what)
        self.command = of_task("Command", lambda task: task.command)
        self.by_when = of_task("By when", lambda task: task.by_when, Unit.DATE)
        self.due = of_task("Needed on", lambda task: task.due, Unit.DATE)
        size = of_task("Size", lambda task: task.size, Unit.BYTES)
        up, nearest = (size_text(size, containers.unit.at(container), up=each) for each in (True, False))
        words = if_(of_task("Its size is rounded up", lambda task: task.rounds_up), up, nearest)
        self.how_much = self.add("Size, in words", if_(is_number(size), words, BLANK))
