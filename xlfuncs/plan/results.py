"""The results of sizing a plan. Their attributes are the JSON's keys. Unknown is None, never 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date
from functools import cached_property
from typing import Any

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.table import BLANK
from xlfuncs.plan.forecast.answer import Answer
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.plan import Plan
from xlfuncs.plan.verdicts import FITS, METERED

_NOT_IN_JSON = {"json": False}


@dataclass(frozen=True)
class SizedDemand:
    role: str
    container: str
    lasts: str
    unit: str
    size: int


@dataclass(frozen=True)
class SizedJob:
    job: str
    system: str
    container: str
    target_container: str
    wave: int
    every_days: float | None
    """None for a job that runs once."""
    note: str
    unit: str
    temporary: int
    kept: int
    demands: tuple[SizedDemand, ...]
    holds: int | None
    """None for a job that says neither what it keeps nor what it holds."""
    holds_since: date | None
    holds_at_end: int | None
    reports: Mapping[str, Any] = field(metadata=_NOT_IN_JSON)
    """A system's further results. The JSON has each as a key of the job."""


@dataclass(frozen=True)
class Month:
    month: str
    need: int
    usable: int | None


@dataclass(frozen=True)
class Driver:
    job: str
    size: int


@dataclass(frozen=True)
class History:
    """Growth is in bytes a month, and None with under three months of readings."""

    readings: int
    since: date
    jobs_per_month: int | None
    low: int | None
    expected: int | None
    high: int | None


@dataclass(frozen=True)
class SizedContainer:
    container: str
    unit: str
    peak: int
    per_day: float
    need: int
    usable: int | None
    verdict: str
    shortfall: int | None
    runs_out: date | None
    cost: float | None
    runs_out_is_exact: bool | None
    """False where only the month is known; `runs_out` is then its first day."""
    full_on: date | None
    """As `runs_out`, with no headroom."""
    full_on_is_exact: bool | None
    total_cost: float | None
    months: tuple[Month, ...]
    drivers: tuple[Driver, ...]
    history: History | None


@dataclass(frozen=True)
class Order:
    container: str
    order_by: date
    due: date
    size: int
    is_late: bool = field(metadata=_NOT_IN_JSON)


@dataclass(frozen=True)
class SizedPool:
    pool: str
    members: tuple[str, ...]
    shortfall: int
    runs_out: date | None
    """The first day of the first month in which it has too little."""
    total_cost: float | None


@dataclass(frozen=True)
class Move:
    container: str
    pool: str
    due: date
    size: int
    from_: tuple[str, ...]
    """`from` in the JSON."""


@dataclass(frozen=True)
class MonthlyCost:
    month: str
    cost: float
    committed: float


@dataclass(frozen=True)
class CentreSpend:
    cost_centre: str | None
    spend: float
    spend_is_floor: bool


@dataclass(frozen=True)
class SizedCase:
    total_cost: float
    total_is_floor: bool
    runs_out: date | None
    runs_out_is_exact: bool | None


@dataclass(frozen=True)
class Finding:
    level: str
    """Either "action", where something must be done or decided, or "advice"."""
    job: str | None
    container: str | None
    message: str
    command: str | None
    code: str
    """Stays the same from release to release, whatever the wording."""


@dataclass(frozen=True)
class Sizing:
    jobs: tuple[SizedJob, ...]
    containers: tuple[SizedContainer, ...]
    findings: tuple[Finding, ...]
    orders: tuple[Order, ...]
    pools: tuple[SizedPool, ...]
    moves: tuple[Move, ...]
    budget: tuple[MonthlyCost, ...]
    total_cost: float
    total_is_floor: bool
    committed_cost: float
    spend: float
    spend_is_floor: bool
    run_rate: float
    by_cost_centre: tuple[CentreSpend, ...]
    settings: Mapping[str, object]
    kept_for_ever_cost: float
    """The part of `total_cost` that would be spared if jobs with no retention grew no further."""
    warnings: tuple[str, ...] = field(compare=False)
    answer: Answer = field(repr=False, compare=False, metadata=_NOT_IN_JSON)
    forecast: Forecast = field(repr=False, compare=False, metadata=_NOT_IN_JSON)
    """The one evaluation behind the results, which a workbook spells. It is not for other programs."""

    @property
    def plan(self) -> Plan:
        """The plan that was sized, with any settings that overruled its own."""
        return self.forecast.typed.plan

    @cached_property
    def cases(self) -> dict[str, SizedCase]:
        """Worked out when first asked for: the search for their days takes time, and a build needs none."""
        found = {}
        for name, totals in self.forecast.budget.cases.items():
            search = self.forecast.first_excess(name)
            days = (
                (from_serial(day), is_exact)
                for day, is_exact in zip(search.day.value, search.is_exact.value, strict=True)
                if day != BLANK
            )
            first = min(days, key=lambda pair: (pair[0], not pair[1]), default=(None, None))
            found[name] = SizedCase(totals.cost.value, totals.is_floor.value, *first)
        return found

    @property
    def fits(self) -> bool:
        """Whether every container is known to fit, or is metered."""
        return all(container.verdict in (FITS, METERED) for container in self.containers)

    def as_dict(self) -> dict[str, Any]:
        """What `xlfuncs size --json` prints."""
        result: dict[str, Any] = as_json(self) | {"cases": as_json(self.cases)}
        for entry, job in zip(result["jobs"], self.jobs, strict=True):
            entry |= job.reports
        return result


def as_json(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if is_dataclass(value):
        return {
            each.name.removesuffix("_"): as_json(getattr(value, each.name))
            for each in fields(value)
            if each.metadata.get("json", True)
        }
    if isinstance(value, Mapping):
        return {key: as_json(each) for key, each in value.items()}
    return value.isoformat() if isinstance(value, date) else [as_json(each) for each in value]
