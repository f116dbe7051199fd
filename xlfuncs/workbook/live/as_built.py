"""The inputs and answers as they were built, by which a workbook checks the program that calculates it."""

from collections.abc import Iterator, Sequence

from xlsxwriter.utility import xl_range_abs

from xlfuncs.calc.expression import Expr, if_, item, node
from xlfuncs.calc.formulas import absolute, added, first_of, if_error, in_sheet, or_zero, total
from xlfuncs.calc.spelling import Reference
from xlfuncs.calc.table import BLANK, Column, Figures, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.workbook.entry_layout import EntrySheet
from xlfuncs.workbook.sheet import qualified
from xlfuncs.workbook_format import CHECKS_SHEET

FIRST_ROW, FIRST_COLUMN = 7, 3
# Programs differ in a power's last digit, and a full retention is the difference of two large sums.
_NOISE, _NOISE_BYTES, _NOISE_MONEY = 1e-6, 1000, 0.1


class AsBuilt:
    """`values` has a column of Checks for each input column and each result, by its heading there."""

    def __init__(self, forecast: Forecast, sheets: Sequence[EntrySheet]) -> None:
        self.values: dict[str, Sequence[object]] = {}
        self.edits = dict(each for sheet in sheets for each in self._edits(sheet))
        self.inputs = Table("Inputs that differ from the build's", len(self.edits))
        self.inputs.listed("Input", list(self.edits))
        changed = self.inputs.given("Differs", [0] * len(self.edits))
        changed.pieces = [(1, if_error(if_(edit, 1, 0), 1)) for edit in self.edits.values()]
        self.is_edited = total(changed.cells) > 0
        names = [changed.at(row) for row, name in enumerate(self.edits, 1) if name.endswith(": job")]
        self.figures = Figures()
        self.names_are_edited = self.figures.add("A job's name differs from the build's", added(*names) > 0)
        self.results = Table("Results that differ from the build's", forecast.outcomes.height)
        self.difference = self.results.assumed(
            "What differs", if_error(self._difference(forecast), "answer"), []
        )

    def record(self, sheet: EntrySheet, column: str, values: Sequence[object]) -> None:
        if (heading := f"{sheet.name}: {column}") in self.values:
            self.values[heading] = values

    def _kept(self, heading: str, values: Sequence[object]) -> Reference:
        column = FIRST_COLUMN + len(self.values)
        self.values[heading] = values
        area = xl_range_abs(FIRST_ROW + 1, column, FIRST_ROW + len(values), column)
        return Reference(qualified(CHECKS_SHEET, area), None)

    def _edits(self, sheet: EntrySheet) -> Iterator[tuple[str, Expr]]:
        for name in dict.fromkeys(sheet.typed):
            if name != "note":
                heading = f"{sheet.name}: {name}"
                built = self._kept(heading, [None] * sheet.height)
                now = in_sheet(":", *(item(sheet.cells(name), node(row)) for row in (2, sheet.height + 1)))
                # To a sheet, an empty cell equals 0.
                differs = now.differs(built) + now.equals(BLANK).differs(built.equals(BLANK))
                yield heading, in_sheet("SUMPRODUCT", differs) > 0

    def _difference(self, forecast: Forecast) -> Expr:
        outcomes, containers = forecast.outcomes, forecast.containers

        def differs(label: str, now: Column, noise: Expr | int) -> tuple[Expr, str]:
            built = item(self._kept(f"Each container's {label}", now.value), self.results.number)
            return absolute(or_zero(now) - built) > noise, label

        need_noise = absolute(or_zero(outcomes.need)) * _NOISE + if_(
            containers.unit.equals(Unit.BYTES.value), _NOISE_BYTES, 1
        )
        costs = forecast.budget.cost, forecast.budget.committed
        return first_of(
            [
                differs("need", outcomes.need, need_noise),
                differs("date", outcomes.runs_out, 0),
                *(
                    differs(label, cost, or_zero(cost) * _NOISE + _NOISE_MONEY)
                    for label, cost in zip(("cost", "committed cost"), costs, strict=True)
                ),
            ],
            BLANK,
        )
