"""Tables whose rows lie together by owner, so that a formula reads only its owner's block of them.

A sum by criteria would take a sheet a pass over every job for each container and month.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, Literal, Operand, if_, is_number
from xlfuncs.calc.formulas import added, count_where, in_sheet, position_in_sorted, total, total_where
from xlfuncs.calc.row_code import RowCode
from xlfuncs.calc.spelling import Idiom, OnArrays
from xlfuncs.calc.table import BLANK, Cells, Column, Matrix, Table
from xlfuncs.calc.units import Unit

_NO_KEY = 10**9


class Block(NamedTuple):
    """Some rows of a table. A formula must not read an empty block."""

    before: Expr
    size: Expr
    ends: tuple[Expr, Expr] | None = None
    """Cells that have its first and last rows."""

    @property
    def first(self) -> Expr:
        return self.ends[0] if self.ends else self.before + 1

    @property
    def last(self) -> Expr:
        return self.ends[1] if self.ends else self.before + self.size

    def of(self, column: Column) -> Expr:
        return self._range(column.at(self.first), column.at(self.last), _part, column.cells)

    def of_grid(self, grid: Matrix, number: Expr | int) -> Expr:
        """In the grid's column of that number."""
        if isinstance(number, int):
            return self.of(grid.columns[number - 1])
        ends = grid.at(self.first, number), grid.at(self.last, number)
        return self._range(
            *ends,
            lambda before, size, columns, at: _part(before, size, columns[int(at) - 1]),
            grid.area,
            number,
        )

    def across(self, grid: Matrix) -> Expr:
        """In all of the grid's columns."""
        ends = grid.at(self.first, 1), grid.at(self.last, len(grid.columns))
        return self._range(
            *ends,
            lambda before, size, columns: Cells(chain(*(_part(before, size, each) for each in columns))),
            grid.area,
        )

    def placed_in(self, table: Table, title: str) -> "Block":
        """With cells of its own there, which keeps the formulas that read it short."""
        first, last = (
            table.add(f"{title}: its first row", self.first),
            table.add(f"{title}: its last row", self.last),
        )
        return Block(first - 1, last - first + 1, (first, last))

    def row_at(self, bound: Expr, rising: Column) -> Expr:
        """The table's number of the last row that is not over the bound."""
        return self.before + position_in_sorted(bound, self.of(rising))

    def last_up_to(self, bound: Expr, rising: Column) -> Expr:
        """As `row_at`, or 0 if the block is empty."""
        return if_(self.size > 0, self.row_at(bound, rising), 0)

    def _range(self, first: Expr, last: Expr, apply: Callable[..., Cells], *operands: Expr) -> Expr:
        return Idiom(in_sheet(":", first, last), apply, self.before, self.size, *operands)


def _part(before: float, size: float, values: Sequence[object]) -> Cells:
    return Cells(values[int(before) : int(before + size)])


def sum_over(formula: Callable[..., Expr], ranges: Sequence[Expr], *same: Operand) -> Expr:
    """The sum of `formula(*cells, *same)` over the rows of equal ranges. It may use operators only."""
    spelling = in_sheet("SUMPRODUCT", formula(*ranges, *same))
    return Idiom(spelling, _over(math.fsum, formula, len(ranges), len(same)), *ranges, *same)


def greatest_over(formula: Callable[..., Expr], ranges: Sequence[Expr], *same: Operand) -> Expr:
    """As `sum_over`, for the greatest."""
    spelling = in_sheet("MAX", formula(*ranges, *same))
    return OnArrays(spelling, _over(max, formula, len(ranges), len(same)), *ranges, *same)


def _over(
    join: Callable[[list[float]], float], formula: Callable[..., Expr], ranges: int, same: int
) -> Callable[..., float]:
    code = RowCode(lambda leaf: names[leaf] if leaf in names else Evaluation()[leaf])
    names: dict[Expr, str] = {Literal(None): code.variable() for _ in range(ranges + same)}
    row, variables = code.fold(formula(*names)), [f"{name}," for name in names.values()]
    run = code.function(
        "given",
        f"({''.join(variables[ranges:])}) = given[{ranges}:]",
        f"return [{row} for {''.join(variables[:ranges])} in zip(*given[:{ranges}])]",
    )
    return lambda *given: join(run(given))


