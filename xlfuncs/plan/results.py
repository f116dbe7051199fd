"""The results of sizing a plan. Their public attributes are the keys of the JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any, NamedTuple

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.plan.outlook import FITS
from xlfuncs.plan.plan import Job, Plan
from xlfuncs.plan.system import System


@dataclass(frozen=True)
class SizedJob:
    job: str
    system: str
    container: str
    target_container: str
    wave: int
    every_days: float
    note: str
    unit: str
    temporary: int
    kept: int
    reports: Mapping[str, int]
    """A system's further results, such as an extract's processes and threads."""


@dataclass(frozen=True)
class SizedContainer:
    """What is unknown is None, never 0."""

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


class Working(NamedTuple):
    """The one evaluation behind the results, from which a workbook takes its stored values."""

    plan: Plan
    jobs: dict[System, list[Job]]
    steps: dict[System, Evaluation]
    waves: dict[str, list[float]]
    outlooks: dict[str, Evaluation]


@dataclass(frozen=True)
class Sizing:
    jobs: tuple[SizedJob, ...]
    containers: tuple[SizedContainer, ...]
    findings: tuple[Finding, ...]
    _working: Working = field(repr=False, compare=False)

    @property
    def fits(self) -> bool:
        """Whether every container is known to fit."""
        return all(container.verdict == FITS for container in self.containers)

    def as_dict(self) -> dict[str, Any]:
        """What `xlfuncs size --json` prints."""
        return {
            "jobs": [
                {key: value for key, value in vars(job).items() if key != "reports"} | dict(job.reports)
                for job in self.jobs
            ],
            "containers": [
                asdict(container) | {"runs_out": container.runs_out and container.runs_out.isoformat()}
                for container in self.containers
            ],
            "findings": [asdict(finding) for finding in self.findings],
        }
