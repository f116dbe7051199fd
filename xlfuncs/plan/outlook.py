"""One container's outlook: what it needs, whether that fits, when it runs out and what that costs."""

from xlfuncs.calc.dates import Date, add_months
from xlfuncs.calc.expression import Expr, Operation, if_, larger, node, round_up, rounded
from xlfuncs.calc.inputs import Choice, Number, Whole
from xlfuncs.calc.model import Model, Step
from xlfuncs.calc.units import GB, Unit
from xlfuncs.plan.verdicts import FITS as FITS
from xlfuncs.plan.verdicts import SHORT_LATER as SHORT_LATER
from xlfuncs.plan.verdicts import SHORT_NOW as SHORT_NOW
from xlfuncs.plan.verdicts import UNKNOWN as UNKNOWN

# Unknown is empty text, here as in the sheet. It is never 0.
BLANK = ""


def is_number(value: Expr) -> Expr:
    return Operation("ISNUMBER", lambda held: type(held) in (int, float), value)


def months_after(start: Expr, months: Expr) -> Expr:
    return Operation("EDATE", add_months, start, months)


def use_after(days: Expr, peak: Expr, per_day: Expr, margin: Expr) -> Expr:
    return round_up((peak + days * per_day) * margin)


class Outlook(Model):
    """A container."""

    as_of = Date("The day on which the free space was measured", Unit.DATE)
    months = Whole("Months to plan for", Unit.MONTHS, default=12, least=1, most=60)
    headroom = Number("Safety margin on every need", Unit.SHARE, default=0.2, most=10)

    free = Whole("Free space or addresses; blank if unknown", Unit.BYTES)
    reserve = Whole("Part of it to leave free", Unit.BYTES)
    skew = Number("Fullest AMP or coserver over the average", Unit.FACTOR, default=1, least=1)
    price = Number("Price of a GB for a month", Unit.MONEY)

    unit = Choice("What its jobs count", (Unit.BYTES, Unit.ADDRESSES))
    peak = Number("Temporary space of its busiest wave", Unit.BYTES)
    per_day = Number("Kept each day", Unit.BYTES)

    ends = Step("The plan's last day", months_after(as_of, months), Unit.DATE)
    days = Step("Days in the plan", ends - as_of, Unit.DAYS)

    margin = Step("Skew and headroom together", skew * (node(1) + headroom), Unit.FACTOR)
    need_now = Step(
        "Need on the first day",
        round_up(peak * margin),
        Unit.BYTES,
        assumes="A wave's jobs all peak together, and its temporary space is free before the next starts.",
    )
    need = Step(
        "Need on the last day",
        use_after(days, peak, per_day, margin),
        Unit.BYTES,
        assumes="What is kept grows evenly day by day, since run dates are not known; nothing is purged.",
    )
    held_back = Step(
        "Reserve, or its default",
        if_(is_number(reserve), reserve, if_(unit.equals(Unit.ADDRESSES), 2_000_000, 0)),
        Unit.BYTES,
    )
    usable = Step("Free less the reserve", if_(is_number(free), free - held_back, BLANK), Unit.BYTES)
    shortfall = Step("Need over usable", if_(is_number(usable), larger(0, need - usable), BLANK), Unit.BYTES)
    verdict = Step(
        "Verdict",
        if_(
            is_number(usable),
            if_(need_now > usable, SHORT_NOW, if_(shortfall > 0, SHORT_LATER, FITS)),
            UNKNOWN,
        ),
        Unit.NONE,
    )
    nearest_day = Step(
        "Days until about full",
        if_(verdict.equals(SHORT_LATER), rounded((usable / margin - peak) / per_day, 0), BLANK),
        Unit.DAYS,
    )
    # Rounding the quotient down would be a day out where it is whole but for floating-point noise.
    runs_out = Step(
        "First day over usable",
        if_(
            is_number(nearest_day),
            as_of + nearest_day + if_(use_after(nearest_day, peak, per_day, margin) > usable, 0, 1),
            if_(verdict.equals(SHORT_NOW), as_of, BLANK),
        ),
        Unit.DATE,
    )
    cost = Step(
        "Cost of the shortfall, a month",
        if_(
            is_number(shortfall) * is_number(price) * unit.equals(Unit.BYTES),
            rounded(shortfall / GB * price, 2),
            BLANK,
        ),
        Unit.MONEY,
    )


# The order of the Capacity sheet's columns: the answer first, then its working.
RESULTS = (Outlook.verdict, Outlook.need, Outlook.usable, Outlook.shortfall, Outlook.runs_out, Outlook.cost)
WORKING = (Outlook.margin, Outlook.need_now, Outlook.held_back, Outlook.nearest_day)
