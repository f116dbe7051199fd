"""MultiLoad input files: the rows that an IMPORT reads, and for VARTEXT their average width."""

import math
from collections.abc import Iterator
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

from xlfuncs.calc.units import format_bytes
from xlfuncs.errors import FileError, quoted
from xlfuncs.files.stream import Progress, blocks, head, why_not_lines
from xlfuncs.systems.teradata.ddl.data_types import LENGTH_PREFIX
from xlfuncs.systems.teradata.scripts.facts import Import

_LONGEST_RECORD = 10_000_000
_UNSPLIT = (
    "row widths are not measured, as fields are quoted or derived, or the layout or delimiter is unknown"
)
_NO_LINE_END = "the file has no line end, so it may be EBCDIC or of fixed-length records; type rows"


class Records(NamedTuple):
    rows: int | None
    using_bytes: float | None
    warning: str = ""


def read_records(path: Path, source: Import, encoding: str | None, report: Progress) -> Records:
    if source.uncountable:
        return Records(None, None, f"{source.uncountable}; type rows")
    if source.format not in ("VARTEXT", "TEXT"):
        return Records(None, None, "only rows of FORMAT VARTEXT or TEXT can be counted; type rows")
    if reason := why_not_lines(start := head(path)):
        return Records(None, None, f"the file {reason}; type rows")
    lines = filter(None, islice(_lines(path, report), source.first - 1, source.last))
    if b"\n" not in start and (source.format == "TEXT" or not source.sent):
        return Records(None, None, _NO_LINE_END)
    if source.format == "TEXT" or not source.delimiter or not source.sent:
        unmeasured = "" if source.format == "TEXT" else _UNSPLIT
        return Records(sum(1 for _ in lines), None, unmeasured)
    # The data is never decoded, and need not share the script's encoding.
    spellings = [source.delimiter.encode(name, "ignore") for name in (encoding or "utf-8", "utf-8", "cp1252")]
    delimiter = next((spelling for spelling in spellings if spelling and spelling in start), b"\n")
    rows = short = long = text_bytes = 0
    fields_needed = len(source.sent)
    for line in lines:
        rows += 1
        fields = line.split(delimiter, fields_needed)
        if len(fields) < fields_needed:
            short += 1
        else:
            text_bytes += sum(map(len, compress(fields, source.sent)))
            long += len(fields) > fields_needed and bool(fields[-1])
    if b"\n" not in start and short + long:
        return Records(None, None, _NO_LINE_END)
    if not rows:
        return Records(None, None, "the file has no row within the IMPORT's FROM, FOR and THRU; type rows")
    misfit = (
        f"{short:,} of {rows:,} rows lack the layout's {fields_needed} fields, split at "
        f"{quoted(source.delimiter)}"
    )
    if short * 2 >= rows:
        return Records(
            rows, None, f"{misfit}, so their width is not measured; check that it is the right file"
        )
    average = text_bytes / (rows - short) + LENGTH_PREFIX * sum(source.sent)
    doubts = {
        f"{misfit}; MultiLoad rejects such rows, so set error_rate": short,
        f"{long:,} of {rows:,} rows have more than the layout's {fields_needed} fields, and the rest is not "
        "measured; check that it is the right file": long,
        f"the rows are wider than the {source.declared_bytes:,} bytes that the layout declares; check that "
        "it is the right file": average > source.declared_bytes,
    }
    return Records(rows, math.ceil(round(average * 100, 6)) / 100, "; ".join(filter(doubts.get, doubts)))


def _lines(path: Path, report: Progress) -> Iterator[bytes]:
    unfinished = b""
    for block in blocks(path, report):
        *lines, unfinished = (unfinished + block).replace(b"\r\n", b"\n").split(b"\n")
        yield from lines
        if len(unfinished) > _LONGEST_RECORD:
            limit = format_bytes(_LONGEST_RECORD)
            raise FileError(f"{path}: has a line of over {limit}, which is too long for a MultiLoad record")
    yield unfinished.removesuffix(b"\x1a")
