"""Sizes a plan: each job, then each container."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import round_up
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Step
from xlfuncs.calc.units import plain
from xlfuncs.errors import FileError, quoted
from xlfuncs.joblist.columns import WAVES, Columns
from xlfuncs.plan.findings.gathering import findings
from xlfuncs.plan.outlook import BLANK, Outlook
from xlfuncs.plan.plan import Container, Job, Plan
from xlfuncs.plan.results import SizedContainer, SizedJob, Sizing, Working
from xlfuncs.plan.system import System


@cache
def at_volume(volume: Input) -> Step:
    step = Step(
        f"{volume.label}, at the volume factor", round_up(volume * Columns.volume_factor), volume.unit
    )
    step.name = f"{volume.name}_at_volume"
    return step


@cache
def per_day(system: System) -> Step:
    step = Step("Kept each day", system.kept / Columns.every_days, system.unit)
    step.name = "per_day"
    return step


def size_plan(plan: Plan) -> Sizing:
    """Each job's space, each container's verdict, and the findings.

    Raises FileError if a job's figure passes the 15 digits that a spreadsheet holds.
    """
    jobs: dict[System, list[Job]] = defaultdict(list)
    for job in plan.jobs:
        jobs[job.system].append(job)
    problems: list[str] = []
    steps = {system: _evaluate(system, jobs[system], plan, problems) for system in jobs}
    if problems:
        raise FileError(*problems)
    by_name = {
        sized.job: sized for system in jobs for sized in _sized_jobs(system, jobs[system], steps[system])
    }
    sized_jobs = tuple(by_name[job.name] for job in plan.jobs)

    used = [container for container in plan.containers if container.unit]
    waves = {container.name: [0.0] * WAVES for container in used}
    growth: dict[str, list[float]] = {container.name: [] for container in used}
    for system, evaluation in steps.items():
        for job, daily in zip(
            jobs[system], evaluation.column(per_day(system), len(jobs[system])), strict=True
        ):
            waves[job.container][job.wave - 1] += by_name[job.name].temporary
            growth[job.target_container].append(daily)
    outlooks = {
        each.name: _outlook(each, max(waves[each.name]), math.fsum(growth[each.name]), plan) for each in used
    }
    containers = tuple(_sized_container(name, outlook) for name, outlook in outlooks.items())
    working = Working(plan, dict(jobs), steps, waves, outlooks)
    return Sizing(sized_jobs, containers, findings(sized_jobs, containers, working), working)


def _evaluate(system: System, jobs: list[Job], plan: Plan, problems: list[str]) -> Evaluation:
    inputs: dict[Any, Any] = {line: [job.inputs[line.name] for job in jobs] for line in system.inputs}
    typed = Evaluation(inputs | {Columns.volume_factor: plan.settings["volume_factor"]})
    for volume in system.volumes:
        inputs[volume] = inputs[at_volume(volume)] = typed[at_volume(volume)]
    evaluation = Evaluation(inputs | {Columns.every_days: [job.every_days for job in jobs]})
    faults = evaluation.faults([*map(at_volume, system.volumes), *system.lines], len(jobs))
    problems += (f"{jobs[row].place}: job {quoted(jobs[row].name)}: {fault}" for row, fault in faults.items())
    return evaluation


def _sized_jobs(system: System, jobs: list[Job], evaluation: Evaluation) -> Iterable[SizedJob]:
    steps = (system.temporary, system.kept, *system.reports.values())
    results = [map(int, evaluation.column(step, len(jobs))) for step in steps]
    for job, temporary, kept, *reports in zip(jobs, *results, strict=True):
        yield SizedJob(
            job.name,
            system.name,
            job.container,
            job.target_container,
            job.wave,
            float(job.every_days),
            job.note,
            system.unit.value,
            temporary,
            kept,
            dict(zip(system.reports, reports, strict=True)),
        )


def _outlook(container: Container, peak: float, daily: float, plan: Plan) -> Evaluation:
    inputs: dict[Input, object] = {
        line: plan.settings[line.name] for line in (Outlook.as_of, Outlook.months, Outlook.headroom)
    }
    for line in (Outlook.free, Outlook.reserve, Outlook.skew, Outlook.price):
        typed = getattr(container, line.name)
        inputs[line] = (line.default or BLANK) if typed is None else typed
    return Evaluation(inputs | {Outlook.unit: container.unit, Outlook.peak: peak, Outlook.per_day: daily})


def _sized_container(name: str, outlook: Evaluation) -> SizedContainer:
    def known(step: Step, convert: Any = plain) -> Any:
        return None if outlook[step] == BLANK else convert(outlook[step])

    return SizedContainer(
        name,
        outlook[Outlook.unit].value,
        int(outlook[Outlook.peak]),
        outlook[Outlook.per_day],
        int(outlook[Outlook.need]),
        known(Outlook.usable),
        outlook[Outlook.verdict],
        known(Outlook.shortfall),
        known(Outlook.runs_out, from_serial),
        known(Outlook.cost, float),
    )
