"""The sheets of a workbook as grids. No formula is calculated and no macro is run."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import range_boundaries

from xlfuncs.calc.units import SIZES
from xlfuncs.errors import FileError
from xlfuncs.files.tables.grid import Book, Formula, Grid, Italic, Labelled, Percent, Row

LARGEST_UNPACKED = 1_000_000_000
# Each is known by a part's name, and perhaps by a mark in that part.
_EXTRAS = {
    "cell comments": (r"xl/.*comments?\d*\.xml", b""),
    "pictures": (r"xl/media/.+", b""),
    "charts": (r"xl/charts/chart[^/]*\.xml", b""),
    "shapes and text boxes": (r"xl/drawings/drawing\d+\.xml", b"<xdr:sp "),
    "hyperlinks": (r"xl/worksheets/_rels/.+", b"/hyperlink"),
    "macros": (r"xl/vbaProject\.bin", b""),
}
_PERCENT = 0.01
_LITERAL = re.compile(r'"[^"]*"|\\.')
_MERGE = re.compile(rb"mergeCell ref=.([A-Z]+[0-9]+:[A-Z]+[0-9]+)[^0-9]")
# LibreOffice saves a typed TRUE as this formula.
_FLAG_FORMULAS = {"=TRUE()": True, "=FALSE()": False}


@contextmanager
def open_xlsx(path: Path) -> Iterator[Book]:
    with path.open("rb") as file, path.open("rb") as again, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        with _damage_reported(path):
            archive = ZipFile(file)
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
                raise FileError(f"{path}: unpacks to more than the limit of 1 GB")
            extras = {
                kind: sum(
                    not mark or mark in archive.read(name)
                    for name in archive.namelist()
                    if re.fullmatch(names, name)
                )
                for kind, (names, mark) in _EXTRAS.items()
            }
            book: Any = openpyxl.load_workbook(file, read_only=True, keep_links=False)
        values = cache(
            partial(openpyxl.load_workbook, again, read_only=True, data_only=True, keep_links=False)
        )
        grids = []
        for sheet in book.worksheets:
            rows = _rows(path, sheet, _StoredValues(path, values, sheet.title))
            grids.append(Grid(path, rows, sheet.title, hidden=sheet.sheet_state != "visible"))
        yield Book(grids, {entry.name: entry.value for entry in book.custom_doc_props}, extras)


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile, zlib or the XML parser raises.
        raise FileError(f"{path}: is damaged, truncated or not an .xlsx workbook; save it again") from error


class _StoredValues:
    """Follows a sheet's stored values, only as far down as somebody asks."""

    def __init__(self, path: Path, load: Any, title: str) -> None:
        self._path = path
        self._rows: list[list[object]] = []
        self._unread = self._read(load, title)

    def _read(self, load: Any, title: str) -> Iterator[list[object]]:
        sheet = load()[title]
        sheet.reset_dimensions()
        for cells in sheet.iter_rows():
            yield ["" if cell.value is None and cell.data_type == "str" else _value(cell) for cell in cells]

    def at(self, row: int, column: int) -> object:
        with _damage_reported(self._path):
            while len(self._rows) < row:
                self._rows.append(next(self._unread))
        return self._rows[row - 1][column]


def _rows(path: Path, sheet: Any, stored: _StoredValues) -> Iterator[Row]:
    with _damage_reported(path):
        sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
        merged_down_to = _merges(sheet)
        carried: dict[int, tuple[int, object]] = {}
        for number, source in enumerate(sheet.iter_rows(), 1):
            cells = [_cell(cell, stored) for cell in source]
            if not any(cell is not None for cell in cells):
                continue
            # A cell merged down several rows stands for each of them; read as blank, it would be a default.
            for column, (last_row, cell) in carried.items():
                if number <= last_row:
                    cells += [None] * (column + 1 - len(cells))
                    cells[column] = cell
            for column, last_row in merged_down_to.get(number, ()):
                if column < len(cells):
                    carried[column] = (last_row, cells[column])
            yield Row(number, cells)


def _cell(cell: Any, stored: _StoredValues) -> object:
    if cell.value is None:
        return None
    if cell.data_type == "f":
        text = str(getattr(cell.value, "text", cell.value))
        return _FLAG_FORMULAS.get(text, Formula(text, partial(stored.at, cell.row, cell.column - 1)))
    return Italic(_value(cell)) if cell.font.i else _value(cell)


def _value(cell: Any) -> object:
    if isinstance(cell.value, str):
        # openpyxl leaves Excel's escapes of control characters as they are.
        return re.sub(r"_x(00[01][0-9A-F])_", lambda match: chr(int(match[1], 16)), cell.value)
    if cell.data_type != "n" or cell.value is None:
        return cell.value
    word, divisor = _shown_after(cell.number_format)
    if divisor == _PERCENT:
        return Percent(cell.value)
    if not word:
        return cell.value
    labelled = Labelled(cell.value)
    labelled.label, labelled.shown = word, cell.value / divisor
    return labelled


@cache
def _shown_after(number_format: str) -> tuple[str, float]:
    """The word that a format adds, and what it divides by: 1,000 for each comma after the digits."""
    sections = re.sub(r"\[.*?]|[_*].", "", number_format).split(";")
    section = next(
        (each for each in sections if re.search("[0#?]|General", _LITERAL.sub("", each))), sections[0]
    )
    codes = _LITERAL.sub("", section)
    if "%" in codes:
        return "%", _PERCENT
    word = " ".join(re.findall(r"[^\W\d]+|%", "".join(_LITERAL.findall(section)).replace("\\", "")))
    commas = re.search(r"[0#](,+)(?![,0#?])", codes)
    if not commas:
        return word, 1
    # A word such as M or B, for billions, only undoes the division.
    is_size = len(word) > 1 and word.upper() in map(str.upper, SIZES)
    return (word, 1000 ** len(commas[1])) if is_size else ("", 1)


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each merged range. Streaming openpyxl omits them."""
    ranges: set[bytes] = set()
    with sheet._get_source() as xml:
        tail = b""
        while chunk := xml.read(1 << 20):
            ranges.update(_MERGE.findall(tail + chunk))
            tail = chunk[-64:]
    merges: dict[int, list[tuple[int, int]]] = {}
    for reference in ranges:
        bounds: Any = range_boundaries(reference.decode())
        column, first_row, _, last_row = bounds
        merges.setdefault(first_row, []).append((column - 1, last_row))
    return merges
