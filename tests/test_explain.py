import pytest

from xlfuncs import SIZING_EXPLAIN, STAGING_BYTES
from xlfuncs.catalogue import FUNCTIONS


def test_it_shows_the_vendors_own_working():
    header, *rows = SIZING_EXPLAIN("mload_log_bytes", 15_000_000, 100_000)
    assert header == ["step", "working", "value", "unit", "source"]
    assert {574, 2541, 127_050, 130_165} < {row[2] for row in rows}
    assert rows[-1][1:4] == ["log_table = log_primary*2 = 130165*2", 260_330, "bytes"]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_last_row_is_the_result(name):
    example = FUNCTIONS[name].example
    assert SIZING_EXPLAIN(name, *example.arguments)[-1][2] == example.result


@pytest.mark.parametrize(
    "call",
    [
        ("STAGING_BYTES", 0, 1),
        ("MLOAD_ERROR_BYTES", 1, 1, 0),
        ("NEOVIEW_THREADS", "parallel", 2),
        ("MLOAD_JOURNAL_BYTES", 1, 1, "NS"),
    ],
)
def test_our_assumption_is_shown_as_ours(call):
    assert SIZING_EXPLAIN(*call)[-1][4].startswith("Our assumption:")


def test_help_has_the_arguments_source_and_assumption():
    for words in (
        "page_kb: Page size: 2, 4 or 8. Default 4.",
        "Using Pipe Staging",
        "Our assumption: The manual",
    ):
        assert words in STAGING_BYTES.__doc__


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (("MLOAD_LOG_BYTES", 1, -5), "checkpoint must be a whole number, 0 or more, not -5"),
        (("MLOAD_LOG_BYTES",), "rows must be a whole number, 0 or more, not blank"),
        (("COLD_PREALLOC", 1, 2, 3), "at most 2 arguments"),
        (("MLOAD_LOG_BYTE", 1), "did you mean MLOAD_LOG_BYTES"),
    ],
)
def test_a_bad_call_is_explained(call, words):
    assert words in SIZING_EXPLAIN(*call)[1][1]
