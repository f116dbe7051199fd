"""`xlfuncs calc`"""

import re
from argparse import ArgumentParser, Namespace

from xlfuncs.calc.expression import Value
from xlfuncs.calc.function import Function
from xlfuncs.catalogue import find_function
from xlfuncs.cli import BAD_INPUT
from xlfuncs.cli.options import add_json
from xlfuncs.cli.terminal import complain, print_json, print_paragraph, visible
from xlfuncs.errors import SizingError
from xlfuncs.explain import Working, explain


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
    steps = explain(function, values) if args.explain else []
    if args.json:
        answer = {
            "function": function.name,
            "value": result,
            "unit": "" if function.step is None else function.step.unit,
        }
        print_json(answer | ({"steps": [step._asdict() for step in steps]} if args.explain else {}))
    elif args.explain:
        _print_steps(steps)
    else:
        print(visible(_shown(result)))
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


def _print_steps(steps: list[Working]) -> None:
    for step in steps:
        unit = step.unit if step.unit not in ("count", "yes/no", "share") else ""
        print_paragraph(f"{step.step} = {_shown(step.value, ',')} {unit}".rstrip())
        print_paragraph(step.working, "    ")
        print_paragraph(step.source, "    ")
