"""Each container's answer: its verdict, what drives it, and how urgent it is."""

from collections.abc import Sequence
from typing import NamedTuple

from xlfuncs.calc.blocks import sum_over
from xlfuncs.calc.expression import Expr, all_of, any_of, if_, is_number, item, larger, lookup, rounded
from xlfuncs.calc.formulas import (
    added,
    count_where,
    first_of,
    greatest,
    least,
    only_if,
    or_zero,
    position,
    total_where,
)
from xlfuncs.calc.model import lines_behind
from xlfuncs.calc.table import BLANK, Column, Table
from xlfuncs.calc.units import GB, Unit
from xlfuncs.plan.forecast.balance import EXPECTED, FULL, UNFREED, Estate
from xlfuncs.plan.forecast.calendar import Window
from xlfuncs.plan.forecast.demands import NOT_KEPT_THERE, NOT_SIZED, JobSizes
from xlfuncs.plan.forecast.first_excess import first_excess
from xlfuncs.plan.forecast.grid import Case
from xlfuncs.plan.forecast.ledger import BeforeDeliveries, Ledger
from xlfuncs.plan.forecast.waves import Loads
from xlfuncs.plan.growth import cost_of
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.verdicts import BY_URGENCY, FITS, METERED, SHORT_LATER, SHORT_NOW, UNKNOWN

MOST_HELD = 1.1
"""Jobs that hold more than this share of their container's `used` are not as they are typed."""
NEARLY_FULL = 0.9


class Gap(NamedTuple):
    """Something that must be known before a container can be said to fit."""

    code: str
    why: str
    task: str
    applies: Expr


