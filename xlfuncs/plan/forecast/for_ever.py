"""How much of the answer rests on jobs with no retention, whose data is taken to be kept for ever."""

from xlfuncs.calc.blocks import greatest_over, sum_over
from xlfuncs.calc.expression import Expr, if_, larger, rounded
from xlfuncs.calc.formulas import greatest, position, total, total_where
from xlfuncs.calc.table import Column, Figure, Figures
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.balance import EXPECTED, Estate
from xlfuncs.plan.forecast.kept import COUNTS_FOR_EVER
from xlfuncs.plan.forecast.ledger import Ledger
from xlfuncs.plan.forecast.outcomes import Outcomes


class ForEver:
    """What would be spared if those jobs held no more than on as_of. A retention spares at most that."""

    def __init__(self, figures: Figures, estate: Estate, ledger: Ledger, outcomes: Outcomes) -> None:
        (_, containers, kept, _), expected = estate, ledger.cases[EXPECTED]

        def spared(label: str, amount: Expr, unit: Unit) -> tuple[Column, Figure]:
            # Addresses are never freed, so no retention applies to them.
            own = outcomes.add(label, if_(containers.unit.equals(Unit.BYTES), amount, 0), unit)
            return own, figures.add(label, rounded(total(own.cells), 2), unit)

        cost, self.cost = spared(
            "Cost that rests on data kept for ever",
            total(ledger.own(expected.cost)) - total(ledger.own(ledger.steady.cost)),
            Unit.MONEY,
        )
        space, self.space = spared(
            "Added space that rests on data kept for ever",
            greatest(ledger.own(expected.owned)) - greatest(ledger.own(ledger.steady.owned)),
            Unit.BYTES,
        )
        rows = kept.block()
        growth, largest = (
            outcomes.add(
                label,
                if_(rows.size > 0, over(_if_for_ever, [rows.of(kept.at_end), rows.of(kept.counts)]), 0),
                Unit.BYTES,
            )
            for label, over in (
                ("Growth of data kept for ever", sum_over),
                ("Of that, the largest part", greatest_over),
            )
        )
        buyer = containers.buyer
        self.rate = outcomes.add(
            "What rests on each byte of it: cost, or with no prices space",
            if_(self.cost > 0, cost.at(buyer), space.at(buyer))
            / larger(1, total_where(growth.cells, (buyer.cells, "=", buyer))),
            Unit.FACTOR,
        )
        stake = outcomes.add("What rests on its largest part", rounded(self.rate * largest, 4), Unit.FACTOR)
        first = figures.add(
            "Container where a retention matters most",
            if_(greatest(stake.cells) > 0, position(greatest(stake.cells), stake.cells), 0),
        )
        rows = kept.block(first)
        job = greatest_over(
            lambda size, counts, job, most: job * _if_for_ever(size, counts).equals(most),
            [rows.of(kept.at_end), rows.of(kept.counts), rows.of(kept.job)],
            largest.at(first),
        )
        self.first_job = figures.add("Job whose retention matters most", if_(first > 0, job, 0))


def _if_for_ever(size: Expr, counts: Expr) -> Expr:
    return size * counts.equals(COUNTS_FOR_EVER)
