"""A job that has run for years. It keeps 30 GB nightly for 400 days, so 12,000 GB, and 3 TB are free."""

from datetime import date, timedelta

import pytest
from openpyxl.utils.datetime import to_excel

from tests.plans import write_plan
from xlfuncs import read_plan, size_plan
from xlfuncs.plan.holdings import held_on

GB, TB = 10**9, 10**12
SALES = {
    "job": "sales",
    "system": "other",
    "container": "DW",
    "starts": "2019-01-01",
    "kept_bytes": "30 GB",
    "keep_days": 400,
}
AS_BUILT = {"holds": "12 TB", "holds_since": "2025-11-27"}
MARKS = {"worked_out_holds": 12 * TB, "worked_out_since": "2025-11-27", "worked_out_on": "2027-01-01"}


@pytest.fixture
def sized(tmp_path):
    def size(job=(), changes=(), *, store=(), others=(), **settings):
        capacity = [{"container": "DW", "free": "3 TB"} | dict(store)]
        changes = [{"job": "sales"} | change for change in changes]
        jobs = [SALES | dict(job), *({"system": "other", "container": "DW"} | each for each in others)]
        return size_plan(
            read_plan(write_plan(tmp_path, jobs, capacity, job_changes=changes, **{"headroom": 0} | settings))
        )

    return size


def messages(sizing, code):
    return [finding.message for finding in sizing.findings if finding.code == code]


def test_what_it_holds_is_worked_out(sized):
    (job,) = sized().as_dict()["jobs"]
    assert (job["holds"], job["holds_since"], job["holds_at_end"]) == (12 * TB, "2025-11-27", 12 * TB)


@pytest.mark.parametrize(
    ("inputs", "need", "runs_out", "at_end"),
    [
        ({"job": AS_BUILT | {"keep_days": 760}}, 10_800, (4, 11), 22_800),
        ({"changes": [{"date": "2027-03-01", "keep_days": 760}]}, 9_180, (6, 9), 21_180),
        ({"volume_factor": 2}, 10_950, (4, 11), 22_950),
        ({"job": AS_BUILT | {"kept_bytes": "60 GB"}}, 10_950, (4, 11), 22_950),
        ({"changes": [{"job": "(all)", "date": "2027-01-01", "volume_factor": 2}]}, 10_950, (4, 11), 22_950),
        ({"volume_factor": 1.3}, 3_285, (11, 30), 15_285),
        ({"changes": [{"date": "2027-06-01", "volume_factor": 2}]}, 6_420, (9, 9), 18_420),
        ({"changes": [{"date": "2027-06-01", "volume_factor": 0.5}]}, 0, None, 8_790),
        ({"job": AS_BUILT | {"kept_bytes": "10 GB"}}, 0, None, 12_000),
        ({"changes": [{"date": "2027-04-01", "keep_days": 100}]}, 0, None, 3_000),
        ({"job": {"holds": "6 TB"}}, 6_000, (4, 11), 12_000),
        ({"changes": [{"date": "2026-10-01", "volume_factor": 2}]}, 4_620, (7, 20), 12_000),
        ({"changes": [{"date": "2027-04-01", "drop": "yes"}]}, 0, None, 0),
        ({"job": {"starts": "", "holds": "6 TB"}}, 6_000, (4, 11), 12_000),
    ],
)
def test_what_a_change_costs(sized, inputs, need, runs_out, at_end):
    sizing = sized(**inputs)
    (container,), (job,) = sizing.containers, sizing.jobs
    assert (container.need, job.holds_at_end) == (need * GB, at_end * GB)
    assert container.runs_out == (runs_out and date(2027, *runs_out))


def test_the_high_case_scales_only_runs_to_come(sized):
    assert sized().cases["high"].runs_out == date(2027, 11, 30)


