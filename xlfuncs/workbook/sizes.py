"""Sizes as people say them: typed as a number and a unit, and shown in a unit that suits them."""

import math
from itertools import repeat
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
_LARGEST_FIRST = sorted((DECIMAL_SIZES | BINARY_SIZES).items(), key=lambda unit: -unit[1])
_DIGITS = range(1, 16)


def as_typed(size: float, *, whole: bool, plain: bool) -> tuple[float, str]:
    """The shortest number and unit that give the size back exactly. A `plain` small size stays in bytes."""
    if not size or (plain and abs(size) < FEW_BYTES):
        return size, "B"
    units = [unit for unit in _LARGEST_FIRST if 1 < unit[1] <= abs(size)] or [("KB", DECIMAL_SIZES["KB"])]
    # Many digits in a binary unit are an accident, and in a small unit hard to read.
    usual = [(name, scale) for name, scale in units if abs(size) < 10_000 * scale]
    decimal = [unit for unit in usual if unit[0] in DECIMAL_SIZES]
    tries = [(digits, usual if digits <= 4 else decimal) for digits in _DIGITS]
    for digits, choices in (*tries, *zip(_DIGITS, repeat(units))):
        for name, scale in choices:
            number = float(f"{size / scale:.{digits}g}")
            if (math.ceil(round(number * scale, 2)) if whole else number * scale) == size:
                return number, name
    return size, "B"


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
