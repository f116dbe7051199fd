"""A plan as read, and the declaration of each of its tables. Dates are a sheet's serial numbers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from xlfuncs.calc.dates import Date
from xlfuncs.calc.expression import Value, all_of, any_of, if_, is_number
from xlfuncs.calc.formulas import absolute, count_where, only_if, or_zero
from xlfuncs.calc.inputs import Choice, Flag, Input, Number, Whole, normalised
from xlfuncs.calc.table import BLANK
from xlfuncs.calc.text_inputs import Name, Note
from xlfuncs.calc.units import Unit
from xlfuncs.errors import SizingError, did_you_mean, quoted
from xlfuncs.plan.declaration import EVERY_ROW, Declaration, InputTable, Row, Rule, column, counting
from xlfuncs.plan.extras import Extras
from xlfuncs.plan.history.readings import Reading
from xlfuncs.plan.inputs import (
    ALL_JOBS,
    AS_TYPED,
    FOR_EVER,
    FORECAST,
    INTERVAL_DAYS,
    MEASURED,
    ONCE,
    SAME_CONTAINER,
    WAVES,
)
from xlfuncs.plan.origin import FIRST_ON_RECORD, Origin
from xlfuncs.plan.system import Demand, System
from xlfuncs.plan.verdicts import METERED

NOTE = Note("Your own remark", default="")
_LEAST_DAYS = 0.0001
_NOT_FOR_ONE_RUN = "must be blank for a job that runs once, since only a later run drops an old one"


@dataclass(frozen=True, kw_only=True)
class Job(Row):
    """Every default is filled in."""

    name: str = column(Name("A name of its own"), "job", required=True)
    system: System
    container: str = column(Name("Where its temporary space goes"))
    target_container: str = column(Name("Where what it keeps goes", SAME_CONTAINER), blank="the same")
    wave: int = column(Whole("Jobs of one wave run together", Unit.NONE, 1, least=1, most=WAVES), filled=True)
    every_days: float | str = column(
        Number("Days between runs", Unit.DAYS, 1, least=_LEAST_DAYS, words=(*INTERVAL_DAYS, ONCE)),
        filled=True,
    )
    starts: float | None = column(
        Date("Its first run, which may be long past", Unit.DATE), blank="it holds nothing yet"
    )
    ends: float | None = column(Date("The last day on which it may run", Unit.DATE), blank="never")
    monthly_growth: float | None = column(
        Number("Growth of its volume in a month", Unit.SHARE, least=-0.5, most=1), blank="the setting"
    )
    peak_factor: float = column(
        Number("Its busiest run over the typed one", Unit.FACTOR, 1, least=1), filled=True
    )
    keep_days: float | None = column(
        Number("How long a run is kept", Unit.DAYS, least=_LEAST_DAYS), blank=FOR_EVER, has_unit=True
    )
    replaces: bool = column(Flag("Each run replaces the last", False), filled=True)
    holds: float | None = column(Whole("What it holds on the as_of day", Unit.BYTES), blank="its past runs")
    holds_since: float | None = column(
        Date("The oldest run that it still holds", Unit.DATE), blank="by its retention"
    )
    table: str | None = column(Name("The table that it loads, to match logs and table sizes"))
    note: str = column(NOTE, filled=True)
    worked_out_holds: float | None = column(Whole("The holds that was worked out", Unit.COUNT), is_mark=True)
    worked_out_since: float | None = column(
        Date("The holds_since that was worked out", Unit.DATE), is_mark=True
    )
    worked_out_starts: float | None = column(Date("The starts that an update gave", Unit.DATE), is_mark=True)
    worked_out_on: float | None = column(Date("The as_of for which it was", Unit.DATE), is_mark=True)
    worked_out_for_ever: bool = column(Flag("It had no retention then", False), filled=True, is_mark=True)
    in_history: float | str | None = column(
        Number(
            "How the fit counts it: with its retention, or from a day", Unit.COUNT, words=(AS_TYPED, FOR_EVER)
        ),
        is_mark=True,
    )
    inputs: Mapping[str, Value]
    """Those of its system."""
    role_containers: Mapping[str, str] = field(default_factory=dict)
    """By role, where one was named."""
    given: frozenset[str] = frozenset()
    """The columns that the user or a file filled in."""
    origins: tuple[Origin, ...] = ()

    def container_for(self, demand: Demand) -> str:
        return self.role_containers.get(demand.home.role, getattr(self, demand.general_column))

    def value(self, heading: str) -> Any:
        """That of any column in `job_inputs`."""
        if heading in JOBS.columns:
            return JOBS.value(self, heading)
        if heading in self.inputs:
            return self.inputs[heading]
        return self.role_containers.get(heading.removesuffix("_container"))

    def is_typed(self, heading: str) -> bool:
        """Whether a person gave it, and not a file or the forecast."""
        is_worked_out = heading in WORKED_OUT and self.value(heading) == self.value(WORKED_OUT[heading])
        return (
            heading in self.given
            and not is_worked_out
            and all(each.input != heading for each in self.origins)
        )

    @property
    def has_no_known_past(self) -> bool:
        """Its starts, if it has one, is only the first of its runs on record."""
        is_on_record = any(each.how == FIRST_ON_RECORD for each in self.origins)
        return (self.starts is None or is_on_record) and self.holds in (None, self.worked_out_holds)


def _job_rules(jobs: InputTable) -> Iterator[Rule]:
    starts, ends, since = jobs["starts"], jobs["ends"], jobs["holds_since"]
    yield Rule(
        "ends",
        only_if(all_of(is_number(starts), is_number(ends)), ends < starts),
        "must not be before starts",
    )
    yield Rule(
        "keep_days", all_of(jobs["every_days"].equals(ONCE), is_number(jobs["keep_days"])), _NOT_FOR_ONE_RUN
    )
    yield Rule("holds_since", or_zero(since) > jobs.settings["as_of"], "must not be after as_of")


JOBS = Declaration(
    Job,
    "job list",
    header=("job", "system"),
    sheet="",  # Each system has one of its own.
    guide="One row for each job. Type in the yellow cells, and list its containers on Capacity.",
    plan_field="jobs",
    key=("job",),
    rules=_job_rules,
    spare_rows=30,
)
WORKED_OUT = {"holds": "worked_out_holds", "holds_since": "worked_out_since", "starts": "worked_out_starts"}
"""A job's value counts as worked out while it equals its mark."""


