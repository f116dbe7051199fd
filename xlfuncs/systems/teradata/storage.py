"""Teradata's stored sizes in the packed64 row format: a row, a table and its secondary indexes."""

from xlfuncs.calc.expression import Expr, if_, round_down, round_up, rounded, smaller
from xlfuncs.calc.function import Example, publishes
from xlfuncs.calc.inputs import Amount, Choice, Flag, Number, Whole, YesNo
from xlfuncs.calc.model import Constant, Model, Source, Step
from xlfuncs.calc.units import Unit

ROWS = Source("Teradata Database Design", "VantageCloud Lake", "Base Table Row Format")
ROW_SIZE = Source("Teradata Database Design", "VantageCloud Lake", "Row Size Calculation")
CAPACITY = Source(
    "Teradata Database Design", "VantageCloud Lake", "Database-Level Capacity Planning Considerations"
)

ROW_HEADER = Constant("Row header", 12, Unit.BYTES, ROWS)
ROW_REFERENCE = Constant("Entry in the row reference array", 2, Unit.BYTES, ROWS)
OFFSET = Constant("Offset of a variable-length column", 2, Unit.BYTES, ROW_SIZE)
BIG_ROW_EXTRA = Constant(
    "Extra in the 1 MB row format",
    2,
    Unit.BYTES,
    ROWS,
    assumes="The 1 MB row format adds 2 bytes, which fits a measured table; the manual implies 2 and 4.",
)
FALLBACK_COPIES = Constant("Copies kept with fallback", 2, Unit.FACTOR, CAPACITY)
BLOCK_OVERHEAD = Constant(
    "A data block over its rows",
    1.001,
    Unit.FACTOR,
    CAPACITY,
    assumes="Data blocks add 0.1%; two measured tables show 0.08% and 0.02%.",
)
TABLE_HEADER = Constant(
    "Table header on each AMP",
    4096,
    Unit.BYTES,
    CAPACITY,
    assumes="A table header takes 4,096 bytes; the manual says only from 512 bytes to 1 MB.",
)
USI_OVERHEAD = Constant("Overhead of a USI row", 28, Unit.BYTES, CAPACITY)
ROW_ID = Constant("Row ID in a NUSI", 8, Unit.BYTES, CAPACITY)
PARTITION_NUMBER = Constant("Partition number in an index's row ID", 2, Unit.BYTES, CAPACITY)
NUSI_OVERHEAD = Constant(
    "Overhead of a NUSI row",
    20,
    Unit.BYTES,
    CAPACITY,
    assumes="A NUSI row has 20 bytes of overhead; the figure is from a user forum, not from the manual.",
)


def fallback_input() -> Flag:
    return Flag(
        "The target has fallback",
        default=True,
        assumes="Fallback is on by default, since current platforms force it whatever the DDL says.",
    )


def copies_step(fallback: Expr) -> Step:
    return Step("Copies of each row", if_(fallback, FALLBACK_COPIES, 1), Unit.FACTOR, CAPACITY)


def even(size: Expr) -> Expr:
    return round_up(size / 2) * 2


class StoredRow(Model):
    """One row of a base table."""

    data_bytes = Number("Stored bytes of all its columns; an average will do", Unit.BYTES)
    variable_columns = Whole("VARCHAR and other variable-length columns", Unit.COUNT, default=0)
    presence_bits = Whole("One for each nullable column, and those of COMPRESS", Unit.COUNT, default=0)
    partition_bytes = Choice(
        "Partition number: none, up to 65,535 partitions, or more", (0, 2, 8), default=0, unit=Unit.BYTES
    )
    big_rows = Flag("The system has the 1 MB row format", default=True)

    header = Step(
        "Header and presence bytes",
        ROW_HEADER + partition_bytes + round_down(presence_bits / 8),
        Unit.BYTES,
        ROWS,
        assumes="The header's own presence byte holds 7 bits, and each further byte 8.",
    )
    before_data = Step(
        "With the column offsets",
        if_(variable_columns > 0, even(header) + OFFSET * (variable_columns + 1), header),
        Unit.BYTES,
        ROW_SIZE,
        assumes="Packed rows lay out their offsets as the manual says that aligned rows do.",
    )
    row_length = Step(
        "Row, padded to an even length",
        if_(
            round_down(data_bytes) < data_bytes,
            before_data + data_bytes + 0.5,
            even(before_data + data_bytes),
        ),
        Unit.BYTES,
        ROW_SIZE,
        assumes="A width with a fraction is an average, so half of the rows get the filler byte.",
    )
    stored_row = Step(
        "Stored row",
        rounded(row_length + ROW_REFERENCE + if_(big_rows, BIG_ROW_EXTRA, 0), 6),
        Unit.BYTES,
        ROWS,
        assumes="Rows are in the packed64 format; an upgraded system's aligned rows take about 8% more.",
    )


