"""A report of free space is a capacity table."""

import pytest
import xlsxwriter

from xlfuncs import FileError, read_plan

JOBS = "job,system,container\na,other,Sales_DB\n"
REPORT = "DatabaseName,MaxPerm,CurrentPerm\nSALES_DB,5000000000,4900000000\nHR_DB,2000000000,100000000\n"
DF = "Filesystem 1K-blocks Used Available Use% Mounted on\n/dev/sdb1 9000000 5000000 4000000 56% /data\n"


def read(folder, **files):
    for name, text in ({"jobs_csv": JOBS} | files).items():
        (folder / name.replace("_", ".")).write_text(text)
    return read_plan(folder)


def test_rows_that_nothing_names_stay_out_of_the_plan(tmp_path):
    plan = read(tmp_path, space_csv=REPORT + "".join(f"DB{n},9,1\n" for n in range(1001)))
    (container,) = plan.containers
    assert (container.name, container.free, container.used, container.skew) == ("Sales_DB", 1e8, 4.9e9, None)
    assert (container.place.endswith("space.csv, line 2"), plan.warnings) == (True, ())


@pytest.mark.parametrize(
    "typed", ["container,price\nsales_db,0.4\n", "container,free,price\nsales_db,100 MB,0.4\n"]
)
def test_it_merges_with_a_typed_table(tmp_path, typed):
    (container,) = read(tmp_path, space_csv=REPORT, typed_csv=typed).containers
    assert (container.free, container.price) == (1e8, 0.4)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            {"space_csv": REPORT, "typed_csv": "container,free\nsales_db,1 GB\n"},
            "has 100,000,000 free here, but 1,000,000,000 at .*typed.csv, row 2",
        ),
        ({"a_csv": REPORT, "b_csv": REPORT.replace("49", "48")}, "100,000,000 at .*a.csv, line 2"),
        ({"typed_csv": "container,price\nsales_db,0.4\n"}, "needs a free column; or name a report"),
    ],
)
def test_a_refusal(tmp_path, files, words):
    with pytest.raises(FileError, match=words):
        read(tmp_path, **files)


@pytest.mark.parametrize("name", ["df_txt", "df_out", "df"])
def test_in_a_folder_among_other_files(tmp_path, name):
    plan = read(tmp_path, jobs_csv=JOBS.replace("Sales_DB", "/data/"), run_log="ended\n", **{name: DF})
    assert (plan.containers[0].free, plan.warnings) == (4_000_000 * 1024, ())


@pytest.mark.parametrize(
    ("container", "report", "words"),
    [("/data/stage", DF, "is it on /data?"), ("SALES_BD", REPORT, "did you mean SALES_DB?")],
)
def test_a_container_that_it_nearly_lists(tmp_path, container, report, words):
    plan = read(tmp_path, jobs_csv=JOBS.replace("Sales_DB", container), space_txt=report)
    assert (plan.containers[0].free, plan.warnings[0].endswith(words)) == (None, True)


def test_saved_as_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "space.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["DatabaseName", "MaxPerm", "CurrentPerm"])
        sheet.write_row(1, 0, ["SALES_DB", 5e12, 4.9e12])
    plan = read(tmp_path)
    assert (plan.containers[0].free, plan.warnings) == (1e11, ())
