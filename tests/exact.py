"""The vendors' formulas again, in exact fractions and with none of the package's code."""

from fractions import Fraction
from importlib import import_module
from math import ceil
from pathlib import Path

from hypothesis import strategies as st

IMAGES = {"NN": 0, "SN": 1, "NS": 1, "SS": 2, "DN": 2, "ND": 2, "DS": 3, "SD": 3, "DD": 4}


def F(number):
    return Fraction(str(number))


def STAGING_BYTES(row_bytes, lob_bytes, page_kb=4):
    return row_bytes + ceil(Fraction(lob_bytes, 34816)) * {2: 34, 4: 36, 8: 40}[page_kb] * 1024


def STAGING_NEEDED(row_bytes, lob_bytes):
    return row_bytes + lob_bytes > 139264


def STAGING_READERS(data_files, cpu_vps):
    return min(data_files, cpu_vps)


def STAGING_TEMPSPACE(row_bytes, lob_bytes, data_files, cpu_vps, page_kb=4):
    staged = STAGING_NEEDED(row_bytes, lob_bytes)
    return staged * STAGING_BYTES(row_bytes, lob_bytes, page_kb) * min(data_files, cpu_vps)


def COLD_PREALLOC(records_per_commit, threads):
    return 2 * records_per_commit * threads


