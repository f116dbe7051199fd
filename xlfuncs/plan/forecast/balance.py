"""A container's use against its usable space, each at its worst in a window of days."""

from typing import NamedTuple

from xlfuncs.calc.expression import Expr, if_, larger, rounded, smaller
from xlfuncs.calc.formulas import (
    greatest_up_to,
    is_number,
    round_up_alike,
    total_where,
)
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import MONTH_DAYS, Unit
from xlfuncs.plan.forecast.demands import Containers
from xlfuncs.plan.forecast.horizon import Span
from xlfuncs.plan.forecast.use import Case, Reading, Use


class Ground(NamedTuple):
    containers: Containers
    use: Use
    as_of: Expr


class Level(NamedTuple):
    peak: Column
    use: Column
    usable: Column
    """Blank where the free space is unknown or metered."""

    @property
    def excess(self) -> Expr:
        return if_(is_number(self.usable), larger(0, self.use - self.usable), 0)


class Balance:
    """Adds its columns to a table, each of whose rows is a container in a window."""

    def __init__(
        self,
        ground: Ground,
        table: Table,
        title: str,
        container: Expr,
        reading: Reading,
        window: Expr | int,
        span: Span,
    ) -> None:
        self._table, self._title, self._container = table, title, container
        self._reading, self._window = reading, window
        containers = ground.containers
        self._margin = containers.margin.at(container)
        self.growing, self.fixed = (
            self._add(label, reading.kept(container, window, span, grows=grows))
            for label, grows in (("kept that grows", True), ("kept that does not", False))
        )
        other_daily = containers.table["other_per_month"].at(container) / MONTH_DAYS
        self.other = self._add(
            "other growth", other_daily * (if_(other_daily < 0, span.first, span.flow_end) - ground.as_of)
        )

        own, date = (containers.change_container.cells, "=", container), containers.change_date.cells
        changed = total_where(containers.gain.cells, own, (date, "<=", span.first)) + total_where(
            containers.loss.cells, own, (date, "<=", span.last)
        )
        usable = containers.usable.at(container)
        self._before = self._add(
            "usable before its deliveries", if_(is_number(usable), usable + changed, BLANK)
        )
        self._delivered = self._add(
            "delivered",
            total_where(containers.gain.cells, own, (date, ">", span.first), (date, "<=", span.last)),
        )
        arrival = greatest_up_to(
            containers.change_container.cells, container, containers.gain_date.cells, span.last
        )
        self._arrival = self._add("last delivery", if_(self._delivered > 0, arrival, BLANK), Unit.DATE)
        self._rise = self._add(
            "sure to be kept after that",
            if_(self._delivered > 0, ground.use.least_rise(container, span, self._arrival), BLANK),
        )
        self._other_rise = larger(0, other_daily) * (span.flow_end - self._arrival + 1)

    def level(self, case: Case) -> Level:
        peak = self._add(
            f"busiest wave, {case.name}", self._reading.peak(self._container, self._window, case)
        )
        kept = self.growing * case.factor + self.fixed
        use = self._add(f"use, {case.name}", round_up_alike((peak + kept + self.other) * self._margin))
        # Unless the space is sure to last until a delivery, that helps only with what is kept after it.
        later = (self._rise * case.factor + self._other_rise) * self._margin
        helps = if_(use - later <= self._before, self._delivered, smaller(self._delivered, rounded(later, 0)))
        usable = self._add(
            f"usable, {case.name}",
            if_(is_number(self._before), self._before + if_(self._delivered > 0, helps, 0), BLANK),
        )
        return Level(peak, use, usable)

    def _add(self, label: str, formula: Expr, unit: Unit = Unit.BYTES) -> Column:
        return self._table.add(f"{self._title}: {label}", formula, unit)
