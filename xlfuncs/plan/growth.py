"""The arithmetic that the forecast shares with the planning functions."""

from xlfuncs.calc.expression import Expr, Operand, if_, node, round_up
from xlfuncs.calc.units import GB, MONTH_DAYS


def grown(monthly_growth: Expr, days: Operand) -> Expr:
    """The factor by which a volume grows in so many days."""
    return (monthly_growth + 1) ** (node(days) / MONTH_DAYS)


def runs_worth(ratio: Expr, runs: Expr) -> Expr:
    """What so many runs keep, in units of the first, when each is `ratio` times the one before."""
    return if_(ratio.equals(1), runs, (ratio**runs - 1) / (ratio - 1))


def whole_units(amount: Expr, buy_in: Expr) -> Expr:
    """Rounded up to what can be bought. A `buy_in` of 0 is any amount."""
    return if_(buy_in > 0, round_up(amount / buy_in) * buy_in, amount)


def cost_of(size: Expr, price: Expr) -> Expr:
    return size / GB * price
