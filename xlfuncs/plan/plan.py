"""A plan as read: valid, with every default filled in. Dates are a sheet's serial numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from xlfuncs.calc.expression import Value
from xlfuncs.calc.inputs import Input, normalised
from xlfuncs.calc.units import Unit
from xlfuncs.errors import SizingError, did_you_mean, quoted
from xlfuncs.plan.inputs import MEASURED
from xlfuncs.plan.origin import Origin
from xlfuncs.plan.system import Demand, Lasts, System


@dataclass(frozen=True)
class Job:
    name: str
    system: System
    container: str
    target_container: str
    inputs: Mapping[str, Value]
    """Those of its system."""
    role_containers: Mapping[str, str] = field(default_factory=dict)
    """By role, where one was named."""
    wave: int = 1
    every_days: float | str = 1.0
    starts: float | None = None
    ends: float | None = None
    monthly_growth: float | None = None
    peak_factor: float = 1.0
    keep_days: float | None = None
    replaces: bool = False
    note: str = ""
    given: frozenset[str] = frozenset()
    """The columns that the user or a file filled in."""
    origins: tuple[Origin, ...] = ()
    place: str = field(default="", compare=False)

    def container_for(self, demand: Demand) -> str:
        otherwise = self.container if demand.lasts is Lasts.RUN else self.target_container
        return self.role_containers.get(demand.role, otherwise)


@dataclass(frozen=True)
class Container:
    """What was left blank is None."""

    name: str
    unit: Unit | None
    """None when no job uses it."""
    free: float | str | None = None
    reserve: float | None = None
    skew: float | None = None
    price: float | None = None
    used: float | None = None
    other_per_month: float | None = None
    buy_in: float | None = None
    lead_days: float | None = None
    buy_price: float | None = None
    free_source: str = MEASURED
    note: str = ""
    unitless: frozenset[str] = field(default=frozenset(), compare=False)
    """The sizes that were typed as plain bytes: with no unit, or with B."""
    place: str = field(default="", compare=False)


@dataclass(frozen=True)
class Change:
    container: str
    date: float
    change: float
    note: str = ""
    unitless: bool = field(default=False, compare=False)
    place: str = field(default="", compare=False)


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
    warnings: tuple[str, ...] = field(default=(), compare=False)
    setting_places: Mapping[str, str] = field(default_factory=dict, compare=False)


def setting_named(name: str, known: Mapping[str, Input]) -> Input:
    lines = {normalised(key): line for key, line in known.items()}
    if (line := lines.get(normalised(name))) is None:
        hint = did_you_mean(name, known) or f"; the settings are {', '.join(known)}"
        raise SizingError(f"there is no setting {quoted(name)}{hint}")
    return line
