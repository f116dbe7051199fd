"""Three stand-ins for Excel's calculation. Each gives a workbook's cells by (sheet, row, column).

Errors come as their text, and blanks as "". `tests.sheets.differences` compares these with stored values.
`spilled` lists the cells to give, for a workbook whose formulas spill into empty ones.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from tests.sheets import by_ironcalc, formulas, rewritten, stored
from xlfuncs.addin.ranges import ERRORS

LANGUAGES = ("win-365-en_US", "win-365-de_DE", "win-365-fr_FR")
_FORMULON_ERRORS = {"DIV0": "#DIV/0!", "NA": "#N/A", "NAME": "#NAME?"}


def _recalculable(path, folder, change):
    """A copy with no stored values, which keeps a formula's dynamic-array mark."""

    def changed(_, xml):
        xml = re.sub(rb"(</f>|<f [^>]*/>)<v>[^<]*</v>", rb"\1", change(xml))
        return re.sub(rb' t="\w+"(?=[^<]*<f[ >])', b"", xml)

    return rewritten(path, Path(folder, Path(path).name), changed)


def _cells(path):
    return {*(cell for cell, value in stored(path).items() if value != ""), *formulas(path)}


def _as_array_formula(cell):
    """formulon lacks INDEX(array,0), by which an ordinary cell works out an array."""
    start, address, formula = cell.groups()
    formula, count = re.subn(rb"MATCH\((1|TRUE),INDEX\(([^,]*),0\),0\)", rb"MATCH(\1,\2,0)", formula)
    return b'%s t="array" ref="%s">%s' % (start, address, formula) if count else cell[0]


def by_formulon(path, language=LANGUAGES[0], spilled=None):
    import formulon  # It takes seconds to load.

    def plain(value):
        if value.error_code is None:
            return "" if value.to_python() is None else value.to_python()
        name = formulon.ErrorCode(value.error_code).name
        return _FORMULON_ERRORS.get(name, f"#{name}!")

    def readable(xml):
        xml = re.sub(rb'(<c r="(\w+)"[^>]*><f)>([^<]*)', _as_array_formula, xml)
        # It knows an optional parameter only as Excel shows it.
        return re.sub(rb"_xlop\.(\w+)", rb"[_xlpm.\1]", xml)

    with TemporaryDirectory() as folder:
        content = _recalculable(path, folder, readable).read_bytes()
    with formulon.Workbook.load(content) as book:
        book.set_excel_profile_id(language)
        book.recalc()
        sheets = {book.sheet_name(index): index for index in range(book.sheet_count())}
        return {
            (sheet, row, column): plain(book.get_value(sheets[sheet], row - 1, column - 1))
            for sheet, row, column in spilled or sorted(_cells(path))
        }


def by_pyopenvba(path, spilled=None):
    from pyopenvba.apps.excel import ExcelApplication
    from pyopenvba.interpreter import EMPTY, VBAErrorValue

    def plain(value):
        if isinstance(value, VBAErrorValue):
            return ERRORS[value.number]
        return "" if value is None or value is EMPTY else to_excel(value) if hasattr(value, "year") else value

    def readable(xml):
        # It takes one dynamic array that reads another for a circle, so those become fixed arrays.
        return xml if spilled else xml.replace(b' cm="1"', b"")

    # It takes Python's limit on recursion for a circle too, and a test's own stack is deep already.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
    with TemporaryDirectory() as folder:
        copy = _recalculable(path, folder, readable)
        excel = ExcelApplication.open(copy, with_vba=False)
        return {
            (sheet, row, column): plain(excel.sheet(sheet).value(f"{get_column_letter(column)}{row}"))
            for sheet, row, column in spilled or sorted(_cells(path))
        }


ENGINES = {
    "IronCalc": lambda path, spilled=None: by_ironcalc(path),
    "pyOpenVBA": by_pyopenvba,
    **{
        f"formulon {language}": lambda path, spilled=None, language=language: by_formulon(
            path, language, spilled
        )
        for language in LANGUAGES
    },
}
EVERY_ENGINE = [pytest.param(name, marks=() if name == "IronCalc" else pytest.mark.slow) for name in ENGINES]
"""Parameters for a test: the quick engine runs by default, and the rest with `-m slow`."""
