"""Delimited data, in which a backslash may escape a newline: how many records, and the largest."""

import re
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from xlfuncs.errors import FileError
from xlfuncs.files.stream import Progress, blocks, head, unreported, why_not_lines

_ESCAPE = re.compile(rb"\\[\\\n]")
_ESCAPED_CRLF = re.compile(rb"\\\r\n")
_NO_RECORD = (b"\n", b"\r\n")
_DOS_END = b"\x1a"


class Measured(NamedTuple):
    rows: int
    largest_row_bytes: int
    """As it stands in the file, escapes included, without its final newline."""


def measure_file(path: Path, report: Progress = unreported) -> Measured:
    """Streams the whole file, in constant memory however long its records are."""
    if reason := why_not_lines(head(path)):
        raise FileError(f"{path}: {reason}")
    return measure_records(blocks(path, report))


def whole_records(start: bytes) -> list[bytes]:
    lines = _without_escapes(start).split(b"\n")
    return [record for line in lines[:-1] if (record := line.rstrip(b"\r"))]


def _without_escapes(block: bytes) -> bytes:
    """The same number of bytes, in which every newline ends a record."""
    if b"\\" not in block:
        return block
    block = _ESCAPE.sub(b"__", block)
    return _ESCAPED_CRLF.sub(b"___", block) if b"\r" in block else block


def measure_records(content: Iterable[bytes]) -> Measured:
    rows = largest = 0
    # Of a record that runs on into the next block we keep two bytes, which may begin an escape.
    dropped, kept = 0, b""
    for block in content:
        lines = BytesIO(_without_escapes(kept + block)).readlines()
        unfinished = lines.pop() if lines and not lines[-1].endswith(b"\n") else b""
        if lines:
            largest = max(largest, dropped + _length(lines[0]), _length(max(lines, key=len)))
            rows += len(lines) - sum(map(lines.count, _NO_RECORD))
            dropped = 0
        kept = unfinished[-2:]
        dropped += len(unfinished) - len(kept)
    last = dropped + len(kept.removesuffix(_DOS_END))
    return Measured(rows + bool(last), max(largest, last))


def _length(line: bytes) -> int:
    return len(line) - (2 if line.endswith(b"\r\n") else 1)
