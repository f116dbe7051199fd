"""Opens a file of tables by what it holds, not by its name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xlfuncs.errors import FileError
from xlfuncs.files.tables.csv_file import read_csv
from xlfuncs.files.tables.grid import Book

WORKBOOKS = (".xlsx", ".xlsm", ".xltx", ".xltm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods")
_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"


@contextmanager
def open_book(path: Path, encoding: str | None, is_header: Callable[[list[object]], bool]) -> Iterator[Book]:
    suffix = path.suffix.lower()
    try:
        with path.open("rb") as file:
            start = file.read(len(_ZIP))
    except OSError as error:
        raise FileError(f"{path}: cannot be read ({error.strerror})") from error
    if not start:
        raise FileError(f"{path}: is empty")
    if suffix in OTHER_SPREADSHEETS:
        raise FileError(f"{path}: {suffix} files cannot be read; save it as .xlsx or CSV")
    if start == _OLE:
        raise FileError(
            f"{path}: is password-protected, or an old .xls file; save it as .xlsx with no password"
        )
    if start == _ZIP or suffix in WORKBOOKS:
        from xlfuncs.files.tables.xlsx_file import open_xlsx  # CSV files need not wait for openpyxl to load.

        with open_xlsx(path) as book:
            yield book
    else:
        yield Book([read_csv(path, encoding, is_header)], {}, {})
