"""Whole plans in the slower stand-ins for Excel."""

import re
import subprocess
import sys

import pytest
import xlsxwriter

from tests.engines import ENGINES
from tests.plans import SAMPLES
from tests.sheets import differences

pytestmark = pytest.mark.slow

# These engines take minutes over the spare rows and months, which repeat the same formulas.
BUILD_SMALL = """
import sys
from xlfuncs.cli import main
from xlfuncs.plan import typed
from xlfuncs.plan.forecast import calendar, timeline
typed.TypedPlan._spare_rows = lambda *_: 1
calendar.FEWEST_MONTHS = timeline.SPARE_CHANGES = timeline.SPARE_DEMANDS = 1
sys.exit(main(sys.argv[1:]))
"""


def without_marks(value):
    """Figures in a sentence take the decimal and grouping marks of Excel's language."""
    return re.sub(r"(?<=\d)[.,\s](?=\d)", "|", value) if isinstance(value, str) else value


@pytest.mark.parametrize(
    ("plan", "engine"),
    [
        ("year", "pyOpenVBA"),
        ("year", "formulon win-365-de_DE"),
    ],
)
def test_every_stored_value_is_what_the_engine_calculates(tmp_path, plan, engine):
    path = tmp_path / "plan.xlsx"
    subprocess.run(
        [sys.executable, "-c", BUILD_SMALL, "build", SAMPLES / plan, "-o", path],
        check=True,
        cwd=SAMPLES.parents[1],
    )
    # Engines differ in a power's last digit, which at terabytes can round up to another byte.
    found = differences(path, ENGINES[engine](path), within=lambda value: abs(value) > 1e9)
    assert [each for each in found if without_marks(each[1]) != without_marks(each[2])] == []


@pytest.mark.parametrize("engine", ENGINES)
def test_a_planted_value_is_caught(tmp_path, engine):
    with xlsxwriter.Workbook(tmp_path / "planted.xlsx") as book:
        book.add_worksheet().write_formula("A1", "=1+1", None, 999)
    assert differences(book.filename, ENGINES[engine](book.filename)) == [(("Sheet1", 1, 1), 999, 2)]
