"""Reads the results off the forecast's tables."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.table import BLANK
from xlfuncs.calc.units import Unit, plain
from xlfuncs.plan.forecast.balance import EXPECTED, FULL
from xlfuncs.plan.forecast.demands import NOT_KEPT, NOT_KEPT_THERE
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.history.fitting import Fit
from xlfuncs.plan.history.readings import by_container
from xlfuncs.plan.holdings import job_holdings
from xlfuncs.plan.inputs import INTERVAL_DAYS, ONCE
from xlfuncs.plan.plan import Plan
from xlfuncs.plan.results import (
    CentreSpend,
    Driver,
    History,
    Month,
    MonthlyCost,
    Move,
    Order,
    SizedContainer,
    SizedDemand,
    SizedJob,
    SizedPool,
)
from xlfuncs.plan.system import Lasts

T = TypeVar("T")


def _known(value: Any, convert: Callable[[Any], T]) -> T | None:
    return None if value == BLANK else convert(value)


def sized_jobs(forecast: Forecast) -> tuple[SizedJob, ...]:
    names, holdings, by_name = forecast.containers.name.value, job_holdings(forecast, forecast.kept), {}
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
            held = holdings[job.name]
            is_known = job.holds is not None or sizes.missing.value[row] not in (NOT_KEPT, NOT_KEPT_THERE)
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
                round(held.size) if is_known else None,
                from_serial(held.since) if held.since and is_known else None,
                round(held.size_at_end) if is_known else None,
                {key: plain(sizes.columns[step].value[row]) for key, step in system.reports.items()},
            )
    return tuple(by_name[job.name] for job in forecast.typed.plan.jobs)


def sized_containers(forecast: Forecast, fitted: Mapping[str, Fit]) -> Iterator[SizedContainer]:
    containers, outcomes, ledger, budget = (
        forecast.containers,
        forecast.outcomes,
        forecast.ledger,
        forecast.budget,
    )
    drivers, months, full = _drivers(forecast), _months(forecast), forecast.first_excess(FULL)
    histories = dict(_histories(forecast.typed.plan, fitted))
    for row, name in enumerate(containers.name.value):
        if containers.in_plan.value[row]:
            runs_out = _known(outcomes.runs_out.value[row], from_serial)
            full_on = _known(full.day.value[row], from_serial)
            is_unsized = outcomes.is_unsized.value[row]
            yield SizedContainer(
                name,
                containers.unit.value[row],
                round(outcomes.peak.value[row]),
                outcomes.per_day.value[row],
                int(outcomes.need.value[row]),
                _known(containers.usable.value[row], int),
                outcomes.verdict.value[row],
                None if is_unsized else _known(outcomes.shortfall.value[row], int),
                runs_out,
                None if is_unsized else _known(outcomes.monthly_cost.value[row], float),
                _known(outcomes.is_exact.value[row], bool),
                max(full_on, runs_out) if full_on and runs_out else None,
                _known(full.is_exact.value[row], bool),
                None if budget.cost_is_unknown.value[row] else float(budget.own_cost.value[row]),
                tuple(
                    Month(month, int(ledger.need.value[at]), _known(ledger.usable.value[at], int))
                    for at, month in enumerate(months, row * ledger.count)
                ),
                drivers.get(row + 1, ()),
                histories.get(name.casefold()),
            )


def _histories(plan: Plan, fitted: Mapping[str, Fit]) -> Iterator[tuple[str, History]]:
    for key, series in by_container(plan.readings).items():
        fit = fitted.get(key)
        growth = map(round, (fit.jobs, fit.low, fit.expected, fit.high)) if fit else [None] * 4
        yield key, History(round(sum(each.readings for each in series)), from_serial(series[0].date), *growth)


def _months(forecast: Forecast) -> list[str]:
    horizon = forecast.horizon
    return [f"{from_serial(day):%Y-%m}" for day in horizon.month_start.value[: horizon.month_count.value]]


def _drivers(forecast: Forecast) -> dict[int, tuple[Driver, ...]]:
    """By the container's number."""
    parts: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for grid, shares in (
        (forecast.running, forecast.drivers.run_parts),
        (forecast.kept, forecast.drivers.kept_parts),
    ):
        for container, job, share in zip(grid.owner.value, grid.job.value, shares.value, strict=True):
            if share:
                parts[container][job] += share
    return {
        container: tuple(
            Driver(forecast.job_of[job].name, round(size))
            for job, size in sorted(sizes.items(), key=lambda part: (-part[1], part[0]))
            if round(size) > 0
        )
        for container, sizes in parts.items()
    }


def orders(forecast: Forecast) -> tuple[Order, ...]:
    ledger, budget, containers = forecast.ledger, forecast.budget, forecast.containers
    rows = zip(
        ledger.container.value, budget.order_by.value, ledger.order.value, budget.late.value, strict=True
    )
    found = (
        Order(
            containers.buyer_name.value[int(number) - 1],
            from_serial(order_by),
            from_serial(order_by + containers.lead_days.value[int(number) - 1]),
            int(size),
            late > 0,
        )
        for number, order_by, size, late in rows
        if order_by != BLANK
    )
    return tuple(sorted(found, key=lambda order: order.order_by))


def pools(forecast: Forecast) -> Iterator[SizedPool]:
    containers, budget, found = forecast.containers, forecast.budget, forecast.pools
    for row in (row for row, is_pool in enumerate(found.is_pool.value) if is_pool):
        members = containers.buyer.cells.value.rows_of[row + 1]
        shortfall, month = int(found.shortfall.value[row]), int(found.short_month.value[row])
        may_need_an_order = not shortfall and any(forecast.outcomes.doubt.value[each] for each in members)
        is_unknown = may_need_an_order or budget.cases[EXPECTED].lacks_price.value[row]
        yield SizedPool(
            containers.buyer_name.value[row],
            tuple(containers.name.value[each] for each in members),
            shortfall,
            from_serial(forecast.horizon.windows.first.value[month - 1]) if shortfall else None,
            None if is_unknown else float(budget.cost.value[row]),
        )


def moves(forecast: Forecast) -> tuple[Move, ...]:
    containers, table = forecast.containers, forecast.moves
    found = (
        Move(
            containers.name.value[row],
            containers.buyer_name.value[row],
            from_serial(forecast.outcomes.runs_out.value[row]),
            int(size),
            tuple(
                containers.name.value[int(table.giver.value[at]) - 1]
                for at in range(row * table.count, (row + 1) * table.count)
                if table.gives.value[at]
            ),
        )
        for row, size in enumerate(forecast.pools.takes.value)
        if size
    )
    return tuple(sorted(found, key=lambda move: move.due))


def monthly_costs(forecast: Forecast) -> tuple[MonthlyCost, ...]:
    budget = forecast.budget
    return tuple(map(MonthlyCost, _months(forecast), budget.monthly.value, budget.monthly_committed.value))


def cost_centres(forecast: Forecast) -> tuple[CentreSpend, ...]:
    """The costliest first."""
    budget, names = forecast.budget, forecast.containers.table["cost_centre"]
    found = (
        CentreSpend(name or None, spend, is_floor)
        for name, spend, is_floor in zip(
            names.value, budget.centre_spend.value, budget.centre_is_floor.value, strict=True
        )
        if spend != BLANK and (name or spend or is_floor)
    )
    return tuple(sorted(found, key=lambda each: -each.spend))


def settings(plan: Plan) -> dict[str, object]:
    return {
        name: _known(plan.settings[name], from_serial if line.unit is Unit.DATE else plain)
        for name, line in plan.known_settings.items()
    }
