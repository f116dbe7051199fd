"""What a cell's number format shows beside its digits."""

import re
from functools import cache

from xlfuncs.files.tables.grid import Labelled, Percent

_LITERAL = re.compile(r'"[^"]*"|\\.|[$€£¥]')
_CURRENCY_CODE = re.compile(r"\[\$([^]-]*)[^]]*]")
_PERCENT = 0.01


def as_shown(number: float, number_format: str) -> float:
    label, divisor = label_and_divisor(number_format)
    if divisor == _PERCENT:
        return Percent(number)
    if not label and divisor == 1:
        return number
    labelled = Labelled(number)
    labelled.label, labelled.divisor = label, divisor
    return labelled


@cache
def label_and_divisor(number_format: str) -> tuple[str, float]:
    """The words that a format adds, and what it divides by: 1,000 for each comma after the digits."""
    sections = re.sub(r"\[.*?]|[_*].", "", _CURRENCY_CODE.sub(r'"\1"', number_format)).split(";")
    section = next(
        (each for each in sections if re.search("[0#?]|General", _LITERAL.sub("", each))), sections[0]
    )
    codes = _LITERAL.sub("", section)
    if "%" in codes:
        return "%", _PERCENT
    literals = "".join(_LITERAL.findall(section)).replace("\\", "")
    commas = re.search(r"[0#](,+)(?![,0#?])", codes)
    label = " ".join(re.findall(r"[^\W\d]+|[%/$€£¥]", literals)).strip("/ ")
    return label, 1000 ** len(commas[1]) if commas else 1
