"""Editing, recalculating and reading workbooks, as a user's spreadsheet would."""

import math
import re
import subprocess
from datetime import date, time
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import ironcalc
import openpyxl
import pytest
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import to_excel
from python_calamine import CalamineWorkbook


def _plain(value):
    return "" if value is None else to_excel(value) if isinstance(value, date | time) else value


def stored(path, *sheets):
    """Every cell's stored value, by (sheet, row, column); of all sheets unless some are named."""
    book = CalamineWorkbook.from_path(path)
    return {
        (name, row, column): _plain(value)
        for name in sheets or book.sheet_names
        for row, values in enumerate(book.get_sheet_by_name(name).to_python(skip_empty_area=False), 1)
        for column, value in enumerate(values, 1)
    }


def parts(path):
    """Each sheet's XML, by its name."""
    with ZipFile(path) as archive:
        names = CalamineWorkbook.from_path(path).sheet_names
        return {name: archive.read(f"xl/worksheets/sheet{n}.xml").decode() for n, name in enumerate(names, 1)}


def _filled_by_arrays(xml):
    """The column's letters and the row of each cell below the first of an array formula."""
    for letters, top, bottom in re.findall(r'<f t="array" ref="([A-Z]+)(\d+):\1(\d+)"', xml):
        yield from ((letters, row) for row in range(int(top) + 1, int(bottom) + 1))


def formulas(path):
    """Each formula's text, by (sheet, row, column). One that is shared stands only in its first cell."""
    return {
        (name, int(row), column_index_from_string(letters)): unescape(text)
        for name, xml in parts(path).items()
        for letters, row, text in re.findall(r'<c r="([A-Z]+)(\d+)"[^>]*><f[^>]*>([^<]*)', xml)
    }


def calculated_cells(path):
    """As `formulas`, with every cell that an array formula fills, in reading order."""
    filled = {
        (name, row, column_index_from_string(letters)): ""
        for name, xml in parts(path).items()
        for letters, row in _filled_by_arrays(xml)
    }
    return dict(sorted((formulas(path) | filled).items()))


def in_ironcalc(path):
    model = ironcalc.load_from_xlsx(str(path), "en", "UTC")
    model.evaluate()
    return model


def rewritten(path, copy, change):
    """A copy of a workbook with `change(name, content)` applied to each part, and its stored values kept."""
    with ZipFile(path) as source, ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
    return copy


def shortened(path, folder):
    """A copy with only the first rows of its working, which is slow to load and which no reader looks at."""
    names = CalamineWorkbook.from_path(path).sheet_names
    working = {
        f"xl/worksheets/sheet{n}.xml"
        for n, name in enumerate(names, 1)
        if name in ("Steps", "Demands", "Forecast") and "Steps" in names
    }

    def cut(name, xml):
        start, end = xml.find(b'<row r="8"'), xml.find(b"</sheetData>")
        return xml[:start] + xml[end:] if name in working and start > 0 else xml

    return rewritten(path, Path(folder) / f"short-{Path(path).name}", cut)


def by_ironcalc(path):
    model = in_ironcalc(path)
    names = [sheet["name"] for sheet in model.get_worksheets_properties()]
    return {
        (names[sheet], row, column): _plain(model.get_cell_value(sheet, row, column))
        for sheet, row, column in model.get_all_cells()
    }


def soffice(path, folder, extension):
    folder = Path(folder)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", folder / "out", path]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return folder / "out" / f"{Path(path).stem}.{extension}"


def without_stored_values(path, folder):
    """LibreOffice trusts stored values."""

    def stripped(name, xml):
        if not name.startswith("xl/worksheets/"):
            return xml
        if filled := {f"{letters}{row}".encode() for letters, row in _filled_by_arrays(xml.decode())}:
            cell = rb'(<c r="(\w+)"[^>]*)><v>[^<]*</v></c>'
            xml = re.sub(cell, lambda found: found[1] + b"/>" if found[2] in filled else found[0], xml)
        return re.sub(rb'(?: t="\w+")?((?: cm="1")?><f(?: [^>]*/>|[^<]*</f>))<v>[^<]*</v>', rb"\1", xml)

    return rewritten(path, Path(folder) / f"bare-{Path(path).name}", stripped)


def by_libreoffice(path, folder):
    return stored(soffice(without_stored_values(path, folder), folder, "xlsx"))


def by_gnumeric(path, folder):
    saved = Path(folder) / "gnumeric.xlsx"
    command = ["ssconvert", "--recalc", without_stored_values(path, folder), saved]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return stored(saved)


# IronCalc cannot take a slice of a range, so it calculates only the functions and comparisons.
SPREADSHEETS = [
    pytest.param(by_libreoffice, id="LibreOffice", marks=pytest.mark.libreoffice),
    pytest.param(by_gnumeric, id="Gnumeric", marks=pytest.mark.gnumeric),
]


def last_digits(value):
    """Programs differ in a power's last digit, and a full retention is the difference of two large sums."""
    return abs(value) * 1e-9 + 2 * (abs(value) > 1e8)


def differences(path, recalculated, within=lambda value: 0):
    """Formula cells whose stored value is not what was recalculated. Whole numbers must be equal."""

    def same(ours, theirs):
        if isinstance(ours, str) or isinstance(theirs, str):
            return ours == theirs or (isinstance(ours, str) and ours.strip() == theirs)  # Gnumeric trims.
        if ours % 1 == 0 and theirs % 1 == 0 and abs(ours) < 1e15:
            return abs(ours - theirs) <= within(ours)
        return math.isclose(ours, theirs, rel_tol=1e-11, abs_tol=within(ours))

    values = stored(path)
    pairs = ((cell, values.get(cell, ""), recalculated.get(cell, "")) for cell in calculated_cells(path))
    return [pair for pair in pairs if not same(*pair[1:])]


def table(values, sheet, key):
    """A sheet's rows as dicts, by the value in its `key` column."""
    cells = {(row, column): value for (name, row, column), value in values.items() if name == sheet}
    header = min(row for (row, column), value in cells.items() if value == key)
    names = {column: value for (row, column), value in cells.items() if row == header and value != ""}
    rows = sorted({row for row, _ in cells if row > header})
    records = [{name: cells.get((row, column), "") for column, name in names.items()} for row in rows]
    return {record[key]: record for record in records if record[key] != ""}


class Editor:
    """Types into a workbook's tables, to be read back but not recalculated.

    A row is known by its first cell; None is the next free one.
    """

    def __init__(self, path):
        with TemporaryDirectory() as folder:
            self.book = openpyxl.load_workbook(shortened(path, folder))

    def type(self, sheet, name, /, **values):
        page = self.book[sheet]
        header = next(row for row in page.iter_rows() if row[0].value in ("job", "container", "setting"))
        columns = {cell.value: cell.column for cell in header}
        row = next(r for r in range(header[0].row + 1, page.max_row + 2) if page.cell(r, 1).value == name)
        for column, value in values.items():
            page.cell(row, columns[column]).value = value
        return self

    def save(self, path):
        self.book.save(path)
        return path
