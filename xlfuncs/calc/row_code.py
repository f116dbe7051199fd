"""Turns an expression into Python code for one row, which is much faster than a call for each operation.

The code holds only operators and generated names. Values are passed in, never spelt.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from xlfuncs.calc.expression import Expr, Literal, Operation, all_of, any_of, larger, round_up, smaller


class Code(str):
    """A Python expression for one row."""


def _meaning(operation: Expr) -> object:
    """Operations of one name can differ, so they are told apart by what they apply."""
    assert isinstance(operation, Operation)
    return getattr(operation.apply, "__code__", operation.apply)


_X = Literal(0)
# Operands are {0} and {1}; {a} and {b} are spare variables.
_ARITHMETIC = {
    _meaning(_X + _X): "{0} + {1}",
    _meaning(_X - _X): "{0} - {1}",
    _meaning(_X * _X): "{0} * {1}",
    _meaning(_X / _X): "{0} / {b} if ({b} := {1}) else nan",
    _meaning(_X < _X): "{0} < {1}",
    _meaning(_X > _X): "{0} > {1}",
    _meaning(_X <= _X): "{0} <= {1}",
    _meaning(_X >= _X): "{0} >= {1}",
    _meaning(_X.equals(_X)): "{0} == {1}",
    _meaning(_X.differs(_X)): "{0} != {1}",
}
_EXTREMES = {
    _meaning(smaller(_X, _X)): "{b} if ({a} := {0}) > ({b} := {1}) else {a}",
    _meaning(larger(_X, _X)): "{b} if ({a} := {0}) < ({b} := {1}) else {a}",
}
_LOGIC = {_meaning(all_of(_X)): " and ", _meaning(any_of(_X)): " or "}
_ROUND_UP = _meaning(round_up(_X))
# {b} is the nearest whole number. Only an amount a hair above it needs the slow, exact rounding.
_ROUND_UP_CODE = (
    "{b} if ({b} := ({a} := {0}) + 2.0**52 - 2.0**52) >= {a} "
    "else {b} + 1.0 if {a} - {b} > {a} * 1e-14 else {apply}({a}, {1})"
)


class RowCode:
    """`look_up` gives a leaf's value if that is the same in every row, or else its Code."""

    def __init__(self, look_up: Callable[[Expr], Any]) -> None:
        self._look_up = look_up
        self._constants: dict[str, Any] = {"nan": math.nan}
        self._numbers = count()

    def fold(self, expr: Expr) -> Any:
        """The value if it is the same in every row, or else the code that gives one row's."""
        if not isinstance(expr, Operation):
            return self._look_up(expr)
        first = self.fold(expr.operands[0])
        if expr.name == "IF" and not isinstance(first, Code):
            return self.fold(expr.operands[1 if first else 2])
        operands = [first, *map(self.fold, expr.operands[1:])]
        return (
            Code(f"({self._applying(expr, operands)})")
            if Code in map(type, operands)
            else expr.apply(*operands)
        )

    def variable(self) -> Code:
        return Code(f"value_{next(self._numbers)}")

    def function(self, parameter: str, *lines: str) -> Any:
        """Compiles a function with these lines as its body."""
        namespace: dict[str, Any] = {}
        # As parameters, the constants are locals, which Python reads fastest.
        exec("\n    ".join((f"def run({', '.join(self._constants)}, {parameter}):", *lines)), namespace)
        return partial(namespace["run"], *self._constants.values())

    def _applying(self, operation: Operation, operands: list[Any]) -> str:
        meaning = _meaning(operation)
        template = "{1} if {0} else {2}" if operation.name == "IF" else _ARITHMETIC.get(meaning)
        if template:
            # Python's arithmetic is quickest when both sides are floats.
            operands = [float(operand) if type(operand) is int else operand for operand in operands]
        elif len(operands) == 2:
            template = _ROUND_UP_CODE if meaning is _ROUND_UP else _EXTREMES.get(meaning)
        apply, *codes = map(self._named, (operation.apply, *operands))
        if template:
            return template.format(*codes, a=self.variable(), b=self.variable(), apply=apply)
        if meaning in _LOGIC:
            return f"True if {_LOGIC[meaning].join(codes)} else False"
        return f"{apply}({', '.join(codes)})"

    def _named(self, operand: Any) -> Code:
        if isinstance(operand, Code):
            return operand
        name = self.variable()
        self._constants[name] = operand
        return name
