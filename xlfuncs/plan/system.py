"""What a plan needs to know of a system in order to size its jobs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from xlfuncs.calc.expression import Value
from xlfuncs.calc.function import Function, definition
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Line, Step, lines_behind
from xlfuncs.calc.units import Unit


class Call(NamedTuple):
    """The worksheet function that gives a step, for workbooks that use the add-in."""

    function: Function
    arguments: tuple[Line, ...]


def call(published: object, *arguments: Line) -> Call:
    function = definition(published)
    return Call(function, arguments or tuple(argument.input for argument in function.arguments))


@dataclass(frozen=True, eq=False)
class System:
    name: str
    title: str
    inputs: tuple[Input, ...]
    volumes: tuple[Input, ...]
    """The inputs that the volume_factor setting multiplies."""
    temporary: Step
    kept: Step
    calls: Mapping[Step, Call]
    example: Mapping[str, Value]
    """The first job of the system's template."""
    reports: Mapping[str, Step] = field(default_factory=dict)
    """Further results of a job, by their key in the JSON."""

    @property
    def unit(self) -> Unit:
        return self.temporary.unit

    @cached_property
    def lines(self) -> list[Line]:
        return lines_behind([*self.reports.values(), self.temporary, self.kept])
