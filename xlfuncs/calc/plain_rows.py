"""The quick way through long columns: one loop checks each row's numbers and works out all its steps."""

from collections.abc import Sequence
from typing import Any

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr
from xlfuncs.calc.function import Function
from xlfuncs.calc.inputs import Number
from xlfuncs.calc.model import Step
from xlfuncs.calc.row_code import Code, RowCode
from xlfuncs.calc.units import TOO_LARGE
from xlfuncs.errors import SizingError

Column = list[list[Any]]


def plain_rows(function: Function, columns: Sequence[Column]) -> tuple[Column, list[int]] | None:
    """The results as a column, and the rows left empty since they hold more than valid floats.

    Columns are lists of one-cell rows, as Excel has them; one of a single row stands for all.
    None means that this way does not suit the call at all.
    """
    if function.step is None:
        return None
    known: dict[Expr, Any] = {}
    fixed = Evaluation()

    def look_up(leaf: Expr) -> Any:
        if isinstance(leaf, Step) and leaf not in known:
            value = known[leaf] = code.fold(leaf.formula)
            if isinstance(value, Code):
                known[leaf] = code.variable()
                steps.append(f"{known[leaf]} = {value}")
        return known[leaf] if leaf in known else fixed[leaf]

    code = RowCode(look_up)
    steps: list[str] = []
    valid: list[str] = []
    long: dict[Code, Column] = {}
    for argument, column in zip(function.arguments, columns, strict=True):
        line = argument.input
        if len(column) == 1:
            try:
                known[line] = argument.read(column[0][0])
            except SizingError:
                return None
        elif isinstance(line, Number):
            cell = known[line] = code.variable()
            long[cell] = column
            lower = line >= line.least if line.least > -TOO_LARGE else line > -TOO_LARGE
            upper = line <= line.most if line.most < TOO_LARGE else line < TOO_LARGE
            valid += [f"type({cell}) is float", code.fold(lower), code.fold(upper)]
            valid += [f"{cell}.is_integer()"] if line.whole else []
        else:
            return None

    checked = [line for line in function.lines if isinstance(line, Step)]
    rules = [code.fold(step < TOO_LARGE) for step in checked]
    rules += [code.fold(step.requires.holds) for step in checked if step.requires]
    result = look_up(function.step)
    if not all(rules) or not isinstance(result, Code):
        return None
    run = code.function(
        "columns",
        "results, left = [], []",
        f"for {''.join(f'({cell},), ' for cell in long)} in zip(*columns):",
        f"    if {' and '.join(valid)}:",
        *(f"        {step}" for step in steps),
        f"        if {' and '.join(rule for rule in rules if isinstance(rule, Code))}:",
        f"            results.append([{result}])",
        "            continue",
        "    left.append(len(results))",
        "    results.append([''])",
        "return results, left",
    )
    answer: tuple[Column, list[int]] = run(long.values())
    return answer
