"""All that a plan's workbook calculates, and the working sheet that each part stands on."""

from collections.abc import Iterator, Mapping
from typing import Any

from xlfuncs.calc.expression import Expr, if_
from xlfuncs.calc.formulas import added, first_of, in_sheet, joined, position, total
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Constant, Line
from xlfuncs.calc.table import BLANK, Area, Column, Figure, Figures, Placed, Stretch, Table
from xlfuncs.calc.units import Unit
from xlfuncs.joblist.own_workbook import (
    DEMANDS_SHEET,
    FORECAST_SHEET,
    OTHER_SHEETS,
    STEPS_SHEET,
)
from xlfuncs.plan.results import Sizing
from xlfuncs.plan.typed import InputTable, JobTable
from xlfuncs.workbook.entry import entry_sheets, settings_sheet
from xlfuncs.workbook.live import checks
from xlfuncs.workbook.live.as_typed import AsTyped
from xlfuncs.workbook.live.chart_data import ChartData, charted_containers
from xlfuncs.workbook.live.row_checks import RowChecks, SettingChecks
from xlfuncs.workbook.live.shown import Shown
from xlfuncs.workbook.live.staleness import changed_inputs
from xlfuncs.workbook.live.summary_lines import ContainerLines, Quarters, Tasks


class LivePlan:
    """`formulas` overrules or supplies those of the forecast; `aliases` places a model's lines in a table."""

    def __init__(self, sizing: Sizing, sheet_count: int, *, udf: bool) -> None:
        self.sizing, self.udf = sizing, udf
        forecast, typed = sizing.forecast, sizing.forecast.typed
        self.entries, self.settings_entry = entry_sheets(typed), settings_sheet(typed)
        self.constants = _constants(sizing)
        as_typed = AsTyped(typed, self.entries, self.settings_entry)
        self.formulas: dict[Placed, Expr] = as_typed.formulas | (_calls(sizing) if udf else {})
        self.setting_checks = SettingChecks(forecast, self.settings_entry)
        self.row_checks: dict[InputTable, RowChecks] = {}
        for table, sheet in self.entries.items():
            earlier = [rows.keys for each, rows in self.row_checks.items() if isinstance(each, JobTable)]
            self.row_checks[table] = RowChecks(forecast, table, sheet, earlier)
        step_tables, step_checks = zip(*checks.of_job_sizes(forecast, self.entries), strict=True)
        self.aliases: dict[Table, Mapping[Line, Column]] = {
            table: sizes.columns
            for sizes, steps in zip(forecast.sizes.values(), step_tables, strict=True)
            for table in (sizes.table, steps)
        }

        self.works = Figure("The inputs and the working pass their checks", Unit.NONE, True)
        self.passed = Figure("Every check passes", Unit.NONE, True)
        self.shown = {
            table: Shown(forecast, table, sheet, self.row_checks[table], self.works)
            for table, sheet in self.entries.items()
        }
        self.lines, self.quarters, self.tasks = (
            ContainerLines(sizing, self.works),
            Quarters(sizing, self.works),
            Tasks(sizing, self.works),
        )
        self.figures = Figures()
        self.charts = [
            ChartData(sizing, self.figures, number, container)
            for number, container in enumerate(charted_containers(sizing, self.figures, self.passed), 1)
        ]
        changes, changed = changed_inputs(
            forecast, [(rows, rows.name_length) for rows in self.row_checks.values()]
        )
        self.is_stale = self.figures.add(
            "Inputs have changed since the findings were written", total(changed.cells) > 0
        )
        self.doubts = self.figures.add("Doubts", self._doubts())
        self.other_sheets = Figure(
            "Sheets added or removed",
            Unit.NONE,
            BLANK,
            if_(in_sheet("_xlfn.SHEETS").equals(sheet_count), BLANK, OTHER_SHEETS),
        )
        self.figures.append(self.other_sheets)

        rows = self.row_checks.values()
        working: dict[str, list[Table | Figures]] = {
            STEPS_SHEET: [
                *typed.jobs.values(),
                typed.containers,
                typed.changes,
                *rows,
                *step_tables,
                self.setting_checks,
                *(each.rules for each in rows),
                as_typed.units,
                changes,
            ],
            DEMANDS_SHEET: [
                forecast.horizon.months,
                forecast.horizon.ends,
                forecast.jobs,
                forecast.demands,
                *forecast.use.tables,
            ],
            FORECAST_SHEET: [
                typed.figures,
                forecast.outcomes,
                *(each.table for each in forecast.excesses.values()),
                forecast.ledger,
            ],
        }
        copies = [
            *self.shown.values(),
            self.lines,
            self.quarters.months,
            self.quarters,
            self.tasks.questions,
            self.tasks.orders,
            self.tasks,
        ]
        self.blocks = working | {
            FORECAST_SHEET: [*working[FORECAST_SHEET], *copies, self.figures, *self.charts]
        }

        can_see = checks.sees_formulas(as_typed.units.number)
        of_inputs = list(self._input_checks())
        of_working = [
            *(
                checks.of_formulas(name, list(map(_extent, blocks)), can_see)
                for name, blocks in working.items()
            ),
            *step_checks,
            *checks.of_forecast(forecast),
        ]
        of_copies = [
            checks.of_formulas(
                f"{FORECAST_SHEET}, what other sheets show", list(map(_extent, copies)), can_see
            ),
            *(
                checks.of_answers(sheet, list(self.shown[table].meanings), can_see)
                for table, sheet in self.entries.items()
            ),
        ]
        self.checks = [*of_inputs, *of_working, *of_copies]
        self.formulas[typed.is_valid] = checks.all_pass(of_inputs)
        self.works.formula = checks.all_pass([*of_inputs, *of_working])
        self.passed.formula = checks.all_pass(self.checks)
        self.banner = Figure(
            "Master check", Unit.NONE, checks.ALL_PASS, checks.banner(self.checks, self.passed)
        )

    def _input_checks(self) -> Iterator[Figure]:
        yield checks.of_constants(self.constants)
        yield checks.of_headings(self.settings_entry)
        for table, sheet in self.entries.items():
            yield checks.of_headings(sheet, table.system.file_columns if isinstance(table, JobTable) else ())
        yield from checks.of_settings(self.settings_entry, self.setting_checks)
        for table, sheet in self.entries.items():
            yield checks.of_rows(sheet, self.row_checks[table])
            yield from checks.of_extent(sheet)

    def _doubts(self) -> Expr:
        """How many there are, and the first."""
        tables = {"Settings": self.setting_checks} | {
            self.entries[table].name: rows for table, rows in self.row_checks.items()
        }
        number = self.figures.add(
            "Rows with a doubt", added(*(total(rows.doubted.cells) for rows in tables.values()))
        )
        first = first_of(
            [
                (
                    total(rows.doubted.cells) > 0,
                    joined(f"{name}: ", rows.doubt.at(position(1, rows.doubted.cells))),
                )
                for name, rows in tables.items()
            ],
            BLANK,
        )
        return if_(
            number > 0,
            joined(
                if_(
                    number > 1,
                    joined(number, " rows look wrong. The first is on "),
                    "One row looks wrong, on ",
                ),
                first,
            ),
            BLANK,
        )


def _extent(block: Table | Figures) -> tuple[Expr, int]:
    if isinstance(block, Figures):
        return Stretch(block), len(block)
    return Area(block.columns, None, 0, 0, block.height), block.height * len(block.columns)


def _constants(sizing: Sizing) -> dict[Constant | Input, float]:
    """An input that no job list can set is a constant of the workbook too."""
    found: dict[Constant | Input, Any] = {}
    for system in sizing.forecast.sizes:
        inputs = set(system.inputs)
        for line in (*system.lines, *(demand.reserve for demand in system.demands)):
            if isinstance(line, Constant):
                found[line] = line.value
            elif isinstance(line, Input) and line not in inputs:
                found[line] = BLANK if line.default is None else line.default
    return found


def _calls(sizing: Sizing) -> dict[Placed, Expr]:
    return {
        sizes.columns[step]: sizes.table.if_live(in_sheet(function.name, *arguments))
        for system, sizes in sizing.forecast.sizes.items()
        for step, (function, arguments) in system.calls.items()
        if step in sizes.columns
    }
