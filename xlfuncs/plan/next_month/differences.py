"""Which inputs differ between two plans. Names match in any case, and notes do not count."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.table import BLANK
from xlfuncs.calc.units import Unit, plain
from xlfuncs.plan.inputs import DAYS_APART, CapacityInputs, JobInputs, inputs_of
from xlfuncs.plan.next_month.moving import last_day
from xlfuncs.plan.next_month.results import (
    PURCHASES,
    SETTINGS,
    ChangedInput,
    ChangedJob,
    JobDifferences,
    Shown,
)
from xlfuncs.plan.plan import Change, Container, Job, Plan

_JOB_COLUMNS = {name: line for name, line in inputs_of(JobInputs).items() if name not in ("job", "note")}
_CAPACITY_COLUMNS = inputs_of(CapacityInputs)
_UNCOMPARED_SETTINGS = ("as_of", "months", "until", "title", "author")


def _shown(value: Any, unit: Unit) -> Shown:
    if value is None or value == BLANK:
        return None
    return from_serial(value) if unit is Unit.DATE else plain(value)


def _same(old: object, new: object) -> bool:
    if isinstance(old, int | float) and isinstance(new, int | float):
        return math.isclose(old, new, rel_tol=1e-14)  # A workbook holds 15 digits.
    return str(old).casefold() == str(new).casefold()


def job_differences(
    typed: Sequence[Job], moved: Sequence[Job], new: Sequence[Job], days: float
) -> JobDifferences:
    """`moved` has the `typed` jobs as they would be after so many days."""
    before = {job.name.casefold(): (job, later) for job, later in zip(typed, moved, strict=True)}
    after = {job.name.casefold(): job for job in new}
    changed = (
        change for key, job in after.items() if key in before for change in _changes(*before[key], job, days)
    )
    return JobDifferences(
        tuple(job.name for key, job in after.items() if key not in before),
        tuple(job.name for job in typed if job.name.casefold() not in after),
        tuple(changed),
    )


def _changes(typed: Job, moved: Job, new: Job, days: float) -> Iterator[ChangedJob]:
    old_values, new_values = _values(moved), _values(new)
    has_grown = {name for name, value in moved.inputs.items() if value != typed.inputs[name]}
    for name, (value, unit) in new_values.items():
        if name not in old_values:
            continue  # An input of another system: the change of system says it all.
        old = old_values[name][0]
        if name == "every_days":
            same = _same(DAYS_APART.get(old, old), DAYS_APART.get(value, value))
        elif name in has_grown:
            # Each update rounds a volume up, and there may have been one a week.
            same = 0 <= value - old <= days // 7 and value != typed.inputs[name]
        else:
            same = _same(old, value)
        if not same:
            yield ChangedJob(new.name, name, _shown(old, unit), _shown(value, unit), unit)


def _values(job: Job) -> dict[str, tuple[Any, Unit]]:
    return {
        "system": (job.system.name, Unit.NONE),
        **{name: (getattr(job, name), line.unit) for name, line in _JOB_COLUMNS.items()},
        **{each.column: (job.role_containers.get(each.role), Unit.NONE) for each in job.system.demands},
        **{line.name: (job.inputs[line.name], line.unit) for line in job.system.inputs},
    }


def capacity_differences(
    cause: str, old: Container, new: Container, columns: Iterable[str]
) -> Iterator[ChangedInput]:
    for name in columns:
        line = _CAPACITY_COLUMNS[name]
        unit = (new.unit or line.unit) if line.unit is Unit.BYTES else line.unit
        before, after = (
            line.default if (value := getattr(each, name)) is None else value for each in (old, new)
        )
        if not _same(before, after):
            yield ChangedInput(cause, new.name, name, _shown(before, unit), _shown(after, unit), unit)


def change_differences(
    old: Iterable[Change], new: Iterable[Change], containers: Mapping[str, Container]
) -> Iterator[ChangedInput]:
    """One for each container and day on which the changes add up to something else."""
    before, after = Counter[tuple[str, float]](), Counter[tuple[str, float]]()
    for totals, changes in ((before, old), (after, new)):
        for change in changes:
            totals[change.container.casefold(), change.date] += int(change.change)
    for key, day in sorted(before.keys() | after.keys()):
        if before[key, day] != after[key, day]:
            container, name = containers[key], f"change on {from_serial(day)}"
            unit = container.unit or Unit.BYTES
            yield ChangedInput(PURCHASES, container.name, name, before[key, day], after[key, day], unit)


def setting_differences(old: Plan, new: Plan) -> Iterator[ChangedInput]:
    values = {"until": (last_day(old), last_day(new))} | {
        name: (value, new.settings[name])
        for name, value in old.settings.items()
        if name not in _UNCOMPARED_SETTINGS
    }
    for name, (before, after) in values.items():
        if not _same(before, after):
            unit = new.known_settings[name].unit
            yield ChangedInput(SETTINGS, None, name, _shown(before, unit), _shown(after, unit), unit)
