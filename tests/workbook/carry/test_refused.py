"""What cannot be carried stops the command, and no command replaces work that it did not read."""

import shutil
from zipfile import ZipFile

import openpyxl
import pytest

from tests.plans import SAMPLES
from tests.sheets import Editor, formulas, rewritten
from tests.workbook.carry.conftest import HEADER_ROW, Cells, fresh_files
from xlfuncs import read_plan

pytestmark = pytest.mark.slow

RELATION = (
    '<Relationship Id="rId99" Type="http://schemas.example/relationships/{}" Target="{}"/></Relationships>'
)
NEXT_MONTH = ("--as-of", "2027-02-01")


def with_part(path, relations, kind, target, part):
    """XlsxWriter writes no pivot table, and what is in the part does not matter."""

    def linked(name, xml):
        return (
            xml.replace(b"</Relationships>", RELATION.format(kind, target).encode())
            if name == relations
            else xml
        )

    copy = rewritten(path, path.with_stem(kind), linked)
    with ZipFile(copy, "a") as package:
        package.writestr(part, "<unread/>")
    return copy


def test_each_loss_is_named_and_only_the_flag_goes_on(cli, edited, january, tmp_path):
    def edit(book):
        capacity, last = book.get_worksheet_by_name("Capacity"), january.next_column("Capacity")
        book.add_worksheet("Budget").write_comment("A1", "Kept")
        capacity.write(HEADER_ROW - 1, last, "approver")
        capacity.write(january.at("Capacity", "", "free")[0], last, "Ann")
        need = january.address("Capacity", "SALES", "need")
        capacity.write_formula(*january.at("Capacity", "MAIL", "price"), f"={need}/1E13", None, 0.1)
        to_do = book.get_worksheet_by_name("To do")
        to_do.write_comment(*january.at("To do", "Jan 2027", "Cost"), "Paid")
        to_do.write("K2", "Seen by ops")

    path = edited(edit)
    sheet = (
        f"xl/worksheets/_rels/sheet{len(openpyxl.load_workbook(path, read_only=True).sheetnames)}.xml.rels"
    )
    path = with_part(path, sheet, "pivotTable", "../pivotTables/one.xml", "xl/pivotTables/one.xml")
    path = with_part(path, "xl/_rels/workbook.xml.rels", "vbaProject", "macros.xml", "xl/macros.xml")
    new = tmp_path / "february.xlsx"
    losses = [
        "its macros",
        "a pivot table on sheet Budget",
        "sheet Capacity, row 9, column 'approver': is in a row with no container",
        "/1E13' of sheet Capacity, cell D8, which reads a figure that changes",
        f"the comment on sheet To do, cell {january.address('To do', 'Jan 2027', 'Cost')}",
        "sheet To do: was edited",
    ]

    status, out, err = cli("update", path, *NEXT_MONTH, "-o", new)
    assert (status, out, list(tmp_path.iterdir())) == (2, "", [])
    assert [each for each in [*losses, "--drop-extras"] if each not in err] == []

    status, _, err = cli("update", path, *NEXT_MONTH, "-o", new, "--drop-extras")
    assert (status, [err.count(each) for each in losses]) == (0, [1] * len(losses))
    with ZipFile(new) as package:
        assert [part for part in package.namelist() if "pivot" in part or "macros" in part] == []
        assert any(b"Kept" in package.read(part) for part in package.namelist() if "comments" in part)


def test_their_value_in_a_row_that_is_gone(cli, edited, january, tmp_path):
    """Two changes of one day give way to one, and nobody can say whose ticket that is."""

    def edit(book):
        changes, last = book.get_worksheet_by_name("Changes"), january.next_column("Changes")
        row = january.at("Changes", "", "date")[0]
        changes.write_row(row, 0, ["SALES", 46539, 5, "GB"])  # 1 June 2027
        changes.write(HEADER_ROW - 1, last, "ticket")
        changes.write(row, last, "OPS-7")

    fresh = fresh_files(tmp_path / "fresh", changes="container,date,change\nSALES,2027-06-01,1 TB\n")
    status, _, err = cli("update", edited(edit), fresh, *NEXT_MONTH, "-o", tmp_path / "new.xlsx")
    assert status == 2
    assert "row 8, column 'ticket': cannot be carried over, since the plan no longer has its row" in err


def test_with_no_stored_values_a_row_of_the_summary_is_not_guessed(cli, built, lists, january, tmp_path):
    editor = Editor(built(lists))
    costs = (
        f"={name}!{january.address(name, 'LEDGER', 'Verdict' if name == 'Summary' else 'verdict')}"
        for name in ("Summary", "Capacity")
    )
    editor.book.create_sheet("Budget").append(list(costs))
    new = tmp_path / "new.xlsx"
    status, _, err = cli("build", editor.save(tmp_path / "saved.xlsx"), "-o", new)
    assert (status, "sheet Budget, cell A1: " in err) == (0, True)
    kept = f"Capacity!{january.address('Capacity', 'LEDGER', 'verdict')}"
    assert [text for (sheet, *_), text in formulas(new).items() if sheet == "Budget"] == ["#REF!", kept]


