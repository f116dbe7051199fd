"""Over 5,000 jobs, a workbook holds values. Most tests lower that limit, to be quick."""

import random

import pytest

from tests.plans import YEAR, dated_plan, write_plan
from tests.sheets import Editor, calculated_cells, formulas, stored, table
from xlfuncs import read_plan

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("sheet", ["Summary", "To do", "Capacity", "MultiLoad", "Findings"])
def test_it_shows_what_the_live_workbook_does(values, built, sheet):
    def shown(path):
        cells = ((cell, value) for cell, value in stored(path, sheet).items() if cell[1] != 2 and value != "")
        return {cell: value if isinstance(value, str) else f"{value:.12g}" for cell, value in cells}

    assert shown(values) == shown(built(YEAR))
    assert stored(values, sheet)[sheet, 2, 1].startswith("NOT LIVE: with over 3 jobs")
    assert [cell for cell in formulas(values) if cell[0] == sheet] == [(sheet, 2, 1)]


def test_it_reads_back_as_the_plan(values, built):
    plan = read_plan(values)
    assert (plan, plan.warnings) == (read_plan(built(YEAR)), ())


def test_what_is_typed_into_it_is_read(values, tmp_path):
    edited = Editor(values).type("Capacity", "EDW_CORE", free=77).save(tmp_path / "edited.xlsx")
    assert next(each.free for each in read_plan(edited).containers if each.name == "EDW_CORE") == 77e12


def test_a_5001st_job_elsewhere_changes_nothing(tmp_path, cli):
    yearly = {"job": "yearly", "system": "other", "container": "A", "kept_bytes": "1 TB"}
    yearly |= {"every_days": "yearly", "starts": "2027-06-01"}
    others = [{"job": f"j{n}", "system": "other", "container": "B", "kept_bytes": 1} for n in range(5000)]
    capacity = [{"container": name, "free": "1 TB"} for name in "AB"]
    folder = write_plan(tmp_path / "plan", [yearly, *others], capacity, headroom="20%")
    outcome = cli("build", folder, "-o", tmp_path / "plan.xlsx")
    assert "With over 5,000 jobs it holds values only" in outcome.out
    row = table(stored(tmp_path / "plan.xlsx", "Capacity"), "Capacity", "container")["A"]
    assert (row["need"], row["verdict"]) == (1.2e12, "short later")


def test_a_job_takes_at_most_300_formulas(built, tmp_path):
    plan = dated_plan(random.Random(1), 2000, 50)
    plan = plan._replace(settings={"as_of": plan.settings["as_of"], "months": 12})
    path = built(plan.write(tmp_path / "plan"))
    assert len(formulas(path)) <= 300 * 2000
    assert len(calculated_cells(path)) <= 400 * 2000  # An array formula fills a column.
