"""The answer in a few sentences, which the terminal and the Summary both start with."""

from xlfuncs.calc.expression import Expr, all_of, if_, node
from xlfuncs.calc.formulas import (
    chosen,
    count,
    count_where,
    first_of,
    joined,
    least,
    number_text,
    position,
    start_of,
    total,
    whole_part,
)
from xlfuncs.calc.table import BLANK, Figure
from xlfuncs.calc.units import Unit
from xlfuncs.calc.wording import counted, date_text, month_text, size_text, when_text
from xlfuncs.plan.forecast.balance import EXPECTED
from xlfuncs.plan.forecast.demands import NOT_KEPT, NOT_KEPT_THERE, NOT_SIZED
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.verdicts import METERED, SHORT_NOW, UNKNOWN

_LONGEST_NAME = 60
_MOST_NAMED = 3


def money_text(amount: Expr, currency: Expr) -> Expr:
    return joined(currency, if_(currency.equals(BLANK), BLANK, " "), number_text(amount, 2))


def _sentences(first: tuple[Expr, Expr], second: tuple[Expr, Expr]) -> Expr:
    """Each comes with the condition for saying it."""
    between = if_(all_of(first[0], second[0]), " ", BLANK)
    return joined(if_(*first, BLANK), between, if_(*second, BLANK))


