"""The day on which a container runs out, found by halving the first month that has an excess."""

from typing import NamedTuple

from xlfuncs.calc.expression import Expr, if_, smaller
from xlfuncs.calc.formulas import count_where, greatest
from xlfuncs.calc.table import Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.balance import Balance, Ground
from xlfuncs.plan.forecast.horizon import MONTHS, Horizon, Span, Windows
from xlfuncs.plan.forecast.use import Case

# Together they reach any day of a month.
_STRIDES = (16, 8, 4, 2, 1)


class FirstExcess(NamedTuple):
    table: Table
    day: Column
    """Blank if there is none, and the month's first day unless `is_exact`."""
    is_exact: Column


def first_excess(ground: Ground, horizon: Horizon, shortfall: Column, case: Case) -> FirstExcess:
    containers = ground.containers
    table = Table(f"The day that space runs out, {case.name} case", containers.table.height)
    by_month = shortfall.in_blocks(MONTHS)
    table.live = short = table.add("Falls short", greatest(by_month) > 0)
    month = table.add("First month with an excess", count_where((by_month, "=", 0)) + 1)
    first, last, end = (
        table.add(label, day, Unit.DATE)
        for label, day in zip(
            ("Its first day", "Its last day", "The day after"), horizon.windows.span_at(month), strict=True
        )
    )

    def has_excess(title: str, since: Expr, day: Expr) -> Expr:
        # The day after the month stands for the whole of its last day.
        windows = Windows(table, title, short, Span(smaller(since, last), smaller(day, last), day))
        reading = ground.use.read(windows, by_container=True)
        return Balance(ground, table, title, table.number, reading, 1, windows.span).level(case).excess > 0

    clear: Expr = first - 1
    for number, stride in enumerate(_STRIDES, 1):
        title, day = f"{case.name.capitalize()} trial {number}", smaller(clear + stride, end)
        clear = table.add(
            f"{title}: no excess up to", if_(has_excess(title, first, day), clear, day), Unit.DATE
        )
    day = clear + 1
    # A window takes each job at its worst, so only that day alone can show that it is the true one.
    is_exact = table.add("That day has an excess", has_excess(f"{case.name.capitalize()} proof", day, day))
    return FirstExcess(table, table.add("Runs out", if_(is_exact, day, first), Unit.DATE), is_exact)
