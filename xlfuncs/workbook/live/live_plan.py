"""All that a plan's workbook calculates, and the working sheet that each part stands on."""

from collections.abc import Mapping
from typing import Any

from xlfuncs.calc.expression import Expr, Value, if_
from xlfuncs.calc.formulas import in_sheet
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Constant, Line
from xlfuncs.calc.table import BLANK, Column, Figure, Figures, Placed, Table
from xlfuncs.calc.units import Unit
from xlfuncs.options.results import Options
from xlfuncs.plan.results import Sizing
from xlfuncs.plan.typed import InputTable, JobTable
from xlfuncs.workbook.entry_layout import entry_sheets, settings_sheet
from xlfuncs.workbook.live import checks
from xlfuncs.workbook.live.as_built import AsBuilt
from xlfuncs.workbook.live.as_typed import AsTyped
from xlfuncs.workbook.live.chart_data import ChartData, PastMonths, charted_containers
from xlfuncs.workbook.live.row_checks import RowChecks, SettingChecks, doubts_in_words
from xlfuncs.workbook.live.shown import Shown
from xlfuncs.workbook.live.spend_lines import CentreLines, Quarters
from xlfuncs.workbook.live.summary_lines import CauseLines, OrderLines
from xlfuncs.workbook.live.tasks import Tasks
from xlfuncs.workbook_format import (
    FORECAST_SHEET,
    OTHER_SHEETS,
    STEPS_SHEET,
)