def test_a_passed_factor_says_that_earlier_runs_were_smaller(sized):
    assert (
        sized(changes=[{"date": "2026-10-01", "volume_factor": 2}]).jobs[0].holds == (92 * 30 + 308 * 15) * GB
    )


def test_a_retention_typed_where_there_was_none_has_always_been_so(sized):
    for_ever = sized({"keep_days": ""}).plan.jobs[0]
    assert for_ever.holds == 2922 * 30 * GB
    built = {"holds": int(for_ever.holds), "holds_since": "2019-01-01"}
    marks = {
        "worked_out_holds": built["holds"],
        "worked_out_since": "2019-01-01",
        "worked_out_for_ever": "yes",
    }
    sizing = sized(built | marks)
    assert (sizing.jobs[0].holds, sizing.containers[0].per_day, messages(sizing, "frees-space")) == (
        12 * TB,
        0,
        [],
    )


def test_an_as_of_typed_over_frees_nothing(sized):
    sizing = sized(AS_BUILT | MARKS, as_of="2027-02-01")
    assert ({month.need for month in sizing.containers[0].months}, messages(sizing, "frees-space")) == (
        {0},
        [],
    )


@pytest.mark.parametrize(
    "job",
    [
        {"every_days": "hourly", "keep_days": "10 hours"},
        {"every_days": 0.3},
        {"every_days": "monthly"},
        {"every_days": "weekdays"},
    ],
)
def test_a_full_retention_neither_grows_nor_frees(sized, job):
    sizing = sized(job)
    assert ({month.need for month in sizing.containers[0].months}, messages(sizing, "frees-space")) == (
        {0},
        [],
    )


def test_a_refresh_holds_its_last_run_whatever_its_size(sized):
    assert sized({"keep_days": "", "replaces": "yes", "holds": "29 GB"}).containers[0].need == GB


def test_weekdays_are_five_runs_a_week(sized):
    days = [date(2027, 1, 1) + timedelta(day) for day in range(365)]
    runs = [day for day in days if day.weekday() < 5]
    (container,) = sized({"every_days": "weekdays", "keep_days": ""}).containers
    assert (container.need, container.runs_out) == (len(runs) * 30 * GB, runs[100])


def test_freeing_is_a_thing_to_do_and_takes_no_margin(sized):
    other = {"job": "other", "kept_bytes": "11 TB", "every_days": "once", "starts": "2027-06-01"}
    sizing = sized(
        {"holds": "12 TB"}, [{"date": "2027-04-01", "keep_days": 100}], others=[other], headroom="20%"
    )
    assert sizing.containers[0].need == (13_200 - 9_000) * GB
    (message,) = messages(sizing, "frees-space")
    assert "2027-04-01" in message
    assert "9.00 TB" in message


@pytest.mark.parametrize(
    ("job", "verdict"), [({}, "unknown"), (AS_BUILT | MARKS, "unknown"), ({"holds": "12 TB"}, "fits")]
)
def test_fitting_only_by_freeing_an_estimate_is_unknown(sized, job, verdict):
    other = {"job": "other", "kept_bytes": "11 TB", "every_days": "once", "starts": "2027-06-01"}
    sizing = sized(job, [{"date": "2027-04-01", "drop": "yes"}], others=[other])
    assert (sizing.containers[0].verdict, sizing.containers[0].shortfall) == (verdict, 0)
    assert bool(messages(sizing, "freed-on-estimate")) == (verdict == "unknown")


@pytest.mark.parametrize(
    ("used", "verdict", "findings"), [("11 TB", "fits", 0), ("10 TB", "fits", 1), ("8 TB", "unknown", 1)]
)
def test_jobs_cannot_hold_more_than_is_used(sized, used, verdict, findings):
    sizing = sized(store={"used": used})
    assert (sizing.containers[0].verdict, len(messages(sizing, "holds-more-than-used"))) == (
        verdict,
        findings,
    )


