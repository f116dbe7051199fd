"""The tables in docs/ that come from the definitions. Each stands between two comments that name it."""

import re

from xlfuncs.calc.model import Constant, Step, lines_behind
from xlfuncs.calc.spelling import spell_value
from xlfuncs.catalogue import FUNCTIONS, SYSTEMS, VENDORS
from xlfuncs.explain import symbols
from xlfuncs.plan.outlook import RESULTS
from xlfuncs.systems.informix.onutil import FIRST_CHUNK

_JOB_LINES = [line for system in SYSTEMS.values() for line in system.lines]
_FUNCTION_LINES = [line for function in FUNCTIONS.values() for line in function.lines]
_LINES = list(dict.fromkeys([*_JOB_LINES, *_FUNCTION_LINES, FIRST_CHUNK, *lines_behind(RESULTS)]))


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


def functions():
    def row(function):
        example = function.example
        vendor = " **V**" if example.printed else ""
        return (
            f"`{function}`",
            function.summary,
            f"`{function.example_call}` = `{spell_value(example.result)}`{vendor}",
        )

    return "\n".join(
        f"### {vendor.title}\n\n" + _table(["Function", "Gives", "Example"], map(row, vendor.functions))
        for vendor in VENDORS
    )


def arguments():
    helps = {(each.name, each.input.help) for function in FUNCTIONS.values() for each in function.arguments}
    return _table(["Argument", "Meaning and rule"], ((f"`{name}`", text) for name, text in sorted(helps)))


def systems():
    def names(lines):
        return ", ".join(
            f"`{line.name}`" + ("" if line.default is None else f"={spell_value(line.default)}")
            for line in lines
        )

    rows = [
        (
            f"`{system.name}`",
            names(line for line in system.inputs if line.default is None),
            names(line for line in system.inputs if line.default is not None),
            system.unit,
        )
        for system in SYSTEMS.values()
    ]
    return _table(["System", "Required", "Optional, with default", "Counts"], rows)


def steps():
    models = {}
    for line in _LINES:
        if isinstance(line, Step):
            models.setdefault(line.owner.__doc__.rstrip("."), []).append(line)
    return "\n".join(
        f"### {model}\n\n"
        + _table(
            ["Step", "Formula", "Whose"],
            ((step.label, f"`{step.name} = {symbols(step)}`", _whose(step)) for step in lines),
        )
        for model, lines in models.items()
    )


def _whose(step):
    return ("Vendor's, as we read it" if step.assumes else "Vendor's") if step.source else "Ours"


def constants():
    rows = (
        (
            line.label,
            f"{line.value:,}",
            ("Our assumption, based on " if line.assumes else "") + str(line.source),
        )
        for line in _LINES
        if isinstance(line, Constant)
    )
    return _table(["Constant", "Value", "Source"], rows)


def assumptions():
    stated = {line.assumes: line.label for line in _LINES if line.assumes}
    stated |= {text: topic for v in VENDORS for topic, texts in v.assumptions.items() for text in texts}
    return _table(["Where", "We assume"], ((label, text) for text, label in stated.items()))


def with_current_tables(page):
    def fresh(match):
        return f"{match[1]}{globals()[match[2]]()}{match[3]}"

    return re.sub(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", fresh, page, flags=re.DOTALL)
