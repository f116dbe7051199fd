"""The planning functions again, one run or one day at a time."""

from fractions import Fraction
from math import ceil, floor


def KEPT_BYTES(run_bytes, runs, growth_per_run=0, keep_runs=None):
    sizes = [run_bytes * (1 + Fraction(str(growth_per_run))) ** run for run in range(runs)]
    return floor(sum(sizes[-(keep_runs or runs) :]) + Fraction(1, 2))


def DAYS_TO_FULL(usable, per_day, monthly_growth=0):
    """None if it has not filled by the time that a day adds nothing."""
    day = used = 0
    while used <= usable:
        added = per_day * (1 + monthly_growth) ** (day / 30.4375)
        if used + added == used:
            return None
        day, used = day + 1, used + added
    return day


def SPACE_COST(bytes, price, months=1, buy_in=0):
    bought = ceil(Fraction(bytes) / Fraction(buy_in)) * Fraction(buy_in) if buy_in else Fraction(bytes)
    return float(bought / 10**9 * Fraction(str(price)) * months)


NUMBERS = {
    "run_bytes": (0, 10**5, 0, [100]),
    "runs": (0, 60, 0, [1]),
    "growth_per_run": (-0.1, 0.1, 3, [0]),
    "keep_runs": (1, 60, 0, []),
    "usable": (-(10**11), 10**13, 0, [0, 10**11]),
    "per_day": (10**10, 10**11, 0, []),
    "monthly_growth": (-0.02, 0.1, 3, [0]),
    "bytes": (0, 10**13, -6, [2 * 10**12]),
    "price": (0, 2, 2, [0.42]),
    "months": (0, 36, 0, [12]),
    "buy_in": (0, 2 * 10**12, -9, []),
}
