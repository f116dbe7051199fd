import pytest

import xlfuncs
from tests.cases import EXAMPLES, REFUSALS, label
from xlfuncs.catalogue import FUNCTIONS


@pytest.mark.parametrize("case", EXAMPLES, ids=label)
def test_example(case):
    name, *arguments = case["call"]
    result = getattr(xlfuncs, name)(*arguments)
    assert (result, type(result)) == (case["gives"], type(case["gives"]))
    assert case["origin"] in ("vendor", "worked")


@pytest.mark.parametrize("case", REFUSALS, ids=label)
def test_refusal(case):
    name, *arguments = case["call"]
    with pytest.raises(xlfuncs.SizingError, match=case["names"]) as caught:
        getattr(xlfuncs, name)(*arguments)
    assert caught.value.code == case["error"]


def test_every_function_has_an_example():
    assert {case["call"][0] for case in EXAMPLES} == set(FUNCTIONS)
