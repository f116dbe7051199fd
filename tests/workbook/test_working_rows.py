"""The rows that we write as XML, against what XlsxWriter writes for the same cells."""

import re
from functools import partial
from html import escape, unescape
from types import SimpleNamespace
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter
from openpyxl.formula.translate import Translator

from tests.sheets import parts
from xlfuncs.calc.expression import if_, larger, node
from xlfuncs.calc.formulas import first_where, joined
from xlfuncs.calc.spelling import Reference
from xlfuncs.calc.table import Figures, Table
from xlfuncs.calc.units import Unit
from xlfuncs.files.stream import unreported
from xlfuncs.workbook.addresses import Addresses, Place
from xlfuncs.workbook.plan_sheet import PlanSheet
from xlfuncs.workbook.saving import new_workbook
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.sheets.working import FIGURE_COLUMN, place_blocks, write_working
from xlfuncs.workbook.styles import Styles
from xlfuncs.workbook.working_rows import with_working_rows
from xlfuncs.workbook_format import STEPS_SHEET

# A label, the formula in row {n} of a table whose first row is {top}, and its three values.
COLUMNS = [
    ("No.", "ROW()-ROW($A${above})", [1, 2, 3]),
    ("Typed", "Inputs!A{input}", [1.5, 1e20, -2]),
    ("Twice & <more>", "B{n}*2", [3.0, 2e20, -4.0]),
    (" Größer ", "C{n}>3", [False, True, False]),
    ("_x0041_", 'IF(D{n},"<a&b>","no")', ["no", "<a&b>", "no"]),
    ("Fixed", "7", [7, 7, 7]),
    ("Found", "{{MATCH(1,($A${top}:$A${end}=A{n})*($F${top}:$F${end}=7),0)}}", [1, 2, 3]),
]


def blocks(addresses):
    typed = Table("Inputs", 3).given("Typed", [1.5, 1e20, -2])
    addresses.places[typed] = Place("Inputs", 0, 0)
    table, figures = Table("A title", 3), Figures()
    twice = table.add("Twice & <more>", table.add("Typed", typed) * 2)
    table.add("_x0041_", if_(table.add(" Größer ", twice > 3), "<a&b>", "no"))
    fixed = table.add("Fixed", 7)
    table.add("Found", first_where(table.number.cells, table.number, fixed.cells, 7))
    table.whole_column("At once", node(True), larger(0, twice), Unit.NONE)
    table.given("Given", ["<a>", 2])
    figures.add("Fixed", joined("a", "<"))
    figures.add("In braces", Reference("{=SUM(Inputs!A1:A3*0)}", 0))
    return [table, figures]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Our file and XlsxWriter's."""
    folder, addresses = tmp_path_factory.mktemp("rows"), Addresses()
    table, figures = blocks(addresses)
    live = SimpleNamespace(blocks={STEPS_SHEET: [table, figures]}, formulas={}, aliases={}, is_live=True)
    place_blocks(addresses, STEPS_SHEET, [table, figures])
    sheets = [STEPS_SHEET, "Inputs"]
    amend = partial(with_working_rows, live=live, addresses=addresses, sheets=sheets, progress=unreported)
    with new_workbook(folder / "ours.xlsx", "", force=False, amend=amend) as book:
        write_working(PlanSheet(book, Styles(book), addresses, STEPS_SHEET, "Fixed"), live)
        book.add_worksheet("Inputs")

    top = addresses.places[table.number].row
    with xlsxwriter.Workbook(folder / "theirs.xlsx") as book:
        page = book.add_worksheet(STEPS_SHEET)
        book.add_worksheet("Inputs")
        page.write_string(0, 0, "Fixed")
        page.write_string(top - 2, 0, "A title")
        for column, (label, formula, values) in enumerate(COLUMNS):
            page.write_string(top - 1, column, label)
            for at, value in enumerate(values):
                text = formula.format(n=top + at + 1, input=at + 1, above=top, top=top + 1, end=top + 3)
                page.write_formula(top + at, column, text, None, value)
        twice, last = f"$C${top + 1}:$C${top + 3}", len(COLUMNS)
        page.write_string(top - 1, last, "At once")
        page.write_array_formula(top, last, top + 2, last, f"IF(TRUE,({twice}>0)*{twice},0)", None, 3.0)
        page.write_column(top + 1, last, [2e20, 0])
        page.write_column(top - 1, last + 1, ["Given", "<a>", 2])
        cells = [("Fixed", '"a"&"<"', "a<"), ("In braces", "{=SUM(Inputs!A1:A3*0)}", 0)]
        for row, (label, formula, value) in enumerate(cells, addresses.places[figures[0]].row):
            page.write_string(row, 0, label)
            page.write_formula(row, FIGURE_COLUMN, formula, None, value)
    return folder / "ours.xlsx", folder / "theirs.xlsx"


