"""Advice on Teradata MultiLoad jobs."""

from collections import defaultdict
from collections.abc import Iterator

from xlfuncs.plan.findings.usage import ACTION, ADVICE, JobUse, Usage, listed
from xlfuncs.plan.results import Finding
from xlfuncs.systems.teradata.multiload import MULTILOAD, ROWS_FROM
from xlfuncs.systems.teradata.scripts.task import MOST_STATEMENTS

LOADS_AT_ONCE = 5


def advise(uses: list[JobUse], usages: list[Usage]) -> Iterator[Finding]:
    waves = defaultdict(list)
    for use in uses:
        waves[use.job.wave].append(use)
        if use.job.system is MULTILOAD:
            yield from _on_job(use)
    for wave, together in sorted(waves.items()):
        if len(together) > LOADS_AT_ONCE:
            yield together[LOADS_AT_ONCE].finding(
                ACTION,
                "teradata-load-slots",
                f"Wave {wave} has {len(together):,} MultiLoad jobs "
                f"({listed([use.job.name for use in together])}), but by default Teradata runs "
                f"{LOADS_AT_ONCE} loads at once. Move some to another wave, or have the limit raised.",
            )
    for usage in usages:
        if sizes := [use.sized.temporary for use in usage.running if use.job.system is MULTILOAD]:
            yield usage.finding(
                ADVICE,
                "teradata-failed-run",
                "A failed MultiLoad run leaves its work tables, error tables and restart log here: up to "
                f"{usage.amount(max(sizes))} for one job, which later waves then lack. Restart the job, or "
                "release the load and drop those tables. They take permanent space, not spool, and a "
                "database restart can add duplicate rows to the work tables.",
            )


def _on_job(use: JobUse) -> Iterator[Finding]:
    inputs = use.job.inputs
    remarked = {origin.input for origin in use.job.origins if origin.remark}
    if inputs["checkpoint"] == ROWS_FROM.value:
        yield use.finding(
            ACTION,
            "teradata-checkpoint-60",
            "CHECKPOINT 60 means every 60 rows, not every hour, by our reading of the manual; it slows the "
            "load and swells the restart log. Use 59 for minutes, or a row count such as 100000.",
        )
    if not inputs["fallback"] and "fallback" not in remarked:
        yield use.finding(
            ADVICE,
            "teradata-no-fallback",
            "It is sized without fallback, but current Teradata platforms force fallback whatever the DDL "
            "says. If yours does, set fallback to yes, which doubles its work table and what it keeps.",
        )
    if inputs["nusis"] and not inputs["index_bytes"]:
        yield use.finding(
            ACTION,
            "teradata-nusi-key",
            "It has NUSIs but no key length, so their space is too low. Give index_bytes.",
        )
    if inputs["rows"] and not inputs["dml_per_row"] and "script" not in remarked:
        yield use.finding(
            ACTION,
            "teradata-no-dml",
            "Its dml_per_row is 0, so it has no work table. Unless it is a delete task, give 1 or more.",
        )
    if float(inputs["dml_per_row"]) > MOST_STATEMENTS and not remarked & {"script", "dml_per_row"}:
        yield use.finding(
            ACTION,
            "teradata-too-many-dml",
            f"A task takes at most {MOST_STATEMENTS} DML statements. Split it.",
        )
