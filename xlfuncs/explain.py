"""The working behind one call: symbols, then numbers, then the result."""

from collections.abc import Sequence
from typing import NamedTuple

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Value
from xlfuncs.calc.function import Function
from xlfuncs.calc.inputs import Input, is_blank
from xlfuncs.calc.model import Constant, Line, Step
from xlfuncs.calc.spelling import spell, spell_value
from xlfuncs.calc.units import plain
from xlfuncs.catalogue import find_function
from xlfuncs.errors import SizingError


class Working(NamedTuple):
    step: str
    working: str
    value: Value
    unit: str
    source: str


def SIZING_EXPLAIN(function: str, *arguments: object) -> list[list[Value]]:
    """The step, working, value, unit and source behind one call; for a bad call, what is wrong.

    function: The name of a sizing function, such as "MLOAD_LOG_BYTES".
    arguments: That function's arguments, in order.

    The first row is the header, and the last is the result.
    """
    try:
        chosen = find_function(function)
        rows = explain(chosen, chosen.bind(arguments, {}))
    except SizingError as error:
        rows = [Working("Problem", str(error), error.code, "", "")]
    return [list(Working._fields), *map(list, rows)]


def symbols(step: Step) -> str:
    """A step's formula in the names of its inputs and earlier steps."""
    return spell(
        step.formula, lambda line: spell_value(line.value) if isinstance(line, Constant) else line.name
    )


def explain(function: Function, values: Sequence[object]) -> list[Working]:
    """A row for each argument, constant and step. The last is the result."""
    result = function(*values)
    rows = list(workings(function, values).values())
    if function.step is not None:
        return rows
    return [*rows, Working("Result", function.name, result, "", " ".join(function.description.split()))]


def workings(function: Function, values: Sequence[object]) -> dict[Line, Working]:
    given = read_arguments(function, values)
    typed = {line for line, value in zip(given, values, strict=True) if not is_blank(value)}
    evaluation = Evaluation(given)

    def row(line: Line) -> Working:
        value = evaluation[line]
        if isinstance(line, Step):
            numbers = spell(line.formula, lambda used: spell_value(evaluation[used]))
            working, source = f"{line.name} = {symbols(line)} = {numbers}", line.credit
        elif isinstance(line, Input):
            working, source = line.name, "Given." if line in typed else "Default."
            source += f" {line.credit}" if line.assumes else ""
        else:
            working, source = "constant", line.credit
        return Working(line.label, working, "" if value is None else plain(value), line.unit.value, source)

    others = sorted(
        (line for line in function.lines if line not in given), key=lambda line: isinstance(line, Step)
    )
    return {line: row(line) for line in (*given, *others)}


def read_arguments(function: Function, values: Sequence[object]) -> dict[Input, Value | None]:
    pairs = zip(function.arguments, values, strict=True)
    return {argument.input: argument.read(value) for argument, value in pairs}
