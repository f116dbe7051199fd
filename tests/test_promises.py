"""What other people's sheets and programs rely on. Add to it; never change what stands."""

import inspect
import subprocess
import sys

import pytest

import xlfuncs
from tests.plans import EXPECTED, QUARTER, SAMPLES, matching
from xlfuncs.catalogue import FUNCTIONS

SIGNATURES = {
    "STAGING_BYTES": "(row_bytes, lob_bytes, page_kb=4)",
    "STAGING_NEEDED": "(row_bytes, lob_bytes)",
    "STAGING_READERS": "(data_files, cpu_vps)",
    "STAGING_TEMPSPACE": "(row_bytes, lob_bytes, data_files, cpu_vps, page_kb=4)",
    "STAGING_COMMAND": "(name, path, size_bytes, coserver=None)",
    "COLD_PREALLOC": "(records_per_commit, threads)",
    "COLD_BLOCKS": "(objects, records_per_commit, threads)",
    "COLD_LEFTOVER": "(objects, records_per_commit, threads)",
    "COLD_RUNS_LEFT": "(free_addresses, objects, records_per_commit, threads, buffer=2000000, "
    "commitdir_deleted=False)",
    "COLD_NEW_STORES": "(shortfall, store_addresses, buffer=2000000)",
    "NEOVIEW_EXTRACTORS": "(mode, partitions)",
    "NEOVIEW_THREADS": "(mode, partitions, outputs=1)",
    "NEOVIEW_LOADER_BYTES": "(input_files, partitions, transaction_rows, record_bytes)",
    "NEOVIEW_MAX_TRANSACTION": "(input_files, partitions, record_bytes)",
    "NEOVIEW_MODE": "(sql, partitioning_table=None, views=None, joins_safe=False)",
    "NEOVIEW_REASON": "(sql, partitioning_table=None, views=None, joins_safe=False)",
    "NEOVIEW_PT_VALID": "(sql, partitioning_table, views=None)",
    "MLOAD_CHECKPOINTS": "(rows, checkpoint=15, minutes=60)",
    "MLOAD_LOG_BYTES": "(rows, checkpoint=15, sql_statements=3, minutes=60, varchar_bytes=255)",
    "MLOAD_WORK_BYTES": "(rows, using_bytes, dml_per_row=1, fallback=True)",
    "MLOAD_JOURNAL_BYTES": "(rows, using_bytes, journal, dml_per_row=1)",
    "MLOAD_NUSI_BYTES": "(rows, nusis, index_bytes, updates=False, fallback=True)",
    "MLOAD_ERROR_BYTES": "(rows, using_bytes, error_rate)",
    "MLOAD_PERM_BYTES": "(rows, using_bytes, dml_per_row=1, fallback=True, journal='NN', nusis=0, "
    "index_bytes=0, updates=False, error_rate=0, checkpoint=15, sql_statements=3, minutes=60)",
    "MLOAD_FIELD_BYTES": "(data_type)",
    "TO_BYTES": "(text)",
    "FORMAT_BYTES": "(bytes, binary=False)",
    "SIZING_EXPLAIN": "(function, *arguments)",
    "read_plan": "(*paths, encoding=None)",
    "size_plan": "(plan)",
    "write_workbook": "(sizing, path, *, force=False, udf=False)",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_signature(name):
    parameters = inspect.signature(getattr(xlfuncs, name)).parameters.values()
    bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
    assert str(bare) == SIGNATURES[name]


def test_exports():
    assert set(xlfuncs.__all__) == {*SIGNATURES, "FileError", "SizingError", "__version__"}
    assert set(FUNCTIONS) < set(SIGNATURES)
    assert issubclass(xlfuncs.SizingError, ValueError)


def test_json_keys():
    answer = xlfuncs.size_plan(xlfuncs.read_plan(QUARTER)).as_dict()
    job = "job system container target_container wave every_days note unit temporary kept"
    container = "container unit peak per_day need usable verdict shortfall runs_out cost"
    assert {key for row in answer["jobs"] for key in row} == {
        *job.split(),
        "processes",
        "threads",
        "max_transaction",
    }
    assert set(answer["containers"][0]) == set(container.split())
    assert set(answer["findings"][0]) == {"level", "job", "container", "message", "command", "code"}


def test_a_workbook_of_format_1_still_reads_whole():
    plan = xlfuncs.read_plan(SAMPLES / "format-1.xlsx")
    answer = xlfuncs.size_plan(plan).as_dict()
    assert plan.warnings == ()
    assert plan.jobs == xlfuncs.read_plan(QUARTER).jobs
    for table in ("jobs", "containers"):
        assert matching(answer[table], EXPECTED[table]) == EXPECTED[table]


def test_importing_and_calc_load_no_heavy_library():
    code = (
        "import sys, xlfuncs.cli; xlfuncs.cli.main(['calc', 'COLD_PREALLOC', '1', '1']); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "xlfuncs.systems.cold" in loaded
    assert not {"xlwings", "openpyxl", "xlsxwriter", "sqlglot", "rich", "bs4"} & set(loaded)
