"""Teradata's stored sizes and TPump's log again, in exact fractions and with none of the package's code."""

from fractions import Fraction
from math import ceil


def _exact(number):
    return Fraction(str(number))


def TD_ROW_BYTES(data_bytes, variable_columns=0, presence_bits=0, partition_bytes=0, big_rows=True):
    head = 12 + partition_bytes + presence_bits // 8
    if variable_columns:
        head += head % 2 + 2 * (variable_columns + 1)
    row = head + _exact(data_bytes)
    return float(row + (row % 2 if row.denominator == 1 else Fraction(1, 2)) + 2 + 2 * big_rows)


def TD_TABLE_BYTES(rows, row_bytes, fallback=True, block_compression=1, amps=0):
    blocks = rows * _exact(row_bytes) * Fraction(1001, 1000) * _exact(block_compression)
    return ceil(blocks * (1 + fallback)) + 4096 * amps


def TD_USI_BYTES(rows, key_bytes, fallback=True, partitioned=False):
    return rows * (_exact(key_bytes) + -_exact(key_bytes) % 2 + (30 if partitioned else 28)) * (1 + fallback)


def TD_NUSI_BYTES(rows, key_bytes, distinct, amps, fallback=True, partitioned=False):
    keys = distinct * (_exact(key_bytes) + 20) * min(amps, Fraction(rows, distinct))
    return ceil(rows * (10 if partitioned else 8) + keys) * (1 + fallback)


def TPUMP_LOG_BYTES(
    statements_per_second, pack=20, checkpoint=15, minutes=60, dml_statements=1, sql_statements=3, robust=True
):
    checkpoints = checkpoint and ceil(_exact(minutes) / checkpoint)
    interval = _exact(min(checkpoint or minutes, minutes))
    partial = robust * ceil(_exact(statements_per_second) * 60 / pack * interval)
    fixed = 200 + 200 * sql_statements + 400 + 200 * dml_statements
    return fixed + 200 * checkpoints + (117 + 12 * pack) * partial


NUMBERS = {
    "data_bytes": (0, 5000, 1, [33, 33.25, 20.5]),
    "variable_columns": (0, 40, 0, [1]),
    "presence_bits": (0, 200, 0, [7, 8, 16]),
    "block_compression": (0.1, 1, 1, []),
    "amps": (1, 2000, 0, []),
    "key_bytes": (0, 200, 1, [5]),
    "distinct": (1, 10**6, 0, [500]),
    "statements_per_second": (0, 5000, 1, [32]),
    "pack": (1, 1500, 0, [20]),
    "dml_statements": (0, 20, 0, []),
    "insert_share": (0, 1, 1, []),
}
CHOICES = {"partition_bytes": [0, 2, 8]}
