"""Dates, sizes and counts in a sentence, as formulas: the terminal and a sheet say the same."""

from xlfuncs.calc.expression import Expr, if_, round_up
from xlfuncs.calc.formulas import absolute, chosen, date_part, first_of, joined, number_text
from xlfuncs.calc.units import DECIMAL_SIZES, GB, Unit

MONTH_NAMES = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)


def month_text(day: Expr, letters: int | None = None) -> Expr:
    names = (name[:letters] for name in MONTH_NAMES)
    return joined(chosen(date_part("MONTH", day), *names), " ", date_part("YEAR", day))


def date_text(day: Expr) -> Expr:
    return joined(date_part("DAY", day), " ", month_text(day, 3))


def when_text(day: Expr, is_exact: Expr) -> Expr:
    return if_(is_exact, joined("on ", date_text(day)), joined("in ", month_text(day)))


def size_text(amount: Expr, unit: Expr, *, up: bool = False) -> Expr:
    """With `up` it is rounded up, since whoever orders a rounded figure may order too little."""

    def in_unit(name: str, scale: int) -> Expr:
        digits = 2 if scale > GB else 1
        figure = round_up(amount / (scale / 10**digits)) / 10**digits if up else amount / scale
        return joined(number_text(figure, digits), f" {name}")

    larger_units = [
        (absolute(amount) >= scale, in_unit(name, scale))
        for name, scale in reversed(DECIMAL_SIZES.items())
        if scale > 1
    ]
    whole = joined(number_text(amount, 0), " ", unit)
    return if_(unit.equals(Unit.BYTES), first_of(larger_units, whole), whole)


def counted(number: Expr, one: str, several: str) -> Expr:
    return joined(number, if_(number.equals(1), f" {one}", f" {several}"))