class LivePlan:
    """`formulas` overrules or supplies those of the forecast; `aliases` places a model's lines in a table."""

    is_live = True

    def __init__(self, sizing: Sizing, options: Options, sheet_count: int, *, udf: bool) -> None:
        self.sizing, self.options, self.udf = sizing, options, udf
        self.constants = _constants(sizing)
        self.copies_of_constants = {
            line: Figure(line.label, line.unit, value, line)
            for line, value in self.constants.items()
            if value != BLANK
        }
        self.works = Figure("The inputs and the working pass their checks", Unit.NONE, True)
        self.passed = Figure("Every check passes", Unit.NONE, True)
        self.blocks: dict[str, list[Table | Figures]] = {}
        of_inputs = self._read_inputs()
        of_working = self._lay_out_working()
        of_copies = self._show_answers()
        self._add_warnings(sheet_count)
        self.checks = [*of_inputs, *of_working, *of_copies]
        self.formulas[sizing.forecast.typed.is_valid] = checks.all_pass(of_inputs)
        self.works.formula = checks.all_pass([*of_inputs, *of_working])
        self.passed.formula = checks.all_pass(self.checks)
        self.banner = Figure(
            "Master check", Unit.NONE, checks.ALL_PASS, checks.banner(self.checks, self.passed)
        )

    def _read_inputs(self) -> list[Figure]:
        """This and the next two return the checks of their stage."""
        forecast, typed = self.sizing.forecast, self.sizing.forecast.typed
        self.entries, self.settings_entry = entry_sheets(typed), settings_sheet(typed)
        self.as_built = AsBuilt(forecast, [self.settings_entry, *self.entries.values()])
        as_typed = AsTyped(typed, self.entries, self.settings_entry)
        self._can_see = checks.sees_formulas(as_typed.units.number)
        self.formulas: dict[Placed, Expr] = as_typed.formulas | (_udf_calls(self.sizing) if self.udf else {})
        self.setting_checks = SettingChecks(forecast, self.settings_entry)
        self.row_checks: dict[InputTable, RowChecks] = {}
        headings = [checks.of_headings(self.settings_entry)]
        of_rows = list(checks.of_settings(self.settings_entry, self.setting_checks))
        for table, sheet in self.entries.items():
            self.row_checks[table] = RowChecks(
                forecast, table, sheet, as_typed.unit_names, self.as_built.names_are_edited
            )
            headings.append(
                checks.of_headings(sheet, table.system.file_columns if isinstance(table, JobTable) else ())
            )
            of_rows += [checks.of_rows(sheet, self.row_checks[table]), *checks.of_extent(sheet)]
        rows = self.row_checks.values()
        self.blocks[STEPS_SHEET] = [
            *typed.jobs.values(),
            typed.containers,
            *typed.lists.values(),
            *rows,
            self.setting_checks,
        ]
        self.blocks[STEPS_SHEET] += [
            *(each.rules for each in rows),
            *(table for table, _ in headings),
            as_typed.units,
        ]
        if self.copies_of_constants:
            self.blocks[STEPS_SHEET].append(Figures(self.copies_of_constants.values()))
        return [checks.of_constants(self.constants), *(check for _, check in headings), *of_rows]

    def _lay_out_working(self) -> list[Figure]:
        forecast, horizon = self.sizing.forecast, self.sizing.forecast.horizon
        step_tables, step_checks = zip(*checks.of_job_sizes(forecast, self.entries), strict=True)
        self.aliases: dict[Table, Mapping[Line, Column]] = {
            table: sizes.columns
            for sizes, steps in zip(forecast.sizes.values(), step_tables, strict=True)
            for table in (sizes.table, steps)
        }
        self.blocks[STEPS_SHEET] += [
            *step_tables,
            self.as_built.inputs,
            self.as_built.figures,
            self.as_built.results,
        ]
        of_jobs: list[Table | Figures] = [
            forecast.typed.figures,
            horizon.months,
            forecast.jobs,
            forecast.timeline,
            *(table for grid in (forecast.kept, forecast.running) for table in (grid.demands, grid)),
            forecast.early,
            forecast.outcomes.search.table,
        ]
        of_containers: list[Table | Figures] = [forecast.outcomes, forecast.ledger, forecast.moves]
        parts = {"inputs": self.blocks[STEPS_SHEET], "jobs": of_jobs, "containers": of_containers}
        standing = [
            checks.of_formulas(f"{STEPS_SHEET}, for the {part}", blocks, self._can_see)
            for part, blocks in parts.items()
        ]
        # A formula that names another sheet cannot be shared, so all the long tables stand on one.
        self.blocks[STEPS_SHEET] += [*of_jobs, *of_containers]
        return [
            *standing,
            *step_checks,
            *checks.of_forecast(forecast),
            checks.of_program(forecast, self.as_built),
        ]

    def _show_answers(self) -> list[Figure]:
        sizing, works = self.sizing, self.works
        self.shown = {
            table: Shown(sizing.forecast, table, sheet, self.row_checks[table], works)
            for table, sheet in self.entries.items()
        }
        self.lines, self.quarters, self.tasks = (
            OrderLines(sizing, works),
            Quarters(sizing, works),
            Tasks(sizing.forecast, works),
        )
        self.causes, self.centres = CauseLines(sizing, works, self.lines.height), CentreLines(sizing, works)
        self.figures = Figures()
        charted = charted_containers(sizing, self.figures, self.passed)
        past = PastMonths(sizing.plan)
        self.charts = [
            ChartData(sizing, self.figures, number, each, past) for number, each in enumerate(charted, 1)
        ]
        long: list[Table] = [*self.shown.values(), self.tasks.keys]
        copies: list[Table] = [self.lines.fullness, self.lines, self.quarters.months, self.quarters]
        copies += [self.causes, self.centres.ranks, self.centres, self.tasks]
        self.blocks[STEPS_SHEET] += long
        self.blocks[FORECAST_SHEET] = [
            *copies,
            self.figures,
            *(table for each in self.charts for table in each.tables),
            *((past.containers, past) if past.count else ()),
        ]
        return [
            checks.of_formulas("The working, for what other sheets show", [*long, *copies], self._can_see),
            *(
                checks.of_answers(sheet, list(self.shown[table].meanings), self._can_see)
                for table, sheet in self.entries.items()
            ),
        ]

    def _add_warnings(self, sheet_count: int) -> None:
        self.is_stale = self.figures.add("The inputs have changed since", self.as_built.is_edited)
        by_sheet = {self.entries[table].name: rows for table, rows in self.row_checks.items()}
        doubts = doubts_in_words({self.settings_entry.name: self.setting_checks} | by_sheet, self.figures)
        self.doubts = self.figures.add("Doubts", doubts)
        as_built = in_sheet("_xlfn.SHEETS").equals(sheet_count)
        self.other_sheets = Figure(
            "Sheets added or removed", Unit.NONE, BLANK, if_(as_built, BLANK, OTHER_SHEETS)
        )
        self.figures.append(self.other_sheets)


def _constants(sizing: Sizing) -> dict[Constant | Input, Value]:
    """An input that no job list can set is a constant of the workbook too."""
    found: dict[Constant | Input, Any] = {}
    for system in sizing.forecast.sizes:
        inputs = {*system.inputs, *(system.schedule or ())}
        for line in (*system.lines, *(demand.reserve for demand in system.demands)):
            if isinstance(line, Constant):
                found[line] = line.value
            elif isinstance(line, Input) and line not in inputs:
                found[line] = BLANK if line.default is None else line.default
    return found


def _udf_calls(sizing: Sizing) -> dict[Placed, Expr]:
    return {
        sizes.columns[step]: sizes.table.if_live(in_sheet(function.name, *arguments))
        for system, sizes in sizing.forecast.sizes.items()
        for step, (function, arguments) in system.calls.items()
        if step in sizes.columns
    }