class Answer:
    """A sentence that has nothing to say is blank. The first three are for a reader who sees no more."""

    def __init__(self, forecast: Forecast) -> None:
        self._forecast = forecast
        typed, outcomes = forecast.typed, forecast.outcomes
        self._figures = figures = typed.figures
        self.containers = figures.add("Containers in the plan", count(outcomes.rank.cells))
        self.short = figures.add("Containers that run out", count(outcomes.runs_out.cells))
        self.orders = figures.add("Orders", count(forecast.budget.order_by.cells))
        self._last_day = self._words("The last day in words", date_text(forecast.horizon.last_day))
        self.unknown = forecast.budget.unknown
        self._full = figures.add("Containers that are nearly full", count(outcomes.nearly_full.cells))
        self.cost = self._words("The cost", self._cost())
        self.sentences = [
            self._words("Is there a problem?", self._headline()),
            self.cost,
            self._words("The first order", self._first_order()),
            self._words("What runs out first", self._first_to_run_out()),
        ]
        self.caveats = [
            self._words("What is not known", self._not_known()),
            self._words("What the cost leaves out", self._left_out()),
            self._words("What the need leaves out", self._uncounted()),
            self._words("What is nearly full", self._nearly_full()),
            self._words("What rests on data kept for ever", self._for_ever()),
        ]

    def _words(self, label: str, formula: Expr) -> Figure:
        return self._figures.add(label, if_(self._forecast.typed.is_valid, formula, BLANK))

    def _headline(self) -> Expr:
        short, unknown = self.short, self._forecast.budget.unknown
        outcomes = self._forecast.outcomes
        metered = count_where((outcomes.verdict.cells, "=", METERED))
        only = start_of(self._forecast.containers.name.at(position(1, outcomes.rank.cells)), _LONGEST_NAME)

        def some(number: Expr) -> Expr:
            of_all = joined(number, " of ", self.containers, " databases and disks")
            return if_(self.containers.equals(1), only, of_all)

        runs_out = joined(
            *(some(short), if_(short > 1, " run", " runs"), " out of space by ", self._last_day, "."),
            self._what_moves_cover(),
            if_(unknown > 0, joined(" For ", unknown, " more it is not known."), BLANK),
        )
        return first_of(
            [
                (self.containers.equals(0), "There are no jobs yet."),
                (short > 0, runs_out),
                (unknown > 0, joined("Whether the space lasts is unknown for ", some(unknown), ".")),
                (self._full > 0, joined("The planned jobs fit until ", self._last_day, ".")),
                (metered > 0, joined("Nothing runs out of space by ", self._last_day, ".")),
            ],
            joined("There is enough space everywhere until ", self._last_day, "."),
        )

    def _what_moves_cover(self) -> Expr:
        horizon, pools = self._forecast.horizon, self._forecast.pools
        covered, month = count(pools.covered_until.cells), least(pools.covered_until.cells)
        until = if_(
            month <= horizon.month_count,
            joined(" through ", month_text(horizon.month_start.at(month - 1), 3)),
            BLANK,
        )
        verb = if_(self._forecast.budget.doubts > 0, " may cover ", " covers ")
        whom = first_of([(covered < self.short, joined(covered, " of them")), (covered > 1, "them")], "it")
        return first_of(
            [
                (covered > 0, joined(" Moving spare space", verb, whom, until, ".")),
                (total(pools.takes.cells) > 0, " Moving spare space is not enough."),
            ],
            BLANK,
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
        containers, takes = self._forecast.containers, self._forecast.moves.at_once.at(first)
        move = joined(" Move ", size_text(takes, containers.unit.at(first), up=True), " to it from its pool.")
        name = start_of(containers.name.at(first), _LONGEST_NAME)
        return if_(self.short > 0, joined(name, when, if_(takes > 0, move, BLANK)), BLANK)

    def _first_order(self) -> Expr:
        forecast, days = self._forecast, self._forecast.budget.order_by.cells

        def add(label: str, formula: Expr, unit: Unit = Unit.COUNT) -> Expr:
            return self._figures.add(f"First order: {label}", if_(self.orders > 0, formula, BLANK), unit)

        day = add("day", least(days), Unit.DATE)
        row = add("row", position(day, days))
        container = add("container", forecast.ledger.container.at(row))
        late = add("what is late", forecast.budget.late_in_all.at(container), Unit.BYTES)
        size = add("size", if_(late > 0, late, forecast.ledger.order.at(row)), Unit.BYTES)
        what = joined(
            "Order ",
            size_text(size, forecast.containers.unit.at(container), up=True),
            " for ",
            start_of(forecast.containers.buyer_name.at(container), _LONGEST_NAME),
            if_(forecast.containers.pooled.at(container), " (shared space)", BLANK),
        )
        when = if_(late > 0, " now: that order is already late.", joined(" by ", date_text(day), "."))
        return if_(self.orders > 0, joined(what, when), BLANK)

    def _cost(self) -> Expr:
        budget, currency = self._forecast.budget, self._forecast.typed.settings["currency"]
        parts = joined(
            *(": ", number_text(budget.committed_cost, 2), " is already ordered, and "),
            *(number_text(budget.cases[EXPECTED].cost, 2), " is still to order"),
        )
        priced = joined(
            "Added space costs ",
            if_(budget.spend_is_floor, "at least ", BLANK),
            money_text(budget.spend, currency),
            " up to ",
            self._last_day,
            if_(budget.committed_cost > 0, parts, BLANK),
            ".",
        )
        unpriced = budget.cases[EXPECTED].unpriced + budget.open_changes
        return first_of(
            [
                (budget.spend > 0, priced),
                (unpriced + budget.doubts + budget.floors > 0, "The cost is unknown."),
                (budget.spend_is_floor, "What is counted needs no added space."),
                (all_of(self.containers > 0, self.orders.equals(0)), "Nothing needs to be bought."),
            ],
            BLANK,
        )

    def _nearly_full(self) -> Expr:
        outcomes, names = self._forecast.outcomes, self._forecast.containers.name

        def named(rank: int) -> Expr:
            row = position(rank, outcomes.fullness_rank.cells)
            percent = whole_part(outcomes.nearly_full.at(row) * 100)
            words = joined(", " if rank > 1 else BLANK, start_of(names.at(row), _LONGEST_NAME))
            return if_(self._full >= rank, joined(words, " (", percent, "%)"), BLANK)

        more = joined(" and ", self._full - _MOST_NAMED, " more")
        words = joined(
            "Nearly full today: ",
            *map(named, range(1, _MOST_NAMED + 1)),
            if_(self._full > _MOST_NAMED, more, BLANK),
            ".",
        )
        return if_(self._full > 0, words, BLANK)

    def _not_known(self) -> Expr:
        outcomes, doubts = self._forecast.outcomes, self._forecast.budget.doubts
        in_doubt = outcomes.add("Something about it is not known", outcomes.doubt > 0)
        first = self._figures.add(
            "The first container of which something is not known",
            first_of(
                [
                    (self.unknown > 0, position(UNKNOWN, outcomes.verdict.cells)),
                    (doubts > 0, position(True, in_doubt.cells)),
                ],
                BLANK,
            ),
        )
        words = joined(
            start_of(self._forecast.containers.name.at(first), _LONGEST_NAME),
            if_(self.unknown > 0, " cannot be said to fit, since ", " may need more than is shown, since "),
            chosen(outcomes.doubt.at(first), *(gap.why for gap in outcomes.gaps)),
            if_(doubts > 1, joined(". To do has ", doubts - 1, " more in doubt."), "."),
        )
        return if_(doubts > 0, words, BLANK)

    def _left_out(self) -> Expr:
        budget = self._forecast.budget
        unpriced = budget.cases[EXPECTED].unpriced
        no_price = counted(
            unpriced, "container needs space but has no price.", "containers need space but have no price."
        )
        changes = counted(budget.open_changes, "change that adds space", "changes that add space")
        unsaid = joined("The cost of ", changes, " is not known.")
        return _sentences((unpriced > 0, no_price), (budget.open_changes > 0, unsaid))

    def _for_ever(self) -> Expr:
        forecast, for_ever = self._forecast, self._forecast.for_ever
        amount = if_(
            for_ever.cost > 0,
            joined(money_text(for_ever.cost, forecast.typed.settings["currency"]), " of the cost"),
            joined(size_text(for_ever.space, node(Unit.BYTES.value)), " of the added space"),
        )
        words = joined(
            *("Up to ", amount, " rests on keeping data for ever, where keep_days is blank. "),
            *("Type it first for ", start_of(forecast.jobs.name.at(for_ever.first_job), _LONGEST_NAME), "."),
        )
        return if_(for_ever.first_job > 0, words, BLANK)

    def _uncounted(self) -> Expr:
        budget = self._forecast.budget

        def named(number: Expr, is_unsized: bool, one: str, several: str) -> tuple[Expr, Expr]:
            codes = (NOT_SIZED,) if is_unsized else (NOT_KEPT, NOT_KEPT_THERE)
            firsts = [
                (count_where((cells, "=", code)) > 0, sizes.table["job"].at(position(code, cells)))
                for sizes in self._forecast.sizes.values()
                for cells in [sizes.missing.cells]
                for code in codes
            ]
            first = self._figures.add(f"First job that {one.rstrip('.')}", first_of(firsts, BLANK))
            rest = if_(number > 1, joined(" and ", number - 1, f" more {several}"), f" {one}")
            return number > 0, joined("The job ", start_of(first, _LONGEST_NAME), rest)

        silent = named(
            budget.incomplete - budget.floors,
            False,
            "does not say what it keeps, so no growth is counted for it.",
            "do not say what they keep, so no growth is counted for them.",
        )
        return _sentences(silent, named(budget.floors, True, "is not fully sized.", "are not fully sized."))
