"""Files as people really save them give the same plan as a clean one."""

import csv
import io
from dataclasses import replace
from datetime import date, datetime

import openpyxl
import pytest

from tests.plans import LOAD, write_plan
from xlfuncs import FileError, read_plan, size_plan
from xlfuncs.calc.dates import from_serial

HEADER = ["job", "system", "rows", "using_bytes", "fallback", "error_rate", "note"]
ROWS = [["Größe €", "multiload", 1500000, 120.5, "no", 0.01, "a, b; c"], ["b", "multiload", 7, 9, "", "", ""]]


def as_text(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **({"lineterminator": "\n"} | dialect)).writerows(rows)
    return text.getvalue()


def jobs_of(path, **options):
    return [replace(job, given=frozenset()) for job in read_plan(path, **options).jobs]


def saved(folder, content, name="jobs.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    path = saved(tmp_path_factory.mktemp("clean"), as_text(), "clean.dat")
    sized = size_plan(read_plan(path)).jobs[0]
    # 158.5 * 1,500,000, errors of 2 * 158.5 * 15,000, and a log of 13,006.
    assert (sized.job, sized.temporary) == ("Größe €", 237_750_000 + 4_755_000 + 13_006)
    return jobs_of(path)


FORMS = {
    "semicolons": as_text(delimiter=";"),
    "tabs": as_text(delimiter="\t"),
    "sep line": "sep=|\r\n" + as_text(delimiter="|"),
    "pipes": as_text(delimiter="|"),
    "printed table": as_text([["", *row, ""] for row in (HEADER, ["---"] * 7, *ROWS)], delimiter="|"),
    "invisible characters": as_text()
    .replace("multiload", "multi\u200bload")
    .replace("rows", "\ufeffrows\xad"),
    "fenced": f"```csv\n{as_text()}```\n",
    "quoted": as_text(quoting=csv.QUOTE_ALL),
    "bom": as_text().encode("utf-8-sig"),
    "windows-1252": as_text().encode("cp1252"),
    "utf-16": as_text(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "cr": as_text(lineterminator="\r"),
    "no last line end": as_text().rstrip("\n"),
    "titles": 'Loads, 2027, "draft"\nOwner;Ops\n\n' + as_text(delimiter=";"),
    "empty rows and columns": as_text(
        [[], ["", *HEADER, ""], ["", *ROWS[0], ""], [""] * 9, ["", *ROWS[1], ""]]
    ),
    "trailing separators": as_text([HEADER, *([*row, ""] for row in ROWS)]),
    "short rows": as_text([HEADER, ROWS[0], ROWS[1][:4]]),
    "case and spacing": as_text()
    .replace("using_bytes", " Using Bytes ")
    .replace("job", "JOB")
    .replace("multiload", "MultiLoad")
    .replace(",no,", ", N ,"),
    "german": as_text(delimiter=";")
    .replace("1500000", "1.500.000")
    .replace("120.5", "120,5")
    .replace("0.01", "1,0 %")
    .replace(";no;", ";FALSCH;"),
    "total row": as_text([HEADER, *ROWS, ["Total", "", 1500007, "", "", "", ""]]),
    "stacked tables": "setting,value\nmonths,3\n\n" + as_text(),
}


@pytest.mark.parametrize("form", FORMS)
def test_csv(tmp_path, clean, form):
    assert jobs_of(saved(tmp_path, FORMS[form])) == clean


def test_a_code_with_a_leading_zero_is_no_split_number(tmp_path):
    text = "job,system,rows,cost_centre,using_bytes,note\na,multiload,100,042,62,030 Berlin\n"
    (job,) = read_plan(saved(tmp_path, text)).jobs
    assert (job.inputs["rows"], job.note) == (100, "030 Berlin")


@pytest.mark.parametrize("row_end", ["", ","])
def test_a_quoted_number_is_no_split_number(tmp_path, row_end):
    text = f'job,system,using_bytes,rows,error_rate\na,multiload,62,"60,000",0.01{row_end}\n'
    (job,) = read_plan(saved(tmp_path, text)).jobs
    assert (job.inputs["rows"], job.inputs["error_rate"]) == (60_000, 0.01)


def test_encoding_overrides(cli, tmp_path):
    path = saved(tmp_path, "job,system,rows,using_bytes\nЩдж,multiload,1,1\n".encode("cp1251"))
    assert "Щдж" in cli("size", path, "--encoding", "cp1251").out
    for wrong in ("utf-8", "klingon"):
        assert f"cannot be read as {wrong}" in cli("size", path, "--encoding", wrong).err


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        *(
            ("rows", text, 1_500_000)
            for text in (
                "1,500,000",
                "1.500.000",
                "1 500 000",
                "1\u202f500\u202f000",
                "1'500'000",
                "1.50E+06",
                "1,5E+06",
                "15,00,000",
                "1500000.00",
            )
        ),
        ("rows", "60,000", 60_000),
        ("dml_per_row", "1,5", 1.5),
        ("dml_per_row", "1.125", 1.125),
        ("error_rate", "1%", 0.01),
        ("error_rate", "0,125", 0.125),
        ("using_bytes", "120 B", 120),
        ("using_bytes", "1,234.5", 1234.5),
        ("kept_row_bytes", "1.5 TiB", 3 * 2**39),
        ("fallback", "Y", True),
        ("fallback", "0", False),
        ("fallback", "FAŁSZ", False),
        ("updates", "Ja", True),
        ("journal", " ds ", "DS"),
    ],
)
def test_values(tmp_path, column, text, value):
    assert (
        read_plan(write_plan(tmp_path, [LOAD | {"job": "a", column: text}])).jobs[0].inputs[column] == value
    )


