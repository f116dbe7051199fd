"""The findings that hold for any system, gathered with each vendor's advice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from xlfuncs.plan.findings.usage import ACTION, ADVICE, JobUse, Usage, listed
from xlfuncs.plan.outlook import SHORT_NOW, UNKNOWN, Outlook
from xlfuncs.plan.results import Finding, SizedContainer, SizedJob, Working


def findings(
    jobs: Sequence[SizedJob], containers: Sequence[SizedContainer], working: Working
) -> tuple[Finding, ...]:
    """Actions first, then advice; what runs out soonest leads."""
    rows = {job.name: row for same_system in working.jobs.values() for row, job in enumerate(same_system)}
    uses = [
        JobUse(job, sized, working.steps[job.system], rows[job.name], working.plan.settings)
        for job, sized in zip(working.plan.jobs, jobs, strict=True)
    ]
    running, keeping, by_adviser = defaultdict(list), defaultdict(list), defaultdict(list)
    for use in uses:
        running[use.job.container].append(use)
        keeping[use.job.target_container].append(use)
        by_adviser[use.job.system.advise].append(use)
    usages = [
        Usage(sized, working.outlooks[sized.container], running[sized.container], keeping[sized.container])
        for sized in sorted(containers, key=lambda sized: sized.runs_out or date.max)
    ]
    found = [finding for usage in usages for finding in (*_verdict(usage), *_peak(usage), *_uncounted(usage))]
    for use in uses:
        found += (
            use.finding(ACTION, "file-remark", f"{o.remark} ({o.place})") for o in use.job.origins if o.remark
        )
    for advise, system_uses in by_adviser.items():
        if advise:
            names = {name for use in system_uses for name in (use.job.container, use.job.target_container)}
            found += advise(system_uses, [usage for usage in usages if usage.sized.container in names])
    return tuple(sorted(found, key=lambda finding: finding.level != ACTION))


def _verdict(usage: Usage) -> Iterator[Finding]:
    sized = usage.sized
    if sized.verdict == UNKNOWN:
        need = usage.amount(sized.need)
        yield usage.finding(
            ACTION,
            "free-unknown",
            f"It needs {need}, but its free space is not given. Enter it as free in the capacity table.",
        )
    elif sized.shortfall and sized.verdict == SHORT_NOW:
        at_once = usage.exactly(usage.outlook[Outlook.need_now] - usage.outlook[Outlook.usable])
        in_all = usage.exactly(sized.shortfall)
        later = f", and {in_all} in all to last the plan" if in_all != at_once else ""
        yield usage.finding(
            ACTION, "short-now", f"It is short now. Add {at_once} before the next run{later}."
        )
    elif sized.shortfall:
        growers = sorted(usage.keeping, key=lambda use: -use.sized.kept / float(use.job.every_days))
        yield usage.finding(
            ACTION,
            "short-later",
            f"It runs out on {sized.runs_out}, filled by "
            f"{listed([u.job.name for u in growers if u.sized.kept])}. Add {usage.exactly(sized.shortfall)} "
            "before then to last the plan.",
        )


def _peak(usage: Usage) -> Iterator[Finding]:
    if not usage.sized.peak:
        return
    wave, makers = usage.peak_wave()
    shares = [f"{use.job.name} ({usage.amount(use.sized.temporary)})" for use in makers]
    lower = " Moving one of them to another wave can lower it." if len(makers) > 1 else ""
    text = f"Its peak of {usage.amount(usage.sized.peak)} comes in wave {wave}, from {listed(shares)}.{lower}"
    yield usage.finding(ADVICE, "peak-wave", text)


def _uncounted(usage: Usage) -> Iterator[Finding]:
    names = [
        use.job.name
        for use in usage.keeping
        if "kept_row_bytes" in use.job.inputs
        and (
            "kept_row_bytes" not in use.job.given
            or (use.job.inputs["kept_row_bytes"] and "rows" not in use.job.given)
        )
    ]
    if names:
        text = (
            f"No growth is counted for {listed(names)}. Give rows and kept_row_bytes for any job whose rows "
            "stay."
        )
        yield usage.finding(ADVICE, "nothing-kept", text)
