"""What an update took for granted, so that the planner can put it right."""

from collections.abc import Iterator
from datetime import date

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.units import Unit, format_amount
from xlfuncs.plan.findings.usage import is_surely_out_before, listed
from xlfuncs.plan.inputs import FORECAST
from xlfuncs.plan.next_month.moving import first_day
from xlfuncs.plan.next_month.wording import day_text
from xlfuncs.plan.results import Sizing
from xlfuncs.plan.verdicts import METERED


def assumptions(old: Sizing, new: Sizing) -> Iterator[str]:
    since, day = first_day(old.plan), first_day(new.plan)
    if day == since:
        return
    units = {each.container.casefold(): Unit(each.unit) for each in (*old.containers, *new.containers)}

    def amount(size: float, container: str) -> str:
        return format_amount(size, units.get(container.casefold(), Unit.BYTES))

    unmeasured = [each.name for each in new.plan.containers if each.free_source == FORECAST]
    if unmeasured:
        yield f"With no fresh figure, the free space of {listed(unmeasured)} is as forecast, and marked so."
    missed = [
        f"{amount(order.size, order.container)} for {order.container} by {day_text(order.order_by)}"
        for order in old.orders
        if order.order_by < from_serial(day)
    ]
    if missed:
        yield (
            f"The old plan said to order {listed(missed)}. No order counts as placed, so what is still "
            "needed is late. List any that was placed as a change, on its day of delivery."
        )
    passed = [
        f"{'+' * (change.change > 0)}{amount(change.change, change.container)} for {change.container} "
        f"on {day_text(from_serial(change.date))}"
        for change in new.plan.changes
        if since <= change.date < day
    ]
    if passed:
        yield f"These changes have passed, and count as part of the free space: {listed(passed)}."
    undated = {job.name.casefold() for job in old.plan.jobs if job.starts is None}
    if dated := [job.name for job in new.plan.jobs if job.name.casefold() in undated and job.starts == since]:
        yield f"The old as_of is now the starts of {listed(dated)}, so that past runs are not counted again."
    yield from effects_of_time(old, from_serial(day))


def effects_of_time(old: Sizing, day: date) -> Iterator[str]:
    """Ways in which a plan looks better on a later day, though nothing has got better."""
    if overdue := [each for each in old.containers if each.runs_out and each.runs_out < day]:
        ran = "ran" if all(is_surely_out_before(each, day) for each in overdue) else "may have run"
        yield (
            f"In the old plan {listed([each.container for each in overdue])} {ran} out before "
            f"{day_text(day)}. Every run up to then counts as done; if one was put off, the new plan must "
            "say so."
        )
    if metered := [each.container for each in old.containers if each.verdict == METERED and each.per_day > 0]:
        yield (
            f"What went into {listed(metered)} before {day_text(day)} is still paid for by use, but is not "
            "in the new total."
        )
