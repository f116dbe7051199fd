"""Printing. Users' text reaches the terminal as text: no markup, no control characters."""

import re
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_GAP = "  "
_LONGEST_WHOLE_WORD = 10  # A date. A longer name is folded if the table would not fit otherwise.
_MOST_STYLED_ROWS = 500  # Rich takes about a second for each thousand.


def visible(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def complain(level: str, *messages: str) -> None:
    for message in messages:
        print(f"{level}: {visible(message)}", file=sys.stderr)


def print_paragraph(text: str, lead: str = "") -> None:
    """Wraps on a terminal only, so that piped output can be searched line by line."""
    if not sys.stdout.isatty():
        print(lead + visible(text))
        return
    wrapper = textwrap.TextWrapper(
        _room(), lead, " " * len(lead), break_long_words=False, break_on_hyphens=False
    )
    print(wrapper.fill(visible(text)))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Collection[str] = ()) -> None:
    """On a terminal, text wraps to fit. A `numeric` column never does: half a number is a wrong number."""
    cells = [[visible(cell) for cell in row] for row in (header, *rows)]
    right = [title in numeric for title in header]
    columns = list(zip(*cells, strict=True))
    widths = [max(map(_width, column)) for column in columns]
    room = _room() - len(_GAP) * (len(header) - 1)
    if not sys.stdout.isatty() or (len(rows) > _MOST_STYLED_ROWS and sum(widths) <= room):
        _print_plain(cells, widths, right)
        return
    least = list(map(_least_width, columns, right))
    if sum(least) > room:
        _print_records(cells)
        return
    while sum(widths) > room:
        widths[max(range(len(widths)), key=lambda at: widths[at] - least[at])] -= 1
    _print_styled(cells, widths, right)


def _room() -> int:
    return shutil.get_terminal_size().columns - 1  # A Windows console wraps at its last column.


def _least_width(column: Sequence[str], numeric: bool) -> int:
    title, *cells = column
    words = " ".join([title] if numeric else column).split()
    longest_word = min(max(map(_width, words), default=1), _LONGEST_WHOLE_WORD)
    return max([longest_word, *map(_width, cells)]) if numeric else longest_word


def _print_plain(cells: list[list[str]], widths: list[int], right: list[bool]) -> None:
    for row in (cells[0], ["-" * width for width in widths], *cells[1:]):
        padded = (
            " " * (width - _width(cell)) + cell if to_right else cell + " " * (width - _width(cell))
            for cell, width, to_right in zip(row, widths, right, strict=True)
        )
        print(_GAP.join(padded).rstrip())


def _print_styled(cells: list[list[str]], widths: list[int], right: list[bool]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # With the box's own space between columns, this padding makes the gap.
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for title, width, to_right in zip(cells[0], widths, right, strict=True):
        table.add_column(Text(title), width=width, justify="right" if to_right else "left", overflow="fold")
    for row in cells[1:]:
        table.add_row(*map(Text, row))
    Console(width=_room(), height=len(cells)).print(table, crop=False)


def _print_records(cells: list[list[str]]) -> None:
    """For a terminal too narrow for the columns: each row as a paragraph."""
    (_, *titles), *rows = cells
    for name, *row in rows:
        print_paragraph(name)
        pairs = zip(titles, row, strict=True)
        print_paragraph(
            "; ".join(f"{title}: {cell}" if title else cell for title, cell in pairs if cell), _GAP
        )


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yields `report(task, done, total)`, which draws a bar when standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda task, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        line = bar.add_task("", total=None)
        yield lambda task, done, total: bar.update(
            line, description=visible(task), completed=done, total=total
        )
