"""The tables in docs/ that come from the definitions. Each stands between two comments that name it."""

import inspect
import re
from importlib import import_module

from xlfuncs.calc.model import Constant, Step
from xlfuncs.calc.spelling import spell_value
from xlfuncs.catalogue import SYSTEMS, VENDORS
from xlfuncs.explain import symbols
from xlfuncs.plan.forecast.assumptions import ASSUMPTIONS

_VENDORS = {vendor.name: vendor for vendor in VENDORS}


def _lines(name):
    vendor = _VENDORS[name]
    reserves = [
        each.reserve for system in vendor.systems for each in system.demands if each.reserve is not None
    ]
    models = [*vendor.systems, *vendor.functions]
    return list(dict.fromkeys([*(line for model in models for line in model.lines), *reserves]))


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


def systems():
    rows = [
        (
            ", ".join(f"`{name}`" for name in (system.name, *system.other_names)),
            ", ".join(f"`{line.name}`" for line in system.inputs if line.default is None) or "None",
            *(
                ", ".join(f"`{each.role}`" for each in system.demands if each.lasts == lasts)
                for lasts in ("run", "kept")
            ),
        )
        for system in SYSTEMS.values()
    ]
    return _table(["System", "Required inputs", "Demands for the run", "Demands that are kept"], rows)


def _meaning(line):
    """Its help, less what functions.md says of every input."""
    text = re.sub(r", 0 or more| \(or TRUE or FALSE, or 1 or 0\)|\.$", "", line.help)
    for long, short in (("a whole number of", "whole"), ("a whole number", "integer"), ("a number of ", "")):
        text = text.replace(long, short)
    return text.removesuffix(": a number")


def inputs(name):
    """An input that several of the vendor's systems and functions define alike stands once."""
    vendor, users = _VENDORS[name], {}
    for system in vendor.systems:
        for line in system.inputs:
            default = "Required" if line.default is None else spell_value(line.default)
            users.setdefault((f"`{line.name}`", _meaning(line), default), []).append(f"`{system.name}`")
    if len(vendor.systems) == 1:
        table = _table(["Input", "Meaning and rule", "Default"], users)
    else:
        everywhere = len(vendor.systems)
        rows = (
            (*row, "All" if len(names) == everywhere else ", ".join(names)) for row, names in users.items()
        )
        table = _table(["Input", "Meaning and rule", "Default", "Systems"], rows)
    return f"{table}\n{arguments(name, {row[:2] for row in users})}"


def arguments(name, listed=frozenset()):
    rows = {
        (f"`{each.name}`", _meaning(each.input))
        for function in _VENDORS[name].functions
        for each in function.arguments
    }
    return _table(["Further argument" if listed else "Argument", "Meaning and rule"], sorted(rows - listed))


def formulas(name):
    lines, models = _lines(name), {}
    sources = list(dict.fromkeys(line.source for line in lines if line.source))

    def whose(line):
        if not line.source:
            return "Ours"
        return f"[{sources.index(line.source) + 1}]{', as we read it' if line.assumes else ''}"

    steps = {}
    for line in lines:
        if isinstance(line, Step):  # One that several models share stands under the first.
            steps.setdefault((line.label, f"`{line.name} = {symbols(line)}`", whose(line)), line.owner)
    for row, model in steps.items():
        models.setdefault(model.__doc__.splitlines()[0].rstrip("."), []).append(row)
    constants = [(line.label, f"{line.value:,}", whose(line)) for line in lines if isinstance(line, Constant)]
    blocks = [_table([model, "Formula", "Source"], rows) for model, rows in models.items()]
    blocks += [_table(["Constant", "Value", "Source"], constants)] if constants else []
    return "\n".join([*blocks, "".join(f"{number}. {source}\n" for number, source in enumerate(sources, 1))])


def assumptions(name):
    stated = {line.assumes: line.label for line in _lines(name) if line.assumes}
    stated |= {text: topic for topic, texts in _VENDORS[name].assumptions.items() for text in texts}
    return _table(["Where", "We assume"], ((label, text) for text, label in stated.items()))


def forecast_assumptions():
    return "".join(f"- {text}\n" for text in ASSUMPTIONS)


def source(module):
    code = inspect.getsource(import_module(module))
    return f"```python\n{code[code.index('class ') :]}```\n"


def with_current_tables(page):
    def fresh(match):
        table, *arguments = match[2].split()
        return f"{match[1]}{globals()[table](*arguments)}{match[3]}"

    return re.sub(r"(<!-- generated: ([\w .]+?) -->\n).*?(<!-- end -->)", fresh, page, flags=re.DOTALL)
