"""What jobs hold, as the forecast works it out: today, at the plan's end, and on past days."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from xlfuncs.calc.dates import Date
from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, if_, larger, node
from xlfuncs.calc.table import Column, Table
from xlfuncs.calc.units import TOO_LARGE
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.forecast.jobs import own
from xlfuncs.plan.forecast.kept import Kept
from xlfuncs.plan.forecast.runs import Runs
from xlfuncs.plan.inputs import ALL_JOBS
from xlfuncs.plan.plan import WORKED_OUT, Job, Plan
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.typed import TypedPlan

HOLDINGS = ("holds", "holds_since")


class JobHoldings(NamedTuple):
    size: float
    since: float | None
    """The day of its oldest run, if it holds any."""
    scale: float
    """The size of past runs, over what the job's row and its passed changes say."""
    size_at_end: float
    since_at_end: float | None


def _values(table: Table, formula: Expr) -> list[Any]:
    return Evaluation().column(table.if_live(formula), table.height)


def _oldest_days(runs: Runs) -> list[Any]:
    oldest = runs.holdings.oldest
    return _values(runs.jobs, if_(oldest < 0, larger(runs.jobs.day_of(oldest, own), Date.least), 0))


def kept_until(plan: Plan, day: float) -> tuple[Runs, Kept]:
    """As much of a forecast as says what is kept, up to the start of that day."""
    runs = Runs(TypedPlan(replace(plan, settings={**plan.settings, "until": day - 1})))
    return runs, Kept(runs, runs.typed.containers)


def job_holdings(forecast: Runs, kept: Kept) -> dict[str, JobHoldings]:
    """By the job's name. The end is that of the plan's last day."""
    jobs, held = forecast.jobs, forecast.holdings

    def of_job(column: Column) -> Expr:
        return column.at(kept.job)

    holds_a_run = kept.oldest_at_end < jobs.run_after(forecast.horizon.last_day + 1, of_job)
    oldest_day = larger(jobs.day_of(kept.oldest_at_end, of_job), Date.least)
    since = if_(kept.is_dropped, 0, if_(holds_a_run, oldest_day, 0))
    changes, last_since = defaultdict[int, float](float), {}
    for job, counts, change, day in zip(
        kept.job.value, kept.counts.value, kept.at_end.value, _values(kept, since), strict=True
    ):
        if counts:
            changes[job] += change
            last_since[job] = day
    days = _oldest_days(forecast)
    return {
        job.name: JobHoldings(
            size := held.size.value[number - 1],
            days[number - 1] or None,
            held.scale.value[number - 1],
            max(0, size + changes[number]),
            last_since[number] or None,
        )
        for number, job in forecast.job_of.items()
    }


class Cut(NamedTuple):
    """Space that a shorter retention or a drop frees, if someone frees it."""

    job: Job
    container: str
    day: float
    is_drop: bool
    size: float


def cuts(forecast: Forecast, *, are_freed: bool = True) -> Iterator[Cut]:
    """Those that give space back, or else those that leave it in the table."""
    kept, freed = forecast.kept, defaultdict[tuple[int, int, float, bool], float](float)
    frees, drops = (Evaluation().column(each, kept.height) for each in (kept.frees, kept.is_dropped))
    for row, size in enumerate(kept.cut.value):
        if size and frees[row] == are_freed:
            freed[kept.job.value[row], kept.owner.value[row], kept.first_day.value[row], drops[row]] += size
    for (number, container, day, is_drop), size in freed.items():
        yield Cut(forecast.job_of[number], forecast.containers.name.value[container - 1], day, is_drop, size)


def with_holdings(plan: Plan) -> Plan:
    """Each job that has run says what it holds, so that a change to its row acts only from as_of.

    It is the same plan if there is nothing to fill in.
    """
    as_of = float(plan.settings["as_of"])
    if any(_is_out_of_date(job, as_of) for job in plan.jobs):
        jobs = (_with_what_was_given(job) if _is_out_of_date(job, as_of) else job for job in plan.jobs)
        plan = replace(plan, jobs=tuple(jobs))
    lacking = {
        job.name.casefold(): job
        for job in plan.jobs
        if job.starts is not None and job.starts < as_of and None in (job.holds, job.holds_since)
    }
    if not lacking:
        return plan
    changes = tuple(
        each for each in plan.job_changes if each.job.casefold() in lacking or each.job == ALL_JOBS
    )
    runs = Runs(TypedPlan(replace(plan, jobs=tuple(lacking.values()), job_changes=changes)))
    days, filled = _oldest_days(runs), {}
    for number, job in runs.job_of.items():
        size = round(runs.holdings.size.value[number - 1])
        if (
            runs.holdings.typed_run.value[number - 1]
            and size < TOO_LARGE
            and (days[number - 1] or job.holds is not None)
        ):
            filled[job.name] = _filled(job, float(size), days[number - 1] or as_of, as_of)
    return replace(plan, jobs=tuple(filled.get(job.name, job) for job in plan.jobs)) if filled else plan


