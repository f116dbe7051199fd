"""Whether the inputs are still those for which the findings were written."""

import math

from xlfuncs.calc.expression import Expr, if_
from xlfuncs.calc.formulas import absolute, if_error, in_sheet
from xlfuncs.calc.table import Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.whole import Forecast

_NOISE = 1e-11
_NOT_NUMBERS = (Unit.NONE, Unit.FLAG)


def changed_inputs(forecast: Forecast, name_lengths: list[tuple[Table, Column]]) -> tuple[Table, Column]:
    """A 1 for each column of numbers whose sum, weighted by row, has moved. Words show in their results."""
    typed = forecast.typed
    columns: list[tuple[Table, Column]] = [
        (table, column)
        for table in typed.tables
        for column in table.inputs.values()
        if column.unit not in _NOT_NUMBERS
    ]
    columns += [
        (table, column)
        for table in (forecast.demands, forecast.jobs)
        for column in table.columns
        if column.unit not in _NOT_NUMBERS
    ]
    columns += [
        *((forecast.demands, column) for column in (forecast.demands.container, forecast.demands.wave)),
        (typed.changes, typed.change_container),
        *name_lengths,
    ]
    sums: list[tuple[Expr, float]] = [
        (
            in_sheet("SUMPRODUCT", column.cells, table.number.cells),
            math.fsum(value * row for row, value in enumerate(column.value, 1) if not isinstance(value, str)),
        )
        for table, column in columns
    ]
    sums += (
        (in_sheet("N", figure), 0 if isinstance(figure.value, str) else figure.value)
        for figure in typed.settings.values()
    )
    names = [*(f"{table.title}: {column.label}" for table, column in columns), *typed.settings]
    table = Table("Inputs that have changed since the findings were written", len(sums))
    changed = table.given("Changed", [0] * len(sums))
    changed.pieces = [
        (1, if_error(if_(absolute(now - then) > abs(then) * _NOISE, 1, 0), 1)) for now, then in sums
    ]
    table.listed("What", names)
    return table, changed
