"""Measures the heap, TOAST and WAL that rows make."""

from collections import Counter
from collections.abc import Sequence

from xlfuncs.systems.postgres import constants
from xlfuncs.systems.postgres.ddl.tables import PgColumn
from xlfuncs.systems.postgres.load import BATCH_BYTES, BATCH_ROWS, LONGEST_DATA
from xlfuncs.systems.postgres.storage.pages import Pages
from xlfuncs.systems.postgres.storage.tuples import ColumnValues, Toaster, have_nulls, widths
from xlfuncs.systems.postgres.storage.values import padded

_HEADER = int(constants.ROW_HEADER.value)
_POINTER = int(constants.LINE_POINTER.value)
_CHUNK = int(constants.CHUNK.value)
_CHUNK_HEADER = int(constants.CHUNK_HEADER.value)
_INSERT_RECORD = 55
"""The WAL of a row that is inserted alone, besides its data."""
_REORDERED_ROWS = 100


class RowTooLongError(ValueError):
    def __init__(self, row: int) -> None:
        self.row = row


def tightest_order(columns: Sequence[PgColumn]) -> list[PgColumn]:
    """Fixed lengths first, and of those the ones that leave the next value aligned."""

    def rank(column: PgColumn) -> tuple[bool, bool, int]:
        length = column.type.length if column.type.modelled else 0
        return not length, bool(length % 8), -column.type.alignment if length % 8 else 0

    return sorted(columns, key=rank)


class Heap:
    """`totals` are over the rows that were added, each counted as many times as its weight."""

    def __init__(self, columns: Sequence[PgColumn], fillfactor: int, *, in_bulk: bool) -> None:
        self.totals: dict[str, float] = Counter()  # type: ignore[assignment]
        self._fillfactor = fillfactor
        self._pages = Pages(fillfactor, in_bulk=in_bulk)
        self._toast_pages = Pages()
        self._toaster = Toaster(columns)
        self._null_map = padded(_HEADER - 1 + padded(len(columns), 8) // 8, 8) - _HEADER
        self._order = [columns.index(column) for column in tightest_order(columns)]
        self._first_batch: list[int] = []
        self._first_bytes = 0

    def add(self, columns: Sequence[ColumnValues], rows: int, weight: float) -> list[int]:
        """Returns the rows' slots."""
        null_maps = [self._null_map * null for null in have_nulls(columns, rows)]
        plain = widths(columns, rows)
        data = list(map(sum, zip(null_maps, plain, strict=True)))
        chunks: list[int] = []
        longest = constants.TOAST_THRESHOLD.value - _HEADER
        for row in [row for row, size in enumerate(data) if size > longest]:
            width, moved = self._toaster.toast(columns, row, _HEADER + null_maps[row])
            data[row] = null_maps[row] + width
            if data[row] > LONGEST_DATA:
                raise RowTooLongError(row)
            chunks += (min(_CHUNK, length - start) for length in moved for start in range(0, length, _CHUNK))
        slots = [(size + 7 & -8) + _HEADER + _POINTER for size in data]
        pages, visits, toast_pages = self._pages.used, self._pages.visits, self._toast_pages.used
        self._pages.place(slots)
        self._toast_pages.place(padded(_CHUNK_HEADER + chunk, 8) + _POINTER for chunk in chunks)
        sums = {
            "rows": rows,
            "data": sum(data),
            "batched_wal": sum(size + 1 & -2 for size in data) + rows * constants.WAL_ROW.value,
            "single_wal": sum(size + _INSERT_RECORD + 7 & -8 for size in data),
            "pages": self._pages.used - pages,
            "visits": self._pages.visits - visits,
            "padding": self._padding(columns, plain) * rows,
            "toast": sum(chunks),
            "chunks": len(chunks),
            "toast_pages": self._toast_pages.used - toast_pages,
        }
        for name, amount in sums.items():
            self.totals[name] += amount * weight
        return slots

    @property
    def wants_line_lengths(self) -> bool:
        return len(self._first_batch) < BATCH_ROWS and self._first_bytes < BATCH_BYTES

    def note_first_rows(self, slots: Sequence[int], line_lengths: Sequence[int]) -> None:
        for slot, length in zip(slots, line_lengths, strict=True):
            if self.wants_line_lengths:
                self._first_batch.append(slot)
                self._first_bytes += length

    @property
    def batch_pages(self) -> int:
        """The pages that COPY's first batch asks for, which set the size of every later extension."""
        room = constants.PAGE_ROOM.value - constants.PAGE.value * (100 - self._fillfactor) // 100
        pages, free = 1, room
        for slot in self._first_batch:
            if free < slot:
                pages, free = pages + 1, room
            free -= slot
        return min(pages, int(constants.EXTENT.value))

    def _padding(self, columns: Sequence[ColumnValues], plain: Sequence[int]) -> float:
        """What the tightest order saves, as a mean over the first rows."""
        rows = min(len(plain), _REORDERED_ROWS)
        tightest = widths([columns[at]._replace(sizes=columns[at].sizes[:rows]) for at in self._order], rows)
        return sum(padded(old, 8) - padded(new, 8) for old, new in zip(plain, tightest, strict=False)) / rows