def kept_by_a_run(plan: Plan) -> dict[str, float]:
    """By the job's name, at its typed volume."""
    runs = Runs(TypedPlan(plan))
    return {job.name: runs.holdings.typed_run.value[number - 1] for number, job in runs.job_of.items()}


def has_retention(job: Job) -> bool:
    return job.keep_days is not None or job.replaces


def _is_out_of_date(job: Job, as_of: float) -> bool:
    """Whether its row now says that its past was not as it was worked out. The sheet has the same rule."""
    return (
        (job.worked_out_for_ever and has_retention(job))
        or job.worked_out_starts not in (None, job.starts)
        or ((job.starts or 0) >= as_of and (job.worked_out_holds, job.worked_out_since) != (None, None))
    )


def is_worked_out(job: Job, name: str) -> bool:
    """Or blank."""
    return job.value(name) in (None, job.value(WORKED_OUT[name]))


def without_holdings(job: Job, names: Iterable[str] = HOLDINGS) -> Job:
    blank: dict[str, Any] = dict.fromkeys([*names, "worked_out_holds", "worked_out_since", "worked_out_on"])
    return replace(
        job,
        **blank,
        worked_out_for_ever=False,
        given=job.given - {*blank, "worked_out_for_ever"},
        origins=tuple(each for each in job.origins if each.input not in blank),
    )


def _with_what_was_given(job: Job) -> Job:
    if job.worked_out_starts != job.starts:
        job = replace(job, worked_out_starts=None, given=job.given - {"worked_out_starts"})
    return without_holdings(job, [name for name in HOLDINGS if is_worked_out(job, name)])


def _filled(job: Job, size: float, since: float, as_of: float) -> Job:
    """What was typed stays as it is."""
    values: dict[str, Any] = {"worked_out_for_ever": not has_retention(job)}
    if is_worked_out(job, "holds"):
        values |= {"holds": size, "worked_out_holds": size}
    if is_worked_out(job, "holds_since"):
        values |= {"holds_since": since, "worked_out_since": since, "worked_out_on": as_of}
    return replace(job, **values, given=job.given.union(values))


def held_on(plan: Plan, days: Iterable[float]) -> dict[float, dict[str, float]]:
    """For each day up to as_of, what the jobs held in each container when it started.

    A job whose retention is full was purging then too. Any other has purged nothing since its oldest run.
    """
    runs = Runs(TypedPlan(plan))
    jobs, timeline, held = runs.jobs, runs.timeline, runs.holdings
    shares: list[tuple[int, str, float]] = []
    number = 0
    for sizes in runs.sizes.values():
        for row, job in enumerate(sizes.table.jobs):
            parts = [
                (job.container_for(each), sizes.past[each.step].value[row])
                for each in sizes.demands(Lasts.KEPT)
            ]
            whole = sum(size for _, size in parts)
            shares += [(number + row, name, size / whole) for name, size in parts if size] or [
                (number + row, parts[0][0], 1)
            ]
        number += sizes.table.height

    def loaded(run: Expr) -> Expr:
        return timeline.loaded_before(run, jobs.ratio, timeline.block())

    found: dict[float, dict[str, float]] = {}
    for day in days:
        made = jobs.inline(jobs.run_after(node(day), own))
        first = (jobs.runs_before + jobs.runs_ever) * -1
        full_then, full_now = (
            jobs.runs_held_on(each, jobs.runs_kept, own) for each in (node(day), runs.horizon.as_of)
        )
        purged_to = larger(first, made + held.oldest + full_now - full_then)
        oldest = jobs.inline(if_(held.oldest * -1 >= full_now, purged_to, held.oldest))
        since_then = loaded(held.oldest) + loaded(larger(made, oldest)) - loaded(oldest)
        sizes_then = _values(jobs, held.size + since_then * held.typed_run * jobs.next_run * held.scale)
        found[day] = totals = defaultdict[str, float](float)
        for row, name, share in shares:
            totals[name] += sizes_then[row] * share
    return found
