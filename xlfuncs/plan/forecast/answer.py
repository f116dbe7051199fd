"""The answer in a few sentences, which the terminal and the Summary both start with."""

from xlfuncs.calc.expression import Expr, all_of, if_
from xlfuncs.calc.formulas import (
    added,
    count,
    count_where,
    first_of,
    joined,
    least,
    number_text,
    position,
    start_of,
    total,
)
from xlfuncs.calc.table import BLANK, Figure
from xlfuncs.calc.units import Unit
from xlfuncs.calc.wording import counted, date_text, size_text, when_text
from xlfuncs.plan.forecast.whole import Forecast
from xlfuncs.plan.verdicts import METERED, SHORT_NOW

_LONGEST_NAME = 60


def money_text(amount: Expr, currency: Expr) -> Expr:
    return joined(currency, if_(currency.equals(BLANK), BLANK, " "), number_text(amount, 2))


def _sentences(first: tuple[Expr, Expr], second: tuple[Expr, Expr]) -> Expr:
    """Each comes with the condition for saying it."""
    between = if_(all_of(first[0], second[0]), " ", BLANK)
    return joined(if_(*first, BLANK), between, if_(*second, BLANK))


class Answer:
    """A sentence that has nothing to say is blank."""

    def __init__(self, forecast: Forecast) -> None:
        self._forecast = forecast
        typed, outcomes = forecast.typed, forecast.outcomes
        self._figures = figures = typed.figures
        self.containers = figures.add("Containers in the plan", count(outcomes.rank.cells))
        self.short = figures.add("Containers that run out", count(outcomes.runs_out.cells))
        self.orders = figures.add("Orders", count(forecast.budget.order_by.cells))
        self._last_day = self._words("The last day in words", date_text(forecast.horizon.last_day))
        self.sentences = [
            self._words("Is there a problem?", self._headline()),
            self._words("What runs out first", self._first_to_run_out()),
            self._words("The first order", self._first_order()),
            self._words("The cost", self._cost()),
            self._words("What the cost leaves out", self._left_out()),
            self._words("What the need leaves out", self._uncounted()),
        ]

    def _words(self, label: str, formula: Expr) -> Figure:
        return self._figures.add(label, if_(self._forecast.typed.is_valid, formula, BLANK))

    def _headline(self) -> Expr:
        short, unknown = self.short, self._forecast.budget.unknown
        of_all = joined(" of ", counted(self.containers, "container", "containers"))
        metered = count_where((self._forecast.outcomes.verdict.cells, "=", METERED))
        return first_of(
            [
                (self.containers.equals(0), "There are no jobs yet."),
                (
                    short > 0,
                    joined(
                        short, of_all, if_(short > 1, " fall", " falls"), " short by ", self._last_day, "."
                    ),
                ),
                (
                    unknown > 0,
                    joined("Free space is not given for ", unknown, of_all, ", so the answer is unknown."),
                ),
                (metered > 0, joined("Nothing runs out by ", self._last_day, ".")),
            ],
            joined("Every container fits until ", self._last_day, "."),
        )

    def _first_to_run_out(self) -> Expr:
        outcomes = self._forecast.outcomes
        first = self._figures.add(
            "The most urgent container", if_(self.short > 0, position(1, outcomes.rank.cells), BLANK)
        )
        now = count_where((outcomes.verdict.cells, "=", SHORT_NOW))
        when = first_of(
            [(now > 1, joined(" and ", now - 1, " more are short now.")), (now > 0, " is short now.")],
            joined(
                " runs out first, ", when_text(outcomes.runs_out.at(first), outcomes.is_exact.at(first)), "."
            ),
        )
        return if_(
            self.short > 0,
            joined(start_of(self._forecast.containers.name.at(first), _LONGEST_NAME), when),
            BLANK,
        )

    def _first_order(self) -> Expr:
        forecast, days = self._forecast, self._forecast.budget.order_by.cells

        def add(label: str, formula: Expr, unit: Unit = Unit.COUNT) -> Expr:
            return self._figures.add(f"First order: {label}", if_(self.orders > 0, formula, BLANK), unit)

        day = add("day", least(days), Unit.DATE)
        row = add("row", position(day, days))
        container = add("container", forecast.ledger.container.at(row))
        late = add("what is late", forecast.budget.late_in_all.at(container), Unit.BYTES)
        size = add("size", if_(late > 0, late, forecast.ledger.cases["expected"].order.at(row)), Unit.BYTES)
        what = joined(
            "Order ",
            size_text(size, forecast.containers.unit.at(container), up=True),
            " for ",
            start_of(forecast.containers.name.at(container), _LONGEST_NAME),
        )
        when = if_(late > 0, " now: that order is already late.", joined(" by ", date_text(day), "."))
        return if_(self.orders > 0, joined(what, when), BLANK)

    def _cost(self) -> Expr:
        totals = self._forecast.budget.cases["expected"]
        amount = money_text(totals.cost, self._forecast.typed.settings["currency"])
        priced = joined(
            "Space for the whole plan costs ",
            if_(totals.is_floor, "at least ", BLANK),
            amount,
            " up to ",
            self._last_day,
            ".",
        )
        return first_of([(totals.cost > 0, priced), (totals.is_floor, "The cost is unknown.")], BLANK)

    def _left_out(self) -> Expr:
        unpriced, unknown = self._forecast.budget.cases["expected"].unpriced, self._forecast.budget.unknown
        no_price = counted(
            unpriced, "container needs space but has no price", "containers need space but have no price"
        )
        no_figure = joined(
            "The free space of ", counted(unknown, "container", "containers"), " is not given."
        )
        return _sentences((unpriced > 0, joined(no_price, ".")), (unknown > 0, no_figure))

    def _uncounted(self) -> Expr:
        jobs = added(*(total(sizes.uncounted.cells) for sizes in self._forecast.sizes.values()))
        jobs = self._figures.add("Jobs that do not say what they keep", jobs)
        words = counted(
            jobs,
            "job does not say what it keeps, so no growth is counted for it.",
            "jobs do not say what they keep, so no growth is counted for them.",
        )
        floors = self._forecast.budget.floors
        partial = counted(floors, "job has parts that are not sized.", "jobs have parts that are not sized.")
        return _sentences((jobs > 0, words), (floors > 0, joined(partial, " Needs may be higher.")))