def test_findings_know_of_a_drop(sized):
    later, passed = (
        sized({"keep_days": ""}, [{"date": day, "drop": "yes"}]) for day in ("2027-12-01", "2026-12-01")
    )
    assert (later.containers[0].verdict, messages(later, "kept-for-ever")) == ("short later", [])
    assert "dropped on 2026-12-01" in messages(passed, "outside-plan")[0]


def test_it_is_full_later_than_it_runs_out(sized):
    # 3 TB take 83 runs with a fifth on top, and 100 without.
    sizing = sized({"keep_days": ""}, headroom="20%")
    (container,) = sizing.containers
    assert messages(sizing, "short-later")[0].endswith("it is completely full on 2027-04-11.")
    assert (container.runs_out, container.full_on) == (date(2027, 3, 25), date(2027, 4, 11))


@pytest.mark.parametrize(
    ("runs", "peak"),
    [
        ([("weekly", "2026-12-07", 5), ("weekly", "2026-12-08", 3)], 5),
        ([("weekly", "2026-12-07", 5), ("weekly", "2026-12-15", 3), (7, "2026-12-01", 4)], 7),
        ([("weekly", "2026-12-07", 5), ("weekly", "", 3)], 8),
        ([("once", "2027-04-05", 5), ("once", "2027-04-20", 3), ("once", "2027-04-20", 4)], 7),
        (
            [("once", "2027-04-05", 5), ("weekly", "2026-12-08", 3), ("weekly", "2026-12-09", 2), (1, "", 1)],
            9,
        ),
    ],
)
def test_days_apart_do_not_add_up(sized, runs, peak):
    others = [
        {"job": number, "every_days": every, "starts": starts, "temporary_bytes": size * GB, "kept_bytes": 0}
        for number, (every, starts, size) in enumerate(runs)
    ]
    (container,) = sized(others=others).containers
    assert (container.peak, sum(driver.size for driver in container.drivers)) == (peak * GB, peak * GB)


def test_a_peak_before_a_fall_in_the_same_month_counts_once(sized):
    factors = [
        {"date": f"2027-03-{day}", "volume_factor": factor} for day, factor in ((10, 3), (15, 0.1), (20, 5))
    ]
    (container,) = sized({"temporary_bytes": "100 GB", "kept_bytes": 0}, factors).containers
    assert [month.need for month in container.months[1:4]] == [100 * GB, 300 * GB, 150 * GB]


def test_space_that_is_not_freed_stays_at_its_highest_through_later_changes(tmp_path):
    job = {"job": "j", "system": "postgres", "rows": 10**6, "data_bytes": 100, "starts": "2027-01-01"}
    changes = [{"job": "j", "date": day, "volume_factor": 0.1} for day in ("2027-02-20", "2027-08-20")]
    plan = write_plan(tmp_path, [job | {"keep_days": 90, "purge": "delete"}], job_changes=changes)
    kept = size_plan(read_plan(plan)).forecast.ledger.parts[1].value[:12]
    assert kept == sorted(kept) and kept[5] == kept[11] > 0


def test_a_cold_store_gets_no_address_back(tmp_path):
    job = {
        "job": "c",
        "system": "cold",
        "objects": 1000,
        "records_per_commit": 1,
        "threads": 1,
        "starts": "2026-01-01",
    }
    drop = {"job": "c", "date": "2027-01-11", "drop": "yes"}
    sizing = size_plan(read_plan(write_plan(tmp_path, [job], job_changes=[drop], headroom=0)))
    assert sizing.containers[0].months[-1].need == 10 * sizing.jobs[0].kept > 0


@pytest.mark.parametrize(
    ("job", "then"), [({}, 12_000), ({"keep_days": ""}, (2922 - 100) * 30), ({"holds": "6 TB"}, 3_000)]
)
def test_what_was_held_100_days_ago(sized, job, then):
    day = to_excel(date(2027, 1, 1)) - 100
    assert held_on(sized(job).plan, [day]) == {day: {"DW": then * GB}}
