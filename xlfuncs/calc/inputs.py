"""The kinds of input, and the rule that each holds its values to."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any, TypeAlias

from xlfuncs.calc.expression import Value
from xlfuncs.calc.model import Line
from xlfuncs.calc.numerals import Numeral, parse_numeral, visible
from xlfuncs.calc.units import SHORT_SIZES, TOO_LARGE, Unit, scale_of
from xlfuncs.errors import NO_ANSWER, OUT_OF_RANGE, WRONG_KIND, SizingError, did_you_mean, quoted

Amount: TypeAlias = float | str
"""A number, or text such as "1,500,000", "1%" or "40 KiB"."""
YesNo: TypeAlias = bool | int | str
"""True or False, "yes" or "no", 1 or 0."""

_FLAGS = dict.fromkeys(("true", "yes", "y"), True) | dict.fromkeys(("false", "no", "n"), False)
# A CSV file holds a flag in the language of the Excel that saved it.
_FLAGS |= dict.fromkeys(("wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"), True)
_FLAGS |= dict.fromkeys(("sant", "sann", "sand", "tosi", "prawda", "ja", "oui", "sí", "si"), True)
_FLAGS |= dict.fromkeys(("falsch", "faux", "falso", "onwaar"), False)
_FLAGS |= dict.fromkeys(("falskt", "usann", "falsk", "epätosi", "fałsz", "nein", "nee", "non"), False)


def is_blank(value: object) -> bool:
    if not isinstance(value, str):
        return value is None
    return not value or (not value[0].isalnum() and not visible(value).strip())


@lru_cache(maxsize=4096)
def normalised(word: str) -> str:
    """A word without its case, spacing and punctuation: "Using Bytes" is using_bytes."""
    return re.sub(r"[\s_.:-]", "", unicodedata.normalize("NFKC", visible(word))).casefold()


class Input(Line):
    rule: str

    def __init__(self, label: str, unit: Unit, default: Value | None = None, assumes: str = "") -> None:
        super().__init__(label, unit, assumes=assumes)
        self.default = default

    def read(self, value: object) -> Value:
        """The value as the arithmetic takes it, or a SizingError that names the rule."""
        raise NotImplementedError

    def takes_as_is(self, column: Sequence[Any]) -> bool:
        """Whether a whole column is valid already, so that no cell needs reading on its own."""
        return False

    def refusal(self, value: object, code: str = WRONG_KIND, advice: str = "") -> SizingError:
        return SizingError(f"{self.name} must be {self.rule}, not {quoted(value)}{advice}", code)

    @property
    def help(self) -> str:
        return f"{self.label}: {self.rule}."


class Number(Input):
    whole = False

    def __init__(
        self,
        label: str,
        unit: Unit,
        default: float | None = None,
        assumes: str = "",
        *,
        least: float = 0,
        most: float = math.inf,
        words: tuple[str, ...] = (),
    ) -> None:
        """`words` may stand in place of a number."""
        super().__init__(label, unit, default, assumes)
        self.least = least
        self.most = most
        self.words = words
        kind = "a whole number" if self.whole else "a number"
        kind += " of bytes" if unit is Unit.BYTES else ""
        if unit is Unit.SHARE:
            self.rule = f"a percentage from {least:.0%} to {most:.0%}"
        elif least <= -TOO_LARGE:
            self.rule = f"{kind}, {most:g} or less" if most < math.inf else kind
        else:
            self.rule = (
                f"{kind} from {least:g} to {most:g}" if most < math.inf else f"{kind}, {least:g} or more"
            )
        if words:
            self.rule += f", or {'one of ' if words[1:] else ''}{', '.join(words)}"

    def read(self, value: object) -> Any:
        """A float, or one of its words."""
        return self.word(value) or self.number(value)

    def word(self, value: object) -> str | None:
        typed = normalised(value) if self.words and isinstance(value, str) else None
        return next((word for word in self.words if normalised(word) == typed), None) if typed else None

    def number(self, value: object) -> float:
        if isinstance(value, str):
            return self.read_numeral(value, parse_numeral(value))
        if isinstance(value, bool) or not isinstance(value, float | int | Real | Decimal):
            raise self.refusal(value)
        return self._in_range(value, value)

    def read_numeral(self, text: str, numeral: Numeral | None, decimal_mark: str | None = None) -> float:
        """With no `decimal_mark` a point is one, and a comma before three digits groups only a count."""
        if not numeral:
            raise self.refusal(text, advice=did_you_mean(text, self.words) if self.words else "")
        if numeral.ambiguous and not decimal_mark and "," in text and (numeral.suffix or not self.whole):
            raise self.ambiguity(text, numeral)
        number = numeral.readings.get(decimal_mark or ".", next(iter(numeral.readings.values())))
        if (
            numeral.ambiguous
            and self.whole
            and not numeral.suffix
            and number == min(numeral.readings.values(), key=abs)
        ):
            raise self.ambiguity(text, numeral)  # 250.000 is an odd way to write a count of 250.
        scale = scale_of(numeral.suffix, self.unit)
        # 500G is a printed size, in powers of 1024. Whoever types 500 G may mean either.
        is_doubtful = (
            self.unit is Unit.BYTES and numeral.suffix.lower() in SHORT_SIZES and " " in text.strip()
        )
        if scale is None or is_doubtful:
            sizes = "; the units are B, KB, MB, GB, TB, PB and KiB, MiB, GiB, TiB, PiB"
            raise self.refusal(text, advice=sizes if self.unit is Unit.BYTES else "")
        if self.unit is Unit.FACTOR and numeral.suffix == "%" and "+" in text:
            raise self.refusal(text, advice="; for 30% more, write 1.3")
        number = number * scale.numerator / scale.denominator
        # Part of a byte takes a whole one, and so does part of a day.
        rounds_up = numeral.suffix and (self.unit is Unit.BYTES or (self.unit is Unit.DAYS and scale != 1))
        if self.whole and rounds_up and (number > 0 or self.least < 0):
            number = Decimal(math.ceil(number))
        return self._in_range(number, text)

    def ambiguity(self, text: str, numeral: Numeral) -> SizingError:
        small, large = (f"{number.normalize():f}" for number in sorted(numeral.readings.values(), key=abs))
        clear = small + "0" if len(small.partition(".")[2]) == 3 else small
        unit = f" {numeral.suffix}".rstrip()
        return SizingError(f"{self.name} {quoted(text)} is ambiguous; write {large}{unit} or {clear}{unit}")

    def check_bare_share(self, share: float) -> None:
        """A 2 with no % sign may mean 2% or 200%."""
        if abs(share) > 1:
            raise SizingError(f"{self.name} {share:g} is ambiguous; write it with a % sign, as in 20%")

    def _in_range(self, number: Any, given: object) -> float:
        if number != number:
            raise self.refusal(given, OUT_OF_RANGE)
        if number >= TOO_LARGE or (number <= -TOO_LARGE and self.least <= -TOO_LARGE):
            raise self.refusal(given, OUT_OF_RANGE, "; a spreadsheet holds only 15 digits")
        if not self.least <= (amount := float(max(number, -TOO_LARGE))) <= self.most:
            raise self.refusal(given, OUT_OF_RANGE)
        if self.whole and amount % 1:
            # A sheet shows 100 * 1.1 as 110, and so it counts as whole.
            amount = float(f"{amount:.15g}")
            if amount % 1:
                raise self.refusal(given, OUT_OF_RANGE)
        return amount

    def takes_as_is(self, column: Sequence[Any]) -> bool:
        try:
            plain = all(map(float.is_integer, column)) if self.whole else set(map(type, column)) == {float}
        except TypeError:  # A cell is not a float.
            return False
        if not plain or not min(column) >= max(self.least, 0):
            return False
        # No cell is negative, so a small sum spares a search for the largest.
        most, total = min(self.most, TOO_LARGE - 1), sum(column)
        return bool(total <= most or (math.isfinite(total) and max(column) <= most))


class Whole(Number):
    whole = True


class Series(Input):
    """Numbers in order, which a function takes all at once. Blanks may stand before and after them."""

    def __init__(self, label: str, unit: Unit, fewest: int) -> None:
        super().__init__(label, unit)
        self.fewest = fewest
        self.element = Number(label, unit)
        self.rule = f"a row or column of {fewest} numbers or more, with no gap"

    def read(self, value: object) -> Any:
        """A tuple of floats."""
        cells = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        filled = [at for at, cell in enumerate(cells) if not is_blank(cell)]
        self.element.name = f"each of {self.name}"
        numbers = tuple(self.element.number(cells[at]) for at in filled)
        if not filled or filled[-1] - filled[0] >= len(filled):
            raise SizingError(f"{self.name} must be {self.rule}, but has a blank")
        if len(numbers) < self.fewest:
            raise SizingError(f"{self.name} must be {self.rule}, but has {len(numbers)}", NO_ANSWER)
        return numbers


class Choice(Input):
    def __init__(
        self, label: str, options: tuple[Value, ...], default: Value | None = None, unit: Unit = Unit.NONE
    ) -> None:
        super().__init__(label, unit, default)
        self.options = options
        self.rule = f"{', '.join(map(str, options[:-1]))} or {options[-1]}"
        self._by_spelling = {normalised(option): option for option in options if isinstance(option, str)}

    def read(self, value: object) -> Value:
        if self._by_spelling and isinstance(value, str):
            if normalised(value) in self._by_spelling:
                return self._by_spelling[normalised(value)]
            raise self.refusal(value, advice=did_you_mean(value, self._by_spelling.values()))
        number = _small_number(value, self.unit)
        if number is None or number not in self.options:
            raise self.refusal(value)
        return number


class Flag(Input):
    rule = "yes or no (or TRUE or FALSE, or 1 or 0)"

    def __init__(self, label: str, default: bool | None, assumes: str = "") -> None:
        super().__init__(label, Unit.FLAG, default, assumes)

    def read(self, value: object) -> bool:
        if isinstance(value, bool):
            return value
        if isinstance(value, str) and normalised(value) in _FLAGS:
            return _FLAGS[normalised(value)]
        if (number := _small_number(value, self.unit)) in (0, 1):
            return bool(number)
        raise self.refusal(value)


class Text(Input):
    rule = "text"

    def __init__(self, label: str, default: str | None = None) -> None:
        super().__init__(label, Unit.NONE, default)

    def read(self, value: object) -> str:
        if not isinstance(value, str):
            raise self.refusal(value)
        return value

    @property
    def help(self) -> str:
        return f"{self.label}."


def _small_number(value: object, unit: Unit) -> float | None:
    if isinstance(value, str):
        numeral = parse_numeral(value)
        if not numeral or numeral.ambiguous or numeral.suffix.lower() not in ("", unit.lower()):
            return None
        value = next(iter(numeral.readings.values()))
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        return None
    number: Any = value
    return float(number) if number == number and abs(number) < TOO_LARGE else None
