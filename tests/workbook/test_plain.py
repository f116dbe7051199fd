"""What a reader with no Python, no add-in and macros off relies on."""

import random
import re
import subprocess
import zipfile
from datetime import date
from itertools import accumulate

import pytest
from openpyxl.utils.datetime import to_excel

from tests.committed import ROOT
from tests.plans import LOAD, QUARTER, random_plan, write_plan
from tests.sheets import Editor, formulas, parts, soffice, stored
from xlfuncs import read_plan, size_plan
from xlfuncs.catalogue import SYSTEMS
from xlfuncs.workbook.sizes import as_typed

EXCEL_2016 = (
    "ABS AND CEILING CHAR CHOOSE COLUMN COUNT COUNTA COUNTIF COUNTIFS DAY EDATE FIXED FLOOR FV IF IFERROR "
    "INDEX INT ISERROR _xlfn.ISFORMULA ISLOGICAL ISNUMBER LEFT LEN LN LOG10 LOWER MATCH MAX MEDIAN MIN MMULT "
    "MOD MONTH N NA OR ROUND ROW ROWS _xlfn.SHEETS SMALL SUBSTITUTE SUM SUMIF SUMIFS SUMPRODUCT TRANSPOSE "
    "TRIM YEAR"
)
INPUT_SHEETS = [
    "MultiLoad",
    "Informix",
    "COLD",
    "Neoview extract",
    "Neoview load",
    "Capacity",
    "Changes",
    "Job changes",
]


@pytest.fixture(scope="module")
def book(quarter):
    return Editor(quarter).book


@pytest.fixture(scope="module")
def summary(quarter):
    return stored(quarter, "Summary")


def lines(values):
    return [value for (sheet, _, column), value in values.items() if (sheet, column) == ("Summary", 1)]


@pytest.mark.slow
def test_only_old_and_steady_functions_within_excels_limits(quarter):
    texts = {re.sub(r'"[^"]*"', "", text) for text in formulas(quarter).values()}
    assert set(re.findall(r"([\w.]+)\(", " ".join(texts))) <= set(EXCEL_2016.split())
    every = formulas(ROOT / "templates/empty.xlsx").values()
    assert max(map(len, every)) < 8192
    depths = (
        accumulate(mark.count("(") - mark.count(")") for mark in text) for text in every if len(text) > 999
    )
    assert max(map(max, depths)) < 64
    assert max(map(len, re.findall(r'"[^"]*"', " ".join(every)))) < 255


def test_nothing_hidden_merged_or_linked(book, quarter):
    assert book.sheetnames[0] == "Summary"
    assert len(book["Summary"]._charts) == 2
    assert not [name for name in zipfile.ZipFile(quarter).namelist() if re.search("vba|external", name)]
    assert not [name for name, xml in parts(quarter).items() if re.search('hidden="1"|<mergeCell', xml)]
    for sheet in book:
        assert sheet.sheet_state == "visible"
        assert sheet["A2"].value.endswith("$B$4")
        assert sheet.sheet_view.pane.ySplit >= 2
        assert sheet.protection.sheet == (sheet.title not in (*INPUT_SHEETS, "Settings"))
        assert not sheet.protection.password


@pytest.mark.parametrize("name", INPUT_SHEETS)
def test_the_answer_is_on_the_first_screen_and_the_rest_is_grouped(book, name):
    sheet = book[name]
    widths = {at: each for each in sheet.column_dimensions.values() for at in range(each.min, each.max + 1)}
    check = next(cell.column for cell in sheet[5] if cell.value == "check")
    assert sum(widths[at].width for at in range(1, check)) < 210
    assert {widths[at].outlineLevel for at in widths if at > check + 1} <= {1}
    assert sheet.auto_filter.ref.startswith("A5:")
    assert (
        len({cell.value for row in sheet.iter_rows(min_row=6) for cell in row if cell.data_type == "f"}) == 1
    )


def test_a_heading_of_the_working_stands_over_its_values(book):
    sheet = book["Steps"]
    aligned = {
        heading.value: (heading.alignment.horizontal, cell.alignment.horizontal)
        for heading, cell in zip(sheet[6], sheet[7], strict=True)
    }
    assert (aligned["job"], aligned["wave"], aligned["starts"]) == (
        ("left",) * 2,
        ("right",) * 2,
        ("right",) * 2,
    )


