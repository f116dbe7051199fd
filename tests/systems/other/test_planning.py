import random

import pytest

from tests.systems.other import exact
from xlfuncs import SizingError
from xlfuncs.systems.other.planning import DAYS_TO_FULL


def test_days_to_full_is_the_day_found_by_living_each_one():
    rng, outcomes = random.Random(1), set()
    for _ in range(200):
        per_day = rng.randrange(1, 10 ** rng.randrange(2, 12))
        call = (
            per_day * rng.randrange(200) + rng.choice([-1, 0, 1]),
            per_day,
            rng.choice([0, -0.4, -0.1, 1e-4, 1]),
        )
        day = exact.DAYS_TO_FULL(*call)
        outcomes.add(day is None)
        if day is None:
            with pytest.raises(SizingError, match="some day"):
                DAYS_TO_FULL(*call)
        else:
            assert DAYS_TO_FULL(*call) == day, call
    assert outcomes == {True, False}


def test_a_years_room_lasts_the_whole_year():
    assert {DAYS_TO_FULL(size, size / 365) for size in range(10**12, 10**14, 10**12)} == {366}
