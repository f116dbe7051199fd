"""Rows of a CSV file with too many fields, or too few.

A stray separator moves every later value into the wrong column, where it may well be valid.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, starmap

from xlfuncs.calc.inputs import Number, is_blank
from xlfuncs.files.tables.grid import Row
from xlfuncs.joblist.columns import vocabulary
from xlfuncs.joblist.plan_table import PlanTable

_FIRST_DIGITS = re.compile(r"-?\d{1,3}")
_THREE_DIGITS = re.compile(r"\d{3}\b")


def miscounted_rows(table: PlanTable) -> Iterator[str]:
    separator, width = table.grid.separator, len(table.header.cells)
    if not separator or not table.rows:
        return
    all_trail = all(len(row.cells) == width + 1 for row in table.rows) and not all(
        separator == "," and any(starmap(_may_be_one_number, pairwise(row.cells))) for row in table.rows
    )
    number_columns = _number_columns(table) if separator == "," else []
    for row in table.rows:
        if len(row.cells) > width and not (all_trail and is_blank(row.cells[-1])):
            yield (
                f"{table.place(row)}: has {len(row.cells)} fields, but the header has {width}; "
                f"put quotes round any value that holds {separator!r}"
            )
        elif number := _split_number(row, number_columns):
            yield f"{table.place(row)}: {number} is two fields; put quotes round a number that holds ','"
    *earlier, last = table.rows
    if (
        table.grid.ends_mid_line
        and len(last.cells) < width
        and all(len(row.cells) >= width for row in earlier)
    ):
        yield (
            f"{table.place(last)}: stops after {len(last.cells)} of {width} fields, as a truncated file "
            "does; if it is whole, end it with a line break"
        )


def _number_columns(table: PlanTable) -> list[int]:
    lines = vocabulary().inputs[table.kind]
    return sorted(at for name, at in table.positions.items() if isinstance(lines.get(name), Number))


def _split_number(row: Row, number_columns: list[int]) -> str:
    """An unquoted 1,050 shows by its leading zero. Before a column of codes, only 000 is sure."""
    for at in number_columns:
        left, right = str(row.cell(at)), str(row.cell(at + 1))
        if right.startswith("0" if at + 1 in number_columns else "000") and _may_be_one_number(left, right):
            return f"{left},{right}"
    return ""


def _may_be_one_number(left: object, right: object) -> bool:
    return bool(_FIRST_DIGITS.fullmatch(str(left)) and _THREE_DIGITS.match(str(right)))
