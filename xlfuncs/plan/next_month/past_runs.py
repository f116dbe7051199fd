"""The forecast takes a job's past runs to be like its next. After a rise, that hides what is to come."""

from collections.abc import Iterator
from dataclasses import replace

from xlfuncs.calc.units import format_amount
from xlfuncs.plan.forecast.horizon import Horizon
from xlfuncs.plan.forecast.job_sizes import JobSizes
from xlfuncs.plan.forecast.schedule import Jobs, Schedule
from xlfuncs.plan.plan import Plan
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.typed import TypedPlan

# A fresh figure this close to the last is more likely a better measure than a rise.
_LEAST_RISE = 0.1


def hidden_growth(moved: Plan, new: Plan) -> Iterator[str]:
    """`moved` is the old plan on the new one's day."""
    dropping = [job for job in new.jobs if job.starts is not None and (job.keep_days or job.replaces)]
    if not dropping:
        return
    before, after = _held(moved), _held(replace(new, jobs=tuple(dropping)))
    for job in dropping:
        key = job.name.casefold()
        if key in before and after[key] > before[key] * (1 + _LEAST_RISE):
            more = format_amount(after[key] - before[key], job.system.unit)
            yield (
                f"The new plan leaves out about {more} that {job.name} will come to hold, since its past "
                "runs count at its new volume and retention. For a longer retention, set starts to the "
                "oldest run that it still holds. For a larger volume, keep the old figure, and add the rise "
                "as a job of its own that starts now."
            )


def _held(plan: Plan) -> dict[str, float]:
    """By case-folded job, about what it holds on as_of."""
    typed = TypedPlan(plan)
    sizes = [JobSizes(typed, table) for table in typed.jobs.values()]
    schedule = Schedule(typed, Jobs(list(typed.jobs.values())), Horizon(typed))
    rows = zip(
        (job for each in sizes for job in each.table.job_in_each_row),
        (size for each in sizes for size in each.totals[Lasts.KEPT].value),
        schedule.runs_before.value,
        schedule.runs_held.value,
        strict=True,
    )
    return {job.name.casefold(): size * min(runs, most) for job, size, runs, most in rows if job}
