"""What a price says beside its number, as in 420 EUR/TB a month."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from xlfuncs.calc.inputs import Number
from xlfuncs.calc.units import GB, SIZES
from xlfuncs.errors import SizingError
from xlfuncs.plan.inputs import CapacityInputs

_SIGNS = "[$€£¥]|AUD|BRL|CAD|CHF|CNY|CZK|DKK|EUR|GBP|HKD|HUF|INR|JPY|MXN|NOK|NZD|PLN|SEK|SGD|USD|ZAR"
_CURRENCY = re.compile(rf"^\s*+(?:{_SIGNS})|(?:{_SIGNS})\s*+$")
_CODES = {"$": "USD AUD CAD HKD MXN NZD SGD", "€": "EUR", "£": "GBP", "¥": "JPY CNY"}
_PER = r"(?:/|\bper\b|\ban?\b)\s*+"
_PER_SIZE = re.compile(rf"{_PER}([KMGTP]i?B)\b", re.IGNORECASE)
_PER_PERIOD = re.compile(rf"(?:{_PER}|[ -])(mo|month|yr|year|annum)\b", re.IGNORECASE)
_SIZES = {name.lower(): scale for name, scale in SIZES.items()}


class Terms(NamedTuple):
    """Each is empty where the text does not say."""

    rest: str
    """The number, and whatever else was not understood."""
    currency: str
    size: str
    period: str

    def filled_from(self, others: Sequence["Terms"]) -> "Terms":
        currency, size, period = (
            next(filter(None, each), "") for each in [*zip(self, *others, strict=True)][1:]
        )
        return Terms(self.rest, currency, size, period)

    def scale(self, line: Number) -> Fraction:
        """What makes it the price of a GB, and of a month."""
        if self.period and line.name != CapacityInputs.price.name:
            raise SizingError(f"{line.name} is paid once, not each {self.period}; a rent goes under price")
        months = 12 if self.period.lower() in ("yr", "year", "annum") else 1
        return Fraction(GB, _SIZES[self.size.lower() or "gb"] * months)


def price_terms(text: str) -> Terms:
    found = []
    for pattern in (_PER_SIZE, _PER_PERIOD, _CURRENCY):
        match = pattern.search(text)
        found.append(match[match.lastindex or 0].strip() if match else "")
        text = pattern.sub("", text, count=1)
    size, period, currency = found
    return Terms(text.strip(), currency, size, period)


def same_currency(one: str, other: str) -> bool:
    codes = [set(_CODES.get(name, name.upper()).split()) for name in (one, other)]
    return not codes[0].isdisjoint(codes[1])
