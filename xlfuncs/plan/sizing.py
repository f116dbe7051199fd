"""Sizes a plan."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from xlfuncs.calc.expression import Value
from xlfuncs.calc.inputs import Input, Number, is_blank
from xlfuncs.calc.table import BLANK
from xlfuncs.calc.units import Unit
from xlfuncs.errors import FileError
from xlfuncs.plan import records
from xlfuncs.plan.doubts import doubts
from xlfuncs.plan.findings.gathering import findings
from xlfuncs.plan.forecast.answer import Answer
from xlfuncs.plan.forecast.balance import EXPECTED
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.history.fitting import fits, with_fits
from xlfuncs.plan.holdings import with_holdings
from xlfuncs.plan.plan import Plan, setting_named
from xlfuncs.plan.results import Sizing
from xlfuncs.plan.rules import broken_rules
from xlfuncs.plan.system import System
from xlfuncs.plan.typed import TypedPlan


def size_plan(plan: Plan, **settings: object) -> Sizing:
    """Each job's space, each container's verdict, the orders, the budget and the findings.

    `settings` overrule the plan's own, as in `size_plan(plan, headroom="10%", months=24)`.
    Raises SizingError for a bad setting, and FileError if the dates cannot be or a figure passes the 15
    digits that a spreadsheet holds.
    """
    # Settings decide the high case's fit, and which containers with readings run out.
    return size_with_systems(with_fits(overruled(plan, settings)) if settings else plan, ())


def size_with_systems(plan: Plan, systems: Sequence[System]) -> Sizing:
    """`systems` get a sheet in the workbook even if they have no job."""
    typed = TypedPlan(plan, systems)
    if problems := broken_rules(typed):
        raise FileError(*problems)
    warnings = tuple(dict.fromkeys([*plan.warnings, *doubts(typed)]))
    if (filled := with_holdings(plan)) is not plan:
        typed = TypedPlan(filled, systems)
    forecast = Forecast(typed)
    budget, fitted = forecast.budget, fits(plan)
    jobs, containers = records.sized_jobs(forecast), tuple(records.sized_containers(forecast, fitted))
    orders, expected = records.orders(forecast), budget.cases[EXPECTED]
    pools = tuple(records.pools(forecast))
    return Sizing(
        jobs,
        containers,
        findings(forecast, jobs, containers, orders, fitted, pools),
        orders,
        pools,
        records.moves(forecast),
        records.monthly_costs(forecast),
        expected.cost.value,
        expected.is_floor.value,
        budget.committed_cost.value,
        budget.spend.value,
        budget.spend_is_floor.value,
        budget.run_rate.value,
        records.cost_centres(forecast),
        records.settings(plan),
        forecast.for_ever.cost.value,
        warnings,
        Answer(forecast),
        forecast,
    )


def overruled(plan: Plan, settings: Mapping[str, object]) -> Plan:
    """A blank value means the setting's default."""
    values = {}
    for name, value in settings.items():
        line = setting_named(name, plan.known_settings)
        if is_blank(value) and line.name != "as_of":
            values[line.name] = BLANK if line.default is None else line.default
        else:
            values[line.name] = _read_setting(line, value)
    # Otherwise the plan's until would beat the months that were asked for.
    values = ({"until": BLANK} if "months" in values else {}) | values
    settled = set(doubts(TypedPlan(plan)))
    return replace(
        plan,
        settings={**plan.settings, **values},
        given_settings=plan.given_settings.union(values)
        - {name for name, value in values.items() if value == BLANK},
        warnings=tuple(warning for warning in plan.warnings if warning not in settled),
        setting_places={name: place for name, place in plan.setting_places.items() if name not in values},
    )


def _read_setting(line: Input, value: object) -> Value:
    read = line.read(value)
    if isinstance(line, Number) and line.unit is Unit.SHARE and "%" not in str(value):
        line.check_bare_share(float(read))
    return read
