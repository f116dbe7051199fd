"""`xlfuncs calc`"""

import re
import sys
from argparse import ArgumentParser, Namespace

from xlfuncs.calc.expression import Value
from xlfuncs.calc.function import Function
from xlfuncs.calc.inputs import Input, is_blank
from xlfuncs.calc.model import Source, Step
from xlfuncs.calc.units import SIZES, Unit, format_bytes
from xlfuncs.catalogue import find_function
from xlfuncs.cli import BAD_INPUT
from xlfuncs.cli.json_output import add_json, print_json
from xlfuncs.cli.terminal import complain, print_paragraph, visible
from xlfuncs.errors import SizingError
from xlfuncs.explain import explain, lines_used, workings

_INDENT = "    "
_UNSPOKEN = (Unit.COUNT, Unit.MONEY, Unit.NONE)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("function", metavar="NAME", help="a function from `xlfuncs list`")
    parser.add_argument("arguments", nargs="*", metavar="ARG", help="values in order, then name=value")
    parser.add_argument(
        "--explain", action="store_true", help="show each step, its source and our assumptions"
    )
    add_json(parser)


def run(args: Namespace) -> int:
    if args.function.upper() == "SIZING_EXPLAIN" and args.arguments:
        args.function, args.explain = args.arguments.pop(0), True
    function = find_function(args.function)
    values = _bind(function, args.arguments)
    problems = []
    for argument, value in zip(function.arguments, values, strict=True):
        try:
            argument.read(value)
        except SizingError as error:
            problems.append(f"{function.name}: {error}")
    if problems:
        complain("error", *problems)
        return BAD_INPUT
    result = function(*values)
    if args.json:
        answer: dict[str, object] = {
            "function": function.name,
            "value": result,
            "unit": "" if function.step is None else function.step.unit,
        }
        if args.explain:
            answer["steps"] = [step._asdict() for step in explain(function, values)]
        print_json(answer)
    elif args.explain:
        print_paragraph(f"{function.name} = {_readable(result, _unit(function))}")
        _print_working(function, values)
    else:
        print(visible(_readable(result, _unit(function)) if sys.stdout.isatty() else _shown(result)))
    return 0


def _bind(function: Function, words: list[str]) -> list[object]:
    values: list[object] = []
    named: dict[str, object] = {}
    for word in words:
        if not (match := re.fullmatch(r"([A-Za-z_]+)=(.*)", word, re.DOTALL)):
            values.append(word)
        elif match[1].lower() in named:
            raise SizingError(f"{match[1]} is given twice")
        else:
            named[match[1].lower()] = match[2]
    return function.bind(values, named)


def _shown(value: Value, number_format: str = "") -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return value if isinstance(value, str) else format(value, number_format)


def _unit(function: Function) -> Unit:
    if function.step is not None:
        return function.step.unit
    return Unit.BYTES if function.name.endswith("_BYTES") else Unit.NONE


def _readable(value: Value, unit: Unit) -> str:
    if isinstance(value, str | bool):
        return _shown(value)
    if unit is Unit.SHARE:
        return f"{value * 100:.13g}%"
    text = _shown(value, ",.15g") + ("" if unit in _UNSPOKEN else f" {unit}")
    return f"{text} ({format_bytes(value)})" if unit is Unit.BYTES and abs(value) >= SIZES["KB"] else text


def _print_working(function: Function, values: list[object]) -> None:
    rows, used = workings(function, values), lines_used(function, values)
    pairs = zip(function.arguments, values, strict=True)
    typed = {argument.input: value for argument, value in pairs if not is_blank(value)}
    sources: dict[Source, int] = {}
    print()
    for line, row in rows.items():
        if line not in used or row.value == "":
            continue
        text = f"{line.name if isinstance(line, Input) else line.label} = {_readable(row.value, line.unit)}"
        if isinstance(line, Input) and line not in typed:
            text += ", by default"
        if line.source:
            text += f" [{sources.setdefault(line.source, len(sources) + 1)}]"
        print_paragraph(text)
        if isinstance(line, Step):
            print_paragraph(row.working, _INDENT)
        if line.assumes:
            print_paragraph(f"Our assumption: {line.assumes}", _INDENT)
    print()
    if unused := [line.name for line in typed if line not in used]:
        print_paragraph(f"This call does not use {', '.join(unused)}.")
    for source, number in sources.items():
        print_paragraph(f"{source}.", f"[{number}] ")
    own = "A step with no number is our own arithmetic." if sources else "The arithmetic is our own."
    if function.step is None:
        print_paragraph(" ".join(function.description.split()))
    elif any(isinstance(line, Step) and not line.source for line in used):
        print_paragraph(own)
