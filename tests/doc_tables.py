"""The tables in docs/ that come from the definitions. Each stands between two comments that name it."""

import inspect
import re
from importlib import import_module

from xlfuncs.calc.model import Constant, Step
from xlfuncs.calc.spelling import spell_value
from xlfuncs.catalogue import FUNCTIONS, SYSTEMS, VENDORS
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


def arguments():
    helps = {(each.name, each.input.help) for function in FUNCTIONS.values() for each in function.arguments}
    return _table(["Argument", "Meaning and rule"], ((f"`{name}`", text) for name, text in sorted(helps)))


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


def inputs(name):
    """An input that several of the vendor's systems define alike stands once."""
    systems, users = _VENDORS[name].systems, {}
    for system in systems:
        for line in system.inputs:
            default = "Required" if line.default is None else spell_value(line.default)
            users.setdefault((f"`{line.name}`", line.help, default), []).append(f"`{system.name}`")
    if len(systems) == 1:
        return _table(["Input", "Meaning and rule", "Default"], users)
    rows = ((*row, "All" if len(names) == len(systems) else ", ".join(names)) for row, names in users.items())
    return _table(["Input", "Meaning and rule", "Default", "Systems"], rows)


def formulas(name):
    lines, models = _lines(name), {}
    sources = list(dict.fromkeys(line.source for line in lines if line.source))

    def whose(line):
        if not line.source:
            return "Ours"
        return f"[{sources.index(line.source) + 1}]{', as we read it' if line.assumes else ''}"

    for line in lines:
        if isinstance(line, Step):
            row = line.label, f"`{line.name} = {symbols(line)}`", whose(line)
            models.setdefault(line.owner.__doc__.splitlines()[0].rstrip("."), []).append(row)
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
