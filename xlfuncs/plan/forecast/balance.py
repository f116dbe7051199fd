"""A container's use against its usable space, in one window of days."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xlfuncs.calc.expression import Expr, if_, is_number, larger, smaller
from xlfuncs.calc.formulas import (
    round_up_alike,
)
from xlfuncs.calc.table import BLANK, Column, Matrix, Table
from xlfuncs.calc.units import MONTH_DAYS, Unit
from xlfuncs.plan.forecast.calendar import Horizon, Window, Windows
from xlfuncs.plan.forecast.containers import Containers
from xlfuncs.plan.forecast.grid import Case, Grid
from xlfuncs.plan.forecast.waves import Loads, Running

EXPECTED = "expected"
FULL = "with no headroom"
UNFREED = "with nothing freed of holdings that are worked out"
STEADY = "with no growth of what is kept for ever"


class Estate(NamedTuple):
    horizon: Horizon
    containers: Containers
    kept: Grid
    running: Running

    def read(self, windows: Windows, rows: Sequence[Expr | int], cases: Sequence[Case]) -> "Grids":
        return Grids(self.kept.read(windows, rows, cases), self.running.read(windows, rows))

    def read_by_container(self, windows: Windows, cases: Sequence[Case], count: int = 1) -> "Grids":
        """Each container has so many windows of its own."""

        def rows(container: Expr) -> list[Expr]:
            return (
                [container]
                if count == 1
                else [(container - 1) * count + each for each in range(1, count + 1)]
            )

        return Grids(
            self.kept.read(windows, rows(self.kept.owner), cases),
            self.running.read(windows, rows(self.running.owner)),
        )


class Grids(NamedTuple):
    kept: Mapping[str, Matrix]
    running: Matrix


class Use(NamedTuple):
    """A container's use, on top of what it held on as_of."""

    peak: Column
    rising: Expr
    falling: Expr
    other: Expr

    def with_margin(self, margin: Expr) -> Expr:
        """Skew and headroom apply only to what rises."""
        return (
            (self.peak + self.rising + larger(0, self.other)) * margin + self.falling + smaller(0, self.other)
        )


class Balance:
    """Adds its columns to a table, each of whose rows is a container in a window: `column` of the grids.

    With no `container`, the table has one row for each.
    """

    def __init__(
        self,
        estate: Estate,
        table: Table,
        title: str,
        container: Expr | None,
        window: Window,
        grids: Grids,
        column: Expr | int,
    ) -> None:
        self._estate, self._table, self._title = estate, table, title
        self._kept_rows, run_rows = (
            each.block() if container is None else each.block(container).placed_in(table, each.title)
            for each in (estate.kept, estate.running)
        )
        self._container = container = table.number if container is None else container
        self._window, self._kept, self._column = window, grids.kept, column
        self.loads = Loads(run_rows, window, grids.running, column)
        usable = estate.containers.usable.at(container)
        changed = estate.containers.changes.of_container(container, window.last)
        self.usable = self.add("usable", if_(is_number(usable), usable + changed, BLANK))

    def add(self, label: str, formula: Expr) -> Column:
        return self._table.add(f"{self._title}: {label}", formula, Unit.BYTES)

    def parts(self, case: Case) -> Use:
        (horizon, _, kept, running), window = self._estate, self._window
        daily = case.other_per_month.at(self._container) / MONTH_DAYS
        return Use(
            self.add(f"busiest wave, {case.name}", running.peak(self.loads, case.factor)),
            kept.rising(self._kept_rows, self._kept[case.name], self._column),
            kept.falling(self._kept_rows, self._kept[case.name], self._column),
            daily * (if_(daily < 0, window.first, window.flow_end) - horizon.as_of),
        )

    def use(self, name: str, parts: Use) -> Expr:
        """In whole bytes."""
        containers = self._estate.containers
        margin = containers.table["skew"] if name == FULL else containers.margin
        exact = self.add(f"use, {name}", parts.with_margin(margin.at(self._container)))
        return self._table.inline(round_up_alike(exact))

    def excess(self, use: Expr) -> Expr:
        """Negative where there is space to spare."""
        return if_(is_number(self.usable), use - self.usable, 0)

    def freed_on_estimate(self) -> Expr:
        return self._estate.kept.falling_on_estimate(self._kept_rows, self._kept[EXPECTED], self._column)

    def kept_for_ever(self) -> Expr:
        return self._estate.kept.for_ever(self._kept_rows, self._kept[EXPECTED], self._column)
