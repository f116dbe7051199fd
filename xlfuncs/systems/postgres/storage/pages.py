"""Places rows in pages as the server does, which puts short rows back into the gaps that long ones left."""

import re
from collections.abc import Iterable
from functools import cache

from xlfuncs.systems.postgres.constants import EXTENT, LINE_POINTER, MAPPED_PAGES, PAGE, PAGE_ROOM

_ROOM = int(PAGE_ROOM.value)
_POINTER = int(LINE_POINTER.value)
_MAPPED = int(MAPPED_PAGES.value)
_MAP_STEP = 32


class Pages:
    def __init__(self, fillfactor: int = 100, *, in_bulk: bool = False) -> None:
        """`in_bulk`: pages are added in advance, and gaps are looked for only when those are used up."""
        self.visits = 0
        """How often the rows went on to another page."""
        self._reserve = int(PAGE.value) * (100 - fillfactor) // 100
        self._in_bulk = in_bulk
        self._free: list[int] = []
        self._map = bytearray()
        self._placed = self._current = self._next_search = self._in_advance = 0

    def place(self, slots: Iterable[int]) -> None:
        """A slot is a padded row with its line pointer."""
        reserve = self._reserve
        free = self._free[self._current] if self._free else -1
        for slot in slots:
            if free - reserve < slot:
                free = self._turn_page(free, slot)
            free -= slot
            self._placed += slot
        if self._free:
            self._free[self._current] = free

    @property
    def used(self) -> float:
        """The last page counts for as much as it holds, compared with the others."""
        if not self._free:
            return 0
        others, last = len(self._free) - 1, _ROOM - self._free[-1]
        return others + min(1, last / ((self._placed - last) / others if others else _ROOM - self._reserve))

    def _turn_page(self, free: int, slot: int) -> int:
        self.visits += 1
        if self._free:
            self._free[self._current] = free
            self._map[self._current] = max(0, free - _POINTER) // _MAP_STEP
            if not self._in_advance and (page := self._gap_for(slot)) is not None:
                self._current, self._next_search = page, page + 1
                return self._free[page]
        if self._in_bulk:
            self._in_advance = (self._in_advance or min(int(EXTENT.value), len(self._free) + 1)) - 1
        self._current = len(self._free)
        self._free.append(_ROOM)
        self._map.append(0)
        return _ROOM

    def _gap_for(self, slot: int) -> int | None:
        """Searches one page of the free space map, going round from the last gap that was found."""
        first = self._current - self._current % _MAPPED
        enough = _at_least(min(255, -(-(slot - _POINTER + self._reserve) // _MAP_STEP)))
        for start in (max(first, self._next_search), first):
            if found := enough.search(self._map, start, first + _MAPPED):
                return found.start()
        return None


@cache
def _at_least(category: int) -> re.Pattern[bytes]:
    return re.compile(rb"[\x%02x-\xff]" % category)
