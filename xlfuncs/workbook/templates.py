"""The workbooks to start from. They are generated, so the installed package needs no copy of them."""

from datetime import date
from pathlib import Path

from xlfuncs.calc.units import GB, Unit
from xlfuncs.catalogue import SYSTEMS, VENDORS
from xlfuncs.joblist.columns import SETTINGS, default_settings
from xlfuncs.plan.plan import Container, Job, Plan
from xlfuncs.plan.sizing import size_plan
from xlfuncs.plan.system import System
from xlfuncs.workbook.sheets.functions import write_functions
from xlfuncs.workbook.writing import write_workbook

_SYSTEMS = {vendor.name: vendor.systems for vendor in VENDORS if vendor.systems}
TEMPLATES = ["plan", *_SYSTEMS, "functions"]

_FREE = {Unit.BYTES: 10.0 * GB, Unit.ADDRESSES: 16_000_000.0}
_MADE_UP = "This free figure is made up. Type your own."


def write_template(name: str, path: Path, as_of: date, *, force: bool, udf: bool) -> None:
    if name == "functions":
        write_functions(path, force=force, udf=udf)
        return
    systems = list(SYSTEMS.values()) if name == "plan" else list(_SYSTEMS[name])
    containers = [
        Container(system.name, system.unit, _FREE[system.unit], note=_MADE_UP) for system in systems
    ]
    settings = default_settings(as_of)
    plan = Plan(tuple(map(_example, systems)), tuple(containers), settings, frozenset(["as_of"]), SETTINGS)
    write_workbook(size_plan(plan), path, force=force, udf=udf)


def _example(system: System) -> Job:
    example = system.example
    inputs = {line.name: line.read(example.get(line.name, line.default)) for line in system.inputs}
    name, note = str(example["job"]), str(example["note"])
    return Job(name, system, system.name, system.name, inputs, note=note, given=frozenset(example))
