"""Sizes as people say them: typed as a number and a unit, and shown in a unit that suits them."""

import math
from functools import lru_cache
from typing import Any

from xlfuncs.calc.units import BINARY_SIZES, DECIMAL_SIZES, Unit
from xlfuncs.plan.typed import FEW_BYTES
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import LARGE_BYTES, WHOLE

_SMALL_BELOW = 100_000
_SMALL_BYTES = '#,##0" B";-#,##0" B";0'
# LibreOffice drops the minus sign from a format that has conditions.
_NEGATIVE_BYTES = '#,##0.00,,," GB"'
_NEGATIVE_BELOW = -(10**8)


@lru_cache(maxsize=4096)
def as_typed(size: float, *, whole: bool, plain: bool) -> tuple[float, str]:
    """The shortest number and unit that give the size back exactly. A `plain` small size stays in bytes."""
    units = [
        (name, scale) for name, scale in (DECIMAL_SIZES | BINARY_SIZES).items() if 1 < scale <= abs(size)
    ]
    if not size or (plain and abs(size) < FEW_BYTES):
        return size, "B"
    spellings = []
    for name, scale in sorted(units, key=lambda unit: -unit[1]) or [("KB", DECIMAL_SIZES["KB"])]:
        for digits in range(1, 16):
            number = float(f"{size / scale:.{digits}g}")
            if (math.ceil(round(number * scale, 2)) if whole else number * scale) == size:
                # Many digits in a binary unit are an accident, and in a small unit hard to read.
                odd = abs(number) >= 10_000 or (name in BINARY_SIZES and digits > 4)
                spellings.append((odd, digits, number, name))
                break
    return min(spellings, key=lambda spelling: spelling[:2])[2:] if spellings else (size, "B")


def size_format(value: object, unit: str) -> str:
    """For what a cell holds now; a preview applies no conditional format."""
    if unit == Unit.ADDRESSES:
        return WHOLE
    if isinstance(value, int | float) and value < _SMALL_BELOW:
        return _NEGATIVE_BYTES if value < _NEGATIVE_BELOW else _SMALL_BYTES
    return LARGE_BYTES


def follow_size(sheet: Sheet, area: tuple[int, int, int, int], cell: str, unit_cell: str = "") -> None:
    """Keeps the number format right as the size, and perhaps its unit, changes."""
    rules: list[tuple[str, Any]] = [(f'{unit_cell}="{Unit.ADDRESSES}"', WHOLE)] if unit_cell else []
    rules += [
        (f"N({cell})<{_NEGATIVE_BELOW}", _NEGATIVE_BYTES),
        (f"N({cell})<{_SMALL_BELOW}", _SMALL_BYTES),
        (f"ISNUMBER({cell})", LARGE_BYTES),
    ]
    for when, numbers in rules:
        sheet.highlight(area, when, {"num_format": numbers})
