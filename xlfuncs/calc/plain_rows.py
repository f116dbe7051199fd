"""The quick way through long columns: one loop checks each row's numbers and works out all its steps."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, Operation
from xlfuncs.calc.function import Function
from xlfuncs.calc.inputs import Number
from xlfuncs.calc.model import Line, Step, lines_behind
from xlfuncs.calc.row_code import Code, RowCode
from xlfuncs.calc.units import TOO_LARGE
from xlfuncs.errors import SizingError

Column: TypeAlias = list[list[Any]]
_NEUTRAL = {"+": 0, "*": 1}
# A row that fails a test leaves the inner loop, which then goes on from the next. So a good row, which
# meets no handler and hardly a jump, costs the least.
_LOOP = """\
results, left, rows, is_integer = [], [], zip(*columns), float.is_integer
while True:
    try:
        for {cells} in rows:
            {body}
            results.append([{result}])
        else:
            return results, left
    except TypeError:
        pass
    left.append(len(results))
    results.append([""])"""
_BODY_INDENT = " " * 12


def plain_rows(function: Function, columns: Sequence[Column]) -> tuple[Column, list[int]] | None:
    """The results, and the rows left empty since they hold more than valid floats or give an error.

    Columns are lists of one-cell rows, as Excel has them; one of a single row stands for all.
    None means that this way does not suit the call at all.
    """
    if function.step is None:
        return None
    loop = _Loop()
    for argument, column in zip(function.arguments, columns, strict=True):
        if len(column) == 1:
            try:
                loop.known[argument.input] = argument.read(column[0][0])
            except SizingError:
                return None
        elif isinstance(argument.input, Number):
            loop.take(argument.input, column)
        else:
            return None
    steps = [line for line in function.lines if isinstance(line, Step)]
    covered = {loop.lower_bound(step.formula) for step in steps}
    formulas = [step.formula for step in steps] + [step.requires.holds for step in steps if step.requires]
    uses = Counter(leaf for formula in formulas for leaf in formula.leaves())
    loop.unnamed = {step for step in covered if uses[step] == 1}
    for step in steps:
        if step not in covered:
            loop.require(step < TOO_LARGE)
        if step.requires:
            loop.require(step.requires.holds)
    return loop.run(function.step)


class _Loop:
    def __init__(self) -> None:
        self.known: dict[Expr, Any] = {}
        self.unnamed: set[Expr] = set()  # Steps that are used once, and need no variable.
        self._code = RowCode(self._look_up)
        self._columns: dict[Code, Column] = {}
        self._body: list[str] = []
        self._tests: list[str] = []  # Those that are not in the body yet.
        self._always_fails = False

    def take(self, number: Number, column: Column) -> None:
        cell = self.known[number] = self._code.variable()
        self._columns[cell] = column
        # is_integer does both tests: it raises TypeError for all but floats.
        self._tests.append(f"is_integer({cell})" if number.whole else f"type({cell}) is float")
        self.require(number >= number.least if number.least > -TOO_LARGE else number > -TOO_LARGE)
        self.require(number <= number.most if number.most < TOO_LARGE else number < TOO_LARGE)

    def require(self, condition: Expr) -> None:
        holds = self._code.fold(condition)
        if isinstance(holds, Code):
            self._tests.append(holds)
        elif not holds:
            self._always_fails = True

    def lower_bound(self, expr: Expr) -> Expr:
        """What `expr` only adds to or multiplies, so that it is too large whenever that is."""
        if isinstance(expr, Operation) and expr.name in _NEUTRAL:
            for operand, other in (expr.operands, expr.operands[::-1]):
                lines = lines_behind(leaf for leaf in other.leaves() if isinstance(leaf, Line))
                varies = any(isinstance(self.known.get(line), Code) for line in lines)
                if not varies and self._code.fold(other) >= _NEUTRAL[expr.name]:
                    return self.lower_bound(operand)
        return expr

    def run(self, step: Step) -> tuple[Column, list[int]] | None:
        result = self._look_up(step)
        if self._always_fails or not isinstance(result, Code):
            return None
        self._write_tests()
        source = _LOOP.format(
            cells="".join(f"({cell},), " for cell in self._columns),
            body=f"\n{_BODY_INDENT}".join(self._body),
            result=result,
        )
        run = self._code.function("columns", *source.splitlines())
        answer: tuple[Column, list[int]] = run(self._columns.values())
        self._columns.clear()  # This object is in a cycle, which would keep them alive.
        return answer

    def _write_tests(self) -> None:
        if self._tests:
            self._body.append(f"if not ({' and '.join(self._tests)}): break")
            self._tests.clear()

    def _look_up(self, leaf: Expr) -> Any:
        if leaf not in self.known:
            value = self._code.fold(leaf.formula) if isinstance(leaf, Step) else Evaluation()[leaf]
            if isinstance(value, Code) and leaf not in self.unnamed:
                variable = self._code.variable()
                self._write_tests()
                self._body.append(f"{variable} = {value}")
                value = variable
            self.known[leaf] = value
        return self.known[leaf]
