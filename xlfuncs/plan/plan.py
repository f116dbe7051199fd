"""A plan as read: valid, with every default filled in. `given` names what the user wrote."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from xlfuncs.calc.expression import Value
from xlfuncs.calc.units import Unit
from xlfuncs.plan.origin import Origin
from xlfuncs.plan.system import System


@dataclass(frozen=True)
class Job:
    name: str
    system: System
    container: str
    target_container: str
    wave: int
    every_days: float
    note: str
    inputs: Mapping[str, Value]
    given: frozenset[str]
    origins: tuple[Origin, ...]
    place: str = field(compare=False)


@dataclass(frozen=True)
class Container:
    name: str
    unit: Unit | None
    """None when no job uses it."""
    free: float | None = None
    reserve: float | None = None
    skew: float | None = None
    price: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Plan:
    """What `read_plan` returns and `size_plan` takes. Only `warnings` is for other programs to use."""

    jobs: tuple[Job, ...]
    containers: tuple[Container, ...]
    settings: Mapping[str, Value]
    given_settings: frozenset[str]
    warnings: tuple[str, ...] = field(compare=False)