@pytest.fixture
def folder(lists, built, tmp_path, monkeypatch):
    """The lists, with the workbook that was built from them."""
    shutil.copytree(lists, tmp_path, dirs_exist_ok=True)
    shutil.copy(built(lists), tmp_path / "plan.xlsx")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "words",
    [
        "build .",
        "update . --as-of 2027-02-01",
        "compare jobs.csv jobs.csv",
        "template multiload",
        "add-functions other.xlsx",
    ],
)
def test_force_replaces_no_edit_that_was_not_read(cli, folder, words):
    openpyxl.Workbook().save("other.xlsx")
    plan = folder / "plan.xlsx"
    rewritten(shutil.copy(plan, "built.zip"), plan, lambda _, xml: xml.replace(b"<v>0.4</v>", b"<v>0.45</v>"))
    before = plan.read_bytes()
    status, _, err = cli(*words.split(), "-o", "plan.xlsx", "--force")
    assert (status, plan.read_bytes()) == (2, before)
    assert "plan.xlsx: holds edits that this command did not read" in err
    assert "To keep them, run the command on plan.xlsx itself" in err


def test_force_replaces_no_label_that_was_put_on_a_workbook(cli, folder):
    label = b'<property pid="99" name="Sensitivity"><vt:lpwstr>Secret</vt:lpwstr></property></Properties>'

    def labelled(name, xml):
        return xml.replace(b"</Properties>", label) if name == "docProps/custom.xml" else xml

    rewritten(shutil.copy("plan.xlsx", "built.zip"), "plan.xlsx", labelled)
    assert "plan.xlsx: holds edits" in cli("build", ".", "-o", "plan.xlsx", "--force").err


def test_force_replaces_a_workbook_that_nobody_edited_without_reading_it(cli, folder, monkeypatch):
    monkeypatch.delattr("xlfuncs.workbook.carry.edits.read_file")
    assert cli("build", ".", "--set", "months=3", "-o", "plan.xlsx", "--force").status == 0
    assert read_plan("plan.xlsx").settings["months"] == 3


@pytest.mark.parametrize("version", [1, 2])
def test_so_for_an_earlier_format_until_it_is_saved_again(cli, tmp_path, version):
    sample = SAMPLES / {1: "format-1.xlsx", 2: "format-2-year.xlsx"}[version]
    openpyxl.Workbook().save(other := tmp_path / "other.xlsx")
    saved = Editor(sample).save(tmp_path / "saved.xlsx")
    assert "edits" in cli("add-functions", other, "-o", saved, "--force").err
    assert cli("add-functions", other, "-o", shutil.copy(sample, tmp_path), "--force").status == 0


def test_force_replaces_no_workbook_of_someone_elses(cli, folder):
    openpyxl.Workbook().save("budget.xlsx")
    status, _, err = cli("build", "jobs.csv", "-o", "budget.xlsx", "--force")
    assert (status, "budget.xlsx: may hold edits" in err) == (2, True)


def test_a_list_that_is_read_is_never_replaced(cli, folder):
    book = openpyxl.Workbook()
    book.active.append(["job", "system", "kept_bytes"])
    book.active.append(["feed", "other", "1 GB"])
    book.save("list.xlsx")
    status, _, err = cli("build", "list.xlsx", "-o", "list.xlsx", "--force")
    assert (status, "list.xlsx: is one of the files being read" in err) == (2, True)


def test_a_workbook_is_written_over_only_if_nothing_in_it_is_lost(cli, edited, january, lists):
    def edit(book):
        book.add_worksheet("Budget").write("A1", "Agreed")
        book.get_worksheet_by_name("Capacity").write_formula(
            *january.at("Capacity", "MAIL", "free"), "=1+1", None, 2
        )

    path = edited(edit)
    assert cli("build", path, "-o", path, "--force").status == 0
    assert Cells(path).sheet("Budget") == {(1, 1): "Agreed"}
    before = path.read_bytes()
    status, _, err = cli("update", path, *NEXT_MONTH, "-o", path, "--force", "--drop-extras")
    assert (status, "the formula '=1+1'" in err, "is not written over" in err) == (2, True, True)
    # Nobody has touched it since it was built, but it is all that is left of their edits.
    assert "holds edits" in cli("build", lists, "-o", path, "--force").err
    assert path.read_bytes() == before


def test_a_working_sheet_that_was_unlocked_may_hold_edits(cli, folder):
    editor = Editor(folder / "plan.xlsx")
    editor.book["Forecast"].protection.sheet = False
    path = editor.save(folder / "plan.xlsx")
    status, _, err = cli("build", path, "-o", path, "--force")
    assert (status, "any edits on sheet Forecast" in err) == (2, True)
