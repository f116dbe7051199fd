from datetime import date

import pytest

from tests.plans import LOAD, QUARTER, YEAR, write_plan
from xlfuncs import read_plan, size_plan

JOB = LOAD | {"job": "orders", "container": "DW"}
OTHERS = [{"container": "DW2", "free": "1 TB", "other_per_month": "1 GB", "price": 0.11}]


def warnings(folder, job=(), store=(), change=None, **settings):
    capacity = [{"container": "DW", "free": "6 TB"} | dict(store), *OTHERS]
    changes = [{"container": "DW", "date": "2027-02-01", "change": change}] if change else []
    return size_plan(read_plan(write_plan(folder, [JOB | dict(job)], capacity, changes, **settings))).warnings


@pytest.mark.parametrize(
    ("doubtful", "sound", "words"),
    [
        (
            {"store": {"free": 6000}},
            {"store": {"free": "6 KB"}},
            "row 2, column free: free is only 6000 bytes; 6000 GB was probably meant",
        ),
        ({"store": {"buy_in": 2}}, {"store": {"buy_in": 0}}, "buy_in is only 2 bytes"),
        ({"change": -500}, {"change": "-500 GB"}, "column change: change is only -500 bytes"),
        ({"store": {"skew": 20}}, {"store": {"skew": 2}}, "20% was probably meant, which is a skew of 1.25"),
        ({"store": {"price": 420}}, {"store": {"price": 4.2}}, "if it is for a TB, 0.42 was meant"),
        ({"job": {"monthly_growth": "25%"}}, {"job": {"monthly_growth": "5%"}}, "for a year, 1.9% was meant"),
        ({"volume_factor": 130}, {"volume_factor": 10}, "if that is a percentage, 1.3 was meant"),
        ({"as_of": "2026-01-01"}, {"as_of": "2026-11-01"}, "as_of 2026-01-01 is 365 days ago"),
    ],
)
def test_a_doubt_says_what_was_probably_meant(tmp_path, doubtful, sound, words):
    (warning,) = warnings(tmp_path / "doubtful", **doubtful)
    assert words in warning
    assert warnings(tmp_path / "sound", **sound) == ()


@pytest.mark.parametrize("plan", [QUARTER, YEAR], ids=str)
def test_a_sound_plan_gets_no_warning(plan):
    assert size_plan(read_plan(plan)).warnings == ()


def test_a_few_addresses_are_no_slip(tmp_path):
    job = {"job": "c", "system": "cold", "objects": 1, "records_per_commit": 1, "threads": 1}
    assert (
        size_plan(read_plan(write_plan(tmp_path, [job], [{"container": "cold", "free": 6000}]))).warnings
        == ()
    )


def test_overruling_a_setting_settles_its_doubt(tmp_path):
    plan = read_plan(write_plan(tmp_path, [JOB], as_of="2026-01-01"))
    assert size_plan(plan, as_of=date(2027, 1, 1)).warnings == ()
