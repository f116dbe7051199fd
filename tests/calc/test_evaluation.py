"""A column is worked out by generated code, and a single value by each operation's `apply`."""

import math
from itertools import product

import pytest

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Operation, all_of, any_of, if_, larger, round_up, smaller
from xlfuncs.calc.inputs import Number
from xlfuncs.calc.units import Unit

A, B = Number("A", Unit.COUNT), Number("B", Unit.COUNT)
VALUES = [0.0, 0.5, 1.0, 2.5, 7.0005, 100 * 1.1, 110.000000000001, 9e10 + 0.002, 1e14 + 0.25, math.nan]
FORMULAS = {
    "arithmetic": (A + B) * (A - B) / (A / B),
    "order": if_(A < B, 1.0, if_(A > B, 2.0, if_(A.differs(B), 3.0, 4.0))),
    "equality": all_of(A <= B, A >= B, A.equals(B)),
    "any": any_of(A, B > 1),
    "extremes": smaller(larger(A, B), smaller(B, 2.0)),
    "rounding": round_up(round_up(A) / 3 + round_up(B)),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_a_column_gives_what_each_row_gives_alone(name):
    pairs = list(product(VALUES, repeat=2))
    alone = [Evaluation({A: a, B: b})[FORMULAS[name]] for a, b in pairs]
    first, second = map(list, zip(*pairs, strict=True))
    assert repr(Evaluation({A: first, B: second})[FORMULAS[name]]) == repr(alone)


def test_if_skips_the_other_branch_in_each_row():
    assert Evaluation({A: ["", 2.0]})[if_(A.equals(""), "", larger(A * 2, 5))] == ["", 5]


@pytest.mark.parametrize("name", ["MIN", "MAX", "CEILING", "AND", "="])
def test_an_operation_of_the_same_name_keeps_its_own_meaning(name):
    assert Evaluation({A: [7.0, 9.0]})[Operation(name, divmod, A, 4)] == [(1, 3), (2, 1)]
