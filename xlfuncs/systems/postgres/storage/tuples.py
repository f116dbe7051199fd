"""Lays values out in a row or an index entry, and moves long ones to TOAST."""

from collections.abc import Sequence
from typing import NamedTuple

from xlfuncs.systems.postgres.constants import TOAST_THRESHOLD
from xlfuncs.systems.postgres.copy.formats import NULL
from xlfuncs.systems.postgres.ddl.tables import PgColumn
from xlfuncs.systems.postgres.storage.compression import Compressor
from xlfuncs.systems.postgres.storage.values import padded

LONGEST_SHORT = 127
"""Up to this size a value of variable length has a header of 1 byte, not 4, and is not aligned."""
_LONGEST_TUPLE = 8160
_TOAST_POINTER = 18
_COMPRESSED_HEADER = 8
_SMALLEST_TOASTED = 24
_LONGEST_PLAIN_KEY = 510


class ColumnValues(NamedTuple):
    """One column of some rows."""

    column: PgColumn
    sizes: Sequence[int]
    """With their headers, or 0 for NULL."""
    contents: Sequence[bytes | None] = ()
    """Of a column of variable length."""


def column_values(column: PgColumn, values: Sequence[str]) -> ColumnValues:
    if length := column.type.length:
        return ColumnValues(column, [0 if value == NULL else length for value in values])
    encode = column.type.encode
    contents = [None if value == NULL else encode(value) for value in values]
    lengths = (-1 if content is None else len(content) for content in contents)
    return ColumnValues(column, [size + (1 if size < LONGEST_SHORT else 4) for size in lengths], contents)


def widths(columns: Sequence[ColumnValues], rows: int) -> list[int]:
    """The data of each row, with the padding between its values."""
    ends = [0] * rows
    for column, sizes, _ in columns:
        spare, mask = column.type.alignment - 1, -column.type.alignment
        unaligned = 0 if column.type.length else LONGEST_SHORT
        ends = [
            (end + spare & mask) + size if size > unaligned else end + size
            for end, size in zip(ends, sizes, strict=True)
        ]
    return ends


def have_nulls(columns: Sequence[ColumnValues], rows: int) -> list[bool]:
    sparse = [cells.sizes for cells in columns if 0 in cells.sizes]
    return [0 in row for row in zip(*sparse, strict=True)] if sparse else [False] * rows


def entries(columns: Sequence[ColumnValues], rows: int, compressor: Compressor) -> list[int]:
    """The size of each row's entry in an index on these columns."""
    keys = []
    for cells in columns:
        if cells.contents and max(cells.sizes) > _LONGEST_PLAIN_KEY:
            shorter = (
                compressor.compressed(content) if content and size > _LONGEST_PLAIN_KEY else None
                for size, content in zip(cells.sizes, cells.contents, strict=True)
            )
            sizes = [
                new + _COMPRESSED_HEADER if new else old
                for new, old in zip(shorter, cells.sizes, strict=True)
            ]
            cells = cells._replace(sizes=sizes)
        keys.append(cells)
    return [
        width + (23 if null else 15) & -8
        for width, null in zip(widths(keys, rows), have_nulls(keys, rows), strict=True)
    ]


class Toaster:
    """Shortens rows as the server does: largest value first, until the row is short enough."""

    def __init__(self, columns: Sequence[PgColumn]) -> None:
        self._compressors = [Compressor() for _ in columns]
        self._storage = [each.storage or each.type.storage for each in columns]

    def toast(self, columns: Sequence[ColumnValues], row: int, header: int) -> tuple[int, list[int]]:
        """The data that stays in the row, and the length of each value that is moved out."""
        sizes = [cells.sizes[row] for cells in columns]
        alignments = [
            cells.column.type.alignment if size > (0 if cells.column.type.length else LONGEST_SHORT) else 1
            for cells, size in zip(columns, sizes, strict=True)
        ]
        long = [at for at, cells in enumerate(columns) if cells.contents and sizes[at] > _SMALLEST_TOASTED]
        moved: list[int] = []

        def width() -> int:
            end = 0
            for size, alignment in zip(sizes, alignments, strict=True):
                end = padded(end, alignment) + size
            return end

        def move(at: int) -> None:
            moved.append(sizes[at] - (1 if alignments[at] == 1 else 4))
            sizes[at], alignments[at] = _TOAST_POINTER, 1

        # A value whose storage is main is touched last, and moved only if the row would not fit in a page.
        room = int(TOAST_THRESHOLD.value) - header
        for kinds, most in ((("extended", "external"), room), (("main",), _LONGEST_TUPLE - header)):
            candidates = [at for at in long if self._storage[at] in kinds]
            for at in sorted(candidates, key=sizes.__getitem__, reverse=True):
                if width() <= room:
                    break
                content = columns[at].contents[row] or b""
                length = self._storage[at] != "external" and self._compressors[at].compressed(content)
                if length and length + _COMPRESSED_HEADER < len(content) - 2:
                    sizes[at], alignments[at] = length + _COMPRESSED_HEADER, columns[at].column.type.alignment
                if sizes[at] > most:
                    move(at)
            for at in sorted(candidates, key=sizes.__getitem__, reverse=True):
                if sizes[at] > _SMALLEST_TOASTED and width() > most:
                    move(at)
        return width(), moved
