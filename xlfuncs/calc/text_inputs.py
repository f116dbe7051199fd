"""Names and notes, as a cell can hold them."""

import re
import unicodedata
from datetime import date

from xlfuncs.calc.inputs import Text
from xlfuncs.calc.numerals import visible
from xlfuncs.errors import quoted

# XML cannot hold these, and a terminal would obey them.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Note(Text):
    """Free text. A cell holds 32,767 UTF-16 units, and a character can take two."""

    longest = 16_000

    def read(self, value: object) -> str:
        if isinstance(value, date):
            value = value.isoformat().removesuffix("T00:00:00")
        text = UNPRINTABLE.sub("", quoted(value) if isinstance(value, bool | float) else str(value))
        if len(text) > self.longest:
            raise self.refusal(value, advice=f", which has {len(text):,}")
        return text.replace("\r\n", "\n").replace("\r", "\n").strip()

    @property
    def rule(self) -> str:  # type: ignore[override]
        return f"text of at most {self.longest:,} characters"


class Name(Note):
    longest = 255

    def read(self, value: object) -> str:
        name = " ".join(unicodedata.normalize("NFC", visible(super().read(value))).split())
        if not name:
            raise self.refusal(value, advice=", which shows nothing")
        return name
