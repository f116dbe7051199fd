"""Inputs that are possible, but not plausible. The command warns of them, and a sheet shows them live."""

from datetime import date

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, all_of, any_of, if_, is_number, rounded
from xlfuncs.calc.formulas import absolute, count_where, joined, or_zero
from xlfuncs.calc.table import BLANK, Column
from xlfuncs.calc.units import Unit
from xlfuncs.plan.rules import setting_place
from xlfuncs.plan.typed import FEW_BYTES_A_RUN, InputTable, JobTable, TypedPlan

Doubts = list[tuple[str, Expr]]
"""A column, and what to say of it: blank if it is sound."""

_MOST_GB = 100_000
_MOST_SKEW = 4
_MOST_GROWTH = 0.2
_MOST_FACTOR = 20
_MOST_HEADROOM = 2
_PRICE_SPREAD = 200
# In these currencies, no GB costs this much a month. A plan that names none is taken to use one.
_MOST_PRICE, _STRONG_CURRENCIES = 50, (BLANK, "EUR", "USD", "GBP", "CHF", "€", "$", "£")
_STALE_DAYS = 120


def today() -> date:
    return date.today()


def doubts(typed: TypedPlan) -> list[str]:
    warnings = []
    as_of = from_serial(typed.settings["as_of"].value)
    if (age := (today() - as_of).days) > _STALE_DAYS:
        warnings.append(
            f"{setting_place(typed, 'as_of')}: as_of {as_of} is {age:,} days ago; check the year, or measure "
            "the free space again and run xlfuncs update"
        )
    for name, doubt in setting_doubts(typed):
        if text := Evaluation()[doubt]:
            warnings.append(f"{setting_place(typed, name)}: {text}")
    for table in typed.tables:
        for name, doubt in table_doubts(typed, table):
            texts = Evaluation().column(table.if_live(doubt), table.height)
            warnings += (
                f"{table.rows[row].place}, column {name}: {text}" for row, text in enumerate(texts) if text
            )
    return warnings


def setting_doubts(typed: TypedPlan) -> Doubts:
    settings = typed.settings
    headroom = settings["headroom"]
    too_wide = joined(
        "headroom is ", rounded(headroom * 100, 0), "%; ", rounded(headroom, 1), "% was probably meant"
    )
    return [
        ("monthly_growth", _yearly_growth(settings["monthly_growth"])),
        ("headroom", if_(headroom > _MOST_HEADROOM, too_wide, BLANK)),
        *((name, _percentage(name, settings[name])) for name in ("volume_factor", "high_factor")),
    ]


def table_doubts(typed: TypedPlan, table: InputTable) -> Doubts:
    found = [(name, _no_unit(table[name], is_few.equals(1))) for name, is_few in table.few_bytes.items()]
    if isinstance(table, JobTable):
        holds, size = table["holds"], or_zero(table["holds"])
        holds_few = all_of(size > 0, size < FEW_BYTES_A_RUN, holds.differs(table["worked_out_holds"]))
        return [
            *found,
            *([("holds", _no_unit(holds, holds_few))] if holds.unit is Unit.BYTES else []),
            ("monthly_growth", _yearly_growth(table["monthly_growth"])),
            ("peak_factor", _percentage("peak_factor", table["peak_factor"])),
        ]
    if table is typed.job_changes:
        is_to_come = table["date"] >= typed.settings["as_of"]
        doubt = _percentage("volume_factor", or_zero(table["volume_factor"]))
        found.append(("volume_factor", if_(is_to_come, doubt, BLANK)))
    if table is typed.changes:
        is_refund = all_of(table["bought"].equals(True), or_zero(table["change"]) < 0)
        found.append(
            ("bought", if_(is_refund, "space that is taken away is not bought, and saves nothing", BLANK))
        )
    if table is typed.containers:
        found += [
            ("skew", _skew_percentage(table["skew"])),
            *((name, _dear(typed, name)) for name in ("price", "buy_price")),
        ]
    return found


def _no_unit(size: Column, is_few: Expr) -> Expr:
    meant = if_(absolute(size) < _MOST_GB, " GB", " MB")
    return if_(
        is_few, joined(f"{size.label} is only ", size, " bytes; ", size, meant, " was probably meant"), BLANK
    )


def _skew_percentage(skew: Expr) -> Expr:
    ratio = if_(skew < 100, joined(", which is a skew of ", rounded(skew / (skew * -1 + 100) + 1, 2)), BLANK)
    text = joined("skew ", skew, " multiplies the need by ", skew, "; ", skew, "% was probably meant", ratio)
    return if_(skew > _MOST_SKEW, text, BLANK)


def _yearly_growth(growth: Expr) -> Expr:
    monthly = rounded(((growth + 1) ** (1 / 12) - 1) * 100, 1)
    text = joined(
        *("monthly_growth is ", rounded(growth * 100, 1), "% a month; "),
        *("if that is for a year, ", monthly, "% was meant"),
    )
    return if_(or_zero(growth) >= _MOST_GROWTH, text, BLANK)


def _percentage(name: str, factor: Expr) -> Expr:
    text = joined(f"{name} multiplies the volume by ", factor, "; if that is a percentage, ")
    return if_(
        factor >= _MOST_FACTOR,
        joined(text, if_(factor < 100, factor / 100 + 1, factor / 100), " was meant"),
        BLANK,
    )


def _dear(typed: TypedPlan, name: str) -> Expr:
    """Addresses are priced by the purchase unit, so they are not compared."""
    price, in_bytes = typed.containers[name], typed.in_bytes
    priced = ((in_bytes.cells, "=", 1), (price.cells, ">", 0))
    far_cheaper = count_where(*priced, (price.cells, "<=", price / _PRICE_SPREAD))
    dear = all_of(far_cheaper > 0, far_cheaper * 2 >= count_where(*priced) - 1)
    if name == "price":
        strong = any_of(*(typed.settings["currency"].equals(code) for code in _STRONG_CURRENCIES))
        dear = any_of(dear, all_of(strong, price >= _MOST_PRICE))
    text = joined(
        f"{name} ", price, " is very high for a GB; if it is for a TB, ", price / 1000, " was meant"
    )
    return if_(all_of(is_number(price), in_bytes.equals(1)), if_(dear, text, BLANK), BLANK)