def key_of_greatest_total(parts: Sequence[tuple[Block, Column, Column]]) -> Expr:
    """Each block has keys and amounts, which add up by key. It is 0 if no total is above 0."""
    ranges = [(rows.size > 0, rows.of(keys), rows.of(amounts)) for rows, keys, amounts in parts]
    totals = [
        added(*(if_(has, in_sheet("SUMIF", keys, own, amounts), 0) for has, keys, amounts in ranges))
        for _, own, _ in ranges
    ]
    highest = [if_(has, in_sheet("MAX", each), 0) for (has, _, _), each in zip(ranges, totals, strict=True)]
    best = in_sheet("MAX", *highest)
    # Not MATCH: a block of one row gives a single total, in which Excel finds nothing.
    keys_of_best = (
        if_(has, in_sheet("MIN", if_(each.equals(best), keys, _NO_KEY)), _NO_KEY)
        for (has, keys, _), each in zip(ranges, totals, strict=True)
    )

    def apply(*cells: Cells) -> float:
        by_key: dict[float, float] = defaultdict(float)
        for key, amount in zip(chain(*cells[::2]), chain(*cells[1::2]), strict=True):
            by_key[key] += amount
        return max(sorted(key for key in by_key if by_key[key] > 0), key=by_key.__getitem__, default=0)

    return OnArrays(
        if_(best > 0, in_sheet("MIN", *keys_of_best), 0),
        apply,
        *(each for _, *pair in ranges for each in pair),
    )


class Blocks(Table):
    """For each row of `owners`, as many rows as `sizes` says. `owner` is blank in the spare rows."""

    def __init__(self, title: str, owners: Table, sizes: Column, spare: int) -> None:
        self._sizes, live = sizes, owners.live
        owners.live = None
        self._before = owners.running(
            f"{title}: rows before its own", lambda above: if_(owners.number > 1, above + sizes.above, 0)
        )
        owners.live = live
        super().__init__(title, max(1, int(sum(sizes.value)) + spare))
        self.needed = total(sizes.cells)
        last = self._before.at(owners.height) + sizes.at(owners.height)
        self.owner = self.add(
            f"Its row in {owners.title}",
            if_(self.number <= last, position_in_sorted(self.number - 1, self._before.cells), BLANK),
        )
        self.live = self.inline(is_number(self.owner))

    def block(self, owner: Expr | None = None) -> Block:
        """Of the owner of that number. In a formula of the owners' table, none is needed."""
        if owner is None:
            return Block(self._before, self._sizes)
        return Block(self._before.at(owner), self._sizes.at(owner))


class Grouped(Blocks):
    """The rows of `source` by their owner. Each comes as often as `repeats` says, or else once."""

    def __init__(
        self, title: str, owners: Table, keys: Column, spare: int, repeats: Column | None = None
    ) -> None:
        own = (keys.cells, "=", owners.number)
        size = count_where(own) if repeats is None else total_where(repeats.cells, own)
        super().__init__(title, owners, owners.add(f"{title}: its rows", size, idle=0), spare)
        pairs = [
            (row + 1, repeat + 1)
            for owner, size in enumerate(self._sizes.value, 1)
            for row in (keys.cells.value.rows_of[owner] if size else ())
            for repeat in range(1 if repeats is None else int(repeats.value[row]))
        ]
        self.source = self.given(f"Its row in {keys.label}", [row for row, _ in pairs])
        # Each search goes on from the row last found. Sorting by SMALL would take a pass for every row.
        is_first = self.owner.differs(self.owner.above)
        found = if_(is_first, 0, self.source.above)
        rest = in_sheet(":", keys.at(found + 1), keys.at(len(keys.value)))
        source = found + in_sheet("MATCH", self.owner, rest, 0)
        if repeats is not None:
            again = self.source.equals(self.source.above)
            self.repeat = self.given(
                "Its place among those of that row", [each for _, each in pairs], Unit.COUNT
            )
            self.repeat.pieces = [(self.height, self.if_live(if_(again, self.repeat.above + 1, 1)))]
            goes_on = if_(is_first, False, self.repeat.above < repeats.at(self.source.above))
            source = if_(goes_on, self.source.above, source)
        self.source.pieces = [(self.height, self.if_live(source))]

    def copied(self, column: Column) -> Column:
        return self.add(column.label, column.at(self.source), column.unit)
