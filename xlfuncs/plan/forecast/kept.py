"""What each job keeps, in the periods between its changes."""

from xlfuncs.calc.blocks import Grouped
from xlfuncs.calc.expression import Expr, Operand, all_of, any_of, if_, larger, node, smaller
from xlfuncs.calc.formulas import (
    absolute,
    added,
    clamped,
    first_of,
    in_sheet,
    nth_least,
)
from xlfuncs.calc.spelling import spelt_as
from xlfuncs.calc.table import Column, Table
from xlfuncs.calc.units import TOO_LARGE, Unit
from xlfuncs.plan.forecast.calendar import EVEN_FLOW
from xlfuncs.plan.forecast.demands import Demands, JobSizes
from xlfuncs.plan.forecast.jobs import ENDLESS, Of, own, runs_before
from xlfuncs.plan.forecast.past import Holdings
from xlfuncs.plan.forecast.runs import Runs
from xlfuncs.plan.forecast.timeline import spare_periods
from xlfuncs.plan.growth import runs_worth
from xlfuncs.plan.system import Demand, Lasts

# Which of a demand's rows counts: the last, which may rest on holdings that were worked out,
# or on there being no retention. Such a demand never falls.
_COUNTS, COUNTS_ON_ESTIMATE, COUNTS_FOR_EVER = 1, 2, 3


