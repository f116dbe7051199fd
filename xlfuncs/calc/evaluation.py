"""Evaluates expressions a column at a time. A list is a column; anything else stands for every row."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from xlfuncs.calc.expression import Expr, Literal, Operation
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Constant, Line, Step
from xlfuncs.calc.units import TOO_LARGE
from xlfuncs.errors import OUT_OF_RANGE, SizingError, quoted

_INLINE = {name: f"({{}} {name} {{}})" for name in ("+", "-", "*", "<", ">", "<=", ">=")}
_INLINE |= {
    "=": "({} == {})",
    "<>": "({} != {})",
    "/": "({0} / {1} if {1} else nan)",
    "IF": "({1} if {0} else {2})",
}


class _Code(str):
    """A Python expression for one row."""


class _Loop:
    """One comprehension for a whole formula, which is faster than one for each operation.

    Its code holds only operators and generated names. Values are passed in, never spelt.
    """

    def __init__(self) -> None:
        self._columns: dict[str, list[Any]] = {}
        self._constants: dict[str, Any] = {"nan": math.nan}

    def cell_of(self, column: list[Any]) -> _Code:
        name = f"cell_{id(column)}"
        self._columns[name] = column
        return _Code(name)

    def applying(self, operation: Operation, operands: list[Any]) -> _Code:
        codes = [operand if isinstance(operand, _Code) else self._constant(operand) for operand in operands]
        if operation.name in _INLINE:
            # Python's arithmetic is quickest when both sides are floats.
            for code, operand in zip(codes, operands, strict=True):
                if type(operand) is int:
                    self._constants[code] = float(operand)
            return _Code(_INLINE[operation.name].format(*codes))
        return _Code(f"{self._constant(operation.apply)}({', '.join(codes)})")

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants[name] = value
        return name

    def run(self, code: _Code) -> Any:
        columns = list(self._columns.values())
        rows = columns[0] if len(columns) == 1 else zip(*columns, strict=True)
        return eval(f"[{code} for {', '.join(self._columns)} in rows]", {"rows": rows, **self._constants})


class Evaluation:
    """The value of any expression over the given inputs. Each step is worked out once."""

    def __init__(self, inputs: Mapping[Any, Any] | None = None) -> None:
        self._values: dict[Expr, Any] = dict(inputs or {})

    def __getitem__(self, expr: Expr) -> Any:
        if isinstance(expr, Operation):
            return self._apply(expr)
        if isinstance(expr, Literal | Constant):
            return expr.value
        if expr not in self._values:
            if isinstance(expr, Step):
                self._values[expr] = self[expr.formula]
            elif isinstance(expr, Input) and expr.default is not None:
                return expr.default
        return self._values[expr]

    def _apply(self, operation: Operation) -> Any:
        loop = _Loop()
        result = self._fold(operation, loop)
        return loop.run(result) if isinstance(result, _Code) else result

    def _fold(self, expr: Expr, loop: _Loop) -> Any:
        """The value if it is the same in every row, or else the code that gives one row's."""
        if not isinstance(expr, Operation):
            value = self[expr]
            return loop.cell_of(value) if isinstance(value, list) else value
        first = self._fold(expr.operands[0], loop)
        if expr.name == "IF" and not isinstance(first, _Code):
            return self._fold(expr.operands[1 if first else 2], loop)
        operands = [first, *(self._fold(operand, loop) for operand in expr.operands[1:])]
        if _Code in map(type, operands):
            return loop.applying(expr, operands)
        return expr.apply(*operands)

    def column(self, expr: Expr, height: int) -> list[Any]:
        value = self[expr]
        return value if isinstance(value, list) else [value] * height

    def faults(self, lines: Iterable[Line], height: int) -> dict[int, SizingError]:
        """The rows, by position, in which a step's requirement fails or its value cannot be exact."""
        found: dict[int, SizingError] = {}
        for step in lines:
            if not isinstance(step, Step):
                continue
            if step.requires:
                subject, rule, holds = step.requires[:3]
                given = self.column(subject, height)
                for row, held in enumerate(self.column(holds, height)):
                    if not held:
                        message = f"{subject.name} must be {rule}, not {quoted(given[row])}"
                        found.setdefault(row, SizingError(message, OUT_OF_RANGE))
            value = self[step]
            # Steps are never negative, so one sum clears a whole column.
            if not (sum(value) if isinstance(value, list) else value) < TOO_LARGE:
                for row, amount in enumerate(self.column(step, height)):
                    if not amount < TOO_LARGE:
                        message = f"{step.label} comes to {amount:.3g}, past the 15 digits of a spreadsheet"
                        found.setdefault(row, SizingError(message, OUT_OF_RANGE))
        return found