@cache
def job_inputs(system: System) -> dict[str, Input]:
    """By column, all that a job of this system takes but its system and its files."""
    lines = {name: counting(system.unit, line) for name, line in JOBS.lines.items()}
    for demand in system.demands:
        lines[demand.column] = Name(f"Where its {demand.home.role} space goes")
        lines[demand.column].name = demand.column
    return lines | {line.name: line for line in system.inputs}


def _growth(label: str, unit: Unit = Unit.BYTES) -> Whole:
    return Whole(label, unit, least=-math.inf)


@dataclass(frozen=True)
class Container(Row):
    name: str = column(Name("Database, disk or other store"), "container", required=True)
    unit: Unit | None = None
    """None when no job uses it."""
    free: float | str | None = column(
        Whole("Free on the as_of day", Unit.BYTES, least=-math.inf, words=(METERED,)), blank="unknown"
    )
    buy_price: float | None = column(Number("Price of a GB, paid once", Unit.MONEY))
    reserve: float | None = column(Whole("Part of it to leave free", Unit.BYTES), blank="its jobs' default")
    skew: float | None = column(Number("Its fullest part over the average", Unit.FACTOR, 1, least=1))
    price: float | None = column(Number("Price of a GB for a month", Unit.MONEY))
    used: float | None = column(Whole("In use on the as_of day", Unit.BYTES))
    other_per_month: float | None = column(
        Whole("Monthly growth from anything else", Unit.BYTES, 0, least=-math.inf)
    )
    other_low: float | None = column(_growth("The same in the low case"), blank="by low_factor")
    other_high: float | None = column(_growth("The same in the high case"), blank="by high_factor")
    buy_in: float | None = column(
        Whole("Space is bought in multiples of this", Unit.BYTES), blank="any amount"
    )
    lead_days: float | None = column(Whole("Days from order to use", Unit.DAYS, most=3650), blank="0")
    pool: str | None = column(Name("Containers of one pool can hand each other space"), blank="none")
    cost_centre: str | None = column(Name("Who pays for it"))
    free_source: str = column(
        Choice("Where the free figure comes from", (MEASURED, FORECAST), MEASURED), filled=True
    )
    summed: bool | None = column(Flag("The free figure is from a report that hides the skew", False))
    report: str | None = column(Name("The report that lists it, if it can be pooled"), is_mark=True)
    note: str = column(NOTE, filled=True)
    fitted_expected: float | None = column(_growth("As fitted to the readings", Unit.COUNT), is_mark=True)
    fitted_low: float | None = column(_growth("The same in the low case", Unit.COUNT), is_mark=True)
    fitted_high: float | None = column(_growth("The same in the high case", Unit.COUNT), is_mark=True)
    history_months: float | None = column(Whole("Months of readings that count", Unit.COUNT), is_mark=True)


FITTED = {"other_per_month": "fitted_expected", "other_low": "fitted_low", "other_high": "fitted_high"}
"""A container's growth counts as fitted, and is fitted again, while it equals its mark."""
CAPACITY = Declaration(
    Container,
    "capacity table",
    header=("container", "free"),
    sheet="Capacity",
    guide="One row for each database, disk or store. Type in the yellow cells. A GB is 1000 MB.",
    plan_field="containers",
    key=("container",),
    main=("container", "free", "price", "buy_in", "lead_days"),
    spare_rows=10,
    group="pool",
)


@dataclass(frozen=True)
class Change(Row):
    container: str = column(Name("The container or pool that changes"), required=True)
    date: float = column(Date("The day from which it counts", Unit.DATE), required=True)
    change: float = column(
        Whole("Space added; negative if taken away", Unit.BYTES, least=-math.inf), required=True
    )
    bought: bool | None = column(Flag("It is paid for at the container's prices", None), blank="not known")
    note: str = column(NOTE, filled=True)


