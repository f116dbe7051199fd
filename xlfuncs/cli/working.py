"""`calc --explain` in the terminal: only the lines that the call's answer rests on."""

import re
import sys
from collections.abc import Sequence

from xlfuncs.calc.expression import Expr, Operation, Value
from xlfuncs.calc.function import Function
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Line, Source, Step
from xlfuncs.calc.spelling import Reference
from xlfuncs.calc.units import SIZES, Unit, format_bytes
from xlfuncs.cli.terminal import print_paragraph
from xlfuncs.explain import WorkedCall

_INDENT = "    "
_UNSPOKEN = (Unit.COUNT, Unit.MONEY, Unit.NONE)
_SKIPPED = Reference("...", None)


def as_text(value: Value, number_format: str = "") -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return value if isinstance(value, str) else format(value, number_format)


def with_unit(value: Value, unit: Unit) -> str:
    if isinstance(value, str | bool):
        return as_text(value)
    if unit is Unit.SHARE:
        return f"{value * 100:.13g}%"
    text = as_text(value, ",.15g") + ("" if unit in _UNSPOKEN else f" {unit}")
    return f"{text} ({format_bytes(value)})" if unit is Unit.BYTES and abs(value) >= SIZES["KB"] else text


def print_working(function: Function, values: Sequence[object]) -> None:
    call = _ShortenedCall(function, values)
    used = set(call.given) if function.step is None else call.lines_used(function.step)
    sources: dict[Source, int] = {}
    print()
    for line, row in call.rows().items():
        if line not in used or row.value == "":
            continue
        text = f"{line.name if isinstance(line, Input) else line.label} = {with_unit(row.value, line.unit)}"
        if isinstance(line, Input) and line not in call.typed:
            text += ", by default"
        if line.source:
            text += f" [{sources.setdefault(line.source, len(sources) + 1)}]"
        print_paragraph(text)
        if isinstance(line, Step):
            print_paragraph(row.working, _INDENT)
        if line.assumes:
            print_paragraph(f"Our assumption: {line.assumes}", _INDENT)
    print()
    if unused := [line.name for line in call.given if line in call.typed - used]:
        print_paragraph(f"This call does not use {', '.join(unused)}.")
    for source, number in sources.items():
        print_paragraph(f"{source}.", f"[{number}] ")
    own = "A step with no number is our own arithmetic." if sources else "The arithmetic is our own."
    if function.step is None:
        print_paragraph(" ".join(function.description.split()))
    elif any(isinstance(line, Step) and not line.source for line in used):
        print_paragraph(own)


class _ShortenedCall(WorkedCall):
    def lines_used(self, expr: Expr) -> set[Line]:
        if isinstance(expr, Step):
            return {expr} | self.lines_used(expr.formula)
        if isinstance(expr, Operation):
            return {line for operand in self._deciding(expr) for line in self.lines_used(operand)}
        return {expr} if isinstance(expr, Line) else set()

    def working(self, step: Step) -> str:
        text = self._spelt(step.name, self._without_skipped_branches(step.formula))
        # A terminal wraps only at spaces.
        return re.sub(r",|(?<![\d.]E)\+", _spaced, text) if sys.stdout.isatty() else text

    def _deciding(self, operation: Operation) -> Sequence[Expr]:
        """Not a branch that it skips, what it multiplies by 0, or a step that only the defaults make 0."""
        operands = operation.operands
        if operation.name == "IF":
            return operands[0], operands[1 if self.values[operands[0]] else 2]
        if operation.name == "CHOOSE":
            return operands[0], operands[int(self.values[operands[0]])]
        if operation.name == "*":
            return [operand for operand in operands if self.values[operand] == 0] or operands
        if operation.name == "+":
            return [operand for operand in operands if not self._is_off_by_default(operand)]
        return operands

    def _is_off_by_default(self, expr: Expr) -> bool:
        return isinstance(expr, Step) and self.values[expr] == 0 and not self.lines_used(expr) & self.typed

    def _without_skipped_branches(self, expr: Expr) -> Expr:
        if type(expr) is not Operation:
            return expr
        shown = {id(each) for each in (self._deciding(expr) if expr.name == "IF" else expr.operands)}
        operands = (
            self._without_skipped_branches(each) if id(each) in shown or not each.operands else _SKIPPED
            for each in expr.operands
        )
        return Operation(expr.name, expr.apply, *operands)


def _spaced(sign: re.Match[str]) -> str:
    return ", " if sign[0] == "," else " + "
