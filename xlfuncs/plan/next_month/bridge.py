"""From the old plan to the new, one kind of change at a time. Each plan on the way is sized afresh."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from xlfuncs.plan.forecast.balance import EXPECTED
from xlfuncs.plan.forecast.engine import Costs
from xlfuncs.plan.holdings import with_holdings
from xlfuncs.plan.inputs import ALL_JOBS
from xlfuncs.plan.next_month.capacity import CapacityChange
from xlfuncs.plan.next_month.differences import job_differences, setting_differences
from xlfuncs.plan.next_month.folding import moved_jobs
from xlfuncs.plan.next_month.moving import expected_use, first_day, last_day, moved_on
from xlfuncs.plan.next_month.past import with_past
from xlfuncs.plan.next_month.results import (
    CAUSES,
    FREE_SPACE,
    JOBS_ADDED,
    JOBS_CHANGED,
    MONTHS_GONE,
    SETTINGS,
    BridgeStep,
)
from xlfuncs.plan.plan import JOB_CHANGES, Job, JobChange, Plan
from xlfuncs.plan.results import Sizing
from xlfuncs.plan.sizing import size_plan
from xlfuncs.plan.typed import TypedPlan


def _sums(sizing: Sizing) -> tuple[float, float]:
    return sizing.total_cost, sizing.spend


class Bridge:
    def __init__(self, old: Sizing, new: Sizing) -> None:
        day, last = first_day(new.plan), last_day(old.plan)
        self.days = day - first_day(old.plan)
        self._share_days = day <= last
        self.expected_use = expected_use(old.plan, day) if day <= last + 1 else {}
        # An update folds the setting into the volumes, and lists it. A list that is edited still has it.
        folds = (ALL_JOBS, first_day(old.plan)) in map(JOB_CHANGES.key_of, new.plan.job_changes)
        self.moved = (
            moved_on(old.plan, day, self.expected_use, folds_setting=folds)
            if self._share_days
            else moved_jobs(old.plan, day, folds_setting=folds)
        )
        plan, self.given_a_past = with_past(new.plan, old.plan, self.moved)
        if self.given_a_past:
            new = size_plan(plan)
        self._old, self.new = old, new
        self.jobs = job_differences(old.plan, self.moved, new.plan)
        self.capacity = CapacityChange(old, self.moved, new.plan, self.expected_use)
        self.inputs = tuple(
            each
            for each in (*self.capacity.differences(), *setting_differences(self.moved, new.plan))
            if self._share_days or each.cause != FREE_SPACE
        )

    def steps(self) -> list[tuple[BridgeStep, ...]]:
        """Of the total cost, and of the spend. Worked in whole cents, so that they add up exactly."""
        causes, totals = zip(("", _sums(self._old)), *self._totals(), strict=True)
        return [
            tuple(
                BridgeStep(cause, (after - before) / 100)
                for cause, (before, after) in zip(
                    causes[1:], pairwise(round(each * 100) for each in sums), strict=True
                )
                if after != before
            )
            for sums in zip(*totals, strict=True)
        ]

    def _totals(self) -> Iterator[tuple[str, tuple[float, float]]]:
        """The total cost and the spend after each cause that has any change to its name."""
        if not self._share_days:
            # Every month of the old plan has gone, and every month of the new one comes from its later end.
            yield from ((MONTHS_GONE, (0, 0)), (SETTINGS, _sums(self.new)))
            return
        present = {each.cause: True for each in self.inputs} | {
            MONTHS_GONE: self.days > 0,
            JOBS_ADDED: bool(self.jobs.added or self.jobs.removed),
            JOBS_CHANGED: bool(self.jobs.changed),
        }
        *on_the_way, last = [cause for cause in CAUSES if present.get(cause)] or [SETTINGS]
        for cause in on_the_way:
            # Part old and part new, a pool may break its rules, so they are not checked.
            ledger = Costs(TypedPlan(with_holdings(self._plan_after(cause)))).ledger
            cost, committed = (
                math.fsum(each.cells.value.ascending)
                for each in (ledger.cases[EXPECTED].cost, ledger.committed)
            )
            yield cause, (cost, cost + committed)
        yield last, _sums(self.new)

    def _plan_after(self, cause: str) -> Plan:
        applied = CAUSES[: CAUSES.index(cause) + 1]
        jobs, job_changes = self._jobs_after(applied)
        return replace(
            self.moved,
            jobs=jobs,
            job_changes=job_changes,
            containers=self.capacity.rows_after(applied),
            changes=self.capacity.changes_after(applied),
        )

    def _jobs_after(self, applied: Sequence[str]) -> tuple[tuple[Job, ...], tuple[JobChange, ...]]:
        old, new = ({job.name.casefold(): job for job in plan.jobs} for plan in (self.moved, self.new.plan))
        # An unchanged job is taken from the new plan, since its growth may have been rounded differently.
        to_change = set() if JOBS_CHANGED in applied else {each.job.casefold() for each in self.jobs.changed}
        keys = new if JOBS_ADDED in applied else old
        as_before = {key for key in keys if key in to_change or key not in new} | ({ALL_JOBS} & to_change)
        as_after = {*keys, ALL_JOBS} - as_before
        changes = (
            change
            for plan, names in ((self.moved, as_before), (self.new.plan, as_after))
            for change in plan.job_changes
            if change.job.casefold() in names
        )
        return tuple((old if key in as_before else new)[key] for key in keys), tuple(changes)
