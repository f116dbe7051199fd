"""Excel's lookup, date and text functions as expressions, so that each cell stores what it calculates."""

import math
import operator
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import chain
from typing import Any, NoReturn

from xlfuncs.calc.dates import add_months, from_serial
from xlfuncs.calc.expression import Expr, Operand, Operation, if_, larger, node, round_half_up, smaller
from xlfuncs.calc.spelling import Idiom, OnArrays, spelt_as
from xlfuncs.calc.table import BLANK, Cells

Test = tuple[Expr, str, Operand]
"""A range, a comparison and a bound. Only our own words are bounds: a user's name would be a pattern."""

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def in_sheet(name: str, *operands: Operand) -> Expr:
    """A function that looks at a sheet's own cells, and so has no meaning in Python."""

    def refuse(*_: object) -> NoReturn:
        raise TypeError(f"{name} is for a sheet to calculate")

    return Operation(name, refuse, *operands)


def added(*terms: Operand) -> Expr:
    return reduce(operator.add, map(node, terms)) if terms else node(0)


def if_error(value: Expr, otherwise: Operand) -> Expr:
    """Only an edited sheet has errors: a plan that was read has none."""
    return Operation("IFERROR", lambda held, _: held, value, otherwise)


def or_else(cell: Expr, default: Operand) -> Expr:
    return if_(cell.equals(BLANK), default, cell)


def only_if(gate: Expr, condition: Expr) -> Expr:
    """Both hold. Unlike AND, it does not look at a condition that may be an error while the gate is shut."""
    return if_(gate, condition, False)


def or_zero(cell: Expr) -> Expr:
    return Operation("N", lambda value: 0 if isinstance(value, str) else value, cell)


def absolute(amount: Expr) -> Expr:
    return Operation("ABS", abs, amount)


def whole_part(amount: Expr) -> Expr:
    return Operation("INT", math.floor, amount)


def remainder(amount: Expr, divisor: Operand) -> Expr:
    return Operation("MOD", operator.mod, amount, divisor)


def round_up_signed(amount: Expr) -> Expr:
    """As round_up, for an amount that may be negative, which CEILING refuses in some spreadsheets."""
    return Idiom(node(0) - in_sheet("INT", node(0) - amount), _signed_ceiling, amount)


def round_up_alike(amount: Expr) -> Expr:
    """From 2E12 LibreOffice's CEILING keeps floating-point noise, and a byte can order a whole unit."""
    decimals = node(14) - whole_part(in_sheet("LOG10", absolute(amount) + 1))
    spelling = round_up_signed(in_sheet("ROUND", amount, decimals))
    return Idiom(spelling, _signed_ceiling, amount)


