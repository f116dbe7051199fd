import re
from difflib import unified_diff
from itertools import islice
from zipfile import ZipFile

import pytest
from openxml_audit import OpenXmlValidator

from tests.committed import ROOT, WORKBOOKS
from tests.sheets import differences, rewritten, shortened, stored


def changes(old, new):
    """The first lines of a readable difference. Another machine's powers may differ in their last digit."""
    with ZipFile(old) as before, ZipFile(new) as after:
        names = sorted({*before.namelist(), *after.namelist()} - {"docProps/core.xml"})
        texts = [{name: each.read(name).decode() for name in each.namelist()} for each in (before, after)]
    found = []
    for name in (name for name in names if texts[0].get(name) != texts[1].get(name)):
        lines = [
            re.sub(r'<v>[^<]*</v>|"xlfuncs parts"><vt:lpwstr>[^<]*', "", each.get(name, ""))
            .replace("><", ">\n<")
            .splitlines()
            for each in texts
        ]
        first = next((at for at, pair in enumerate(zip(*lines, strict=False)) if len(set(pair)) > 1), 0)
        if lines[0] != lines[1]:
            found += islice(
                unified_diff(*(each[max(0, first - 2) :][:40] for each in lines), name, "fresh", lineterm=""),
                20,
            )
        else:
            found += (f"{cell}: {was} is now {now}" for cell, was, now in differences(old, stored(new)))
    return "\n".join(found[:40])


def test_no_workbook_is_committed_that_is_not_generated():
    found = [*ROOT.glob("templates/**/*.xlsx"), *ROOT.glob("workbooks/**/*.xlsx")]
    assert {path.relative_to(ROOT).as_posix() for path in found} == set(WORKBOOKS)


# These hold every function and every part of the forecast.
QUICK = ("templates/functions.xlsx", "workbooks/year.xlsx")


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in WORKBOOKS]
)
def test_it_is_current(tmp_path, name):
    WORKBOOKS[name](tmp_path / "fresh.xlsx")
    if changed := changes(ROOT / name, tmp_path / "fresh.xlsx"):
        pytest.fail(f"run: python -m tests.committed\n{changed}")


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [(b"<v>3000</v>", b"<v>3001</v>", "3001"), (b"COLD_PREALLOC(150", b"COLD_PREALLOC(151", "151")],
)
def test_a_stale_one_would_fail_and_show_why(tmp_path, old, new, shown):
    path = ROOT / "templates/functions.xlsx"
    assert shown in changes(
        path, rewritten(path, tmp_path / "stale.xlsx", lambda _, xml: xml.replace(old, new))
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", WORKBOOKS)
def test_it_is_valid_for_excel(tmp_path, name):
    assert OpenXmlValidator().validate(shortened(ROOT / name, tmp_path)).errors == []
