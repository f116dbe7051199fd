"""What a plan's tables hold, besides the inputs of each job's own system."""

import math

from xlfuncs.calc.dates import Date
from xlfuncs.calc.inputs import Choice, Flag, Input, Number, Whole
from xlfuncs.calc.model import Model
from xlfuncs.calc.text_inputs import Name, Note
from xlfuncs.calc.units import MONTH_DAYS, Unit
from xlfuncs.plan.verdicts import METERED

WAVES = 24
MOST_MONTHS = 60
SAME_CONTAINER = "(same)"
ONCE = "once"
DAYS_APART = {"hourly": 1 / 24, "nightly": 1, "daily": 1, "weekly": 7}
MONTHS_APART = {"monthly": 1, "quarterly": 3, "yearly": 12}
INTERVAL_DAYS = DAYS_APART | {word: months * MONTH_DAYS for word, months in MONTHS_APART.items()}
MEASURED, FORECAST = "measured", "forecast"
ROLE_CONTAINER = Name("Where this demand goes")


class JobInputs(Model):
    job = Name("A name of its own")
    container = Name("Where its temporary space goes")
    target_container = Name("Where what it keeps goes", default=SAME_CONTAINER)
    wave = Whole("Jobs of one wave run together", Unit.NONE, default=1, least=1, most=WAVES)
    every_days = Number("Days between runs", Unit.DAYS, default=1, least=0.0001, words=(*INTERVAL_DAYS, ONCE))
    starts = Date("Its first run, which may be long past", Unit.DATE)
    ends = Date("The last day on which it may run", Unit.DATE)
    monthly_growth = Number("Growth of its volume in a month", Unit.SHARE, least=-0.5, most=1)
    peak_factor = Number("Its busiest run over the typed one", Unit.FACTOR, default=1, least=1)
    keep_days = Number("Days that a run is kept; a month is 30.4375", Unit.DAYS, least=0.0001)
    replaces = Flag("Each run replaces the last", default=False)
    note = Note("Your own remark", default="")


class CapacityInputs(Model):
    container = Name("Database, disk or other store")
    free = Whole("Free on the as_of day", Unit.BYTES, least=-math.inf, words=(METERED,))
    reserve = Whole("Part of it to leave free", Unit.BYTES)
    skew = Number("Its fullest part over the average", Unit.FACTOR, default=1, least=1)
    price = Number("Price of a GB for a month", Unit.MONEY)
    used = Whole("In use on the as_of day", Unit.BYTES)
    other_per_month = Whole("Monthly growth from anything else", Unit.BYTES, default=0, least=-math.inf)
    buy_in = Whole("Space is bought in multiples of this", Unit.BYTES)
    lead_days = Whole("Days from order to use", Unit.DAYS, default=0, most=3650)
    buy_price = Number("Price of a GB, paid once", Unit.MONEY)
    free_source = Choice("Where the free figure comes from", (MEASURED, FORECAST), default=MEASURED)
    note = Note("Your own remark", default="")


class ChangeInputs(Model):
    container = Name("The container that changes")
    date = Date("The day from which it counts", Unit.DATE)
    change = Whole("Space added; negative if taken away", Unit.BYTES, least=-math.inf)
    note = Note("Your own remark", default="")


class Settings(Model):
    as_of = Date("The day on which the free space was measured", Unit.DATE)
    months = Whole(
        "Months to plan for, unless until is given", Unit.MONTHS, default=12, least=1, most=MOST_MONTHS
    )
    until = Date("The plan's last day, in place of months", Unit.DATE)
    headroom = Number("Safety margin on every need", Unit.SHARE, default=0.2, most=10)
    volume_factor = Number("Multiplies every job's volume", Unit.FACTOR, default=1, least=0.001)
    monthly_growth = Number("Growth of jobs that give none", Unit.SHARE, default=0, least=-0.5, most=1)
    low_factor = Number("Volume in the low case", Unit.FACTOR, default=0.8, least=0.001, most=1)
    high_factor = Number("Volume in the high case", Unit.FACTOR, default=1.3, least=1, most=100)
    currency = Name("A label for prices and costs", default="")
    title = Name("The Summary's title", default="")
    author = Name("Who made the plan", default="")


def inputs_of(table: type[Model]) -> dict[str, Input]:
    return {name: line for name, line in vars(table).items() if isinstance(line, Input)}
