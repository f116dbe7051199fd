"""A new workbook, saved whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from xlfuncs.errors import FileError
from xlfuncs.files.output import replacing
from xlfuncs.version import __version__


@contextmanager
def new_workbook(
    path: Path, title: str, *, force: bool, streamed: bool = False, amend: Callable[[bytes], bytes] = bytes
) -> Iterator[Any]:
    """A `streamed` workbook holds only the current row of each sheet, so write its rows in order.

    `amend` changes the finished file before it is saved.
    """
    if path.suffix.lower() != ".xlsx":
        raise FileError(f"{path}: the name of a workbook must end in .xlsx, or Excel will not open it")
    with replacing(path, force=force) as scratch, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # Zipped in memory, so that a failed write leaves no half-written zip open.
        content = BytesIO()
        options = {"constant_memory": True, "tmpdir": folder} if streamed else {"in_memory": True}
        book = Workbook(content, options)
        book.set_properties({"title": title, "comments": f"Made by xlfuncs {__version__}"})
        yield book
        try:
            book.close()
        except FileCreateError as error:
            (cause,) = error.args
            clear_frames(cause.__traceback__)  # They hold its zip open, which would complain at exit.
            raise cause from None
        scratch.write_bytes(amend(content.getvalue()))
