"""The plan's days and calendar months, and the windows of days in which use is taken at its worst."""

from typing import NamedTuple

from xlfuncs.calc.expression import Expr, if_, larger, smaller
from xlfuncs.calc.formulas import count, date_part, months_after, or_else
from xlfuncs.calc.table import BLANK, Column, Matrix, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.inputs import MOST_MONTHS
from xlfuncs.plan.typed import TypedPlan

# A plan that starts within a month ends within one too.
MONTHS = MOST_MONTHS + 1

# A job's runs are counted on one of three clocks, on each of which they lie a fixed distance apart.
EVEN, DATED, CALENDAR = 1, 2, 3
CALENDAR_MONTH = 31


def calendar_position(day: Expr, day_of_month: Expr) -> Expr:
    """On the calendar clock every month has 31 days."""
    return (date_part("YEAR", day) * 12 + date_part("MONTH", day)) * CALENDAR_MONTH + day_of_month


def calendar_end_of(day: Expr) -> Expr:
    """A short month's last day stands for the days that it lacks, as in EDATE."""
    return calendar_position(
        day, if_(date_part("DAY", day + 1).equals(1), CALENDAR_MONTH, date_part("DAY", day))
    )


class Span(NamedTuple):
    first: Expr
    last: Expr
    flow_end: Expr
    """Even flow is counted up to the start of this day."""


class Windows:
    """A span of days for each row of a table, and its bounds on each clock."""

    def __init__(self, table: Table, title: str, on: Expr, span: Span) -> None:
        def add(label: str, formula: Expr, unit: Unit = Unit.DATE) -> Column:
            return table.add(f"{title}: {label}", if_(self.on, formula, BLANK), unit)

        self.title = title
        self.on = table.add(f"{title}: in use", on, idle=False)
        self.last = add("last day", span.last)
        self.first = add("first day", span.first)
        dated, calendar = "dated runs", "calendar runs"
        self.earliest = Matrix(
            [
                self.first,
                add(f"{dated} from", self.first + 1),
                add(f"{calendar} from", calendar_end_of(self.first), Unit.COUNT),
            ]
        )
        self.flow_end = add("even flow up to", span.flow_end)
        self.latest = Matrix(
            [
                self.flow_end,
                add(f"{dated} up to", self.last + 1),
                add(f"{calendar} up to", calendar_end_of(self.last), Unit.COUNT),
            ]
        )

    @property
    def span(self) -> Span:
        return Span(self.first, self.last, self.flow_end)

    def span_at(self, row: Expr | int) -> Span:
        return Span(self.first.at(row), self.last.at(row), self.flow_end.at(row))


class Horizon:
    def __init__(self, typed: TypedPlan) -> None:
        settings, valid = typed.settings, typed.is_valid
        self.as_of = as_of = settings["as_of"]
        last_day = or_else(settings["until"], months_after(as_of, settings["months"]) - 1)
        self.last_day = typed.figures.add("The plan's last day", if_(valid, last_day, BLANK), Unit.DATE)

        self.days = typed.figures.add(
            "Days in the plan", if_(valid, self.last_day + 1 - as_of, BLANK), Unit.DAYS
        )

        self.months = months = Table("Months", MONTHS)
        months.live = valid
        first_month = as_of - date_part("DAY", as_of) + 1
        self.month_start = start = months.add(
            "First of the month", months_after(first_month, months.number - 1), Unit.DATE
        )
        following = months.add("First of the next", months_after(first_month, months.number), Unit.DATE)
        last = smaller(following - 1, self.last_day)
        self.windows = Windows(
            months, "Month", start <= self.last_day, Span(larger(start, as_of), last, last + 1)
        )
        months.live = self.windows.on
        days = self.windows.flow_end - self.windows.first
        self.share = months.add(
            "Share of the month that is in the plan", days / (following - start), Unit.SHARE
        )
        self.month_count = typed.figures.add("Months that the plan touches", count(self.share.cells))

        self.first_day = Table("The first day", 1)
        self.first_day.live = valid
        self.today = Windows(self.first_day, "Today", valid, Span(as_of, as_of, as_of))
