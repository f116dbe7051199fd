"""Advice on PostgreSQL loads, where the figures support it."""

from collections.abc import Iterator

from xlfuncs.calc.units import SIZES, format_bytes
from xlfuncs.plan.findings.usage import ACTION, ADVICE, JobUse, Usage, listed
from xlfuncs.plan.results import Finding
from xlfuncs.systems.postgres.constants import PAGE, ROW_HEADER, TOAST_THRESHOLD
from xlfuncs.systems.postgres.load import AFTER, DURING, HAS_CHECKSUMS, Load

_WORTH_BYTES = SIZES["MB"]
_WORTH_SHARE = 0.03


def advise(uses: list[JobUse], _usages: list[Usage]) -> Iterator[Finding]:
    for use in uses:
        yield from _typed_inputs(use)
        yield from _building_after(use)
        yield from _column_order(use)
    if logged := [use for use in uses if use.value(Load.wal_size)]:
        yield _wal(sorted(logged, key=lambda use: -use.value(Load.wal_size)))


def _typed_inputs(use: JobUse) -> Iterator[Finding]:
    inputs, given = use.job.inputs, use.job.given
    if "btrees" not in given:
        text = "We assume that it has one index. Type btrees and key_bytes, or name its DDL in ddl."
        yield use.finding(ADVICE, "postgres-indexes-assumed", text)
    if float(inputs["data_bytes"]) + ROW_HEADER.value > TOAST_THRESHOLD.value and "heap_factor" not in given:
        text = (
            "Its rows are over 2,000 bytes, so the server will compress their long values or move them to "
            "TOAST. Name its ddl and data, or type what is moved as toast_bytes and the rest as data_bytes."
        )
        yield use.finding(ACTION, "postgres-toast-unknown", text)


def _building_after(use: JobUse) -> Iterator[Finding]:
    if use.job.inputs["index_build"] != DURING:
        return
    space = (use.value(Load.split_pages) - use.value(Load.built_pages)) * PAGE.value
    wal = use.value(Load.insert_wal) - use.value(Load.build_wal) if use.job.inputs["logged"] else 0
    savings = [
        f"{format_bytes(amount)} of {what}"
        for amount, what in ((wal, "WAL"), (space, "index space"))
        if amount >= _WORTH_BYTES
    ]
    if savings:
        sort = use.value(Load.build_sort)
        cost = f", and needs {format_bytes(sort)} for sort files" if sort else ""
        text = (
            f"If the table starts empty, building its indexes after the load saves {listed(savings)}{cost}. "
            "To plan that, set index_build to after."
        )
        yield use.finding(ADVICE, "postgres-build-after", text)


def _column_order(use: JobUse) -> Iterator[Finding]:
    saving, table = use.value(Load.padding_saving), use.value(Load.table_size)
    if saving >= max(_WORTH_BYTES, table * _WORTH_SHARE):
        measured = [f" ({each.place})" for each in use.job.origins if each.input == "padding_bytes"]
        text = (
            f"Another column order saves {format_bytes(saving)} of padding, {saving / table:.0%} of the "
            f"table: the widest fixed types first, and those of variable length last{''.join(measured)}."
        )
        yield use.finding(ADVICE, "postgres-column-order", text)


def _wal(uses: list[JobUse]) -> Finding:
    """One finding for the plan, since a restore has a job for each table."""
    largest = uses[0]
    text = (
        f"Its {format_bytes(largest.value(Load.wal_size))} of WAL is what the load writes, which an archive, "
        "a lagging replica or a slot must hold. With none of those, pg_wal stays near max_wal_size."
    )
    floors = [
        use for use in uses if use.value(Load.wal_is_floor) and use.value(Load.wal_size) >= _WORTH_BYTES
    ]
    if kept := [use.job.name for use in floors if use.job.inputs["index_build"] == DURING]:
        text += (
            f" The WAL of {listed(kept)} is a floor: after each checkpoint, kept indexes log again every "
            "page that they touch. Raise max_wal_size for the load."
        )
    if built := [
        use
        for use in floors
        if use.job.inputs["index_build"] == AFTER and float(use.job.inputs["version"]) >= HAS_CHECKSUMS
    ]:
        again = format_bytes(sum(use.value(Load.heap_pages) for use in built) * PAGE.value)
        text += (
            f" The WAL of {listed([use.job.name for use in built])} is a floor: with data checksums, a "
            f"checkpoint before the indexes are built adds up to {again}."
        )
    return largest.finding(ADVICE, "postgres-wal", text)
