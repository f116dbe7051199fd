"""Each container's answer: its verdict, what drives it, and how urgent it is."""

from xlfuncs.calc.expression import all_of, if_, larger, lookup, rounded
from xlfuncs.calc.formulas import (
    count_where,
    first_of,
    first_where,
    greatest,
    greatest_where,
    is_number,
    item,
    position,
    total,
    total_where,
)
from xlfuncs.calc.table import BLANK, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.balance import Balance, Ground
from xlfuncs.plan.forecast.demands import Demands
from xlfuncs.plan.forecast.first_excess import FirstExcess
from xlfuncs.plan.forecast.horizon import MONTHS, Horizon, Windows
from xlfuncs.plan.forecast.ledger import Ledger
from xlfuncs.plan.forecast.schedule import Jobs
from xlfuncs.plan.forecast.use import Case
from xlfuncs.plan.growth import cost_of
from xlfuncs.plan.verdicts import BY_URGENCY, FITS, METERED, SHORT_LATER, SHORT_NOW, UNKNOWN


class Outcomes(Table):
    def __init__(
        self, ground: Ground, horizon: Horizon, ledger: Ledger, case: Case, excess: FirstExcess
    ) -> None:
        containers, months = ground.containers, ledger.cases[case.name]
        super().__init__("Outcomes", containers.table.height)
        self.live = containers.in_plan
        self.runs_out, self.is_exact = excess.day, excess.is_exact
        today = ground.use.read(horizon.today, by_container=False)
        self.now = Balance(ground, self, "Today", self.number, today, 1, horizon.today.span_at(1)).level(case)
        self.per_day = self.add("Change in what is kept, a day", ground.use.per_day(self.number), Unit.BYTES)

        self.peak = self.add("Highest wave", greatest(months.level.peak.in_blocks(MONTHS)), Unit.BYTES)
        use = months.level.use.in_blocks(MONTHS)
        self.need = self.add("Need: its highest use", greatest(use), Unit.BYTES)
        known = is_number(containers.usable)
        self.shortfall = self.add(
            "Shortfall", if_(known, greatest(months.shortfall.in_blocks(MONTHS)), BLANK), Unit.BYTES
        )
        self.is_short = self.add("Falls short", is_number(self.runs_out))
        tightest = position(self.shortfall, months.shortfall.in_blocks(MONTHS))
        self.worst_month = self.add(
            "Month of its shortfall, or else of its need",
            if_(self.is_short, tightest, position(self.need, use)),
        )
        self.verdict = self.add(
            "Verdict",
            first_of(
                [
                    (containers.metered, METERED),
                    (self.now.excess > 0, SHORT_NOW),
                    (self.is_short, SHORT_LATER),
                    (known, FITS),
                ],
                UNKNOWN,
            ),
        )
        self.monthly_cost = self.add(
            "Shortfall times price",
            if_(
                all_of(known, is_number(containers.price)),
                rounded(cost_of(self.shortfall, containers.price), 2),
                BLANK,
            ),
            Unit.MONEY,
        )
        self.to_buy = self.add("To buy in all", total(months.order.in_blocks(MONTHS)), Unit.BYTES)
        self.cost = self.add("Cost in the plan", rounded(total(months.cost.in_blocks(MONTHS)), 2), Unit.MONEY)

        group = self.add(
            "Urgency of its verdict",
            lookup(self.verdict, {word: rank for rank, word in enumerate(BY_URGENCY)}),
        )
        fullness = rounded(self.need / larger(containers.usable, 1) * 1000, 0)
        within = self.add(
            "Among those: soonest, or fullest, first",
            first_of([(self.is_short, self.runs_out), (known, fullness * -1)], 0),
            Unit.COUNT,
        )
        same_group = (group.cells, "=", group)
        self.rank = self.add(
            "Place by urgency",
            count_where((group.cells, "<", group))
            + count_where(same_group, (within.cells, "<", within))
            + count_where(same_group, (within.cells, "=", within), (self.number.cells, "<=", self.number)),
        )


class Drivers:
    """What a container's use is made of, in its worst month."""

    def __init__(
        self,
        ground: Ground,
        horizon: Horizon,
        ledger: Ledger,
        outcomes: Outcomes,
        demands: Demands,
        jobs: Jobs,
        *,
        by_job: bool,
    ) -> None:
        """Without `by_job`, a job's demands on a container are not added up, which is slow in a sheet."""
        month, balance = outcomes.worst_month, ledger.balance
        windows = Windows(outcomes, "Worst month", ground.containers.in_plan, horizon.windows.span_at(month))
        self.share, self.wave = ground.use.shares(windows)
        self.use, self.peak, self.other, growing, fixed = (
            outcomes.add(f"Worst month: {label}", item(column.in_blocks(MONTHS), month), Unit.BYTES)
            for label, column in (
                ("use", ledger.cases["expected"].level.use),
                ("busiest wave", ledger.cases["expected"].level.peak),
                ("other growth", balance.other),
                ("kept that grows", balance.growing),
                ("kept that does not", balance.fixed),
            )
        )
        self.kept = outcomes.add("Worst month: kept", growing + fixed, Unit.BYTES)
        self.margin = outcomes.add(
            "Worst month: skew and headroom", self.use - self.peak - self.kept - self.other, Unit.BYTES
        )
        own = (demands.job.cells, "=", demands.job), (demands.container.cells, "=", demands.container)
        part = demands.add(
            "Its job's part",
            total_where(self.share.cells, *own) if by_job else self.share,
            Unit.BYTES,
            idle=0,
        )
        keys = demands.container.cells
        self.largest = outcomes.add(
            "Largest job's part", greatest_where(keys, outcomes.number, (1, part.cells)), Unit.BYTES
        )
        demand = first_where(keys, outcomes.number, part.cells, self.largest)
        self.largest_job = outcomes.add(
            "That job", if_(self.largest > 0, jobs.name.at(demands.job.at(demand)), BLANK)
        )
