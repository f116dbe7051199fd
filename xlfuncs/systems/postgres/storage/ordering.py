"""Turns an index's keys into values that Python sorts as the server does, and quickly.

Text sorts by its bytes, as in the C collation. So do dates, which is right for ISO 8601.
"""

import math
import struct
from collections.abc import Collection, Sequence
from itertools import repeat
from typing import Any

from xlfuncs.systems.postgres.copy.formats import NULL
from xlfuncs.systems.postgres.ddl.tables import PgColumn

SEPARATOR = "\0"
"""Between the columns of a key. No value has it, and it sorts before all that they have."""

_DIGITS = 19
_COMPLEMENT = bytes(range(255, -1, -1))
_ALL_BITS, _SIGN_BIT = 2**64 - 1, 2**63


def joined(columns: Sequence[Sequence[str]]) -> Sequence[str]:
    return columns[0] if len(columns) == 1 else list(map(SEPARATOR.join, zip(*columns, strict=True)))


def sortable(
    columns: Sequence[PgColumn], values: Sequence[Sequence[str]], descending: Collection[str]
) -> Sequence[Any]:
    """Numbers for a key of one number, and otherwise text, which compares faster than tuples."""
    if len(columns) == 1 and (kind := columns[0].type.number):
        numbers = _numbers(kind, values[0])
        return [-each for each in numbers] if descending else numbers
    parts = []
    for column, texts in zip(columns, values, strict=True):
        if column.type.number:
            texts = _padded_integers(texts) if column.type.number is int else _float_bits(texts)
        parts.append(_reversed(texts) if column.name in descending else texts)
    return joined(parts)


def first_column(key: str) -> str:
    return key.partition(SEPARATOR)[0]


def _numbers(kind: type[int] | type[float], texts: Sequence[str]) -> list[float]:
    if NULL in texts:
        numbers = [math.inf if text == NULL else kind(text) for text in texts]
    else:
        numbers = list(map(kind, texts))
    if kind is float and math.isnan(sum(numbers)):
        return [math.inf if math.isnan(each) else each for each in numbers]
    return numbers


def _padded_integers(texts: Sequence[str]) -> list[str]:
    if "-" not in (together := "".join(texts)) and NULL not in together:
        return list(map(str.zfill, texts, repeat(_DIGITS)))
    return [
        text if text == NULL else f"-{10**_DIGITS + int(text)}" if "-" in text else text.zfill(_DIGITS)
        for text in texts
    ]


def _float_bits(texts: Sequence[str]) -> list[str]:
    bits = struct.unpack(f"{len(texts)}Q", struct.pack(f"{len(texts)}d", *_numbers(float, texts)))
    return [f"{each ^ (_ALL_BITS if each & _SIGN_BIT else _SIGN_BIT):016x}" for each in bits]


def _reversed(texts: Sequence[str]) -> list[str]:
    return [(text + SEPARATOR).encode().translate(_COMPLEMENT).decode("latin-1") for text in texts]