def _signed_ceiling(amount: float) -> float:
    fraction = amount % 1
    if fraction > abs(amount) * 1e-14:  # Only a hair above a whole number needs the slow step.
        return -(-amount // 1.0) + 0.0
    return amount + 0.0 if not fraction and abs(amount) < 1e15 else -(-float(f"{amount:.15g}") // 1.0) + 0.0


def chosen(number: Expr, *values: Operand) -> Expr:
    return Operation("CHOOSE", lambda place, *options: options[int(place) - 1], number, *values)


def first_of(cases: Sequence[tuple[Expr, Operand]], otherwise: Operand) -> Expr:
    """The value of the first case whose condition holds."""
    result = node(otherwise)
    for condition, value in reversed(cases):
        result = if_(condition, value, result)
    return result


def months_after(start: Expr, months: Operand) -> Expr:
    return Operation("EDATE", add_months, start, months)


def date_part(name: str, day: Expr) -> Expr:
    """`name` is YEAR, MONTH or DAY."""
    part = operator.attrgetter(name.lower())
    return Operation(name, lambda serial: part(from_serial(serial)), day)


def count(cells: Expr) -> Expr:
    return Operation("COUNT", lambda values: len(values.ascending), cells)


def total(cells: Expr) -> Expr:
    return Operation("SUM", lambda values: math.fsum(values.ascending), cells)


def least(cells: Expr) -> Expr:
    return Operation("MIN", lambda values: values.ascending[0] if values.ascending else 0, cells)


def greatest(cells: Expr) -> Expr:
    return Operation("MAX", lambda values: values.ascending[-1] if values.ascending else 0, cells)


def nth_least(cells: Expr, number: Expr) -> Expr:
    return Operation("SMALL", lambda values, nth: values.ascending[int(nth) - 1], cells, number)


def position(wanted: Operand, cells: Expr) -> Expr:
    return Operation("MATCH", lambda value, values, _: values.rows_of[value][0] + 1, wanted, cells, 0)


def position_in_sorted(wanted: Expr, cells: Expr) -> Expr:
    """The last row whose number is not over the wanted one."""
    return Operation("MATCH", lambda value, values, _: bisect_right(values, value), wanted, cells, 1)


def between(least: Operand, amount: Expr, most: Operand) -> Expr:
    return larger(least, smaller(amount, most))


def clamped(least: Expr | int, amount: Expr, most: Expr) -> Expr:
    """As `between`, where `least` is never over `most`. Its spelling on ranges is short."""
    return spelt_as(in_sheet("MEDIAN", least, amount, most), between(least, amount, most))


def count_where(*tests: Test) -> Expr:
    return Operation("COUNTIFS", lambda *pairs: len(_passing(pairs)), *_criteria(tests))


def total_where(cells: Expr, *tests: Test) -> Expr:
    def add(values: Cells, *pairs: Any) -> float:
        return math.fsum(values[row] for row in _passing(pairs) if not isinstance(values[row], str))

    return Operation("SUMIFS", add, cells, *_criteria(tests))


def _criteria(tests: Sequence[Test]) -> list[Operand]:
    def criterion(sign: str, bound: Operand) -> Operand:
        return bound if sign == "=" else Operation("&", lambda *pair: pair, sign, bound)

    return list(chain.from_iterable((cells, criterion(sign, bound)) for cells, sign, bound in tests))


def _passing(pairs: Sequence[Any]) -> Sequence[int]:
    rows: Sequence[int] = range(len(pairs[0]))
    for cells, criterion in zip(pairs[::2], pairs[1::2], strict=True):
        if isinstance(criterion, tuple):
            holds: Callable[[Any, Any], bool] = _COMPARISONS[criterion[0]]
            rows = [
                row for row in rows if not isinstance(cells[row], str) and holds(cells[row], criterion[1])
            ]
        elif isinstance(rows, range):
            rows = cells.rows_of.get(criterion, [])
        else:
            rows = [row for row in rows if cells[row] == criterion]
    return rows


def greatest_where(keys: Expr, key: Operand, *weighted: tuple[Operand, Expr]) -> Expr:
    """The greatest weighted sum of ranges in the rows of one key, or 0. Excel 2016 has no MAXIFS."""

    def apply(cells: Cells, wanted: object, *pairs: Any) -> float:
        rows = cells.rows_of.get(wanted, ())
        terms = [
            [weight * values[row] for row in rows]
            for weight, values in zip(pairs[::2], pairs[1::2], strict=True)
        ]
        return max([0, *map(sum, zip(*terms, strict=True))])

    terms = added(
        *(cells if isinstance(weight, int) and weight == 1 else cells * weight for weight, cells in weighted)
    )
    spelling = in_sheet("MAX", keys.equals(key) * terms)
    return OnArrays(spelling, apply, keys, key, *chain.from_iterable(weighted))


def nth_least_where(cells: Expr, number: Expr, keys: Expr, *wanted: Operand) -> Expr:
    """Among the numbers in the rows that have one of the wanted keys."""

    def apply(values: Cells, nth: float, owners: Cells, *chosen: object) -> float:
        found = (values[row] for key in chosen for row in owners.rows_of.get(key, ()))
        return float(sorted(value for value in found if value != BLANK)[int(nth) - 1])

    spelling = in_sheet("SMALL", in_sheet("IF", added(*map(keys.equals, wanted)), cells, BLANK), number)
    return OnArrays(spelling, apply, cells, number, keys, *wanted)


def first_true(conditions: Expr) -> Expr:
    """The number of the first row in which a comparison of a range holds."""
    spelling = in_sheet("MATCH", True, conditions, 0)
    return OnArrays(spelling, lambda position: position, spelling)


def first_over(cells: Expr, bound: float) -> Expr:
    """The number of the first row that is over the bound. Text must not come before it."""

    def apply(values: Cells) -> int:
        return next(row for row, value in enumerate(values, 1) if value > bound)

    return OnArrays(in_sheet("MATCH", True, cells > bound, 0), apply, cells)


def first_where(keys: Expr, key: Operand, cells: Expr, wanted: Operand) -> Expr:
    """The number of the first row that has both."""
    spelling = in_sheet("MATCH", 1, keys.equals(key) * cells.equals(wanted), 0)
    return OnArrays(spelling, lambda *pairs: _passing(pairs)[0] + 1, keys, key, cells, wanted)


def joined(*parts: Operand) -> Expr:
    def join(*values: object) -> str:
        return "".join(value if isinstance(value, str) else f"{value:.15g}" for value in values)

    return Operation("&", join, *parts)


def start_of(text: Expr, length: int) -> Expr:
    return Operation("LEFT", lambda value, size: value[:size], text, length)


def length(text: Expr) -> Expr:
    return Operation("LEN", len, text)


def replaced(text: Expr, old: str, new: str) -> Expr:
    return Operation("SUBSTITUTE", str.replace, text, old, new)


def name_key(name: Expr) -> Expr:
    """A name as MATCH can look for it: it would take * ? and ~ for patterns, and 001 for a number."""
    key: Expr = Operation("LOWER", str.lower, name)
    for mark, stand_in in (("~", "¦t"), ("*", "¦s"), ("?", "¦q")):
        key = replaced(key, mark, stand_in)
    return joined("_", key)


# TEXT() would do for numbers and dates, but its format codes change with Excel's language.
def number_text(amount: Expr, decimals: Operand) -> Expr:
    def fixed(value: float, places: int) -> str:
        return f"{round_half_up(value, places):,.{int(places)}f}"

    return Operation("FIXED", fixed, amount, decimals)
