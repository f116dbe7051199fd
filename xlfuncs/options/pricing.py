"""Prices many changes to a plan in one forecast, each on its own copy of the part that it touches.

A forecast takes about as long for a few containers as for a hundred.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from xlfuncs.calc.table import BLANK
from xlfuncs.options.ways import Way, containers_of
from xlfuncs.plan.declaration import Declaration, Row
from xlfuncs.plan.forecast.balance import EXPECTED
from xlfuncs.plan.forecast.engine import Costs
from xlfuncs.plan.plan import CAPACITY, JOBS, LISTS, Plan
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.typed import TypedPlan

# A container takes a forecast as long as so many jobs do.
_JOBS_PER_CONTAINER = 25
# Parts of a load are whole rows, so together they may be this share larger.
_ROUNDING = 1e-6
# More jobs than this in one forecast would only take memory.
_MOST_AT_ONCE = 20_000


class Bill(NamedTuple):
    """A container's figures. A pool's spend and orders are in its first member's."""

    cents: int = 0
    to_buy: float = 0
    shortfall: float = 0
    """Its need, if more of that would cost an unknown amount."""
    need: float = 0


class Priced(NamedTuple):
    way: Way
    cents: int
    """What it saves the whole plan. It is 0 if any container would be worse off."""
    to_buy: tuple[float, float]
    """For the order in question, before and after."""
    scope: frozenset[str]


def bills(costs: Costs) -> dict[str, Bill]:
    ledger, containers, found = costs.ledger, costs.containers, {}
    expected, months = ledger.cases[EXPECTED], int(costs.horizon.month_count.value)
    for row, name in enumerate(containers.name.value):
        if containers.in_plan.value[row]:
            own = slice(row * ledger.count, row * ledger.count + months)
            need = max(ledger.need.value[own])
            is_paid_by_use = containers.metered.value[row] and containers.priced.value[row]
            is_unknown = containers.usable.value[row] == BLANK and not is_paid_by_use
            found[name] = Bill(
                sum(round(each * 100) for each in (*expected.cost.value[own], *ledger.committed.value[own])),
                sum(ledger.order.value[own]),
                need if is_unknown else max(ledger.shortfall.value[own]),
                need,
            )
    return found


class Pricing:
    def __init__(self, costs: Costs) -> None:
        self.plan = plan = costs.typed.plan
        self._bills = bills(costs)
        self._jobs: dict[str, list[int]] = defaultdict(list)
        for number, job in enumerate(plan.jobs):
            for name in containers_of(job, *Lasts):
                self._jobs[name].append(number)
        self._buyers = {each.name: (each.pool or each.name).casefold() for each in plan.containers}
        self._members: dict[str, list[str]] = defaultdict(list)
        for name, buyer in self._buyers.items():
            self._members[buyer].append(name)
        self._rows: dict[tuple[Declaration, object], list[Row]] = defaultdict(list)
        for kind in LISTS:
            for row in plan.rows(kind):
                self._rows[kind, kind.key_of(row)[0]].append(row)

    @property
    def cents(self) -> int:
        return sum(each.cents for each in self._bills.values())

    def applied(self, ways: Sequence[Way]) -> Plan:
        plan = self.plan
        for way in ways:
            plan = way.applied(plan)
        return plan

    def after(self, ways: Sequence[Way]) -> "Pricing":
        return Pricing(Costs(TypedPlan(self.applied(ways))))

    def work(self, way: Way) -> int:
        """What pricing it takes, in jobs."""
        return sum(len(self._jobs[name]) + _JOBS_PER_CONTAINER for name in self._scope(way))

    def _scope(self, way: Way) -> frozenset[str]:
        pools = (self._members[self._buyers[name]] for name in way.touches if name in self._buyers)
        return way.touches.union(*pools)

    def priced(self, ways: Sequence[Way]) -> Iterator[Priced]:
        batch, work = [], 0
        for number, way in enumerate(ways, 1):
            batch.append(way)
            if (work := work + self.work(way)) > _MOST_AT_ONCE or number == len(ways):
                yield from self._in_one_forecast(batch)
                batch, work = [], 0

    def _in_one_forecast(self, ways: Sequence[Way]) -> Iterator[Priced]:
        plan, tables = self.plan, defaultdict[str, list[Any]](list)
        for kind in LISTS:
            tables[kind.plan_field] += self._rows[kind, kind.every_row]
        for number, way in enumerate(ways):
            for field, rows in _copied(way.applied(self._part(self._scope(way))), f"{number} ").items():
                tables[field] += rows
        fields: dict[str, Any] = {field: tuple(rows) for field, rows in tables.items()}
        found = bills(Costs(TypedPlan(replace(plan, readings=(), **fields))))
        for number, way in enumerate(ways):
            scope = self._scope(way)
            pairs = {
                name: (self._bills.get(name, Bill()), found.get(f"{number} {name}", Bill())) for name in scope
            }
            cents = sum(before.cents - after.cents for before, after in pairs.values())
            ordering = [pairs[name] for name in self._members[way.container.casefold()] if name in pairs]
            to_buy = sum(before.to_buy for before, _ in ordering), sum(after.to_buy for _, after in ordering)
            yield Priced(way, 0 if any(_is_worse(*pair) for pair in pairs.values()) else cents, to_buy, scope)

    def _part(self, names: frozenset[str]) -> Plan:
        """Those containers, and their jobs. What the jobs send elsewhere counts nowhere."""
        plan, numbers = self.plan, sorted(set().union(*(self._jobs[name] for name in names)))
        containers = tuple(each for each in plan.containers if each.name in names)
        jobs = tuple(plan.jobs[number] for number in numbers)
        owners = {
            JOBS: [job.name for job in jobs],
            CAPACITY: [name for each in containers for name in (each.name, each.pool) if name],
        }
        lists: dict[str, Any] = {
            kind.plan_field: tuple(
                row
                for name in dict.fromkeys(map(str.casefold, owners[kind.about]))
                for row in self._rows[kind, name]
            )
            for kind in LISTS
            if kind.about
        }
        return replace(plan, jobs=jobs, containers=containers, **lists)


def _is_worse(before: Bill, after: Bill) -> bool:
    return after.shortfall > before.shortfall + (abs(before.need) * _ROUNDING if before.shortfall else 0)


def _copied(plan: Plan, mark: str) -> Mapping[str, list[Any]]:
    """By the plan's field, its rows with that mark before every name."""
    tables: dict[str, list[Any]] = {
        "jobs": [
            replace(
                job,
                name=mark + job.name,
                container=mark + job.container,
                target_container=mark + job.target_container,
                role_containers={role: mark + name for role, name in job.role_containers.items()},
            )
            for job in plan.jobs
        ],
        "containers": [
            replace(each, name=mark + each.name, pool=each.pool and mark + each.pool)
            for each in plan.containers
        ],
    }
    for kind in LISTS:
        owner = kind.columns[kind.key[0]].attribute
        tables[kind.plan_field] = [
            replace(row, **{owner: mark + getattr(row, owner)}) for row in plan.rows(kind)
        ]
    return tables
