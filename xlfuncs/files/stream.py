"""A data file's bytes, plain or gzip, a block at a time."""

import codecs
import gzip
import os
import zlib
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

from xlfuncs.errors import FileError
from xlfuncs.files.paths import unreadable

Progress = Callable[[str, int, int], None]
"""Takes the task, the bytes done and the bytes in all."""

BLOCK = 256 * 1024
_GZIP = b"\x1f\x8b"
_BLOCKS_PER_REPORT = 32


def unreported(task: str, done: int, total: int) -> None:
    """For callers that show no progress."""


def blocks(path: Path, report: Progress = unreported) -> Generator[bytes, None, None]:
    try:
        with path.open("rb") as stored:
            total = path.stat().st_size
            file = gzip.GzipFile(fileobj=stored) if stored.peek().startswith(_GZIP) else stored
            for number, block in enumerate(iter(lambda: file.read(BLOCK), b"")):
                if number % _BLOCKS_PER_REPORT == 0:
                    report(f"Reading {path.name}", stored.tell(), total)
                yield block if number else block.removeprefix(codecs.BOM_UTF8)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise FileError(f"{path}: is a damaged or truncated gzip file; copy it again") from error
    except OSError as error:
        raise unreadable(path, error) from error


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_GZIP)) == _GZIP


def head(path: Path) -> bytes:
    # Opening a pipe would wait for a writer, and reading it would take rows from the load.
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises where permission is denied)
        raise FileError(f"{path}: is not an ordinary file that can be read")
    with closing(blocks(path)) as content:
        return next(content, b"")


def why_not_lines(start: bytes) -> str | None:
    """Why a file that starts so cannot be counted by its newlines, if it cannot."""
    if not start.strip():
        return "is empty"
    if b"\0" in start:
        return "is binary or UTF-16, and only single-byte and UTF-8 data can be measured"
    if b"\r" in start and b"\n" not in start:
        return "ends its lines with CR alone, and records must end with LF or CR LF"
    return None
