"""What a number counts, and how it reads."""

from enum import StrEnum

from xlfuncs.calc.expression import Value, round_half_up

DECIMAL_SIZES = {name: 1000**power for power, name in enumerate(("B", "KB", "MB", "GB", "TB", "PB"))}
BINARY_SIZES = {name: 1024**power for power, name in enumerate(("B", "KiB", "MiB", "GiB", "TiB", "PiB"))}
SIZES = DECIMAL_SIZES | BINARY_SIZES | {"byte": 1, "bytes": 1}
KIB = SIZES["KiB"]
GB = SIZES["GB"]

MONTH_DAYS = 30.4375
_PERIODS = {"hour": 1 / 24, "day": 1, "week": 7, "month": MONTH_DAYS, "year": 12 * MONTH_DAYS}
DAYS_IN = _PERIODS | {f"{name}s": days for name, days in _PERIODS.items()}

# A spreadsheet holds 15 digits, so from here on whole numbers are no longer exact.
TOO_LARGE = 1e15


class Unit(StrEnum):
    BYTES = "bytes"
    KIB = "KiB"
    ADDRESSES = "addresses"
    ROWS = "rows"
    COUNT = "count"
    FACTOR = "times"
    SHARE = "share"
    MINUTES = "minutes"
    DAYS = "days"
    MONTHS = "months"
    DATE = "date"
    MONEY = "money"
    FLAG = "yes/no"
    NONE = ""


def format_bytes(size: float, *, binary: bool = False) -> str:
    sizes = BINARY_SIZES if binary else DECIMAL_SIZES
    _, next_size, *_ = sizes.values()
    for name, scale in sizes.items():
        shown = round_half_up(size / scale, 1)
        if abs(shown) < next_size or name.startswith("P"):
            break
    return f"{shown:g} B" if name == "B" else f"{shown:.1f} {name}"


def format_amount(amount: float, unit: Unit) -> str:
    return format_bytes(amount) if unit is Unit.BYTES else f"{amount:,.0f} {unit}"


def plain(value: Value) -> Value:
    """Evaluation is in floats, as a sheet's is; Python callers get whole quantities as int."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
