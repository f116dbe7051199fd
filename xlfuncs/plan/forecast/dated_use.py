"""Use from each job's own dates, growth and retention: a grid of demands by windows."""

from collections.abc import Sequence
from typing import NamedTuple

from xlfuncs.calc.expression import Expr, if_, larger
from xlfuncs.calc.formulas import (
    count_where,
    first_where,
    greatest_where,
    total_where,
)
from xlfuncs.calc.table import Column, Matrix, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.demands import KEPT_WAVE, Containers, Demands
from xlfuncs.plan.forecast.horizon import Span, Windows
from xlfuncs.plan.forecast.schedule import Schedule
from xlfuncs.plan.forecast.sorted_demands import (
    DAILY_RUNS,
    EVEN_FLOW,
    OTHER_RUNS,
    KeptDemands,
    RunDemands,
    SortedDemands,
)
from xlfuncs.plan.forecast.use import Case


class _Grids(NamedTuple):
    use: "DatedUse"
    growing: Matrix
    fixed: Matrix
    kept_totals: Matrix

    def peak(self, container: Expr, window: Expr | int, case: Case) -> Expr:
        sizes = (case.factor, self.growing.column(window)), (1, self.fixed.column(window))
        return greatest_where(self.use.running.container.cells, container, *sizes)

    def kept(self, container: Expr, window: Expr | int, span: Span, *, grows: bool) -> Expr:
        last_row = self.use.last_rows[grows].at(container)
        return if_(last_row > 0, self.kept_totals.at(last_row, window), 0)


class DatedUse:
    def __init__(self, demands: Demands, schedule: Schedule, containers: Containers, days: Expr) -> None:
        self._demands, self._containers = demands, containers.table
        self.running = RunDemands(demands, schedule)
        self.keeping = keeping = KeptDemands(demands, schedule, days)
        self.tables: list[Table] = [self.running, keeping]
        self.last_rows = {}
        for grows, label in ((False, "does not grow"), (True, "grows")):
            number = containers.table.number
            own = count_where((keeping.container.cells, "=", number), (keeping.grows.cells, "=", int(grows)))
            before = count_where((keeping.container.cells, "<", number))
            up_to = count_where((keeping.container.cells, "<=", number)) if grows else before + own
            self.last_rows[grows] = containers.table.add(
                f"Row with the total kept that {label}", if_(own > 0, up_to, 0)
            )

    def overgrown_jobs(self) -> list[int]:
        """The numbers of the jobs whose growth takes a size past what a cell holds."""
        return sorted(
            {
                job
                for table in (self.running, self.keeping)
                for job, too_large in zip(table.job.value, table.too_large.value, strict=True)
                if too_large
            }
        )

    def read(self, windows: Windows, *, by_container: bool) -> _Grids:
        running, keeping = self.running, self.keeping

        def each_window(table: SortedDemands) -> Sequence[tuple[str, Expr | int, Expr]]:
            if by_container:
                return [
                    (windows.title, table.container, table.if_live(windows.on.at(table.container), False))
                ]
            return [
                (f"{windows.title} {row}", row, windows.on.at(row))
                for row in range(1, len(windows.on.value) + 1)
            ]

        growing, fixed = (
            [
                running.running_total(
                    f"{title}: wave so far, {label}",
                    size(windows.span_at(row)),
                    running.continues,
                    Unit.BYTES,
                    on,
                )
                for title, row, on in each_window(running)
            ]
            for label, size in (("growing", running.growing_in), ("fixed", running.fixed_in))
        )
        runs = [
            keeping.stacked(
                f"{title}: runs",
                [(keeping.height, if_(on, keeping.if_live(keeping.runs_in(windows, row), 0), 0))],
                Unit.COUNT,
            )
            for title, row, on in each_window(keeping)
        ]
        totals = [
            keeping.running_total(
                f"{title}: kept, total so far", keeping.change(counted), keeping.continues, Unit.BYTES, on
            )
            for (title, _, on), counted in zip(each_window(keeping), runs, strict=True)
        ]
        return _Grids(self, Matrix(growing), Matrix(fixed), Matrix(totals))

    def per_day(self, container: Expr) -> Expr:
        return total_where(self.keeping.per_day.cells, (self.keeping.container.cells, "=", container))

    def least_rise(self, container: Expr, span: Span, since: Expr) -> Expr:
        keeping = self.keeping

        def total(column: Column, rhythm: int, end: Expr) -> Expr:
            own = (keeping.container.cells, "=", container), (keeping.rhythm.cells, "=", rhythm)
            throughout = (keeping.origin.cells, "<=", span.first), (keeping.first_drop.cells, ">=", end)
            return total_where(column.cells, *own, *throughout)

        end = span.last + 1
        flowed = total(keeping.daily, EVEN_FLOW, span.flow_end) * (span.flow_end - since + 1)
        daily, other = (
            total(keeping.daily, rhythm, end) * (end - since) for rhythm in (DAILY_RUNS, OTHER_RUNS)
        )
        # Where runs do not fall one to a day, the days may hold up to one run less than their share.
        return flowed + daily + larger(0, other - total(keeping.least_run, OTHER_RUNS, end))

    def shares(self, windows: Windows) -> tuple[Column, Column]:
        running, keeping, containers = self.running, self.keeping, self._containers
        span = windows.span_at(running.container)
        own = running.add(
            f"{windows.title}: size", running.growing_in(span) + running.fixed_in(span), Unit.BYTES
        )
        assert running.live is not None
        waves = running.running_total(
            f"{windows.title}: wave so far", own, running.continues, Unit.BYTES, running.live
        )
        keys = running.container.cells
        peak = containers.add(
            f"{windows.title}: busiest wave's size",
            greatest_where(keys, containers.number, (1, waves.cells)),
            Unit.BYTES,
        )
        busiest = containers.add(
            f"{windows.title}: busiest wave",
            if_(
                peak > 0, running.wave.at(first_where(keys, containers.number, waves.cells, peak)), KEPT_WAVE
            ),
        )
        runs = keeping.add(f"{windows.title}: runs", keeping.runs_in(windows, keeping.container), Unit.COUNT)
        kept = keeping.add(f"{windows.title}: kept", keeping.change(runs), Unit.BYTES)
        demands = self._demands
        in_wave = if_(demands.wave.equals(busiest.at(demands.container)), running.for_demand(own), 0)
        share = if_(demands.wave.equals(KEPT_WAVE), keeping.for_demand(kept), in_wave)
        return demands.add(f"{windows.title}: its part", share, Unit.BYTES), busiest