class Outcomes(Table):
    def __init__(
        self,
        estate: Estate,
        ledger: Ledger,
        early: BeforeDeliveries,
        cases: Sequence[Case],
        sizes: Sequence[JobSizes],
    ) -> None:
        containers = estate.containers
        super().__init__("Outcomes", containers.table.height)
        self._estate, self._ledger, self.live = estate, ledger, containers.in_plan
        self.short_month = {
            name: self.add(f"First month with too little, {name}", ledger.first_short_month(name))
            for name in (*(case.name for case in cases), FULL)
        }
        expected = next(case for case in cases if case.name == EXPECTED)
        self.search = first_excess(estate, early, self.short_month[EXPECTED], expected, EXPECTED)
        self.runs_out, self.is_exact = self.search.day, self.search.is_exact
        self.is_short = self.add("Falls short", is_number(self.runs_out))
        self._add_sizes()
        self.spare, unfreed = (
            self.add(
                f"Least to spare, {name}",
                larger(greatest(ledger.own(ledger.excess[name])), greatest(early.own(early.excess[name])))
                * -1,
                Unit.BYTES,
            )
            for name in (EXPECTED, UNFREED)
        )
        self._add_verdict(self._gaps(sizes, unfreed))
        self._add_rank()
        self._add_fullness()

    def _add_sizes(self) -> None:
        (horizon, containers, kept, _), ledger = self._estate, self._ledger
        rows = kept.block()
        change = sum_over(
            lambda size, counts: size * (counts > 0), [rows.of(kept.at_end), rows.of(kept.counts)]
        )
        self.per_day = self.add(
            "Change in what is kept, a day", if_(rows.size > 0, change / horizon.days, 0), Unit.BYTES
        )
        self.peak = self.add("Highest wave", greatest(ledger.own(ledger.peak)), Unit.BYTES)
        need, shortfall = ledger.own(ledger.need), ledger.own(ledger.shortfall)
        self.need = self.add("Need: its highest use", larger(0, greatest(need)), Unit.BYTES)
        self.shortfall = self.add(
            "Shortfall", if_(is_number(containers.usable), greatest(shortfall), BLANK), Unit.BYTES
        )
        self.worst_month = self.add(
            "Month of its shortfall, or else of its need",
            if_(self.is_short, position(self.shortfall, shortfall), position(greatest(need), need)),
        )
        self.monthly_cost = self.add(
            "Shortfall times price",
            if_(
                all_of(is_number(self.shortfall), is_number(containers.price)),
                rounded(cost_of(self.shortfall, containers.price), 2),
                BLANK,
            ),
            Unit.MONEY,
        )

    def _gaps(self, sizes: Sequence[JobSizes], spare_unfreed: Column) -> list[Gap]:
        containers, kept = self._estate.containers, self._estate.kept
        unsized = added(
            *(
                count_where(
                    (numbers.cells, "=", self.number),
                    (each.missing.cells, ">=", NOT_KEPT_THERE if demand.lasts is Lasts.KEPT else NOT_SIZED),
                )
                for each in sizes
                for demand, numbers in each.table.container_numbers.items()
            )
        )
        ledger = self._ledger
        pool_fits_by_it = self.add(
            "Its pool fits only by what is freed on an estimate",
            all_of(
                greatest(ledger.own(ledger.pool_excess_unfreed)) > 0,
                greatest(ledger.own(ledger.pool_excess)) <= 0,
            ),
        )
        frees_for_pool = all_of(
            pool_fits_by_it.at(containers.buyer),
            least(ledger.own(ledger.parts[2])) < 0,
        )
        used = containers.table["used"]
        self.purged_hold = self.add(
            "Held by jobs that have a retention, a cut or a drop",
            total_where(kept.may_be_freed.cells, (kept.demands.container.cells, "=", self.number)),
            Unit.BYTES,
        )
        self.overheld = self.add(
            "Of that, more than is used",
            if_(only_if(is_number(used), self.purged_hold > used * MOST_HELD), self.purged_hold - used, 0),
            Unit.BYTES,
        )
        return [
            Gap(
                "free-unknown",
                "its free space is not given",
                "Measure the free space",
                containers.usable.equals(BLANK),
            ),
            Gap("not-sized", "a job on it is not fully sized", "Type its jobs' missing sizes", unsized > 0),
            Gap(
                "no-unit",
                "a size for it is only a few bytes, and may lack its unit",
                "Give each of its sizes a unit",
                all_of(or_zero(containers.usable) >= GB, self._few_bytes(sizes) > 0),
            ),
            Gap(
                "freed-on-estimate",
                "it counts on freeing a table whose size is only estimated",
                "Measure the table, and type holds",
                any_of(if_(self.is_short, False, spare_unfreed < 0), frees_for_pool),
            ),
            Gap(
                "holds-more-than-used",
                "its jobs would hold more than it has in use",
                "Measure its tables, and type holds",
                all_of(self.overheld > 0, self.overheld * containers.margin > self.spare),
            ),
            Gap(
                "history-too-short",
                "its readings cover too few months to show its growth",
                "Give older readings, or type other_per_month",
                containers.growth_is_unknown,
            ),
            Gap(
                "history-outdated",
                "a job's past was filled in after its growth was fitted",
                "Run xlfuncs build on this workbook",
                containers.fit_is_outdated,
            ),
        ]

    def _few_bytes(self, sizes: Sequence[JobSizes]) -> Expr:
        """How many sizes are a few plain bytes, and would leave it less space in any other unit."""
        table, changes = self._estate.containers.table, self._estate.containers.changes.table
        of_jobs = (
            count_where((numbers.cells, "=", self.number), (is_few.cells, "=", 1))
            for each in sizes
            for demand, numbers in each.table.container_numbers.items()
            for name, is_few in each.table.few_bytes.items()
            if each.table.lines[name] in set(lines_behind([demand.step]))
        )
        taken_away = count_where(
            (changes.owner.cells, "=", self.number),
            (changes.few_bytes["change"].cells, "=", 1),
            (changes["change"].cells, "<", 0),
            (changes["date"].cells, ">=", self._estate.horizon.as_of),
        )
        own = (
            if_(or_zero(table[name]) > 0, table.few_bytes[name], 0) for name in ("reserve", "other_per_month")
        )
        return added(*of_jobs, taken_away, *own)

    def _add_verdict(self, gaps: Sequence[Gap]) -> None:
        """The one rule: it fits only if every demand on it is sized, and every figure for it is known."""
        horizon, containers = self._estate[:2]
        self.gaps = gaps
        first_gap = first_of([(gap.applies, number) for number, gap in enumerate(gaps, 1)], 0)
        self.doubt = self.add("First thing that is not known", if_(containers.metered, 0, first_gap))
        self.gap = self.add("The same, unless it is short even so", if_(self.is_short, 0, self.doubt))
        codes = [gap.code for gap in gaps]
        self.is_unsized = self.add(
            "Its shortfall may be more than 0",
            any_of(*(self.gap.equals(codes.index(code) + 1) for code in ("not-sized", "no-unit"))),
        )
        is_now = only_if(self.is_short, all_of(self.is_exact, self.runs_out.equals(horizon.as_of)))
        verdicts = [
            (containers.metered, METERED),
            (is_now, SHORT_NOW),
            (self.is_short, SHORT_LATER),
            (self.gap > 0, UNKNOWN),
        ]
        self.verdict = self.add("Verdict", first_of(verdicts, FITS))

    def _add_rank(self) -> None:
        usable = self._estate.containers.usable
        group = self.add(
            "Urgency of its verdict",
            lookup(self.verdict, {word: rank for rank, word in enumerate(BY_URGENCY)}),
        )
        fullness = rounded(self.need / larger(usable, 1) * 1000, 0)
        within = self.add(
            "Among those: soonest, or fullest, first",
            first_of([(self.is_short, self.runs_out), (is_number(usable), fullness * -1)], 0),
            Unit.COUNT,
        )
        same_group = (group.cells, "=", group)
        self.rank = self.add(
            "Place by urgency",
            count_where((group.cells, "<", group))
            + count_where(same_group, (within.cells, "<", within))
            + count_where(same_group, (within.cells, "=", within), (self.number.cells, "<=", self.number)),
        )

    def _add_fullness(self) -> None:
        """Also of containers that are not in the plan. One that falls short is named already."""
        share = self._estate.containers.share_in_use
        is_full = only_if(is_number(share), all_of(share > NEARLY_FULL, self.runs_out.equals(BLANK)))
        self.nearly_full = full = self.stacked(
            "Share in use, if it is nearly full", [(self.height, if_(is_full, share, BLANK))], Unit.SHARE
        )
        fuller = count_where((full.cells, ">", full))
        rank = fuller + count_where((full.cells, "=", full), (self.number.cells, "<=", self.number))
        self.fullness_rank = self.stacked(
            "Place among those", [(self.height, if_(is_number(full), rank, BLANK))]
        )


