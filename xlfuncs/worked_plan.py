"""The Functions workbook's small plan: one nightly load, from its row count to a date and a cost."""

from datetime import date

from xlfuncs.calc.dates import serial
from xlfuncs.calc.expression import Expr, Operand, Operation, larger
from xlfuncs.calc.inputs import Number, Text, Whole
from xlfuncs.calc.model import Model, Step
from xlfuncs.calc.units import Unit
from xlfuncs.catalogue import FUNCTIONS
from xlfuncs.plan.growth import grown

SUBJECT = "A nightly MultiLoad into one Teradata database. The figures are made up: type your own."


def call(name: str, *arguments: Operand) -> Expr:
    function = FUNCTIONS[name]
    return Operation(name, lambda *values: function(*function.bind(values, {})), *arguments)


class WorkedPlan(Model):
    rows = Whole("Rows each night", Unit.ROWS, 15_000_000)
    data_bytes = Number("Bytes of data in a row", Unit.COUNT, 120)
    monthly_growth = Number("Growth in a month", Unit.SHARE, 0.03)
    free = Text("Free space", "1 TB")
    as_of = Number("Free space measured on", Unit.DATE, serial(date(2027, 1, 1)))
    days = Whole("Days to plan for", Unit.DAYS, 365)
    buy_in = Text("Space is bought in multiples of", "250 GB")
    price = Number("Price of a GB for a month", Unit.MONEY, 0.42)

    nightly = Step(
        "Kept each night", call("TD_TABLE_BYTES", rows, call("TD_ROW_BYTES", data_bytes)), Unit.BYTES
    )
    growth = Step("Growth in a night", grown(monthly_growth, 1) - 1, Unit.SHARE)
    temporary = Step(
        "Taken while the plan's largest load runs",
        call("MLOAD_PERM_BYTES", rows, data_bytes) * larger(grown(monthly_growth, days), 1),
        Unit.BYTES,
    )
    usable = Step("Left for what is kept", call("TO_BYTES", free) - temporary, Unit.BYTES)
    days_left = Step(
        "Days until it is full", call("DAYS_TO_FULL", usable, nightly, monthly_growth), Unit.DAYS
    )
    runs_out = Step("It runs out on", as_of + days_left, Unit.DATE)
    kept = Step("Kept by the plan's end", call("KEPT_BYTES", nightly, days, growth), Unit.BYTES)
    shortfall = Step("Short by then", larger(kept - usable, 0), Unit.BYTES)
    cost = Step(
        "Cost of that space for 12 months", call("SPACE_COST", shortfall, price, 12, buy_in), Unit.MONEY
    )


ANSWERS = (WorkedPlan.runs_out, WorkedPlan.cost)
