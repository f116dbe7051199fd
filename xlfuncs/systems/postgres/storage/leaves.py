"""Follows the leaf pages of an index that is kept during the load, to see how full its splits leave them.

What happens in a leaf depends on its own range of keys alone. So past a few hundred leaves we follow only a
random few, each of which stands for as many as its weight.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import accumulate
from random import Random
from typing import Any

from xlfuncs.systems.postgres.storage.keys import POINTER, merged_bytes
from xlfuncs.systems.postgres.storage.ordering import first_column

_ROOM = 8148
_LONGEST_LIST = 1352
_SINGLE_VALUE_FILL = 0.96
_LEEWAY = 0.05
"""How far from its aim a split may be, if the keys differ there in an earlier column."""
_SPLIT_RECORD, _MERGE_RECORD = 200, 56
_MOST_LEAVES = 256
_MOST_PASSED_OVER = 100_000
_BUSY_SPLITS = 3


@dataclass(slots=True, eq=False)
class _Leaf:
    counts: dict[Any, int] = field(default_factory=dict)
    size: int = 0
    weight: float = 1
    recent_splits: int = 0


class Leaves:
    def __init__(self, entry: int, fillfactor: int, *, merges: bool, groups_reach: int) -> None:
        """Where splits may follow ascending groups of keys, `groups_reach` is half a heap page's rows."""
        self.weighted_inserts = self.weighted_wal = 0.0
        self.passed_over: set[str] = set()
        """Values of the first column whose keys reach no leaf that we follow."""
        self._batch: Sequence[Any] = ()
        self._batch_reach = 0
        self._entry = entry
        self._fill = fillfactor / 100
        self._merges = merges
        self._groups_reach = groups_reach
        self._bytes_of = cache(partial(merged_bytes, entry=entry, longest_list=_LONGEST_LIST * merges))
        self._bounds: list[Any] = []
        self._leaves: list[_Leaf | None] = [_Leaf()]
        self._followed = 1
        self._limit = _MOST_LEAVES
        self._least_weight = 1
        self._random = Random(0)

    def add(self, keys: Sequence[Any], firsts: Sequence[str], rows: int) -> None:
        """`firsts` are the keys' first columns as written, and `rows` counts those passed over too."""
        bounds, leaves = self._bounds, self._leaves
        slot, room = self._entry + POINTER, _ROOM - self._entry
        self._batch, self._batch_reach = keys, round(self._groups_reach * len(keys) / rows)
        learning = len(self.passed_over) < _MOST_PASSED_OVER
        weighted = 0.0
        for key, first in zip(keys, firsts, strict=True):
            if leaf := leaves[bisect_right(bounds, key)]:
                counts = leaf.counts
                counts[key] = counts.get(key, 0) + 1
                leaf.size += slot
                weighted += leaf.weight
                if leaf.size > room:
                    self._make_room(leaf, key)
            elif learning and not self._follows_its_group(key):
                self.passed_over.add(first)
        self.weighted_inserts += weighted
        if self._followed > self._limit:
            self._follow_fewer()

    def is_at_the_end(self, key: Any) -> bool:
        return bisect_right(self._bounds, key) == len(self._bounds)

    def skip_to(self, key: Any, weight: float) -> None:
        """Follows no leaf from the last one up to this key. The leaves after it have this weight."""
        if self._bounds and not self._leaves[-2]:
            self._bounds.pop()
            self._leaves.pop()
        self._bounds.append(key)
        self._leaves[-1:] = [None, _Leaf(weight=weight)]

    def pages_and_bytes(self, longest_list: int) -> tuple[float, float]:
        """The leaves but the last, which is still filling, and what their keys would take if built."""
        built = cache(partial(merged_bytes, entry=self._entry, longest_list=longest_list))
        leaves = [leaf for leaf in self._leaves[:-1] if leaf]
        return (
            sum(leaf.weight for leaf in leaves),
            sum(leaf.weight * sum(map(built, leaf.counts.values())) for leaf in leaves),
        )

    def _follows_its_group(self, key: Any) -> bool:
        """Whether a leaf that we follow could get another key with the same first column."""
        if not isinstance(key, str) or (first := first_column(key)) == key:
            return False
        return bisect_right(self._bounds, first) != bisect_right(self._bounds, first + "\1")

    def _make_room(self, leaf: _Leaf, key: Any) -> None:
        if self._merges and (size := sum(map(self._bytes_of, leaf.counts.values()))) < leaf.size:
            leaf.size = size
            self.weighted_wal += leaf.weight * _MERGE_RECORD
            if size <= _ROOM - self._entry:
                return
        place = bisect_right(self._bounds, key)
        if len(leaf.counts) == 1:
            moved = {key: max(1, round(leaf.counts[key] * (1 - _SINGLE_VALUE_FILL)))}
            leaf.counts[key] -= moved[key]
        else:
            ordered = sorted(leaf.counts)
            cut = self._cut(leaf, ordered, key, is_last=place == len(self._bounds))
            moved = {each: leaf.counts.pop(each) for each in ordered[cut:]}
        right = _Leaf(moved, sum(map(self._bytes_of, moved.values())), leaf.weight)
        leaf.size -= right.size
        splits, leaf.recent_splits = leaf.recent_splits + 1, 0
        (right if key in moved else leaf).recent_splits = splits
        self._bounds.insert(place, next(iter(moved)))
        self._leaves.insert(place + 1, right)
        self._followed += 1
        self.weighted_wal += leaf.weight * (_SPLIT_RECORD + right.size)

    def _cut(self, leaf: _Leaf, ordered: list[Any], key: Any, *, is_last: bool) -> int:
        """How many of its keys a full leaf keeps."""
        ends = list(accumulate(map(self._bytes_of, map(leaf.counts.__getitem__, ordered))))
        total = ends.pop()
        share = self._fill if is_last else 0.5
        if self._groups_reach and not is_last and (at := self._ends_a_group(leaf, ordered, key)):
            if at / len(ordered) <= self._fill:
                return at + 1
            share = self._fill
        aim = total * share
        near = bisect_left(ends, aim)
        cuts = range(max(near - 1, 0), min(near + 1, len(ends)))
        if isinstance(key, str) and first_column(ordered[0]) != first_column(ordered[-1]) != ordered[-1]:
            within = range(
                bisect_left(ends, aim - _LEEWAY * total), bisect_right(ends, aim + _LEEWAY * total)
            )
            if between_groups := [
                at for at in within if first_column(ordered[at]) != first_column(ordered[at + 1])
            ]:
                return 1 + min(between_groups, key=lambda at: abs(ends[at] - aim))
        return 1 + min(cuts, key=lambda at: abs(ends[at] - aim))

    def _ends_a_group(self, leaf: _Leaf, ordered: list[Any], key: Any) -> int:
        """The new key's place, if it seems to be the latest of an ascending run such as (sensor, time)."""
        at = bisect_left(ordered, key)
        if not at or first_column(ordered[at - 1]) != first_column(key) or max(leaf.counts.values()) > 1:
            return 0
        row = self._batch.index(key)
        just_before = ordered[at - 1] in self._batch[max(row - self._batch_reach, 0) : row]
        return at if just_before or at == len(ordered) - 1 else 0

    def _follow_fewer(self) -> None:
        self._least_weight *= 2
        bounds: list[Any] = []
        leaves: list[_Leaf | None] = []
        for bound, leaf in zip([None, *self._bounds], self._leaves, strict=True):
            # A few busy leaves may be making most of the index, so they are not left to chance.
            if leaf and leaf is not self._leaves[-1] and leaf.recent_splits < _BUSY_SPLITS:
                stays = self._random.random() * self._least_weight < leaf.weight
                leaf.weight = max(leaf.weight, self._least_weight)
                leaf = leaf if stays else None
            if leaf:
                leaf.recent_splits = 0
            if leaf or not leaves or leaves[-1]:
                bounds.append(bound)
                leaves.append(leaf)
        self._bounds, self._leaves = bounds[1:], leaves
        self._followed = sum(map(bool, leaves))
        self._limit = max(_MOST_LEAVES, self._followed * 3 // 2)
