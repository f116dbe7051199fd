"""Counts an index's repeated keys in bounded memory, and sizes the leaves that CREATE INDEX packs."""

import math
import struct
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import compress
from zlib import crc32

from xlfuncs.systems.postgres.constants import LEAF_ROOM, LINE_POINTER, PAGE, POSTING_LIST, ROW_ID
from xlfuncs.systems.postgres.storage.values import padded

POINTER = int(LINE_POINTER.value)
BUILT_LIST = int(POSTING_LIST.value)
_ROW_ID = int(ROW_ID.value)
_MOST_KEYS = 30_000


def merged_bytes(rows: int, entry: int, longest_list: int) -> int:
    """What one key's rows take in a leaf. With `longest_list` 0 they are not merged."""
    per_list = (longest_list - entry) // _ROW_ID
    if per_list < 2:
        return rows * (entry + POINTER)
    full, rest = divmod(rows, per_list)
    last = rest and (entry if rest == 1 else padded(entry + _ROW_ID * rest, 8)) + POINTER
    return full * (padded(entry + _ROW_ID * per_list, 8) + POINTER) + last


def leaf_room(fillfactor: int) -> float:
    return LEAF_ROOM.value + PAGE.value // 10 - PAGE.value * (100 - fillfactor) // 100


class KeyCounts:
    """Exact counts of one key in `one_in`, chosen by its hash, so that a key is counted always or never."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.one_in = 1
        self._rows = [0]
        self._distinct = [0]

    def add(self, keys: Sequence[str]) -> None:
        self.counts.update(self._chosen(keys))
        while len(self.counts) > _MOST_KEYS:
            self.one_in *= 2
            self.counts = Counter({key: self.counts[key] for key in self._chosen(list(self.counts))})
        self._rows.append(self._rows[-1] + len(keys))
        self._distinct.append(len(self.counts) * self.one_in)

    @property
    def has_repeats(self) -> bool:
        """A few very common keys may be missing from the counts, and show only as a lack of others."""
        return max(self.counts.values(), default=0) > 1 or self._distinct[-1] < 0.97 * self._rows[-1]

    @property
    def growth(self) -> float:
        """The power of the rows that the distinct keys grew with, over the second half of the file."""
        half = self._rows[-1] / 2
        at = bisect_left(self._rows, half)
        share = (half - self._rows[at - 1]) / (self._rows[at] - self._rows[at - 1])
        at_half = self._distinct[at - 1] + share * (self._distinct[at] - self._distinct[at - 1])
        return min(1, max(0, math.log2(self._distinct[-1] / at_half)))

    def _chosen(self, keys: Sequence[str]) -> Sequence[str]:
        mask = self.one_in - 1
        if mask and keys:
            # A first sieve on the hashes' low bytes, with no loop in Python, since every row comes here.
            hashes = struct.pack(f"<{len(keys)}I", *map(crc32, map(str.encode, keys)))
            keys = list(compress(keys, hashes[::4].translate(_sieve(mask & 0xFF))))
        return [key for key in keys if not crc32(key.encode()) & mask] if mask > 0xFF else keys


@cache
def _sieve(mask: int) -> bytes:
    return bytes(not byte & mask for byte in range(256))
