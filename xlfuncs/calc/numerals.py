"""Numbers as people type them: 1,500,000, 1.500.000, 1 500 000, 1,5, 1.5E+06, 1%, 1.5 TiB."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_NUMERAL = re.compile(r"([+-]?) ?([0-9.,][0-9.,' ]*?)(e[+-]?[0-9]{1,3})? ?(%|[a-z]*)", re.IGNORECASE)
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{group}' ])[0-9]{{3}}(?:\1[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})(?:[{mark}][0-9]*)?"  # Lakhs and crores.
    )
    for mark, group in ((".", ","), (",", "."))
}
_TYPOGRAPHY = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)
_LONGEST = 100
_INVISIBLE = re.compile(
    r"""[\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff]
      # Joiners count only beside Latin letters: other scripts and emoji need them.
      | (?<![^\0-\u024f]) [\u200c\u200d]++ | [\u200c\u200d]++ (?![^\0-\u024f])""",
    re.VERBOSE,
)


class Numeral(NamedTuple):
    """`readings` has the number under each decimal mark that makes sense of it."""

    readings: dict[str, Decimal]
    suffix: str

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def visible(text: str) -> str:
    """Without the characters that take no space, which text copied from a web page or a mail brings along."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


@lru_cache(maxsize=1024)
def parse_numeral(text: str) -> Numeral | None:
    text = " ".join(unicodedata.normalize("NFKC", visible(text)).translate(_TYPOGRAPHY).split())
    match = _NUMERAL.fullmatch(text) if len(text) <= _LONGEST else None
    if not match or not match[2].strip(".,' "):
        return None
    sign, digits, exponent, suffix = match.groups("")
    readings = {
        mark: Decimal(sign + re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".") + exponent)
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(digits) and (mark == "." or digits.count(",") < 2)
    }
    if exponent and len(readings) > 1:  # 1.500E+06: nobody groups the digits of a mantissa.
        readings = {mark: number for mark, number in readings.items() if mark in digits} or readings
    return Numeral(readings, suffix) if readings else None
