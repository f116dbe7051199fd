"""A small tree of arithmetic. Each operation knows its Excel name and its Python meaning."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn, TypeAlias

Value: TypeAlias = float | str | bool
Operand: TypeAlias = "Expr | Value | tuple[Value, ...]"


class Expr:
    """Python's operators on a node build a larger node; they calculate nothing."""

    operands: tuple[Expr, ...] = ()

    def __add__(self, other: Operand) -> Expr:
        return Operation("+", operator.add, self, other)

    def __sub__(self, other: Operand) -> Expr:
        return Operation("-", operator.sub, self, other)

    def __mul__(self, other: Operand) -> Expr:
        return Operation("*", operator.mul, self, other)

    def __truediv__(self, other: Operand) -> Expr:
        return Operation("/", _divide, self, other)

    def __pow__(self, other: Operand) -> Expr:
        return Operation("^", _power, self, other)

    def __le__(self, other: Operand) -> Expr:
        return Operation("<=", operator.le, self, other)

    def __lt__(self, other: Operand) -> Expr:
        return Operation("<", operator.lt, self, other)

    def __gt__(self, other: Operand) -> Expr:
        return Operation(">", operator.gt, self, other)

    def __ge__(self, other: Operand) -> Expr:
        return Operation(">=", operator.ge, self, other)

    def equals(self, other: Operand) -> Expr:
        return Operation("=", operator.eq, self, other)

    def differs(self, other: Operand) -> Expr:
        return Operation("<>", operator.ne, self, other)

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula has no truth value yet: use if_, smaller or larger")

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("== would compare the formulas, not their values: use equals")

    __hash__ = object.__hash__

    def leaves(self) -> Iterator[Expr]:
        """The literals and named lines that this node is made of."""
        if not self.operands:
            yield self
        for operand in self.operands:
            yield from operand.leaves()


class Literal(Expr):
    def __init__(self, value: Any) -> None:
        self.value = value


class Operation(Expr):
    """`name` is an Excel operator or function; `apply` does the same to Python values."""

    def __init__(self, name: str, apply: Callable[..., Any], *operands: Operand) -> None:
        self.name = name
        self.apply = apply
        self.operands = tuple(map(node, operands))


def node(operand: Operand) -> Expr:
    return operand if isinstance(operand, Expr) else Literal(operand)


def if_(condition: Expr, then: Operand, otherwise: Operand) -> Expr:
    return Operation("IF", lambda holds, yes, no: yes if holds else no, condition, then, otherwise)


def all_of(*conditions: Expr) -> Expr:
    return Operation("AND", lambda *held: all(held), *conditions)


def any_of(*conditions: Expr) -> Expr:
    return Operation("OR", lambda *held: any(held), *conditions)


def is_number(value: Expr) -> Expr:
    return Operation("ISNUMBER", lambda held: type(held) in (int, float), value)


def item(cells: Expr, number: Expr) -> Expr:
    return Operation("INDEX", lambda values, place: values[int(place) - 1], cells, number)


def logarithm(amount: Expr) -> Expr:
    return Operation("LN", lambda value: math.log(value) if value > 0 else math.nan, amount)


def exponential(amount: Expr) -> Expr:
    return Operation("EXP", lambda value: _power(math.e, value), amount)


def smaller(first: Operand, second: Operand) -> Expr:
    return Operation("MIN", min, first, second)


def larger(first: Operand, second: Operand) -> Expr:
    return Operation("MAX", max, first, second)


def round_up(amount: Expr) -> Expr:
    # LibreOffice's ROUNDUP drops a remainder from about 1e12; its CEILING does not.
    return Operation("CEILING", _ceiling, amount, 1)


def round_down(amount: Expr) -> Expr:
    return Operation("FLOOR", _floor, amount, 1)


def rounded(amount: Expr, decimals: int) -> Expr:
    return Operation("ROUND", round_half_up, amount, decimals)


def lookup(key: Expr, table: Mapping[str, Operand]) -> Expr:
    position = Operation("MATCH", lambda value, keys, _: keys.index(value) + 1, key, tuple(table), 0)
    return Operation("CHOOSE", lambda number, *values: values[number - 1], position, *table.values())


def _divide(dividend: float, divisor: float) -> float:
    # A column is evaluated whole, the branches that IF discards included.
    return dividend / divisor if divisor else math.nan


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return math.inf


# Spreadsheets round the 15-digit value, so that 100 * 1.1 goes up to 110, not 111. Only a value next to
# a whole number needs that slow step. Amounts are never negative.
def _ceiling(amount: float, _significance: int) -> float:
    # Floats from 2^52 up hold no fraction, so this rounds, and much faster than % or round().
    nearest = amount + 2.0**52 - 2.0**52
    if nearest >= amount:
        return nearest
    if amount - nearest > amount * 1e-14:
        return nearest + 1.0
    return -(-float(f"{amount:.15g}") // 1.0)


def _floor(amount: float, _significance: int) -> float:
    return float(f"{amount:.15g}") // 1.0


def round_half_up(value: float, decimals: int) -> float:
    scale = 10.0**decimals
    return math.copysign((float(f"{abs(value) * scale:.15g}") + 0.5) // 1 / scale, value)