def test_each_container_column_says_what_goes_there():
    values = stored(ROOT / "templates/empty.xlsx", "PostgreSQL")
    labels = {
        heading: values[sheet, 4, column] for (sheet, row, column), heading in values.items() if row == 5
    }
    assert labels["wal_container"] == "Where its wal space goes"


def test_inputs_look_like_inputs_and_say_their_defaults(book):
    sheet = book["MultiLoad"]
    cells = {head.value: cell for head, cell in zip(sheet[5], sheet[6], strict=True)}
    assert cells["rows"].font.color.rgb == "FF0000FF"
    assert (cells["journal"].value, cells["journal"].offset(-2).value.endswith("(blank: NN)")) == (None, True)
    assert cells["rows"].fill.fgColor == cells["journal"].fill.fgColor != cells["kept"].fill.fgColor
    rules = {rule.promptTitle: rule for rule in sheet.data_validations.dataValidation}
    assert rules["journal"].formula1.startswith('"NN,SN')
    assert "Input rows" in rules["rows"].prompt


@pytest.mark.parametrize(
    ("size", "typed"),
    [
        (6 * 10**12, (6, "TB")),
        (1500 * 10**9, (1.5, "TB")),
        (48 * 2**30, (48, "GiB")),
        (1_181_116_007, (1.1, "GiB")),
        (-5 * 10**6, (-5, "MB")),
        (1_234_567_890_123, (1.234567890123, "TB")),
        (500, (0.5, "KB")),
    ],
)
def test_sizes_are_typed_as_people_say_them(size, typed):
    assert as_typed(size, whole=True, plain=False) == typed


def test_the_summary_answers_first(summary):
    total = size_plan(read_plan(QUARTER)).total_cost
    assert lines(summary)[2:8] == [
        "4 of 8 databases and disks run out of space by 31 Dec 2027. For 1 more it is not known.",
        f"Added space costs at least EUR {total:,.2f} up to 31 Dec 2027.",
        "Order 1.12 GB for EDW_STAGE by 1 Jan 2027.",
        "EDW_STAGE is short now.",
        "loader memory cannot be said to fit, since its free space is not given.",
        "1 container needs space but has no price.",
    ]
    top = lines(summary).index("Container") + 1
    assert lines(summary)[top:][:5] == [
        "EDW_STAGE",
        "COO Store 100",
        "EDW_CORE",
        "landing disk",
        "loader memory",
    ]
    assert [summary["Summary", top + line, 11] for line in (2, 5)] == ["no price", "unknown"]


@pytest.fixture(scope="module")
def feed(built, tmp_path_factory):
    job = {"job": "feed", "system": "other", "container": "DW", "kept_bytes": "100 GB"}
    store = {
        "container": "DW",
        "free": "10 TB",
        "used": "5 TB",
        "buy_in": "2 TB",
        "price": 0.4,
        "lead_days": 45,
    }
    return built(write_plan(tmp_path_factory.mktemp("feed"), [job], [store], headroom=0, currency="EUR"))


def test_the_summary_says_what_to_order_by_when_at_what_cost_and_why(feed):
    values = stored(feed, "Summary")
    rows = [
        [values["Summary", row, column] for column in range(1, 12)]
        for row in range(1, len(lines(values)) + 1)
    ]
    april_12, february_26 = to_excel(date(2027, 4, 12)), to_excel(date(2027, 2, 26))
    # 5 TB of its 15 are used, and a year adds 36.5.
    fullness = ["15.0 TB", pytest.approx(5 / 15), pytest.approx(41.5 / 15)]
    first_step = ["order 2.00 TB", february_26]
    assert ["DW", "short later", *fullness, april_12, "in Apr 2027", *first_step, "28.0 TB", 55_200] in rows
    assert [row[1] for row in rows if re.match("2027 Q|Whole plan", row[0])] == [
        0,
        7200,
        18_400,
        29_600,
        55_200,
    ]
    assert ["DW", "36.5 TB", "-", "-", "-", "36.5 TB", "10.0 TB", "feed"] in [row[:8] for row in rows]