def cells(path):
    """Each cell's XML, less its style, with shared texts looked up and shared formulas written out."""
    with ZipFile(path) as package:
        texts = re.findall("<si>.*?</si>", package.read("xl/sharedStrings.xml").decode())
    found, first = {}, {}
    for address, xml in re.findall(r'<c r="(\w+)"(?: s="\d+")?([^/>]*>.*?)</c>', parts(path)[STEPS_SHEET]):
        if shared := re.search(r'<f t="shared"[^>]* si="(\d+)"(?:/>|>(.*?)</f>)', xml):
            origin = first.setdefault(shared[1], Translator(f"={unescape(shared[2] or '')}", address))
            formula = escape(origin.translate_formula(address)[1:], quote=False)
            xml = xml.replace(shared[0], f"<f>{formula}</f>")
        found[address] = re.sub(r'(?<= t="s"><v>)\d+', lambda number: texts[int(number[0])], xml)
    return found


def test_every_cell_is_what_xlsxwriter_writes(written):
    ours, theirs = map(cells, written)
    del ours["A3"]  # The sheet's guide.
    assert ours == {cell: xml.replace("2E+20", "2e+20") for cell, xml in theirs.items()}
    assert len(ours) == 2 + 4 * (len(COLUMNS) + 1) + 3 + 4


def test_the_used_range_is_what_xlsxwriter_records(written):
    ours, theirs = (re.findall("<dimension [^>]*>", parts(path)[STEPS_SHEET]) for path in written)
    assert ours == theirs != []


def test_a_formula_is_shared_only_if_it_names_a_cell_and_no_sheet(written):
    assert re.findall('<f t="shared" ref="([A-Z])', parts(written[0])[STEPS_SHEET]) == ["A", "C", "D", "E"]


def test_a_column_is_filled_as_xlsxwriter_would_cell_by_cell(tmp_path):
    typed, results = ["<a&b>", " _x0041_", 1 / 3, 1e20, True, None, ""], ["_x0041_<", "", 0.5, 7, False]
    for name in ("filled", "put"):
        with new_workbook(tmp_path / f"{name}.xlsx", "", force=False) as book:
            sheet = Sheet(book, style := Styles(book), STEPS_SHEET, "Title")
            given, result = style("given"), style("result")
            if name == "filled":
                sheet.fill(3, 0, [(value, given) for value in typed])
                sheet.fill(3, 1, [(value, result) for value in results], 'A1<>"&"')
                continue
            for row, value in enumerate(typed, 3):
                sheet.put(row, 0, value, given)
            for row, value in enumerate(results, 3):
                sheet.formula(row, 1, 'A1<>"&"', value, result)
    filled, put = (tmp_path / f"{name}.xlsx" for name in ("filled", "put"))
    assert cells(filled) == cells(put)
    pages = (openpyxl.load_workbook(path)[STEPS_SHEET] for path in (filled, put))
    looks = [[(cell.font.b, cell.fill.fgColor.rgb) for row in page for cell in row] for page in pages]
    assert looks[0] == looks[1]
