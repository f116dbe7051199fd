"""Dates as people type them, and as a sheet counts them."""

import calendar
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta

from xlfuncs.calc.inputs import Input
from xlfuncs.calc.numerals import visible
from xlfuncs.errors import SizingError, quoted

_DAY_ZERO = date(1899, 12, 30)
_FIRST, _LAST = date(1990, 1, 1), date(2199, 12, 31)
_NAMED_MONTH = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%d%b%Y", "%Y %b %d")
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_TIME_OR_FILLER = re.compile(
    r"[t ]\d\d?:\d\d.*|(?<=\d)(st|nd|rd|th)\b|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bof\b|(?<=sep)t\b"
)


def serial(day: date) -> float:
    return float((day - _DAY_ZERO).days)


def from_serial(number: float) -> date:
    return _DAY_ZERO + timedelta(int(number))


def add_months(start: float, months: float) -> float:
    """Excel's EDATE."""
    day = from_serial(start)
    year, month = divmod(day.year * 12 + day.month - 1 + int(months), 12)
    return serial(date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1])))


class Date(Input):
    """Its value is the sheet's serial number of the day."""

    rule = "a date such as 2027-01-31"
    least, most = serial(_FIRST), serial(_LAST)

    def read(self, value: object) -> float:
        days = {day for day in _readings(value) if self.least <= day <= self.most}
        if not days:
            raise self.refusal(value)
        if len(days) > 1:
            either = " or ".join(from_serial(day).isoformat() for day in sorted(days))
            raise SizingError(f"{self.name} {quoted(value)} is ambiguous; write {either}")
        return days.pop()


def _readings(value: object) -> list[float]:
    if isinstance(value, date):
        return [serial(value.date() if isinstance(value, datetime) else value)]
    text = _TIME_OR_FILLER.sub("", unicodedata.normalize("NFKC", visible(str(value))).lower()[:100]).strip()
    if re.fullmatch(r"[0-9]{5}(\.[0-9]*)?", text):
        return [float(text[:5])]
    patterns = ["%Y %m %d", *_NAMED_MONTH, *_DAY_FIRST]
    if "." not in text:  # Where dates are written with points, the day comes first.
        patterns += _MONTH_FIRST
    if "-" in text:
        patterns.append("%y %m %d")
    if len(text) == len("20270131"):
        patterns.append("%Y%m%d")
    days = []
    for pattern in patterns:
        with suppress(ValueError):
            days.append(serial(datetime.strptime(" ".join(re.findall(r"[^\W_]+", text)), pattern).date()))
    return days
