"""How large a file of tables may be."""

from collections.abc import Iterable
from pathlib import Path
from zipfile import ZipInfo

from xlfuncs.errors import FileError

LARGEST_TEXT = 50_000_000
LARGEST_PART = 1_000_000_000
LAST_ROW = 1_048_576
MOST_CELLS = 8_000_000


def refuse_large_parts(path: Path, parts: Iterable[ZipInfo]) -> None:
    if any(part.file_size > LARGEST_PART for part in parts):
        raise FileError(f"{path}: has a part that unpacks to more than the limit of 1 GB")


def too_large(path: Path, sheet: str) -> FileError:
    return FileError(
        f"{path}, sheet {sheet}: is over the limit of {LAST_ROW:,} rows or {MOST_CELLS:,} cells; "
        "copy its tables to a new workbook"
    )
