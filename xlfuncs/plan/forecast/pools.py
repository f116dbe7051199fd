"""What each pool lacks as a whole, and the space that its members must hand each other."""

from collections import Counter
from collections.abc import Callable, Sequence

from xlfuncs.calc.blocks import Block, greatest_over
from xlfuncs.calc.expression import Expr, all_of, if_, is_number, item, larger, node, round_up, smaller
from xlfuncs.calc.formulas import (
    added,
    between,
    count_where,
    first_of,
    first_over,
    greatest,
    joined,
    only_if,
    position,
    remainder,
    start_of,
    total,
    total_where,
    whole_part,
)
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.calc.wording import date_text, size_text
from xlfuncs.plan.forecast.balance import EXPECTED, Estate
from xlfuncs.plan.forecast.demands import JobSizes
from xlfuncs.plan.forecast.jobs import ENDLESS
from xlfuncs.plan.forecast.ledger import BeforeDeliveries, ByWindow, Ledger
from xlfuncs.plan.forecast.outcomes import Outcomes

# A move draws on at least this many members, and on all of them unless the table would pass that many rows.
_FEWEST_GIVERS, _MOST_ROWS = 5, 6000
# A cell holds 32,767 characters.
_MOST_TEXT = 30_000
_NEVER = 100
"""A month past that of any plan."""


class Pools:
    """Its columns stand in Outcomes, a pool's in the row of its first member."""

    def __init__(self, estate: Estate, ledger: Ledger, early: BeforeDeliveries, outcomes: Outcomes) -> None:
        containers = estate.containers
        self.is_pool = outcomes.add(
            "First member of a pool", if_(all_of(containers.pooled, containers.is_buyer), 1, 0), idle=0
        )
        monthly, before = ledger.own(ledger.pool_excess), early.own(early.pool_excess)
        self.shortfall = outcomes.add(
            "Its pool's shortfall",
            if_(self.is_pool > 0, larger(0, larger(greatest(monthly), greatest(before))), 0),
            Unit.BYTES,
        )
        month = smaller(
            if_(greatest(monthly) > 0, first_over(monthly, 0), ENDLESS),
            if_(greatest(before) > 0, item(early.own(early.month), first_over(before, 0)), ENDLESS),
        )
        self.short_month = outcomes.add(
            "First month in which its pool has too little", if_(self.shortfall > 0, month, _NEVER)
        )
        self.takes = outcomes.add(
            "Space to move to it",
            if_(all_of(containers.pooled, outcomes.is_short), outcomes.shortfall, 0),
            Unit.BYTES,
            idle=0,
        )
        pool_month = self.short_month.at(containers.buyer)
        self.covered_until = outcomes.add(
            "Moves alone cover it until the month",
            if_(only_if(self.takes > 0, outcomes.short_month[EXPECTED] < pool_month), pool_month, BLANK),
        )


