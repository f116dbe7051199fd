"""Use without a grid, for a plan too large for one. Its jobs have no dates, growth or retention."""

from collections.abc import Sequence

from xlfuncs.calc.expression import Expr, if_
from xlfuncs.calc.formulas import added, greatest, position, remainder, total_where, whole_part
from xlfuncs.calc.table import Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.demands import KEPT_WAVE, Containers, Demands
from xlfuncs.plan.forecast.horizon import Horizon, Span, Windows
from xlfuncs.plan.forecast.schedule import WEEK, Jobs
from xlfuncs.plan.forecast.use import Case
from xlfuncs.plan.inputs import WAVES


class EvenUse:
    """A job run less often than weekly counts as even flow plus one run."""

    def __init__(
        self, demands: Demands, jobs: Jobs, containers: Containers, horizon: Horizon, cases: Sequence[Case]
    ) -> None:
        self._demands, self._as_of, self._days = demands, horizon.as_of, horizon.days
        table = containers.table
        interval, kept = jobs.interval.at(demands.job), demands.wave.equals(KEPT_WAVE)
        self._daily = demands.add("Kept each day", if_(kept, demands.size / interval, 0), Unit.BYTES)
        self._ahead = demands.add(
            "Kept ahead of that", if_(kept, if_(interval > WEEK, demands.size, 0), 0), Unit.BYTES
        )
        own = (demands.container.cells, "=", table.number)
        self._sums = {
            grows: [
                table.add(
                    f"{each.label}, {label}",
                    total_where(each.cells, own, (demands.grows.cells, "=", int(grows))),
                    Unit.BYTES,
                )
                for each in (self._daily, self._ahead)
            ]
            for grows, label in ((True, "growing"), (False, "fixed"))
        }

        waves = Table("Waves", table.height * WAVES)
        self.tables = [waves]
        container = waves.add("Container", whole_part((waves.number - 1) / WAVES) + 1)
        wave = waves.add("Wave", remainder(waves.number - 1, WAVES) + 1)
        waves.live = waves.add("In use", containers.in_plan.at(container))
        in_wave = (demands.container.cells, "=", container), (demands.wave.cells, "=", wave)
        growing, fixed = (
            waves.add(
                label,
                total_where(demands.size.cells, *in_wave, (demands.grows.cells, "=", grows)),
                Unit.BYTES,
            )
            for label, grows in (("Growing", 1), ("Fixed", 0))
        )
        sizes = {
            case.name: waves.add(f"{case.name} case", growing * case.factor + fixed, Unit.BYTES).in_blocks(
                WAVES
            )
            for case in cases
        }
        self._peaks = {
            name: table.add(f"Busiest wave, {name} case", greatest(each), Unit.BYTES)
            for name, each in sizes.items()
        }
        self._busiest = table.add("Busiest wave", position(self._peaks["expected"], sizes["expected"]))

    def read(self, windows: Windows, *, by_container: bool) -> "EvenUse":
        return self

    def peak(self, container: Expr, window: Expr | int, case: Case) -> Expr:
        return self._peaks[case.name].at(container)

    def kept(self, container: Expr, window: Expr | int, span: Span, *, grows: bool) -> Expr:
        daily, ahead = self._sums[grows]
        return daily.at(container) * (span.flow_end - self._as_of) + ahead.at(container)

    def per_day(self, container: Expr) -> Expr:
        return added(
            *(daily.at(container) + ahead.at(container) / self._days for daily, ahead in self._sums.values())
        )

    def least_rise(self, container: Expr, span: Span, since: Expr) -> Expr:
        return self._sums[True][0].at(container) * (span.flow_end - since + 1)

    def shares(self, windows: Windows) -> tuple[Column, Column]:
        demands = self._demands
        kept = self._daily * (windows.flow_end.at(demands.container) - self._as_of) + self._ahead
        in_wave = if_(demands.wave.equals(self._busiest.at(demands.container)), demands.size, 0)
        return demands.add(f"{windows.title}: its part", kept + in_wave, Unit.BYTES), self._busiest