def test_the_chart_shows_use_and_capacity_in_real_units(feed):
    (chart,) = Editor(feed).book["Summary"]._charts
    older, jobs, *_, capacity = (
        [float(point.v) for point in series.val.numRef.numCache.pt]
        for part in chart._charts
        for series in part.series
    )
    assert "DW: TB" in stored(feed, "Summary").values()
    assert (older[0], jobs[0], capacity[0]) == pytest.approx((5, 3.1, 15))
    assert (older[3], jobs[3], capacity[3]) == pytest.approx((5, 12, 15))


def test_the_empty_template_says_what_to_type_and_nothing_else():
    values = stored(ROOT / "templates/empty.xlsx", "Summary", "To do", "Capacity", "MultiLoad")
    assert lines(values)[2] == "There are no jobs yet."
    assert lines(values)[3].startswith("First, on Settings")
    assert not [
        value for value in values.values() if not isinstance(value, str) or re.match("#|fits|void", value)
    ]


@pytest.mark.slow
def test_a_large_estate_shows_its_most_urgent_containers_and_unknown_is_never_zero(built, tmp_path):
    jobs = [LOAD | {"job": n, "container": f"c{n}"} for n in range(27)]
    values = stored(built(write_plan(tmp_path, jobs, [{"container": "c26", "free": "1 KB"}])), "Summary")
    assert lines(values)[3] == "The cost is unknown."
    assert lines(values)[lines(values).index("Container") + 1] == "c26"
    assert "The Capacity sheet has 2 more containers. " in lines(values)
    assert [values["Summary", row, 1] for (_, row, _), value in values.items() if value == 0] == [
        "Already ordered"
    ]


def pages_of(path, folder):
    pdf = soffice(path, folder, "pdf")
    return subprocess.run(["pdftotext", pdf, "-"], check=True, capture_output=True, text=True).stdout.split(
        "\f"
    )[:-1]


@pytest.mark.libreoffice
@pytest.mark.parametrize("name", ["workbooks/year.xlsx", "workbooks/quarter.xlsx", "templates/empty.xlsx"])
def test_it_prints_with_the_summary_on_one_page_and_no_hashes(tmp_path, name):
    pages = pages_of(ROOT / name, tmp_path)
    assert ("capacity plan" in pages[0], "Method gives the sources" in pages[0]) == (True, True)
    assert pages[1].startswith("Orders and monthly costs")
    assert not [page for page in pages if "###" in page]


@pytest.mark.libreoffice
def test_25_jobs_of_five_systems_print_in_ten_pages(built, tmp_path):
    systems = ("multiload", "fastload", "postgres", "informix", "other")
    assert (
        len(pages_of(built(random_plan(tmp_path / "plan", random.Random(2), 25, 6, systems)), tmp_path)) <= 10
    )


@pytest.mark.libreoffice
def test_25_jobs_of_every_system_over_five_years_print_in_ten_pages_that_say_what_they_leave_out(
    built, tmp_path
):
    systems = [*SYSTEMS.values()] * 3
    jobs = [
        system.example | {"job": f"job {number}", "system": system.name, "container": system.name}
        for number, system in enumerate(systems[:25])
    ]
    for job in jobs:
        job |= {"starts": "2026-01-01", "ends": "2040-01-01", "monthly_growth": "1%", "peak_factor": 1.5}
    capacity = [{"container": name, "free": 0} for name in SYSTEMS]
    changes = [{"container": "other", "date": "2027-06-01", "change": "1 GB"}]
    plan = write_plan(tmp_path / "plan", jobs, capacity, changes, months=60)
    pages = pages_of(built(plan), tmp_path)
    assert len(pages) <= 10
    assert "The printout has the first 62." in pages[1]
    assert [system.title for system in SYSTEMS.values() if f"{system.title} jobs" not in "".join(pages)] == []
    assert "peak_factor" in next(page for page in pages if page.startswith("MultiLoad jobs"))


@pytest.mark.libreoffice
def test_the_empty_template_prints_no_page_of_empty_job_rows(tmp_path):
    titles = [page.partition("\n")[0] for page in pages_of(ROOT / "templates/empty.xlsx", tmp_path)]
    assert titles == ["Load capacity plan", "Orders and monthly costs", "Capacity"]
