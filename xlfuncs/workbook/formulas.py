"""Excel's lookup, logic and text functions as expressions, so that each cell stores what it calculates."""

import operator
from collections.abc import Sequence
from itertools import chain
from typing import Any

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.expression import Expr, Operand, Operation, node, round_half_up

_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<=": operator.le}
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"


def numbers_in(cells: Sequence[object]) -> list[float]:
    return [cell for cell in cells if isinstance(cell, int | float)]


def all_of(*conditions: Expr) -> Expr:
    return Operation("AND", lambda *held: all(held), *conditions)


def or_zero(cell: Expr) -> Expr:
    return Operation("N", lambda value: 0 if isinstance(value, str) else value, cell)


def count(cells: Expr) -> Expr:
    return Operation("COUNT", lambda values: len(numbers_in(values)), cells)


def count_of(cells: Expr, word: str) -> Expr:
    """For our own words only: COUNTIF would read a user's name as a pattern."""
    return Operation("COUNTIF", tuple.count, cells, word)


def count_where(*tests: tuple[Expr, str, Operand]) -> Expr:
    """COUNTIFS over numbers. A test is a range, a comparison and a bound."""

    def tally(*operands: Any) -> int:
        passing = (
            [
                not isinstance(cell, str) and _COMPARISONS[sign](cell, float(criterion.removeprefix(sign)))
                for cell in cells
            ]
            for (_, sign, _), cells, criterion in zip(tests, operands[::2], operands[1::2], strict=True)
        )
        return sum(map(all, zip(*passing, strict=True)))

    pairs = (
        (cells, joined(sign, bound) if isinstance(bound, Expr) else f"{sign}{bound}")
        for cells, sign, bound in tests
    )
    return Operation("COUNTIFS", tally, *chain.from_iterable(pairs))


def rank(number: Expr, cells: Expr) -> Expr:
    return Operation(
        "RANK", lambda value, values, _: sorted(numbers_in(values)).index(value) + 1, number, cells, 1
    )


def total(cells: Expr) -> Expr:
    return Operation("SUM", lambda values: sum(numbers_in(values)), cells)


def total_where(cells: Expr, labels: Expr, word: str) -> Expr:
    def add(values: Sequence[object], words: Sequence[object], wanted: str) -> float:
        return sum(numbers_in([value for value, label in zip(values, words, strict=True) if label == wanted]))

    return Operation("SUMIFS", add, cells, labels, word)


def least(cells: Expr) -> Expr:
    return Operation("MIN", lambda values: min(numbers_in(values)), cells)


def position(number: Operand, cells: Expr) -> Expr:
    return Operation("MATCH", lambda wanted, values, _: values.index(wanted) + 1, number, cells, 0)


def item(cells: Expr, number: Expr) -> Expr:
    return Operation("INDEX", lambda values, place: values[int(place) - 1], cells, number)


def joined(*parts: Operand) -> Expr:
    def join(*values: object) -> str:
        return "".join(value if isinstance(value, str) else f"{value:.15g}" for value in values)

    return Operation("&", join, *parts)


def start_of(text: Expr, length: int) -> Expr:
    return Operation("LEFT", lambda value, size: value[:size], text, length)


# TEXT() would do for these two, but its format codes change with Excel's language.
def money_text(amount: Expr) -> Expr:
    return Operation("FIXED", lambda value, _: f"{round_half_up(value, 2):,.2f}", amount, 2)


def date_text(day: Expr) -> Expr:
    def part(name: str) -> Expr:
        return Operation(name, lambda serial: getattr(from_serial(serial), name.lower()), day)

    start = part("MONTH") * 3 - node(2)
    month = Operation("MID", lambda text, first, size: text[first - 1 :][:size], _MONTHS, start, 3)
    return joined(part("DAY"), " ", month, " ", part("YEAR"))