class Moves(Table):
    """For each member that runs short, a row for each member, those with most to spare first.

    It takes what others can spare to the plan's end. It borrows only what its first month still lacks, since
    more could leave a lender short. Members that run short sooner have taken theirs already.
    """

    def __init__(
        self,
        estate: Estate,
        ledger: Ledger,
        early: BeforeDeliveries,
        outcomes: Outcomes,
        pools: Pools,
        sizes: Sequence[JobSizes],
    ) -> None:
        containers = estate.containers
        largest = max(Counter(each for each in containers.buyer.value if each).values(), default=0)
        self.count = count = max(_FEWEST_GIVERS, min(largest + 2, _MOST_ROWS // outcomes.height))
        super().__init__("Moves within pools", outcomes.height * count)
        self._estate, self._outcomes, self._pools = estate, outcomes, pools
        self._windows: tuple[ByWindow, ...] = ledger, early
        self._months = ledger.month, early.month
        self._members = members = (containers.buyer.cells, "=", containers.buyer)

        spare, own = outcomes.spare, outcomes.number
        rank = count_where(members, (spare.cells, ">", spare)) + count_where(
            members, (spare.cells, "=", spare), (own.cells, "<=", own)
        )
        slot = outcomes.add(
            "Its pool, and its place there by space to spare",
            if_(containers.pooled, containers.buyer * outcomes.height + rank, BLANK),
        )
        self._taken = self._add_taken(ledger)
        self._taker = taker = self.add("Container", whole_part((self.number - 1) / count) + 1)
        self.live = self.add("In use", pools.takes.at(taker) > 0)
        self._place = self.add("Its place among the container's rows", remainder(self.number - 1, count) + 1)
        buyer = containers.buyer.at(taker)
        self.giver = self.add(
            "Member that may give",
            if_(
                self._place <= count_where((containers.buyer.cells, "=", buyer)),
                position(buyer * outcomes.height + self._place, slot.cells),
                taker,
            ),
        )
        self._lacks_first = outcomes.add(
            "What its first short month lacks",
            if_(pools.takes > 0, item(ledger.own(ledger.shortfall), outcomes.short_month[EXPECTED]), 0),
            Unit.BYTES,
        )
        self._add_shares()
        self._add_words(sizes)

    def _add_taken(self, ledger: Ledger) -> Column:
        outcomes, takes = self._outcomes, self._pools.takes
        last = greatest_over(
            lambda lacks, month: month * (lacks > 0), [self._own(ledger.shortfall), self._own(ledger.month)]
        )
        last_month = outcomes.add("Last month in which it needs that", if_(takes > 0, last, 0))
        sooner = (
            (outcomes.rank.cells, "<", outcomes.rank),
            (last_month.cells, ">=", outcomes.short_month[EXPECTED]),
        )
        return outcomes.add(
            "Moved to other members by then",
            if_(takes > 0, total_where(takes.cells, self._members, *sooner), 0),
            Unit.BYTES,
        )

    def _own(self, column: Column) -> Expr:
        """In a formula of Outcomes, the container's months of the plan."""
        before = (self._outcomes.number - 1) * self._windows[0].count
        return Block(before, self._estate.horizon.month_count).of(column)

    def _of_giver(self, formula: Callable[..., Expr], *same: Expr) -> Expr:
        """The greatest `formula(excess, month, *same)` in the giver's months, and before its deliveries."""
        by_month, by_delivery = (
            greatest_over(formula, [rows.of(table.excess[EXPECTED]), rows.of(months)], *same)
            for table, months in zip(self._windows, self._months, strict=True)
            for rows in [Block((self.giver - 1) * table.count, node(table.count))]
        )
        return larger(by_month, by_delivery)

    def _add_shares(self) -> None:
        """What members can spare for good lies end to end, and the move takes its part."""
        due = self.add("Month in which it is due", self._outcomes.short_month[EXPECTED].at(self._taker))
        start = self._taken.at(self._taker)
        end = start + self._pools.takes.at(self._taker)

        def spare_up_to(last: Expr) -> Expr:
            def counted(excess: Expr, month: Expr, first: Expr, last: Expr) -> Expr:
                return if_((month >= first) * (month <= last) > 0, excess, -(ENDLESS**2))

            return larger(0, self._of_giver(counted, due, last) * -1)

        is_other = self.giver.differs(self._taker)
        lasting = self.add("To spare for good", if_(is_other, spare_up_to(node(_NEVER)), 0), Unit.BYTES)
        passing = self.add("More, for a while", if_(is_other, spare_up_to(due) - lasting, 0), Unit.BYTES)

        so_far = self.running(
            "To spare for good, so far", lambda above: if_(self._place > 1, above, 0) + lasting, Unit.BYTES
        )
        given = larger(0, smaller(so_far, end) - larger(so_far - lasting, start))
        # What is only lent comes from all in proportion, so that none soon needs it back.
        own_rows = Block((self._taker - 1) * self.count, node(self.count))
        lendable = self.add("More, for a while, in all", total(own_rows.of(passing)), Unit.BYTES)

        def lent_up_to(place: Expr) -> Expr:
            wanted = between(0, place - so_far.at(self._taker * self.count), lendable)
            return wanted / larger(1, lendable) * passing

        end_of_month = start + self._lacks_first.at(self._taker)
        lent = self.add("It lends", round_up(lent_up_to(end_of_month) - lent_up_to(start)), Unit.BYTES)
        self.gives = self.add("It gives", given + lent, Unit.BYTES, idle=0)
        given_in_all = lasting + lent_up_to(end_of_month)
        months_left = self._of_giver(
            lambda excess, month, first, given: (
                (month > first) * (excess + given > 0) * (node(_NEVER) - month)
            ),
            due,
            given_in_all,
        )
        self.back_by = self.add(
            "It needs that back by",
            if_(lent > 0, self._estate.horizon.month_start.at(node(_NEVER) - months_left), BLANK),
            Unit.DATE,
        )

    def _add_words(self, sizes: Sequence[JobSizes]) -> None:
        containers, outcomes, takes = self._estate.containers, self._outcomes, self._pools.takes
        giver, taker = containers.name.at(self.giver), containers.name.at(self._taker)

        def listed(label: str, text: Expr, separator: str) -> Expr:
            def formula(above: Expr) -> Expr:
                earlier = if_(self._place > 1, above, BLANK)
                more = joined(
                    start_of(earlier, _MOST_TEXT), if_(earlier.equals(BLANK), BLANK, separator), text
                )
                return if_(self.gives > 0, more, earlier)

            return self.running(label, formula).at(outcomes.number * self.count)

        back = if_(
            is_number(self.back_by), joined(" (some is needed back by ", date_text(self.back_by), ")"), BLANK
        )
        part = joined(size_text(self.gives, containers.unit.at(self._taker)), " from ", giver, back)
        parts = listed("From whom, so far", part, ", ")
        given = total(self.gives.in_blocks(self.count))
        self.at_once = outcomes.add(
            "Space to move to it at once",
            if_(takes > 0, smaller(takes, larger(given, self._lacks_first)), 0),
            Unit.BYTES,
            idle=0,
        )
        elsewhere = "as it is needed, from members that then have room or from space added to the pool"
        sources = first_of(
            [
                (given.equals(0), f"it {elsewhere}"),
                (given < takes, joined(parts, f". Move the rest {elsewhere}")),
            ],
            parts,
        )
        self.words = outcomes.add("Its move, in words", if_(takes > 0, joined("Move ", sources), BLANK))

        commands = []
        for pooling in dict.fromkeys(each.system.pooling for each in sizes):
            if pooling:
                jobs = (
                    count_where((numbers.cells, "=", outcomes.number))
                    for each in sizes
                    if each.system.pooling is pooling
                    for numbers in each.table.container_numbers.values()
                )
                uses = outcomes.add(
                    f"Its {pooling.vendor} jobs, in a pool", if_(containers.pooled, added(*jobs), 0)
                )
                in_pool = total_where(
                    uses.cells, (containers.buyer.cells, "=", containers.buyer.at(self._taker))
                )
                commands.append((in_pool > 0, pooling.command(giver, taker, self.gives)))
        command = listed("Commands, so far", first_of(commands, BLANK), " ")
        self.command = outcomes.add("Its move's command", if_(takes > 0, command, BLANK))
