import pytest

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import node, round_down, round_up, rounded
from xlfuncs.calc.function import publishes
from xlfuncs.calc.inputs import Whole
from xlfuncs.calc.model import Model, Step
from xlfuncs.calc.spelling import spell
from xlfuncs.calc.units import Unit


class Box(Model):
    a = Whole("A", Unit.COUNT)
    b = Whole("B", Unit.COUNT, default=2)
    both = Step("Both", a + b, Unit.COUNT)


@pytest.mark.parametrize(
    "mistake",
    [lambda: 1 if Box.a > 1 else 0, lambda: Box.a == 1, lambda: min(Box.a, Box.b), lambda: max(Box.a, 1)],
)
def test_pythons_own_logic_fails_on_a_formula(mistake):
    with pytest.raises(TypeError):
        mistake()


def test_a_model_cannot_use_anothers_step():
    with pytest.raises(TypeError, match="not one of its own"):
        type("Other", (Model,), {"twice": Step("Twice", Box.both * 2, Unit.COUNT)})


def test_a_model_cannot_inherit():
    with pytest.raises(TypeError, match="helper functions"):
        type("Bigger", (Box,), {})


def test_a_signature_cannot_disagree_with_its_model():
    with pytest.raises(TypeError, match="default of b"):
        publishes(Box.both, None)(lambda a, b=3: None)


@pytest.mark.parametrize(
    ("expr", "formula"),
    [
        ((Box.a + Box.b) * 2, "(a+b)*2"),
        (Box.a - (Box.b - 1), "a-(b-1)"),
        (Box.a / (Box.b * 2), "a/(b*2)"),
        (Box.a * Box.b + 1 > 5, "a*b+1>5"),
        (Box.a.equals('say "x"'), 'a="say ""x"""'),
    ],
)
def test_spelling(expr, formula):
    assert spell(expr) == formula


@pytest.mark.parametrize(
    ("expr", "value"),
    [
        (round_up(node(100.0) * 1.1), 110),
        (round_up(node(1e12 + 0.25)), 10**12 + 1),
        (round_up(node(1e-9)), 1),
        (round_up(node(2.5)), 3),
        (round_up(node(3.5)), 4),
        (round_up(node(0.7) / 0.1), 7),
        (round_up(node(999_999_999_999_999.0)), 999_999_999_999_999),
        (round_down(node(0.3) / 0.1), 3),
        (rounded(node(1.005), 2), 1.01),
        (rounded(node(2.5), 0), 3),
    ],
)
def test_rounding_is_a_spreadsheets(expr, value):
    assert Evaluation()[expr] == value
