import pytest

from tests.plan.next_month.estate import table
from tests.plans import write_plan
from xlfuncs import compare_plans, read_plan, size_plan, update_plan

SALES = {"job": "sales", "system": "other", "container": "DW", "kept_bytes": "10 GB"}
FULL = SALES | {"starts": "2024-01-01", "keep_days": 400}


def updated(folder, job, *lines):
    old = read_plan(write_plan(folder / "old", [job], [{"container": "DW", "free": "1 TB"}], headroom=0))
    return old, update_plan(old, table(folder, *lines), as_of="2027-02-01")


@pytest.mark.parametrize(
    ("job", "column", "value", "hidden"),
    [
        (FULL, "keep_days", 700, "3.0 TB"),
        (FULL, "kept_bytes", "20 GB", "4.0 TB"),
        (SALES | {"starts": "2024-01-01", "replaces": "yes"}, "kept_bytes", "30 GB", "20.0 GB"),
        (FULL, "kept_bytes", "10.5 GB", None),
        (FULL, "keep_days", 300, None),
        (FULL | {"starts": "2026-12-01"}, "keep_days", 700, None),
        (SALES | {"starts": "2024-01-01"}, "kept_bytes", "20 GB", None),
    ],
)
def test_a_rise_that_past_runs_would_hide_is_given(tmp_path, job, column, value, hidden):
    old, new = updated(tmp_path, job, f"job,{column}", f"sales,{value}")
    expected = [f"The new plan leaves out about {hidden} that sales"] if hidden else []
    for texts in (new.warnings, compare_plans(old, new).notes):
        assert [text.partition(" will come")[0] for text in texts if "will come to hold" in text] == expected


def test_the_advice_for_a_longer_retention_gives_the_true_need(tmp_path):
    # 400 days before 1 February 2027. It then keeps 300 runs more.
    _, new = updated(tmp_path, FULL, "job,keep_days,starts", "sales,700,2025-12-28")
    assert (size_plan(new).containers[0].need, new.warnings) == (3 * 10**12, ())
