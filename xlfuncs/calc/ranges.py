"""Spells a formula for one row so that it works on many rows at once.

MAX and MIN would collapse a range. LibreOffice works an IF out cell by cell, a hundred times as slowly as
arithmetic. So they become arithmetic, in which both branches must be numbers in every row.
"""

from collections.abc import Callable, Set

from xlfuncs.calc.expression import Expr, Literal, Operation, node
from xlfuncs.calc.spelling import as_spelt
from xlfuncs.calc.table import Column

_CELL_BY_CELL = {*"+-*/^<>=", "<=", ">=", "<>", "ABS", "CEILING", "FV"}


def on_ranges(formula: Expr, columns: Set[Column], range_of: Callable[[Column], Expr]) -> Expr:
    """Each of those columns becomes its range. All else is the same in every row."""
    spelt = as_spelt(formula)
    if isinstance(spelt, Column) and spelt in columns:
        return range_of(spelt)
    if not isinstance(spelt, Operation):
        return formula
    parts = [on_ranges(each, columns, range_of) for each in spelt.operands]
    varies = [new is not old for new, old in zip(parts, spelt.operands, strict=True)]
    if not any(varies):
        return formula
    if spelt.name in _CELL_BY_CELL or (spelt.name == "IF" and not varies[0]):
        return Operation(spelt.name, spelt.apply, *parts)
    if spelt.name == "IF":
        holds, then, otherwise = parts
        return holds * then if _is_zero(otherwise) else holds * then + (node(1) - holds) * otherwise
    if spelt.name not in ("MAX", "MIN"):
        raise TypeError(f"{spelt.name} does not work cell by cell")
    low, high = parts if spelt.name == "MAX" else parts[::-1]
    second = (high > low) * parts[1]
    return second if _is_zero(parts[0]) else second + (high <= low) * parts[0]


def _is_zero(expr: Expr) -> bool:
    return type(expr) is Literal and expr.value == 0
