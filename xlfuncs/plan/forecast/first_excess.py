"""The very day on which each container runs out."""

from typing import NamedTuple

from xlfuncs.calc.expression import Expr, any_of, if_, is_number, smaller
from xlfuncs.calc.table import Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.balance import Balance, Estate
from xlfuncs.plan.forecast.calendar import Window, Windows
from xlfuncs.plan.forecast.grid import Case
from xlfuncs.plan.forecast.ledger import BeforeDeliveries

# Together they reach any day of a month.
_STRIDES = (16, 8, 4, 2, 1)


class FirstExcess(NamedTuple):
    table: Table
    day: Column
    """Blank if there is none, and the month's first day unless `is_exact`."""
    is_exact: Column


def first_excess(
    estate: Estate, early: BeforeDeliveries, month: Column, case: Case, name: str
) -> FirstExcess:
    """The day that each container runs out, found by halving that month. `name` is the case's, or FULL."""
    table = Table(f"The day that space runs out, {name}", estate.containers.table.height)
    table.live = short = table.add("Falls short", is_number(month))
    first, last, end = (
        table.add(label, day, Unit.DATE)
        for label, day in zip(
            ("The month's first day", "Its last day", "The day after"),
            estate.horizon.windows.at(month),
            strict=True,
        )
    )
    too_late = table.add("First delivery that comes too late", early.first_short(name, early.day), Unit.COUNT)

    def has_excess(title: str, since: Expr, day: Expr) -> Expr:
        # The day after the month stands for the whole of its last day.
        windows = Windows(table, title, short, Window(smaller(since, last), smaller(day, last), day))
        balance = Balance(
            estate, table, title, None, windows.own, estate.read_by_container(windows, [case]), 1
        )
        return balance.excess(balance.use(name, balance.parts(case))) > 0

    clear: Expr = first - 1
    for number, stride in enumerate(_STRIDES, 1):
        title, day = f"Trial {number}", smaller(clear + stride, end)
        fails = any_of(day >= too_late, has_excess(title, first, day))
        clear = table.add(f"{title}: no excess up to", if_(fails, clear, day), Unit.DATE)
    day = clear + 1
    # A window takes each job at its worst, so only that day alone can show that it is the true one.
    is_exact = table.add("That day has an excess", has_excess("That day alone", day, day))
    return FirstExcess(table, table.add("Runs out", if_(is_exact, day, first), Unit.DATE), is_exact)
