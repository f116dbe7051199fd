"""Spells a formula for one row so that it works on many rows at once.

MAX and MEDIAN would collapse a range. LibreOffice works an IF out cell by cell, which is slow.
So they become arithmetic, in which both branches must be numbers in every row.
"""

from collections.abc import Callable, Set

from xlfuncs.calc.expression import Expr, Literal, Operation, node
from xlfuncs.calc.formulas import absolute
from xlfuncs.calc.spelling import as_spelt
from xlfuncs.calc.table import Column

_CELL_BY_CELL = {*"+-*/^<>=", "<=", ">=", "<>", "INT", "FV"}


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
    if spelt.name == "MEDIAN":
        least, amount, most = parts
        return (absolute(amount - least) - absolute(amount - most) + (least + most)) / 2
    if spelt.name != "MAX":
        raise TypeError(f"{spelt.name} does not work cell by cell")
    first, second = parts
    if _is_zero(first):
        return (second > 0) * second
    return (second > first) * second + (second <= first) * first


def _is_zero(expr: Expr) -> bool:
    return type(expr) is Literal and expr.value == 0
