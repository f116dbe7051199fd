"""Every demand of every job in one table, and what they make of each container."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from xlfuncs.calc.expression import Operand, all_of, any_of, if_, larger, node
from xlfuncs.calc.formulas import count_where, first_of, is_number, or_else, or_zero, total_where
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import GB, Unit
from xlfuncs.plan.forecast.job_sizes import JobSizes
from xlfuncs.plan.system import Demand, Lasts
from xlfuncs.plan.typed import TypedPlan
from xlfuncs.plan.verdicts import METERED

# What is kept belongs to no wave.
KEPT_WAVE = 0


class Demands(Table):
    """A block of rows for each demand of each system. `job` counts through the systems' tables in turn."""

    def __init__(self, sizes: Sequence[JobSizes]) -> None:
        self.blocks = [(each, demand) for each in sizes for demand in each.system.demands]
        super().__init__("Demands", sum(each.table.height for each, _ in self.blocks))
        before = dict(zip(sizes, accumulate((each.table.height for each in sizes), initial=0), strict=False))
        self.job = self.gather("Job", lambda each, _: each.table.number + before[each])
        self.container = self.gather("Container", lambda each, demand: each.table.container_numbers[demand])
        self.wave = self.gather(
            f"Wave, or {KEPT_WAVE} if kept",
            lambda each, demand: each.table["wave"] if demand.lasts is Lasts.RUN else KEPT_WAVE,
        )
        self.size = self.gather("Size of one run", lambda each, demand: each.columns[demand.step], Unit.BYTES)
        self.grows = self.gather("Grows with volume", lambda _, demand: int(demand.grows))
        reserves = (demand.reserve for _, demand in self.blocks if demand.reserve is not None)
        self.reserves = {
            reserve: self.gather(reserve.label, lambda _, demand, own=reserve: int(demand.reserve is own))  # type: ignore[misc]
            for reserve in dict.fromkeys(reserves)
        }
        self.live = self.add("In use", is_number(self.container))

    def gather(
        self, label: str, formula: Callable[[JobSizes, Demand], Operand], unit: Unit = Unit.NONE
    ) -> Column:
        pieces = [
            (each.table.height, each.table.if_live(formula(each, demand))) for each, demand in self.blocks
        ]
        return self.stacked(label, pieces, unit)


class Containers:
    """What follows for each container from its own row, and from the demands that go to it."""

    def __init__(self, typed: TypedPlan, demands: Demands) -> None:
        self.table = table = typed.containers
        self.name = table["container"]
        table.live = table.add("Worked out", all_of(table.filled, typed.is_valid), idle=False)
        own = (demands.container.cells, "=", table.number)
        losses = count_where(
            (typed.change_container.cells, "=", table.number), (typed.changes["change"].cells, "<", 0)
        )
        shrinks = table["other_per_month"].differs(0), or_zero(table["free"]) < 0, losses > 0
        in_use = any_of(count_where(own) > 0, *shrinks)
        self.in_plan = table.live = table.add("In the plan", in_use, idle=False)
        in_bytes = typed.in_bytes.equals(1)
        self.unit = table.add("Bytes or addresses", if_(in_bytes, Unit.BYTES.value, Unit.ADDRESSES.value))
        self.margin = table.add(
            "Skew and headroom together", table["skew"] * (node(1) + typed.settings["headroom"]), Unit.FACTOR
        )
        default = node(0)
        for reserve, asks in demands.reserves.items():
            default = larger(default, if_(total_where(asks.cells, own) > 0, reserve, 0))
        self.reserve = table.add("Reserve, or its default", or_else(table["reserve"], default), Unit.BYTES)
        self.metered = table.add("Metered", table["free"].equals(METERED))
        self.usable = table.add(
            "Free less the reserve",
            if_(is_number(table["free"]), table["free"] - self.reserve, BLANK),
            Unit.BYTES,
        )
        self.buy_in = table.add("Bought in multiples of", or_zero(table["buy_in"]), Unit.BYTES)
        self.price, self.buy_price = (
            table.add(
                f"{name} of a billion bytes or addresses",
                first_of(
                    [
                        (any_of(in_bytes, table[name].equals(BLANK)), table[name]),
                        (self.buy_in > 0, table[name] * GB / self.buy_in),
                    ],
                    BLANK,
                ),
                Unit.MONEY,
            )
            for name in ("price", "buy_price")
        )
        self.priced = table.add(
            "Has a price", any_of(is_number(self.price), if_(self.metered, False, is_number(self.buy_price)))
        )

        self.changes = changes = typed.changes
        changes.live = changes.add("Worked out", all_of(changes.filled, typed.is_valid), idle=False)
        still_to_come = changes["date"] >= typed.settings["as_of"]
        self.gain, self.loss = (
            changes.add(label, if_(all_of(still_to_come, sign), changes["change"], 0), Unit.BYTES)
            for label, sign in (
                ("Space added", changes["change"] > 0),
                ("Space taken", changes["change"] < 0),
            )
        )
        self.change_container = typed.change_container
        self.change_date = changes["date"]
        self.gain_date = changes.add(
            "Day of a delivery", if_(self.gain > 0, changes["date"], 0), Unit.DATE, idle=0
        )