class StoredTable(Model):
    """A base table, without its secondary indexes."""

    rows = Whole("Rows in the table", Unit.ROWS)
    row_bytes = Number("Stored size of a row, as TD_ROW_BYTES gives it", Unit.BYTES)
    fallback = fallback_input()
    block_compression = Number(
        "Compressed size of a block over its plain size", Unit.FACTOR, default=1, least=0.01, most=1
    )
    amps = Whole("AMPs in the system; 0 leaves out the table headers", Unit.COUNT, default=0)

    copies = copies_step(fallback)
    table = Step(
        "Table",
        round_up(rows * row_bytes * BLOCK_OVERHEAD * block_compression * copies) + amps * TABLE_HEADER,
        Unit.BYTES,
        CAPACITY,
        assumes="The parts of a table's size are the manual's, and their sum is ours.",
    )


class SecondaryIndex(Model):
    """A unique (USI) or non-unique (NUSI) secondary index."""

    rows = Whole("Rows in the table", Unit.ROWS)
    key_bytes = Number("Stored bytes of the index's columns", Unit.BYTES)
    distinct = Whole("Distinct values of the key", Unit.COUNT, least=1)
    amps = Whole("AMPs in the system", Unit.COUNT, least=1)
    fallback = fallback_input()
    partitioned = Flag("The table is partitioned", default=False)

    copies = copies_step(fallback)
    partition = Step(
        "Partition number in a row ID", if_(partitioned, PARTITION_NUMBER, 0), Unit.BYTES, CAPACITY
    )
    usi = Step(
        "USI subtable", rows * (even(key_bytes) + USI_OVERHEAD + partition) * copies, Unit.BYTES, CAPACITY
    )
    nusi_rows = Step(
        "NUSI rows",
        smaller(distinct * amps, rows),
        Unit.ROWS,
        CAPACITY,
        assumes="Each value of a NUSI's key lies on as many AMPs as its rows can reach.",
    )
    nusi = Step(
        "NUSI subtable",
        round_up(rows * (ROW_ID + partition) + nusi_rows * (key_bytes + NUSI_OVERHEAD)) * copies,
        Unit.BYTES,
        CAPACITY,
    )


@publishes(StoredRow.stored_row, Example((33, 2, 7), 56))
def TD_ROW_BYTES(
    data_bytes: Amount,
    variable_columns: Amount = 0,
    presence_bits: Amount = 0,
    partition_bytes: Amount = 0,
    big_rows: YesNo = True,
) -> float:
    """Bytes that one copy of a Teradata row takes on disk, with its header and padding."""


@publishes(StoredTable.table, Example((1_000_000, 56), 112_112_000))
def TD_TABLE_BYTES(
    rows: Amount, row_bytes: Amount, fallback: YesNo = True, block_compression: Amount = 1, amps: Amount = 0
) -> int:
    """Bytes of permanent space for a Teradata table, without its secondary indexes."""


@publishes(SecondaryIndex.usi, Example((1_000_000, 5), 68_000_000))
def TD_USI_BYTES(rows: Amount, key_bytes: Amount, fallback: YesNo = True, partitioned: YesNo = False) -> int:
    """Bytes of permanent space for a Teradata unique secondary index."""


@publishes(SecondaryIndex.nusi, Example((1_000_000, 4, 500, 100), 18_400_000))
def TD_NUSI_BYTES(
    rows: Amount,
    key_bytes: Amount,
    distinct: Amount,
    amps: Amount,
    fallback: YesNo = True,
    partitioned: YesNo = False,
) -> int:
    """Bytes of permanent space for a Teradata non-unique secondary index."""
