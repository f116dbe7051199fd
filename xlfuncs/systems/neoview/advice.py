"""Advice on Neoview extracts and loads."""

from collections.abc import Iterator

from xlfuncs.plan.findings.usage import ACTION, ADVICE, JobUse, Usage
from xlfuncs.plan.results import Finding
from xlfuncs.systems.neoview.transporter import LOADER_LIMIT, NEOVIEW_THREADS


def advise_extracts(uses: list[JobUse], usages: list[Usage]) -> Iterator[Finding]:
    for use in uses:
        threads = f"{use.sized.reports['threads']:,} Linux threads"
        if use.job.inputs["mode"] == "parallel":
            yield use.finding(
                ADVICE,
                "neoview-parallel",
                f"It starts {use.sized.reports['processes']:,} Extractors and {threads}, and rows arrive in "
                "no order. Its partitioning table (-pt) must be in the query; with a view, in the view, or "
                "else among the tables joined to it. Run it serially if it has ORDER BY, or a join that "
                "may be wrong when split, or if you are not sure.",
            )
            continue
        from_sql = any(origin.input == "mode" for origin in use.job.origins)
        why = "" if from_sql else _typed_serial(use)
        yield use.finding(
            ADVICE,
            "neoview-serial",
            f"It runs serially, with one Extractor and {threads}.{why} The Extractor starts on a random "
            "segment and CPU; HP Support can restrict the segments.",
        )


def _typed_serial(use: JobUse) -> str:
    partitions, outputs = (int(use.job.inputs[name]) for name in ("partitions", "outputs"))
    return (
        f" It is serial because the job list says so; in parallel it would start {partitions:,} Extractors "
        f"and {NEOVIEW_THREADS('parallel', partitions, outputs):,} threads. To see whether its query allows "
        "that, give sql and partitioning_table, and leave mode blank."
    )


def advise_loads(uses: list[JobUse], usages: list[Usage]) -> Iterator[Finding]:
    for use in uses:
        if use.sized.temporary > LOADER_LIMIT.value:
            fitting = use.sized.reports["max_transaction"]
            fix = (
                f"Set transaction_rows to {fitting:,} or fewer."
                if fitting
                else "Not one row fits: use fewer files."
            )
            memory = f"{use.sized.temporary:,} bytes"
            yield use.finding(
                ACTION,
                "neoview-loader-memory",
                f"The task takes {memory}, and the Loader refuses one over 2.8 GB. {fix}",
            )
