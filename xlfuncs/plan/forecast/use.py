"""What the forecast asks about the jobs' use of a container, whichever way that is worked out."""

from typing import NamedTuple, Protocol

from xlfuncs.calc.expression import Expr, Operand
from xlfuncs.calc.table import Column, Table
from xlfuncs.plan.forecast.horizon import Span, Windows


class Case(NamedTuple):
    name: str
    factor: Operand
    """Multiplies each demand that grows with volume."""


class Reading(Protocol):
    """The worst use in some windows. `window` counts them from 1, and `span` is that window's."""

    def peak(self, container: Expr, window: Expr | int, case: Case) -> Expr:
        """The busiest wave."""

    def kept(self, container: Expr, window: Expr | int, span: Span, *, grows: bool) -> Expr:
        """The change in what is kept, by the demands that grow with volume or by the others."""


class Use(Protocol):
    tables: list[Table]

    def read(self, windows: Windows, *, by_container: bool) -> Reading:
        """Each row of `windows` is a window for all containers, or else the one window of its container."""

    def per_day(self, container: Expr) -> Expr:
        """The change in what is kept, over the plan's days."""

    def least_rise(self, container: Expr, span: Span, since: Expr) -> Expr:
        """What is sure to be kept from the day `since` to the end of the span."""

    def shares(self, windows: Windows) -> tuple[Column, Column]:
        """Each demand's part in its container's window, and each container's busiest wave then."""
