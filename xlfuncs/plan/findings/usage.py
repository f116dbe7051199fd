"""A job or a container as a finding looks at it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Value
from xlfuncs.calc.model import Step
from xlfuncs.calc.units import Unit, format_amount
from xlfuncs.plan.outlook import Outlook
from xlfuncs.plan.plan import Job
from xlfuncs.plan.results import Finding, SizedContainer, SizedJob

ACTION = "action"
ADVICE = "advice"
HEADINGS = {ACTION: "To do", ADVICE: "Good to know"}
_MOST_LISTED = 8


class JobUse(NamedTuple):
    job: Job
    sized: SizedJob
    steps: Evaluation
    row: int
    settings: Mapping[str, Value]

    def value(self, step: Step) -> float:
        return float(self.steps[step][self.row])

    def finding(self, level: str, code: str, text: str) -> Finding:
        return Finding(level, self.job.name, None, f"{self.job.name}: {text}", None, code)


class Usage(NamedTuple):
    sized: SizedContainer
    outlook: Evaluation
    running: list[JobUse]
    """The jobs whose temporary space goes here."""
    keeping: list[JobUse]

    def finding(self, level: str, code: str, text: str, command: str | None = None) -> Finding:
        return Finding(level, None, self.sized.container, f"{self.sized.container}: {text}", command, code)

    def amount(self, amount: float) -> str:
        return format_amount(amount, Unit(self.sized.unit))

    @property
    def reserve(self) -> float:
        """As given, or the default of its jobs."""
        return float(self.outlook[Outlook.held_back])

    @property
    def need_now(self) -> float:
        return float(self.outlook[Outlook.need_now])

    def exactly(self, amount: float) -> str:
        """Whoever adds a rounded figure may add too little."""
        in_full = f" ({amount:,.0f} bytes)" if self.sized.unit == Unit.BYTES and amount >= 1000 else ""
        return self.amount(amount) + in_full

    def peak_wave(self) -> tuple[int, list[JobUse]]:
        """The first wave that reaches the peak, and its jobs, largest first."""
        totals: Counter[int] = Counter()
        for use in self.running:
            totals[use.job.wave] += use.sized.temporary
        wave = max(sorted(totals), key=totals.__getitem__)
        makers = [use for use in self.running if use.job.wave == wave and use.sized.temporary]
        return wave, sorted(makers, key=lambda use: -use.sized.temporary)


def count_actions(findings: Sequence[Finding]) -> int:
    return sum(finding.level == ACTION for finding in findings)


def listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1:,} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
