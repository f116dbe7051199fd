"""Turns an expression into Python code for one row, which is much faster than a call for each operation.

The code holds only operators and generated names. Values are passed in, never spelt.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import count
from typing import Any, cast

from xlfuncs.calc.expression import (
    Expr,
    Literal,
    Operation,
    all_of,
    any_of,
    is_number,
    item,
    larger,
    round_up,
    smaller,
)


class Code(str):
    """A Python expression for one row."""


def _meaning(operation: Expr) -> object:
    """Operations of one name can differ, so they are told apart by what they apply."""
    assert isinstance(operation, Operation)
    return getattr(operation.apply, "__code__", operation.apply)


_X = Literal(0)
_DIVISION = _meaning(_X / _X)
# Operands are {0} and {1}; {a} and {b} are spare variables.
_ARITHMETIC = {
    _meaning(_X + _X): "{0} + {1}",
    _meaning(_X - _X): "{0} - {1}",
    _meaning(_X * _X): "{0} * {1}",
    _DIVISION: "{0} / {b} if ({b} := {1}) else nan",
    _meaning(_X < _X): "{0} < {1}",
    _meaning(_X > _X): "{0} > {1}",
    _meaning(_X <= _X): "{0} <= {1}",
    _meaning(_X >= _X): "{0} >= {1}",
    _meaning(_X.equals(_X)): "{0} == {1}",
    _meaning(_X.differs(_X)): "{0} != {1}",
}
_IF = "{1} if {0} else {2}"
_ROUND_UP = cast(Operation, round_up(_X))
_WITH_TWO_OPERANDS = {
    _meaning(smaller(_X, _X)): "{b} if ({a} := {0}) > ({b} := {1}) else {a}",
    _meaning(larger(_X, _X)): "{b} if ({a} := {0}) < ({b} := {1}) else {a}",
    # Adding 2^52 rounds to a whole number. An amount that may be a hair above one needs the exact way.
    _meaning(_ROUND_UP): "{b} if ({b} := ({a} := {0}) + 0.499 + 2.0**52 - 2.0**52) >= {a} "
    "and {a} < 1e11 else round_up({a}, {1})",
}
_LOOKING = {_meaning(item(_X, _X)): "{0}[int({1}) - 1]", _meaning(is_number(_X)): "type({0}) in (float, int)"}
_LOGIC = {_meaning(all_of(_X)): " and ", _meaning(any_of(_X)): " or "}


class RowCode:
    """`look_up` gives a leaf's value if that is the same in every row, or else its Code."""

    def __init__(self, look_up: Callable[[Expr], Any]) -> None:
        self._look_up = look_up
        self._constants: dict[str, Any] = {}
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
        # As parameters, the constants are locals, which Python reads fastest.
        source = "\n    ".join((f"def run({', '.join((*self._constants, parameter))}):", *lines))
        return partial(_compiled(source), *self._constants.values())

    def _applying(self, operation: Operation, operands: list[Any]) -> str:
        meaning = _meaning(operation)
        if template := _IF if operation.name == "IF" else _ARITHMETIC.get(meaning):
            # Python's arithmetic is quickest when both sides are floats.
            operands = [float(operand) if type(operand) is int else operand for operand in operands]
        codes = [operand if type(operand) is Code else self._constant(operand) for operand in operands]
        if meaning is _DIVISION and codes[1].isidentifier():
            template = "{0} / {1} if {1} else nan"
        if template and "{b}" not in template:
            return template.format(*codes)
        if len(codes) == 2 and (template := template or _WITH_TWO_OPERANDS.get(meaning)):
            return template.format(*codes, a=self.variable(), b=self.variable())
        if meaning in _LOOKING:
            return _LOOKING[meaning].format(*codes)
        if meaning in _LOGIC:
            return f"True if {_LOGIC[meaning].join(codes)} else False"
        return f"{self._constant(operation.apply)}({', '.join(codes)})"

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants[name] = value
        return name


@lru_cache(maxsize=2048)
def _compiled(source: str) -> Any:
    """Formulas of one shape share their code, and compiling takes longer than a short column does."""
    namespace: dict[str, Any] = {"nan": math.nan, "round_up": _ROUND_UP.apply}
    exec(source, namespace)
    return namespace["run"]