CHANGES = Declaration(
    Change,
    "table of changes",
    header=("container", "date", "change"),
    sheet="Changes",
    guide="Space that is on order, or will be freed or taken away. For an order, set bought to yes.",
    plan_field="changes",
    key=("container", "date"),
    about=CAPACITY,
)


@dataclass(frozen=True)
class JobChange(Row):
    job: str = column(Name(f"The job that changes, or {ALL_JOBS}"), required=True)
    date: float = column(Date("The day from which it counts", Unit.DATE), required=True)
    volume_factor: float | None = column(
        Number("Runs are this many times as large", Unit.FACTOR, least=0.001), blank="the same"
    )
    keep_days: float | str | None = column(
        Number("How long a run is kept", Unit.DAYS, least=_LEAST_DAYS, words=(FOR_EVER,)),
        blank="the same",
        has_unit=True,
    )
    drop: bool | None = column(Flag("It runs no more, and all that it holds is freed", False))
    note: str = column(NOTE, filled=True)


def _job_change_rules(changes: InputTable) -> Iterator[Rule]:
    job, day, keep, as_of = changes.owner, changes["date"], changes["keep_days"], changes.settings["as_of"]
    has_keep = keep.differs(BLANK)
    # A passed retention is only in the note.
    says_something = any_of(is_number(changes["volume_factor"]), has_keep, changes["drop"], day < as_of)
    yield Rule(
        "volume_factor", if_(says_something, False, True), "must be given, unless keep_days is or drop is yes"
    )
    for name, is_given in (("keep_days", has_keep), ("drop", changes["drop"])):
        yield Rule(name, all_of(job.equals(EVERY_ROW), is_given), f"must be blank for {ALL_JOBS}")
    same_job = (job.cells, "=", job)
    earlier_rows = count_where(same_job, (day.cells, "=", day), (changes.number.cells, "<", changes.number))
    yield Rule("date", earlier_rows > 0, "must differ from that of the job's other changes")
    yield Rule(
        "keep_days", all_of(changes.of_owner("every_days").equals(ONCE), is_number(keep)), _NOT_FOR_ONE_RUN
    )
    passed = (day.cells, ">", day), (day.cells, "<", as_of)
    later = count_where(same_job, *passed, (keep.cells, ">", 0)) + count_where(
        same_job, *passed, (keep.cells, "=", FOR_EVER)
    )
    differs = absolute(or_zero(keep) - or_zero(changes.of_owner("keep_days"))) > _LEAST_DAYS / 2
    yield Rule(
        "keep_days",
        only_if(all_of(has_keep, day < as_of), all_of(later.equals(0), differs)),
        "must agree with the job's own row, since its day has passed",
    )


JOB_CHANGES = Declaration(
    JobChange,
    "table of job changes",
    header=("job", "date"),
    sheet="Job changes",
    guide="From a day on, a job's runs are larger or smaller, it has another retention, or it is dropped.",
    plan_field="job_changes",
    key=("job", "date"),
    about=JOBS,
    every_row=ALL_JOBS,
    rules=_job_change_rules,
)

LISTS = (CHANGES, JOB_CHANGES)
"""The tables that need no code of their own to be read and shown."""
TABLES = (JOBS, CAPACITY, *LISTS)


@dataclass(frozen=True)
class Plan:
    """What `read_plan` returns and `size_plan` takes. Only `warnings` is for other programs to use."""

    jobs: tuple[Job, ...]
    containers: tuple[Container, ...]
    settings: Mapping[str, Value]
    """Every setting in `known_settings`. One that has no value, such as `until`, is empty text."""
    given_settings: frozenset[str]
    known_settings: Mapping[str, Input] = field(compare=False)
    changes: tuple[Change, ...] = ()
    job_changes: tuple[JobChange, ...] = ()
    readings: tuple[Reading, ...] = ()
    spare_systems: tuple[System, ...] = field(default=(), compare=False)
    """While it has no jobs, these have a sheet for the first."""
    unused: tuple[Container, ...] = field(default=(), compare=False)
    """What a report lists besides the plan's containers, and could hand them space."""
    warnings: tuple[str, ...] = field(default=(), compare=False)
    measured_findings: tuple[Any, ...] = field(default=(), compare=False)
    """The Findings from its runs and table sizes, made when those were read."""
    setting_places: Mapping[str, str] = field(default_factory=dict, compare=False)
    extras: Extras = field(default_factory=Extras, compare=False, repr=False)

    def rows(self, kind: Declaration) -> tuple[Row, ...]:
        rows: tuple[Row, ...] = getattr(self, kind.plan_field)
        return rows


def setting_named(name: str, known: Mapping[str, Input]) -> Input:
    lines = {normalised(key): line for key, line in known.items()}
    if (line := lines.get(normalised(name))) is None:
        hint = did_you_mean(name, known) or f"; the settings are {', '.join(known)}"
        raise SizingError(f"there is no setting {quoted(name)}{hint}")
    return line
