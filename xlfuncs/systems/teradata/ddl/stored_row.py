"""What one more row adds to a table and its secondary indexes, before fallback."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from xlfuncs.errors import quoted
from xlfuncs.plan.findings.usage import listed
from xlfuncs.systems.teradata.ddl.columns import StoredColumn, read_column
from xlfuncs.systems.teradata.ddl.table import TableDefinition
from xlfuncs.systems.teradata.storage import TD_NUSI_BYTES, TD_ROW_BYTES, TD_USI_BYTES


class RowEstimate(NamedTuple):
    size: float
    doubts: list[str]


def columns_of(table: TableDefinition) -> dict[str, StoredColumn]:
    """Those of a known stored width."""
    return {name: column for name, text in table.columns.items() if (column := read_column(text))}


def stored_row(table: TableDefinition, measured: Mapping[str, float]) -> RowEstimate:
    """`measured` has the average stored bytes of some columns. The others count at their longest."""
    columns = columns_of(table)
    widths = {name: measured.get(name, column.type.width) for name, column in columns.items()}
    size = TD_ROW_BYTES(
        round(sum(widths.values()), 6),
        sum(column.type.varying for column in columns.values()),
        sum(column.presence_bits for column in columns.values()),
        table.partition_bytes,
    )

    def key_bytes(key: frozenset[str]) -> float:
        # An index holds a compressed value in full.
        known = [(name, columns[name]) for name in key if name in columns]
        return sum(column.type.width if column.compressed else widths[name] for name, column in known)

    partitioned = bool(table.partition_bytes)
    size += sum(TD_USI_BYTES(1, key_bytes(key), False, partitioned) for key in table.usi_keys)
    # No file says how many keys are distinct, so each row is taken to bring its own.
    size += sum(TD_NUSI_BYTES(1, key_bytes(key), 1, 1, False, partitioned) for key, _ in table.nusi_keys)
    return RowEstimate(size, list(_doubts(table, columns, measured)))


def _doubts(
    table: TableDefinition, columns: Mapping[str, StoredColumn], measured: Mapping[str, float]
) -> Iterator[str]:
    def names(chosen: list[str]) -> str:
        return listed([quoted(name) for name in chosen])

    if unsized := [name for name in table.columns if name not in columns or columns[name].type.outside_row]:
        yield f"it is too low, as we cannot size the content of {names(unsized)}"
    if table.unknown:
        yield f"it may be too low ({table.unknown})"
    if table.columnar:
        yield "column partitioning is not sized, and rows are counted whole"
    if unmeasured := [
        name for name, column in columns.items() if column.depends_on_data and name not in measured
    ]:
        yield f"no delimited data gives {names(unmeasured)}, so we count the full length, uncompressed"
    texts = [name for name, column in columns.items() if column.type.character_bytes == 1]
    if unstated := [name for name in texts if " SET " not in table.columns[name]]:
        yield (
            f"the DDL gives no CHARACTER SET for {names(unstated)}, and we assume LATIN; UNICODE takes twice "
            "the bytes, and SHOW TABLE says which"
        )
