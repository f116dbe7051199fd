"""Fresh files replace just the values that they give."""

from dataclasses import replace

import pytest

from xlfuncs import FileError, read_plan
from xlfuncs.joblist.whole_plan import read_fresh

PLAN = """job,system,container,rows,row_bytes,lob_bytes,data_files,cpu_vps,keep_days,note
docs,informix,DW,1000,400,7,2,2,90,mine
logs,other,Disk,,,,,,,
container,free,price,free_source
DW,1 TB,0.4,forecast
Disk,2 TB,,forecast
container,date,change
DW,2027-06-01,1 TB
DW,2027-09-01,1 TB
"""


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    path = tmp_path_factory.mktemp("old") / "plan.csv"
    path.write_text(PLAN)
    return read_plan(path)


@pytest.fixture
def fresh(plan, tmp_path):
    def lay_over(text):
        (tmp_path / "fresh.csv").write_text(text)
        return read_fresh(plan, [tmp_path / "fresh.csv"])

    return lay_over


def test_no_files_change_nothing(plan):
    assert read_fresh(plan, []) == plan


def test_a_jobs_figure(plan, fresh):
    new = fresh("job,rows\nDOCS,2000\n")
    docs = replace(plan.jobs[0], inputs={**plan.jobs[0].inputs, "rows": 2000})
    assert (new, new.warnings) == (replace(plan, jobs=(docs, plan.jobs[1])), ())


def test_a_data_file_gives_the_volume_and_leaves_what_was_typed(fresh, tmp_path):
    (tmp_path / "docs.unl").write_text("1|a|\n2|b|\n3|c|\n")
    job = fresh("job,data\ndocs,docs.unl\n").jobs[0]
    assert (job.inputs["rows"], job.inputs["row_bytes"], job.keep_days) == (3, 400, 90)
    assert "rows" in [origin.input for origin in job.origins]


def test_a_target_follows_its_container(fresh):
    new = fresh("job,container\nlogs,DW\n")
    assert new.jobs[1].target_container == "DW"
    assert [(each.name, each.unit, each.free) for each in new.containers][1] == ("Disk", None, 2e12)


def test_a_whole_new_job(fresh):
    new = fresh("job,system,kept_bytes\nmail,other,1 GB\nlogs,,2 GB\n")
    assert [(job.name, job.inputs["kept_bytes"]) for job in new.jobs[1:]] == [("logs", 2e9), ("mail", 1e9)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("job,rows\ndoc,1\n", "the plan has no job 'doc'; did you mean docs?"),
        ("job,rows\n,1\n", r"job is required.*\Z"),
        ("job,system,rows\nnew,multiload,1\n", "using_bytes is required"),
        ("job,rows\ndocs,1\ndocs,2\n", "two jobs are named"),
        ("job,every_days\ndocs,once\n", "keep_days"),
    ],
)
def test_a_refusal(fresh, text, words):
    with pytest.raises(FileError, match=words):
        fresh(text)


@pytest.mark.parametrize(
    "text", ["container,free\ndw,900 GB\n", "DatabaseName,MaxPerm,CurrentPerm\ndw,900000000000,0\nHR,9,1\n"]
)
def test_free_space(fresh, text):
    new = fresh(text)
    assert [(each.name, each.free, each.price, each.free_source) for each in new.containers] == [
        ("DW", 9e11, 0.4, "measured"),
        ("Disk", 2e12, None, "forecast"),
    ]


def test_a_price_is_no_measurement(fresh):
    new = fresh("container,price\nDW,0.5\n")
    assert (new.containers[0].price, new.containers[0].free, new.containers[0].free_source) == (
        0.5,
        1e12,
        "forecast",
    )


def test_a_change_replaces_that_of_the_same_day(fresh):
    new = fresh("container,date,change\nDW,2027-06-01,3 TB\nDisk,2027-06-01,4 TB\n")
    assert [change.change for change in new.changes] == [1e12, 3e12, 4e12]


def test_a_report_sets_no_limit_on_what_is_metered(plan, tmp_path):
    metered = replace(plan, containers=(replace(plan.containers[0], free="metered"), plan.containers[1]))
    (tmp_path / "space.csv").write_text("DatabaseName,MaxPerm,CurrentPerm\nDW,900000000000,0\n")
    assert read_fresh(metered, [tmp_path]) == metered