def COLD_BLOCKS(objects, records_per_commit, threads):
    return -(-objects // COLD_PREALLOC(records_per_commit, threads))


def COLD_LEFTOVER(objects, records_per_commit, threads):
    return -objects % COLD_PREALLOC(records_per_commit, threads)


def COLD_RUNS_LEFT(
    free_addresses, objects, records_per_commit, threads, buffer=2_000_000, commitdir_deleted=False
):
    block = COLD_PREALLOC(records_per_commit, threads)
    lost = commitdir_deleted * COLD_LEFTOVER(objects, records_per_commit, threads)
    return max(free_addresses - buffer, 0) // block * block // (objects + lost)


def COLD_NEW_STORES(shortfall, store_addresses, buffer=2_000_000):
    return -(-shortfall // (store_addresses - buffer))


def NEOVIEW_EXTRACTORS(mode, partitions):
    return partitions if mode == "parallel" else 1


def NEOVIEW_THREADS(mode, partitions, outputs=1):
    return NEOVIEW_EXTRACTORS(mode, partitions) + outputs


def NEOVIEW_LOADER_BYTES(input_files, partitions, transaction_rows, record_bytes):
    return (2 * input_files + 3 * partitions) * transaction_rows * record_bytes


def NEOVIEW_MAX_TRANSACTION(input_files, partitions, record_bytes):
    return 2_800_000_000 // NEOVIEW_LOADER_BYTES(input_files, partitions, 1, record_bytes)


def MLOAD_CHECKPOINTS(rows, checkpoint=15, minutes=60):
    return checkpoint and ceil(F(rows if checkpoint >= 60 else minutes) / checkpoint)


def MLOAD_LOG_BYTES(rows, checkpoint=15, sql_statements=3, minutes=60, varchar_bytes=255):
    return 2 * (
        574 + (sql_statements + MLOAD_CHECKPOINTS(rows, checkpoint, minutes)) * (82 + 3 * varchar_bytes)
    )


def MLOAD_WORK_BYTES(rows, using_bytes, dml_per_row=1, fallback=True):
    return ceil((F(using_bytes) + 38) * rows * F(dml_per_row)) * (1 + fallback)


def MLOAD_JOURNAL_BYTES(rows, using_bytes, journal, dml_per_row=1):
    return MLOAD_WORK_BYTES(rows, using_bytes, dml_per_row, False) * IMAGES[journal]


def MLOAD_NUSI_BYTES(rows, nusis, index_bytes, updates=False, fallback=True):
    return ceil(nusis * (F(index_bytes) + 66) * rows) * (1 + updates) * (1 + fallback)


def MLOAD_ERROR_BYTES(rows, using_bytes, error_rate):
    return 2 * ceil(ceil(rows * F(error_rate)) * (F(using_bytes) + 38))


def MLOAD_PERM_BYTES(
    rows,
    using_bytes,
    dml_per_row=1,
    fallback=True,
    journal="NN",
    nusis=0,
    index_bytes=0,
    updates=False,
    error_rate=0,
    checkpoint=15,
    sql_statements=3,
    minutes=60,
):
    return (
        MLOAD_WORK_BYTES(rows, using_bytes, dml_per_row, fallback)
        + MLOAD_JOURNAL_BYTES(rows, using_bytes, journal, dml_per_row)
        + MLOAD_NUSI_BYTES(rows, nusis, index_bytes, updates, fallback)
        + MLOAD_ERROR_BYTES(rows, using_bytes, error_rate)
        + MLOAD_LOG_BYTES(rows, checkpoint, sql_statements, minutes)
    )


FUNCTIONS = {name: value for name, value in dict(globals()).items() if name.isupper() and "_" in name}

# For each argument: its range, its decimals, and the values at which a formula changes course.
_NUMBERS = {
    "rows": (0, 10**8, 0, [1, 100, 60_000]),
    "using_bytes": (0, 2000, 1, [62]),
    "dml_per_row": (0, 5, 1, [1.1]),
    "nusis": (0, 8, 0, []),
    "index_bytes": (0, 200, 1, []),
    "error_rate": (0, 1, 3, [0.07]),
    "checkpoint": (0, 10**6, 0, [1, 59, 60, 61]),
    "sql_statements": (0, 50, 0, []),
    "minutes": (0, 600, 1, [59, 60]),
    "varchar_bytes": (0, 255, 0, []),
    "temporary_bytes": (0, 10**11, 0, []),
    "kept_bytes": (0, 10**9, 0, []),
    "kept_row_bytes": (0, 500, 1, [1.1]),
    "row_bytes": (0, 40_000, 0, [1]),
    "lob_bytes": (0, 2**31, 0, [34_816, 34_817, 139_263, 139_264]),
    "data_files": (1, 64, 0, []),
    "cpu_vps": (1, 64, 0, []),
    "coservers": (1, 16, 0, []),
    "objects": (1, 10**7, 0, [3000]),
    "backlinks": (0, 10**6, 0, []),
    "folio_version": (2009, 2020, 0, [2013, 2014]),
    "records_per_commit": (1, 1000, 0, [150]),
    "threads": (1, 32, 0, [10]),
    "free_addresses": (0, 10**9, 0, [2_000_000]),
    "buffer": (0, 2_000_000, 0, []),
    "shortfall": (0, 10**9, 0, []),
    "store_addresses": (2_000_001, 10**8, 0, []),
    "partitions": (1, 1024, 0, []),
    "outputs": (1, 16, 0, []),
    "input_files": (1, 32, 0, []),
    "transaction_rows": (1, 10**5, 0, []),
    "record_bytes": (1, 32_000, 0, []),
}
_CHOICES = {"journal": list(IMAGES), "mode": ["parallel", "serial"], "page_kb": [2, 4, 8]}

# A vendor's folder may hold the same for its own functions and inputs.
for _file in sorted(Path(__file__).parent.glob("systems/*/exact.py")):
    _own = vars(import_module(f"tests.systems.{_file.parent.name}.exact"))
    FUNCTIONS |= {name: value for name, value in _own.items() if name.isupper() and callable(value)}
    _NUMBERS = _own.get("NUMBERS", {}) | _NUMBERS
    _CHOICES = _own.get("CHOICES", {}) | _CHOICES


def pick(line, rng):
    """A valid value for an argument: a third of the time, one on a boundary."""
    name = line.name
    if name not in _NUMBERS:
        return rng.choice(_CHOICES.get(name, [True, False]))
    least, most, decimals, edges = _NUMBERS[name]
    most = min(most, line.most)
    edges = [edge for edge in edges if edge <= most]
    if rng.random() < 1 / 3:
        return rng.choice([least, most, *edges])
    return round(rng.uniform(least, most), decimals or None)


randoms = st.randoms(use_true_random=True)