class Drivers:
    """What a container's use is made of, in its worst month."""

    def __init__(self, estate: Estate, ledger: Ledger, outcomes: Outcomes) -> None:
        (horizon, _, kept, running), month, grids = estate, outcomes.worst_month, ledger.grids
        self.use, self.peak, rising, falling, self.other, self.usable = (
            outcomes.add(f"Worst month: {column.label}", item(ledger.own(column), month), Unit.BYTES)
            for column in (ledger.need, *ledger.parts, ledger.usable)
        )
        self.kept = outcomes.add("Worst month: kept", rising + falling, Unit.BYTES)
        self.margin = outcomes.add(
            "Worst month: skew and headroom", self.use - self.peak - self.kept - self.other, Unit.BYTES
        )
        first, last = (
            outcomes.add(f"Worst month: {day.label}", day.at(month), Unit.DATE)
            for day in (horizon.windows.first, horizon.windows.last)
        )
        loads = Loads(running.block(), Window(first, last, last), grids.running, month)
        busiest = outcomes.add("Worst month: its busiest wave and day", running.busiest(loads))
        label = "Its part in the container's worst month"
        kept_part = grids.kept[EXPECTED].at(kept.number, month.at(kept.owner))
        run_part = running.size_in(horizon.windows.at(month.at(running.owner)))
        self.kept_parts = kept.add(label, kept_part, Unit.BYTES)
        self.run_parts = running.add(
            label, if_(running.is_in(busiest.at(running.owner)), run_part, 0), Unit.BYTES
        )
