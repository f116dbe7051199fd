"""The bytes that a value of variable length is stored as, after its length header.

Long values are compressed, so their content counts as well as their length. Each encoder raises ValueError
for text that is not of its type.
"""

import json
import re
import struct
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

Encoder = Callable[[str], bytes]

_MOST_DIGITS = 131_072
_EXACT = Context(prec=2 * _MOST_DIGITS, rounding=ROUND_HALF_UP)
_ELEMENT = re.compile(r'"((?:[^"\\]++|\\.)*+)"|([^\s,{}"][^,{}]*+)', re.DOTALL)
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_OCTET = re.compile(rb"\\(?:([0-3][0-7]{2})|\\)")
_LEXEME = re.compile(r"(?:'((?:[^']|'')*+)'|([^\s:']++))(?::(\S++))?")

_STRING, _NUMBER, _CONTAINER = 0, 1, 5
_CONSTANTS: dict[object, int] = {False: 2, True: 3, None: 4}
_OFFSET_STRIDE = 32


class _Number(str):
    """A JSON number, as it is written."""


_parse_json = json.JSONDecoder(parse_float=_Number, parse_int=_Number).decode


def padded(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


@lru_cache(maxsize=8192)
def numeric(text: str, scale: int | None = None) -> bytes:
    """Groups of four digits on either side of the point, less those that are 0 at either end."""
    whole, _, fraction = text.lstrip("+-").partition(".")
    if not (whole + fraction).isdigit() or (scale is not None and len(fraction) > scale):
        number = Decimal(text).copy_abs()
        if not number.is_finite():
            return b"\0\xc0"
        if abs(number.adjusted()) >= _MOST_DIGITS:
            raise ValueError(text)
        if scale is not None:
            number = number.quantize(Decimal(1).scaleb(-scale), context=_EXACT)
        whole, _, fraction = f"{number:f}".partition(".")
    shown = len(fraction) if scale is None else max(scale, 0)
    digits = "0" * (-len(whole) % 4) + whole + fraction + "000"
    first, end = (len(digits) - len(digits.lstrip("0"))) // 4 * 4, len(digits.rstrip("0"))
    groups = [int(digits[start : start + 4]) for start in range(first, end, 4)]
    weight = (len(whole) + 3) // 4 - 1 - first // 4 if groups else 0
    if shown < 64 and -64 <= weight < 64:
        return struct.pack(f"<{len(groups) + 1}H", 0x8000 | shown << 7 | weight & 0x7F, *groups)
    return struct.pack(f"<{len(groups) + 2}H", shown & 0x3FFF, weight & 0xFFFF, *groups)


def jsonb(text: str) -> bytes:
    stored = bytearray()
    try:
        document = _parse_json(text)
        _add_container(document if isinstance(document, dict | list) else [document], stored)
    except (RecursionError, KeyError) as error:  # KeyError is for NaN, which only Python's JSON has.
        raise ValueError(text) from error
    return bytes(stored)


def _add_container(container: dict[str, Any] | list[Any], stored: bytearray) -> None:
    """A count, an entry of 4 bytes for each item, and the items: an object's keys first, shortest first."""
    if isinstance(container, dict):
        keys = sorted(sorted(container), key=len)
        items, header = [*keys, *map(container.get, keys)], len(keys) | 0x2000_0000
    else:
        items, header = container, len(container) | 0x4000_0000
    start = len(stored)
    stored += bytes(4 + 4 * len(items))
    base = end = len(stored)
    entries = [header]
    for number, item in enumerate(items):
        if type(item) is str:
            kind = _STRING
            stored += item.encode()
        elif isinstance(item, _Number):
            kind, digits = _NUMBER, numeric(item)
            stored += bytes(-end % 4) + _with_header(digits)
        elif isinstance(item, dict | list):
            kind = _CONTAINER
            stored += bytes(-end % 4)
            _add_container(item, stored)
        else:
            kind = _CONSTANTS[item]
        previous, end = end, len(stored)
        entries.append(kind << 28 | (end - previous if number % _OFFSET_STRIDE else end - base | 1 << 31))
    struct.pack_into(f"<{len(entries)}I", stored, start, *entries)


def array(text: str, element: Encoder, fixed: bool, alignment: int) -> bytes:
    body = text.strip()
    body = body.partition("=")[2] if body.startswith("[") else body
    if not (body.startswith("{") and body.endswith("}")):
        raise ValueError(text)
    found = _ELEMENT.findall(body)
    if not found:
        return bytes(12)
    items = [
        element(bare.rstrip() or _ESCAPED.sub(r"\1", quoted))
        for quoted, bare in found
        if bare.rstrip().upper() != "NULL"
    ]
    dimensions = len(body) - len(body.lstrip("{"))
    null_map = padded(len(found), 8) // 8 if len(items) < len(found) else 0
    header = struct.pack("<5I", dimensions, 0, 25, len(found), 1)
    items = items if fixed else list(map(_with_header, items))
    return header.ljust(padded(16 + 8 * dimensions + null_map, 8) - 4, b"\0") + b"".join(
        item + bytes(-len(item) % alignment) for item in items
    )


def tsvector(text: str) -> bytes:
    entries, words = [], bytearray()
    for quoted, bare, places in _LEXEME.findall(text):
        word = (bare or quoted.replace("''", "'")).encode()
        entries.append((bool(places) | len(word) << 1 | len(words) << 12) & 0xFFFF_FFFF)
        words += word
        if places:
            positions = [min(int(place), 16_383) for place in re.findall(r"\d+", places)][:256]
            words += bytes(len(words) % 2) + struct.pack(
                f"<{len(positions) + 1}H", len(positions), *positions
            )
    return struct.pack(f"<{len(entries) + 1}I", len(entries), *entries) + words


def bytea(text: str) -> bytes:
    if text.startswith("\\x"):
        return bytes.fromhex(text[2:])
    return _OCTET.sub(lambda found: bytes([int(found[1], 8)]) if found[1] else b"\\", text.encode())


def bits(text: str) -> bytes:
    return struct.pack("<I", len(text)) + int(text or "0", 2).to_bytes(padded(len(text), 8) // 8)


def inet(text: str) -> bytes:
    return bytes(18 if ":" in text else 6)


def _with_header(content: bytes) -> bytes:
    return struct.pack("<I", len(content) + 4 << 2) + content
