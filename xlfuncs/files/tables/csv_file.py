"""A CSV file as a grid, whichever separator it was saved with."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from xlfuncs.errors import FileError
from xlfuncs.files.tables.grid import RULE, Grid, Row

HEADER_WITHIN = 100
_SEPARATORS = ",;\t|"
# A draft guards such text from Excel with an apostrophe.
FORMULA_MARKS = ("=", "+", "-", "@")
_GUARDED = tuple(f"'{mark}" for mark in FORMULA_MARKS)


def read_csv(path: Path, text: str, is_header: Callable[[list[object]], bool]) -> Grid:
    """The separator is the one under which a header shows, since a title may hold any of them."""
    if not text.strip():
        raise FileError(f"{path}: is empty")
    declared = re.match(r'"?sep=([^\r\n" ])"?[ \t,;]*(?=[\r\n])', text, re.IGNORECASE)
    if declared:
        text = text[declared.end() :]

    def shows_header(separator: str) -> bool:
        with suppress(FileError):
            return any(is_header(row.cells) for row in islice(_rows(path, text, separator), HEADER_WITHIN))
        return False

    separator = declared[1] if declared else next(filter(shows_header, _SEPARATORS), ",")
    return Grid(path, _rows(path, text, separator), separator=separator, ends_mid_line=text[-1] not in "\r\n")


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text, newline=None)
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if ended:
                raise FileError(
                    f"{path}, row {number}: a quote opens here and never closes; is the file cut off?"
                )
            if not RULE.fullmatch("".join(cells)):
                yield Row(number, [cell[1:] if cell.startswith(_GUARDED) else cell for cell in cells])
    except csv.Error as error:
        raise FileError(f"{path}, row {number + 1}: is not CSV that can be read ({error})") from error
