"""Joins the containers that jobs name with the rows of the capacity table."""

from collections.abc import Sequence
from dataclasses import replace

from xlfuncs.calc.units import Unit
from xlfuncs.errors import did_you_mean, quoted
from xlfuncs.files.tables.grid import value_of
from xlfuncs.joblist.cells import CURRENCY, Record
from xlfuncs.joblist.columns import DEFAULT_RESERVE, MOST_CONTAINERS, AddressColumns, Columns
from xlfuncs.joblist.table import Report
from xlfuncs.plan.outlook import Outlook
from xlfuncs.plan.plan import Container, Job

_CODES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}


def read_containers(records: Sequence[Record], jobs: Sequence[Job], report: Report) -> dict[str, Container]:
    """By case-folded name, in the order in which jobs first use them; unused ones come last."""
    containers = _named_by_jobs(jobs, report)
    used = {key: container.name for key, container in containers.items()}
    listed: dict[str, Record] = {}
    for record in records:
        if value_of(record.cells.get("reserve")) == DEFAULT_RESERVE:
            del record.cells["reserve"]
        if not any(record.holds(column) for column in record.cells if column != "skew"):
            continue  # A spare row of ours.
        if not (name := record.required(Columns.container)):
            continue
        key = name.casefold()
        if key in listed:
            record.refuse("container", f"{quoted(name)} is listed twice; first at {listed[key].place}")
        elif key not in used and record.is_total("container"):
            record.warn("container", "this row looks like a total, and is passed over")
        else:
            listed[key] = record
            containers[key] = _read(record, name, containers[key].unit if key in used else None)
    if len(containers) > MOST_CONTAINERS:
        report.problems.append(
            f"the plan has {len(containers):,} containers; the limit is {MOST_CONTAINERS:,}"
        )
        return containers
    unlisted = [name for key, name in used.items() if key not in listed]
    for key, record in listed.items():
        if key not in used:
            name = containers[key].name
            record.warn("container", f"no job uses {quoted(name)}{did_you_mean(name, unlisted[:50])}")
    return containers


def warn_of_other_currencies(records: Sequence[Record], currency: str) -> None:
    """Costs are added up as they stand, under the plan's one label."""
    for record in records:
        if named := CURRENCY.search(str(value_of(record.cells.get("price"))).strip()):
            currency = currency or named[0]
            if _CODES.get(named[0], named[0]) != _CODES.get(currency, currency.upper()):
                record.warn("price", f"is in {named[0]}, but is counted as {quoted(currency)}; convert it")


def respelt(job: Job, containers: dict[str, Container]) -> Job:
    """The job with its containers spelled one way, so that a sheet's idea of case cannot differ from ours."""
    container, target = (containers[name.casefold()].name for name in (job.container, job.target_container))
    if (container, target) == (job.container, job.target_container):
        return job
    return replace(job, container=container, target_container=target)


def _named_by_jobs(jobs: Sequence[Job], report: Report) -> dict[str, Container]:
    first_users: dict[str, tuple[str, Job]] = {}
    for job in jobs:
        for column, name in (("container", job.container), ("target_container", job.target_container)):
            _, first = first_users.setdefault(name.casefold(), (name, job))
            if first.system.unit is not job.system.unit:
                report.problems.append(
                    f"{job.place}, column {column}: {quoted(name)} cannot count {job.system.unit} for this "
                    f"job and {first.system.unit} for {quoted(first.name)} ({first.place})"
                )
                break
    return {key: Container(name, job.system.unit) for key, (name, job) in first_users.items()}


def _read(record: Record, name: str, unit: Unit | None) -> Container:
    amounts = AddressColumns if unit is Unit.ADDRESSES else Outlook
    free, reserve = map(record.read, (amounts.free, amounts.reserve))
    skew, price, note = map(record.read, (Outlook.skew, Outlook.price, Columns.note))
    if unit is Unit.ADDRESSES and price is not None:
        record.warn("price", f"{quoted(name)} counts addresses, so a price per GB gives it no cost")
    return Container(name, unit, free, reserve, skew if "skew" in record.given else None, price, note=note)
