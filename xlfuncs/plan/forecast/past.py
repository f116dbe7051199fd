"""What each job holds on as_of: which of its past runs, and how large they were."""

from typing import NamedTuple

from xlfuncs.calc.expression import (
    Expr,
    all_of,
    any_of,
    if_,
    is_number,
    larger,
    logarithm,
    node,
    smaller,
)
from xlfuncs.calc.formulas import (
    added,
    between,
    count,
    or_else,
    or_zero,
    whole_part,
)
from xlfuncs.calc.table import BLANK, Column
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.calendar import (
    Horizon,
)
from xlfuncs.plan.forecast.jobs import ENDLESS, Jobs, own
from xlfuncs.plan.forecast.timeline import Timeline
from xlfuncs.plan.plan import WORKED_OUT
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.typed import JobTable

_SLACK, _NOISE = 1e-7, 1e-12


class Holdings(NamedTuple):
    """Columns of All jobs."""

    size: Column
    oldest: Column
    """The number of its oldest run."""
    scale: Column
    """The size that past runs had, over what is typed."""
    typed_run: Column
    is_estimate: Column
    periods: Column
    """How many periods the plan has for it: a new one starts with each change, and as that is purged."""


def holdings_on_as_of(jobs: Jobs, timeline: Timeline, horizon: Horizon) -> Holdings:
    rows, ratio = timeline.block(), jobs.ratio
    given, since = (
        jobs.gather(f"{name}, unless it is worked out anew", lambda job, name=name: _given(job, name), unit)  # type: ignore[misc]
        for name, unit in (("holds", Unit.BYTES), ("holds_since", Unit.DATE))
    )
    is_estimate = jobs.gather(
        "Its holdings are worked out",
        lambda job: any_of(job["holds"].equals(BLANK), _is_as_worked_out(job, "holds")),
    )
    typed_run = jobs.gather_sized(
        "Kept by a run of the typed volume",
        lambda sizes: added(*(sizes.past[each.step] for each in sizes.demands(Lasts.KEPT))),
        Unit.BYTES,
    )
    unit = typed_run * jobs.next_run
    is_given = all_of(is_number(given), typed_run > 0)
    in_runs = (given + 1) / unit
    row = rows.row_at(in_runs * -1, timeline.loaded)
    worth = jobs.add(
        "holds, in runs of the typed volume",
        if_(
            is_given,
            if_(rows.size > 0, (in_runs + timeline.offset.at(row)) / timeline.volume.at(row), in_runs),
            0,
        ),
    )
    fitting = jobs.add(
        "Newest runs that fit in holds", if_(is_given, _runs_in(worth, ratio), ENDLESS), Unit.COUNT
    )
    # A refresh holds its last run, whatever its size. On the day of holds_since, several runs may have come.
    newest = if_(jobs.runs_kept > 1, fitting, larger(1, fitting))
    # Should as_of be typed over, the runs that were worked out still count as many.
    counted_on = jobs.gather(
        "Day on which its runs were counted",
        lambda job: if_(
            all_of(is_number(job["worked_out_on"]), _is_as_worked_out(job, "holds_since")),
            job["worked_out_on"],
            horizon.as_of,
        ),
        Unit.DATE,
    )
    counted = jobs.add("Runs from as_of to that day", jobs.run_after(counted_on, own), Unit.COUNT)
    since_then, since_next = (counted - jobs.run_after(day, own) for day in (since, since + 1))
    when_full = if_(is_number(given), jobs.runs_kept, jobs.runs_held_on(horizon.as_of, jobs.runs_kept, own))
    held = if_(
        is_number(since),
        smaller(since_then, larger(since_next + 1, if_(is_number(given), fitting, jobs.runs_kept))),
        smaller(when_full if jobs.has_batches else jobs.runs_kept, newest),
    )
    is_gone = jobs.dropped < horizon.as_of
    oldest = jobs.add(
        "Number of its oldest run",
        if_(is_gone, 0, between(0, held, jobs.runs_before + jobs.runs_ever) * -1),
        Unit.COUNT,
    )
    past = jobs.add(
        "What those runs add up to",
        timeline.loaded_before(oldest, ratio, rows) * unit * -1,
        Unit.BYTES,
    )
    size = jobs.add("What it holds on as_of", if_(is_gone, 0, or_else(given, past)), Unit.BYTES)
    scale = jobs.add(
        "Size of past runs, over the typed one",
        if_(size + 1 + past * _NOISE < past, size / past, 1),
        Unit.FACTOR,
    )
    timeline.add_purging(oldest)
    periods = jobs.add("Periods", if_(rows.size > 0, count(rows.across(timeline.turns)), 0) + 1)
    return Holdings(size, oldest, scale, typed_run, is_estimate, periods)


def _is_as_worked_out(job: JobTable, name: str) -> Expr:
    return job[name].equals(job[WORKED_OUT[name]])


def _given(job: JobTable, name: str) -> Expr:
    """A retention or a starts that is typed where there was none says what has always been so."""
    starts, assumed = job["starts"], job["worked_out_starts"]
    is_new = any_of(
        all_of(job["worked_out_for_ever"], any_of(is_number(job["keep_days"]), job["replaces"])),
        all_of(is_number(assumed), starts.differs(assumed)),
        or_zero(starts) >= job.settings["as_of"],
    )
    return if_(all_of(is_new, _is_as_worked_out(job, name)), BLANK, job[name])


def _runs_in(worth: Expr, ratio: Expr) -> Expr:
    """How many of the newest past runs are worth no more: `runs_worth`, solved for the run."""
    shrunk = node(1) - worth * (ratio - 1)
    runs = if_(ratio.equals(1), worth, if_(shrunk > 0, logarithm(shrunk) / logarithm(ratio) * -1, ENDLESS))
    return between(0, whole_part(runs + _SLACK), ENDLESS)
