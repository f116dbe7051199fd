"""A formula that is spelt for ranges gives, in each row, what it gave before."""

from itertools import product

import pytest

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import all_of, if_, larger
from xlfuncs.calc.formulas import clamped
from xlfuncs.calc.ranges import on_ranges
from xlfuncs.calc.spelling import spell
from xlfuncs.calc.table import Table

ROWS = list(product([-1e300, -2, 0, 0.5, 3], [-2, 0, 3]))
TABLE = Table("Pairs", len(ROWS))
A, B = (TABLE.given(label, values) for label, values in zip("AB", zip(*ROWS, strict=True), strict=True))


@pytest.mark.parametrize(
    ("formula", "in_python"),
    [
        (larger(A, B), max),
        (larger(0, A), lambda a, _: max(0, a)),
        (if_(A > B, B, 0), lambda a, b: b if a > b else 0),
        (if_(A > 0, B, A), lambda a, b: b if a > 0 else a),
        (clamped(-1, B, larger(0, A)), lambda a, b: sorted([-1, b, max(0, a)])[1]),
    ],
)
def test_it_becomes_arithmetic(formula, in_python):
    whole = on_ranges(formula, {A, B}, lambda column: column + 0)
    assert Evaluation()[whole] == [in_python(*row) for row in ROWS]
    assert not any(name in spell(whole, lambda line: line.label) for name in ("IF", "MAX", "MEDIAN"))


def test_what_would_collapse_a_range_is_refused():
    with pytest.raises(TypeError, match="AND"):
        on_ranges(all_of(A > 0, B > 0), {A, B}, lambda column: column.cells)