class Kept(Grouped):
    """A row for each kept demand and period. In a period, volume and retention stay as they are.

    After `n` more runs, the change in what it holds is what they load, less what they purge: first nothing,
    while the retention fills, then past runs, and then runs of the plan. Spare rows have numbers in the
    columns that the grid takes whole.
    """

    def __init__(self, runs: Runs, containers: Table) -> None:
        sizes, held = runs.sizes.values(), runs.holdings
        self.demands = demands = Demands("Kept demands", sizes, Lasts.KEPT)
        size = demands.gather("Kept by a run", lambda each, demand: each.columns[demand.step], Unit.BYTES)
        share = demands.gather("Its share of what the job holds", _share_of_holdings, Unit.SHARE)
        periods = demands.gather("Periods", lambda each, _: demands.of_job(each, held.periods))
        self.may_be_freed = demands.gather(
            "What it holds, if it has a retention, a cut or a drop",
            lambda each, demand: runs.may_be_freed(each) * _share_of_holdings(each, demand),
            Unit.BYTES,
        )
        super().__init__("Space that is kept", containers, demands.container, spare_periods(periods), periods)
        self._jobs, self._timeline, self._horizon = runs.jobs, runs.timeline, runs.horizon
        self.job = self.copied(demands.job)
        self._is_later = self.repeat > 1
        self._periods = periods.at(self.source)
        is_last = self.repeat.equals(self._periods)
        self._add_period(held, is_last)
        self._holds = self.inline(share.at(self.source) * self._of(held.size))
        past_run = share.at(self.source) * self._of(held.typed_run) * self._of(held.scale)
        self._add_sizes(held, size.at(self.source), past_run)
        self._add_counts(held, is_last)
        self.frees: Expr = node(True)
        if any(each.system.keeping.shrinks is not True for each in sizes):
            shrinks = demands.gather("Purging frees space", lambda each, _: _shrinks(each))
            drops = demands.gather("A drop frees space", lambda each, _: each.system.unit is Unit.BYTES)
            self.frees = self.add(
                "Frees space",
                if_(self.is_dropped, drops.at(self.source), shrinks.at(self.source)),
                idle=False,
            )
        shrinks_for_good = self._adds * self._ratio**self._renewing < self._new_out
        self._turn = self.add(
            "Runs until it shrinks for good",
            if_(shrinks_for_good, self._renewing, self._runs),
            Unit.COUNT,
            idle=0,
        )
        self._add_ends(held, is_last)

    def _of(self, column: Column) -> Expr:
        return column.at(self.job)

    def _add_period(self, held: Holdings, is_last: Expr) -> None:
        """It is counted from the end of its first day."""
        jobs, timeline, horizon = self._jobs, self._timeline, self._horizon
        self._changes = changes = timeline.block(self.job).placed_in(self, "Job changes")
        turns = changes.across(timeline.turns)
        self.first_day = self.add(
            "First day", if_(self._is_later, nth_least(turns, self.repeat - 1), horizon.as_of), Unit.DATE
        )
        self._next_day = self.add(
            "First day of the next period", if_(is_last, ENDLESS, nth_least(turns, self.repeat)), Unit.COUNT
        )
        self._calendar, self._origin, self._step, self._ratio = (
            self.add(each.label, self._of(each), each.unit, idle=1)
            for each in (jobs.calendar, jobs.origin, jobs.step, jobs.ratio)
        )
        self._add_runs()
        self._in_force = row = self.add(
            "Job change in force", changes.last_up_to(self.first_day, timeline.date)
        )
        self.runs_kept = self.add(
            "Runs kept", timeline.at(timeline.runs_kept, row, self._of(jobs.runs_kept)), Unit.COUNT
        )
        self._oldest = self.add(
            "Number of the oldest run held",
            larger(timeline.at(timeline.oldest, row, self._of(held.oldest)), self._made - self.runs_kept),
            Unit.COUNT,
        )
        self.is_dropped = self.inline(self._of(jobs.dropped) <= self.first_day)

    def _add_runs(self) -> None:
        jobs, after_last = self._jobs, self._of(self._jobs.last_day) + 1

        def counted_before(label: str, day: Expr) -> Expr:
            end = self.add(label, smaller(day, after_last), Unit.DATE)
            return runs_before(end, self._calendar, self._origin, self._step, self._of(jobs.runs_ever))

        opening = self.first_day + if_(self._calendar.equals(EVEN_FLOW), 0, 1)
        self._counted = self.add(
            "Runs made since its first",
            counted_before("End of its first day, or of the job", opening),
            Unit.COUNT,
            idle=0,
        )
        self._made = self.add("Runs made since as_of", self._counted - self._of(jobs.runs_before), Unit.COUNT)
        to_come = counted_before("End of the period, or of the job", self._next_day) - self._counted
        self._runs = self.add("Runs still to come", larger(0, to_come), Unit.COUNT, idle=0)

    def _add_sizes(self, held: Holdings, new_run: Expr, past_run: Expr) -> None:
        timeline, ratio, made, oldest = self._timeline, self._ratio, self._made, self._oldest
        new_run, past_run = (
            self.inline(size * self._of(self._jobs.next_run)) for size in (new_run, past_run)
        )

        def volume(run: Expr) -> Expr:
            return timeline.volume_of(run, self._changes) * ratio**run

        self._new_run, self._past_run, loaded = new_run, past_run, self._loaded
        oldest_new, oldest_past = self.inline(larger(oldest, 0)), self.inline(smaller(oldest, 0))
        self._new = self.add(
            "Held of the plan's runs",
            if_(self.is_dropped, 0, new_run * (loaded(made) - loaded(oldest_new))),
            Unit.BYTES,
            idle=0,
        )
        was_oldest = self._of(held.oldest)
        purged = if_(oldest_past > was_oldest, past_run * (loaded(oldest_past) - loaded(was_oldest)), 0)
        self._purged = self.add(
            "Freed of what it held", if_(self.is_dropped, self._holds, purged), Unit.BYTES, idle=0
        )
        self._filling = self.add(
            "Runs until its retention is full",
            smaller(self._runs, self.runs_kept - made + oldest),
            Unit.COUNT,
            idle=0,
        )
        self._renewing = self.add(
            "Runs until no past run is left",
            smaller(self._runs, self._filling - oldest_past),
            Unit.COUNT,
            idle=0,
        )
        self._adds = self.add(
            "Next run to be kept",
            new_run * timeline.at(timeline.volume, self._in_force, 1) * ratio**made,
            Unit.BYTES,
            idle=0,
        )
        self._past_out = self.add(
            "Next past run to be purged",
            if_(self._renewing > self._filling, past_run * volume(oldest), 0),
            Unit.BYTES,
            idle=0,
        )
        self._new_out = self.add(
            "Next of the plan's runs to be purged", new_run * volume(oldest_new), Unit.BYTES, idle=0
        )

    def _add_counts(self, held: Holdings, is_last: Expr) -> None:
        jobs = self._jobs
        is_for_ever = all_of(
            smaller(smaller(self.runs_kept, self._of(jobs.runs_kept)), self._of(jobs.dropped)) >= ENDLESS,
            self._purged.equals(0),
            self._of(jobs.last_day) > self._of(jobs.first_day),
        )
        kinds = [(is_for_ever, COUNTS_FOR_EVER), (self._of(held.is_estimate), COUNTS_ON_ESTIMATE)]
        self.counts = self.add(
            f"Counts: {_COUNTS} as its demand's last period, {COUNTS_ON_ESTIMATE} with holdings worked out, "
            f"{COUNTS_FOR_EVER} with no retention",
            if_(is_last, first_of(kinds, _COUNTS), 0),
            idle=0,
        )

    def _loaded(self, run: Expr) -> Expr:
        return self._timeline.loaded_before(run, self._ratio, self._changes)

    def _add_ends(self, held: Holdings, is_last: Expr) -> None:
        made, end = self._made + self._runs, self._change(self._runs)
        at_peak = larger(self._oldest, made - self.runs_kept)
        self.oldest_at_end: Expr = self.inline(at_peak)
        if self._jobs.has_batches:
            # The months count a job at its peak. What it holds at the end is carried on, so that is as it is.
            runs_held = self._jobs.runs_held_on(self._horizon.last_day + 1, self.runs_kept, self._of)
            self.oldest_at_end = oldest = self.add(
                "Number of the oldest run held at its end",
                if_(all_of(is_last, made > 0), larger(self._oldest, made - runs_held), at_peak),
                Unit.COUNT,
            )
            new = self._new_run * (self._loaded(made) - self._loaded(larger(oldest, 0)))
            purged = self._past_run * (self._loaded(smaller(oldest, 0)) - self._loaded(self._of(held.oldest)))
            end = if_(any_of(self.is_dropped, oldest <= at_peak), end, new - purged)

        def at_end(above: Expr) -> Expr:
            if not isinstance(self.frees, Column):
                return end
            highest = larger(self._change(self._filling), self._change(self._turn))
            return if_(self.frees, end, larger(highest, if_(self._is_later, above, 0)))

        self.at_end = self.running("Change in what it holds, by the period's end", at_end, Unit.BYTES, idle=0)
        self.too_large = self.inline(
            if_(self._ratio.equals(1), False, if_(absolute(self.at_end) < TOO_LARGE, False, True)), False
        )
        was_kept = if_(self._is_later, self.runs_kept.above, self._of(held.oldest) * -1)
        freed = larger(0, if_(self._is_later, self.at_end.above, 0) - self._new + self._purged)
        is_cut = any_of(self.is_dropped, self.runs_kept < was_kept)
        self.cut = self.add(
            "Given up by a cut or a drop on its first day", if_(is_cut, freed, 0), Unit.BYTES, idle=0
        )

    def _worth(self, runs: Expr, of: Of) -> Expr:
        """Of so many runs, in units of the first. Excel's future value is that geometric sum, briefly."""
        ratio = of(self._ratio)
        return spelt_as(in_sheet("FV", ratio - 1, runs, -1), runs_worth(ratio, runs))

    def _change(self, runs: Expr, factor: Operand = 1, of: Of = own) -> Expr:
        """Since as_of, after so many more runs."""
        filling, renewing = of(self._filling), of(self._renewing)

        def purged(run: Column, number: Expr, is_purging: Expr) -> Expr:
            size = of(run) * self._worth(number, of)
            return spelt_as(size, if_(is_purging, size, 0))  # The test only saves Python time.

        kept = of(self._new) + of(self._adds) * self._worth(runs, of)
        new = kept - purged(self._new_out, larger(0, runs - renewing), runs > renewing)
        past = purged(self._past_out, clamped(filling, runs, renewing) - filling, runs > filling)
        return at_factor(new, factor) - of(self._purged) - past


def at_factor(size: Expr, factor: Operand) -> Expr:
    return size if isinstance(factor, int) and factor == 1 else size * factor


def _share_of_holdings(sizes: JobSizes, demand: Demand) -> Operand:
    kept = sizes.demands(Lasts.KEPT)
    whole = added(*(sizes.past[each.step] for each in kept))
    return if_(whole > 0, sizes.past[demand.step] / whole, int(demand is kept[0])) if kept[1:] else 1


def _shrinks(sizes: JobSizes) -> Operand:
    shrinks = sizes.system.keeping.shrinks
    return shrinks if isinstance(shrinks, bool) else sizes.columns[shrinks]