@pytest.mark.parametrize("price", ["$0.42", "0,42 €", "0,42 EUR", "CHF 0.42"])
def test_a_price_may_name_its_currency(tmp_path, price):
    plan = read_plan(
        write_plan(tmp_path, [LOAD | {"job": "a"}], [{"container": "x", "free": 1, "price": price}])
    )
    assert plan.containers[-1].price == 0.42


@pytest.mark.parametrize(("other", "using_bytes"), [("0,5", 1500), ("2.000.000", 1500), ("0.5", 1.5)])
def test_the_rest_of_the_file_settles_a_doubtful_number(tmp_path, other, using_bytes):
    path = saved(tmp_path, f"job;system;rows;using_bytes;minutes\na;multiload;1;1.500;{other}\n")
    assert read_plan(path).jobs[0].inputs["using_bytes"] == using_bytes


def test_in_a_file_with_both_decimal_marks_a_count_is_grouped(tmp_path):
    text = "job;system;rows;using_bytes\na;multiload;60.000;0.5\nb;multiload;1.000.000;1\n"
    assert read_plan(saved(tmp_path, text)).jobs[0].inputs["rows"] == 60_000


@pytest.mark.parametrize(
    "text",
    [
        "2027-04-13",
        "2027/4/13",
        "13/04/2027",
        "4/13/2027",
        "13.04.2027",
        "13.4.27",
        "13 Apr 2027",
        "13-Apr-27",
        "April 13, 2027",
        "Tuesday, 13th April 2027",
        "2027-04-13 00:00:00",
        "2027-04-13T08:00",
        "20270413",
        "46490",
    ],
)
def test_dates(tmp_path, text):
    plan = read_plan(write_plan(tmp_path, [LOAD | {"job": "a"}], as_of=text))
    assert from_serial(plan.settings["as_of"]) == date(2027, 4, 13)


@pytest.mark.parametrize("name", ["mine.xlsx", "mine.xlsm"])
def test_a_users_own_workbook(tmp_path, clean, name):
    book = openpyxl.Workbook()
    book.active.append(["job", "owner", "phone"])
    loads = book.create_sheet("Loads")
    for row in (["Our loads"], [], HEADER, *ROWS):
        loads.append([None, *map(str, row)])
    loads.merge_cells("C4:C5")
    settings = book.create_sheet("Assumptions")
    for row in (["Setting", "Value"], ["As of", datetime(2027, 4, 13)], ["Headroom", 1.5]):
        settings.append(row)
    settings["B3"].number_format = "0%"
    folder = tmp_path / "plan"
    folder.mkdir()
    book.save(folder / name)
    saved(folder, b"\x05owner", f"~${name}")
    plan = read_plan(folder)
    assert jobs_of(folder) == clean
    assert (from_serial(plan.settings["as_of"]), plan.settings["headroom"]) == (date(2027, 4, 13), 1.5)
    assert ["sheet Sheet: holds no job" in warning for warning in plan.warnings] == [True]


def test_a_line_of_dashes_in_a_workbook(tmp_path, clean):
    book = openpyxl.Workbook()
    for row in (HEADER, ["---", None, "-"], *ROWS):
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    assert jobs_of(tmp_path) == clean


def test_wildcards_are_expanded_as_windows_shells_do_not(tmp_path, clean):
    saved(tmp_path, as_text())
    assert jobs_of(tmp_path / "*.csv") == clean


@pytest.mark.parametrize(
    ("other", "starts"), [("31/12/2027", date(2027, 7, 1)), ("12/31/2027", date(2027, 1, 7))]
)
def test_the_rest_of_the_file_settles_a_doubtful_date(tmp_path, other, starts):
    path = saved(tmp_path, f"job,system,starts,ends\na,other,01/07/2027,{other}\n")
    assert from_serial(read_plan(path).jobs[0].starts) == starts


@pytest.mark.parametrize("others", ["2027-12-31,31.12.2027", "31/12/2027,12/31/2027"])
def test_unless_its_dates_do_not_agree_on_an_order(tmp_path, others):
    with pytest.raises(FileError, match="is ambiguous"):
        read_plan(saved(tmp_path, f"job,system,starts,ends\na,other,01/07/2027,\nb,other,{others}\n"))
