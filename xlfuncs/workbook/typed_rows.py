"""A plan's jobs, containers and changes as a person would have typed them, with no default filled in."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from xlfuncs.calc.units import Unit
from xlfuncs.plan.plan import Job
from xlfuncs.plan.typed import InputTable, JobTable, TypedPlan


class TypedRow(NamedTuple):
    values: Mapping[str, Any]
    """Only what was given."""
    counts_addresses: bool = False
    plain_bytes: frozenset[str] = frozenset()
    from_files: frozenset[str] = frozenset()


def typed_rows(typed: TypedPlan, table: InputTable) -> list[TypedRow]:
    """With the free ones."""
    rows = list(_given_rows(typed, table))
    return rows + [TypedRow({})] * (table.height - len(rows))


def _job_row(table: JobTable, job: Job, at: int) -> TypedRow:
    values = {name: table[name].value[at] for name in table.inputs if name in job.given}
    return TypedRow(
        values | {"job": job.name, "note": job.note}, from_files=frozenset(each.input for each in job.origins)
    )


def _given_rows(typed: TypedPlan, table: InputTable) -> Iterator[TypedRow]:
    plan = typed.plan
    stores = {each.name for each in plan.containers if each.unit is Unit.ADDRESSES}
    if isinstance(table, JobTable):
        yield from (_job_row(table, job, at) for at, job in enumerate(table.jobs))
    elif table is typed.containers:
        for each in plan.containers:
            source = None if each.free_source == table.lines["free_source"].default else each.free_source
            yield TypedRow(
                vars(each) | {"container": each.name, "free_source": source},
                each.name in stores,
                each.unitless,
            )
    else:
        for change in plan.changes:
            yield TypedRow(vars(change), change.container in stores, frozenset(["change"] * change.unitless))
