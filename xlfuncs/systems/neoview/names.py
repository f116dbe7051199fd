"""Finds names that may mean the same table or view, without comparing each with each."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, TypeVar

Name = tuple[str, ...]
T = TypeVar("T")


class NameIndex(Generic[T]):
    """Two names match where they agree in all the parts that both give, from the right."""

    def __init__(self) -> None:
        self._whole: defaultdict[Name, list[T]] = defaultdict(list)
        self._by_ending: defaultdict[Name, list[T]] = defaultdict(list)

    def add(self, name: Name, entry: T) -> None:
        self._whole[name].append(entry)
        for start in range(len(name)):
            self._by_ending[name[start:]].append(entry)

    def matching(self, name: Name) -> Iterator[T]:
        yield from self._by_ending.get(name, ())
        for start in range(1, len(name)):
            yield from self._whole.get(name[start:], ())
