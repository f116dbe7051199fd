"""Reads the results off the forecast's tables."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.table import BLANK
from xlfuncs.calc.units import Unit, plain
from xlfuncs.plan.forecast.horizon import MONTHS
from xlfuncs.plan.forecast.whole import Forecast
from xlfuncs.plan.inputs import INTERVAL_DAYS, ONCE
from xlfuncs.plan.plan import Plan
from xlfuncs.plan.results import (
    Driver,
    Month,
    MonthlyCost,
    Order,
    SizedCase,
    SizedContainer,
    SizedDemand,
    SizedJob,
)
from xlfuncs.plan.system import Lasts

T = TypeVar("T")


def _known(value: Any, convert: Callable[[Any], T]) -> T | None:
    return None if value == BLANK else convert(value)


def sized_jobs(forecast: Forecast) -> tuple[SizedJob, ...]:
    names, by_name = forecast.containers.name.value, {}
    for system, sizes in forecast.sizes.items():
        for row, job in enumerate(sizes.table.jobs):
            demands = tuple(
                SizedDemand(
                    demand.role,
                    names[numbers.value[row] - 1],
                    demand.lasts.value,
                    demand.unit.value,
                    int(sizes.columns[demand.step].value[row]),
                )
                for demand, numbers in sizes.table.container_numbers.items()
            )
            by_name[job.name] = SizedJob(
                job.name,
                system.name,
                job.container,
                job.target_container,
                job.wave,
                None
                if job.every_days == ONCE
                else float(INTERVAL_DAYS.get(str(job.every_days), job.every_days)),
                job.note,
                system.unit.value,
                int(sizes.totals[Lasts.RUN].value[row]),
                int(sizes.totals[Lasts.KEPT].value[row]),
                demands,
                {key: plain(sizes.columns[step].value[row]) for key, step in system.reports.items()},
            )
    return tuple(by_name[job.name] for job in forecast.typed.plan.jobs)


def sized_containers(forecast: Forecast) -> Iterator[SizedContainer]:
    containers, outcomes, level = (
        forecast.containers,
        forecast.outcomes,
        forecast.ledger.cases["expected"].level,
    )
    drivers, months = _drivers(forecast), _months(forecast)
    for row, name in enumerate(containers.name.value):
        if containers.in_plan.value[row]:
            is_unknown = forecast.budget.cost_is_unknown.value[row]
            yield SizedContainer(
                name,
                containers.unit.value[row],
                round(outcomes.peak.value[row]),
                outcomes.per_day.value[row],
                int(outcomes.need.value[row]),
                _known(containers.usable.value[row], int),
                outcomes.verdict.value[row],
                _known(outcomes.shortfall.value[row], int),
                _known(outcomes.runs_out.value[row], from_serial),
                _known(outcomes.monthly_cost.value[row], float),
                _known(outcomes.is_exact.value[row], bool),
                None if is_unknown else float(outcomes.cost.value[row]),
                tuple(
                    Month(month, int(level.use.value[at]), _known(level.usable.value[at], int))
                    for at, month in enumerate(months, row * MONTHS)
                ),
                drivers.get(row + 1, ()),
            )


def _months(forecast: Forecast) -> list[str]:
    horizon = forecast.horizon
    return [f"{from_serial(day):%Y-%m}" for day in horizon.month_start.value[: horizon.month_count.value]]


def _drivers(forecast: Forecast) -> dict[int, tuple[Driver, ...]]:
    """By the container's number."""
    parts: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    demands = forecast.demands
    for container, job, share in zip(
        demands.container.value, demands.job.value, forecast.drivers.share.value, strict=True
    ):
        if share:
            parts[container][job] += share
    return {
        container: tuple(
            Driver(forecast.job_of[job].name, round(size))
            for job, size in sorted(sizes.items(), key=lambda part: -part[1])
            if round(size) > 0
        )
        for container, sizes in parts.items()
    }


def orders(forecast: Forecast) -> tuple[Order, ...]:
    ledger, budget, names = forecast.ledger, forecast.budget, forecast.containers.name.value
    rows = zip(
        ledger.container.value,
        budget.order_by.value,
        budget.due.value,
        ledger.cases["expected"].order.value,
        budget.late.value,
        strict=True,
    )
    found = (
        Order(
            names[int(container) - 1],
            from_serial(order_by),
            from_serial(due),
            int(size),
            late > 0,
        )
        for container, order_by, due, size, late in rows
        if order_by != BLANK
    )
    return tuple(sorted(found, key=lambda order: order.order_by))


def monthly_costs(forecast: Forecast) -> tuple[MonthlyCost, ...]:
    return tuple(map(MonthlyCost, _months(forecast), forecast.budget.monthly.value))


def cases(forecast: Forecast) -> dict[str, SizedCase]:
    return {
        name: SizedCase(
            totals.cost.value,
            totals.is_floor.value,
            day := _known(totals.runs_out.value, from_serial),
            totals.is_exact.value if day else None,
        )
        for name, totals in forecast.budget.cases.items()
    }


def settings(plan: Plan) -> dict[str, object]:
    return {
        name: _known(plan.settings[name], from_serial if line.unit is Unit.DATE else plain)
        for name, line in plan.known_settings.items()
    }
