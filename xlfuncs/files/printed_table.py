"""A table in a tool's output: delimited, or in columns over a line of dashes."""

import csv
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from xlfuncs.errors import FileError

_HEADING_WITHIN = 500
_LONGEST_HEADING = 5000
_DASHES = re.compile(r"\s*+-{2,}+(?:\s++-++)++\s*+")
_WORD = re.compile(r"\S+")


class PrintedTable(NamedTuple):
    line: int
    headings: list[str]
    rows: Iterator[tuple[int, list[str]]]
    """Each line after the headings, by its number, with a cell for each heading."""
    delimited: bool


def find_table(text: str, is_heading: Callable[[list[str]], bool]) -> PrintedTable | None:
    lines = text.splitlines()
    for at, line in enumerate(lines[:_HEADING_WITHIN]):
        if len(line) > _LONGEST_HEADING:
            continue
        underlined = at + 1 < len(lines) and _DASHES.fullmatch(lines[at + 1])
        for split in [_by_columns(lines[at + 1])] if underlined else map(_by_separator, ",;\t|"):
            if is_heading(headings := split(line)):
                return PrintedTable(at + 1, headings, _rows(lines, at, split), not underlined)
    return None


def _rows(
    lines: Sequence[str], at: int, split: Callable[[str], list[str]]
) -> Iterator[tuple[int, list[str]]]:
    headings = split(lines[at])
    for number, line in enumerate(lines[at + 1 :], at + 2):
        try:
            cells = split(line)
        except csv.Error as error:
            raise FileError(f"line {number}: is not a row that can be read ({error})") from None
        if any(cells[len(headings) :]):
            raise FileError(f"line {number}: has more cells than headings; put numbers like 1,000 in quotes")
        if cells != headings and line.strip(" \t-,;|\x1a"):
            yield number, [*cells, *[""] * len(headings)][: len(headings)]


def _by_separator(separator: str) -> Callable[[str], list[str]]:
    return lambda line: [
        cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    ]


def _by_columns(dashes: str) -> Callable[[str], list[str]]:
    """Text may run on to the right of its dashes, and a number may start to the left of them."""
    starts, ends = zip(*(run.span() for run in _WORD.finditer(dashes)), strict=True)

    def split(line: str) -> list[str]:
        words: list[list[str]] = [[] for _ in starts]
        for word in _WORD.finditer(line):
            column = max(bisect_right(starts, word.end() - 1) - 1, 0)
            if word.start() >= ends[column] and word[0][0].isdigit() and column + 1 < len(starts):
                column += 1
            words[column].append(word[0])
        return [" ".join(cell) for cell in words]

    return split
