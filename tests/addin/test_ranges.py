"""A range is evaluated a column at a time, by other code than a single call. The two must agree."""

import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.addin.calls import column
from tests.cases import EXAMPLES
from xlfuncs.addin.ranges import call_on_ranges
from xlfuncs.catalogue import FUNCTIONS
from xlfuncs.errors import SizingError

NUMBERS = st.one_of(
    st.sampled_from([0, 1, 59, 60, 61, 1.1, 0.01, -1, 1e14]), st.integers(0, 10**9), st.floats(0, 1e6)
).map(float)


def alone(function, values):
    try:
        return function(*values)
    except SizingError as error:
        return error.code


@pytest.mark.parametrize("name", FUNCTIONS)
@settings(max_examples=25)
@given(data=st.data())
def test_a_range_gives_what_each_row_gives_alone(name, data):
    function = FUNCTIONS[name]
    examples = [function.bind(case["call"][1:], {}) for case in EXAMPLES if case["call"][0] == name]
    columns = []
    for known in zip(*examples, strict=True):
        cells = st.sampled_from([value for value in known if value is not None] or [1.0]) | NUMBERS
        columns.append(
            data.draw(st.lists(cells, min_size=4, max_size=4) | st.lists(cells, min_size=1, max_size=1))
        )
    rows = [[cells[row % len(cells)] for cells in columns] for row in range(max(map(len, columns)))]
    results = call_on_ranges(function, [column(*cells) for cells in columns])
    assert results == column(*(alone(function, row) for row in rows))


def test_bad_cells_in_a_long_range_keep_their_rows():
    cells = [float(row) for row in range(1, 1502)]
    expected = [cell * 2 for cell in cells]
    for row in (0, 499, 500, 1500):
        cells[row], expected[row] = -1.0, "#NUM!"
    assert call_on_ranges(FUNCTIONS["COLD_PREALLOC"], [column(*cells), 1.0]) == column(*expected)
    assert gc.isenabled()


def test_a_constant_result_is_a_float_beside_a_bad_cell():
    results = call_on_ranges(FUNCTIONS["MLOAD_CHECKPOINTS"], [[[1.0], [-1.0], [2.0]], [[0.0]], None])
    assert [(result, type(result)) for (result,) in results] == [(0.0, float), ("#NUM!", str), (0.0, float)]
