"""Where everything stands. Sheets refer to each other, so this is settled before any is written."""

from collections.abc import Sequence
from dataclasses import dataclass

from xlsxwriter.utility import xl_col_to_name

from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Constant, Line, Step, lines_behind
from xlfuncs.calc.spelling import Reference
from xlfuncs.joblist.columns import CAPACITY_COLUMNS, JOB_COLUMNS, SETTINGS, WAVES
from xlfuncs.joblist.own_workbook import METHOD_SHEET
from xlfuncs.plan.outlook import RESULTS, WORKING, Outlook
from xlfuncs.plan.results import Working
from xlfuncs.plan.sizing import at_volume
from xlfuncs.plan.system import System
from xlfuncs.systems.cold.addresses import BUFFER
from xlfuncs.workbook.sheet import qualified

SPARE_JOBS = 30
SPARE_CONTAINERS = 20
BANNER_ROW, GUIDE_ROW, TOTAL_ROW, LABEL_ROW = 1, 2, 3, 4

OK = "OK"
ALL_PASS = "All checks pass."
PASSED = Reference("Checks!$B$4", True)
# Capacity and Waves wait only on this part of the master check, as the rest looks at their cells.
INPUTS_PASSED = "Checks!$B$5"
MASTER_CHECK = Reference("Checks!$D$4", ALL_PASS)
# The first two checks, of the constants and the settings, on which every job depends.
BASIS_FAULTS = "Checks!$B$8+Checks!$B$9"


@dataclass(frozen=True)
class Table:
    sheet: str
    columns: Sequence[str]
    height: int
    header_row: int = LABEL_ROW + 1

    @property
    def rows(self) -> range:
        return range(self.header_row + 1, self.header_row + 1 + self.height)

    def index(self, column: str) -> int:
        return self.columns.index(column)

    def letter(self, column: str) -> str:
        return str(xl_col_to_name(self.index(column)))

    def cell(self, column: str, row: int | None = None) -> str:
        """Without a row, the address has a {row} to fill in."""
        return self.letter(column) + ("{row}" if row is None else str(row + 1))

    def fixed(self, column: str, row: int) -> str:
        return qualified(self.sheet, f"${self.letter(column)}${row + 1}")

    def range(self, column: str) -> str:
        return f"{self.fixed(column, self.rows[0])}:${self.letter(column)}${self.rows[-1] + 1}"

    def surroundings(self, column: str) -> str:
        """From the header to far below the last row: where a row may be put by mistake."""
        return f"{self.fixed(column, self.header_row)}:${self.letter(column)}${self.rows[-1] + 1000}"

    @property
    def rows_above(self) -> str:
        """A formula for the number of sheet rows above the first, whatever has been inserted there."""
        header, column = self.fixed(self.columns[0], self.header_row), self.range(self.columns[0])
        return f"(ROW({header})+ROWS({header}:$A${self.rows[-1] + 1})-ROWS({column})-1)"

    def columns_after(self, column: str) -> Sequence[str]:
        return self.columns[self.index(column) + 1 :]

    def area(self, column: str) -> tuple[int, int, int, int]:
        return self.rows[0], self.index(column), self.rows[-1], self.index(column)

    @property
    def row_number(self) -> str:
        """A formula for a row's number in the table, which stays right when rows are sorted or inserted."""
        return f"ROW()-ROW($A${self.header_row + 1})"


class Layout:
    def __init__(self, working: Working, *, udf: bool) -> None:
        self.working = working
        self.udf = udf
        self.lines = {system: self._lines_shown(system) for system in working.jobs}
        self.jobs = {
            system: Table(system.title, self._job_columns(system), len(jobs) + SPARE_JOBS)
            for system, jobs in working.jobs.items()
        }
        containers = len(working.plan.containers) + SPARE_CONTAINERS
        capacity_columns = [
            *(*CAPACITY_COLUMNS, "check", "unit", *(step.name for step in RESULTS)),
            *("peak", "per_day", *(step.name for step in WORKING)),
            *("row", "key", "byte_jobs", "address_jobs", "urgency", "rank", "chart_rank"),
        ]
        self.capacity = Table("Capacity", capacity_columns, containers)
        self.waves = Table(
            "Waves", ["row", "container", "peak", *map(str, range(1, WAVES + 1))], containers, 3
        )
        self.settings = Table("Settings", ["setting", "value", "check", "meaning"], len(SETTINGS), 3)
        # An input that no job list can set, such as varchar_bytes, is a constant of the workbook.
        self.constants = [
            *dict.fromkeys(
                line
                for system, lines in self.lines.items()
                for line in lines
                if isinstance(line, Constant | Input) and line not in set(system.inputs)
            ),
            BUFFER,
        ]
        method_columns = ["Constant", "Value", "Original", "Unit", "check", "Source"]
        self.method = Table(METHOD_SHEET, method_columns, len(self.constants), 3)
        self.shared_cells: dict[Line, str] = {
            **{
                line: self.method.fixed("Value", row)
                for line, row in zip(self.constants, self.method.rows, strict=True)
            },
            **{
                line: self.settings.fixed("value", row)
                for line, row in zip(SETTINGS.values(), self.settings.rows, strict=True)
            },
            Outlook.ends: "Forecast!$B$4",
            Outlook.days: "Forecast!$B$5",
        }
        self._any_outlook = next(iter(working.outlooks.values()))

    def shared(self, line: Line) -> Reference:
        """A setting, or the plan's last day or length."""
        settings = self.working.plan.settings
        value = settings[line.name] if line.name in settings else self._any_outlook[line]
        return Reference(self.shared_cells[line], value)

    def _lines_shown(self, system: System) -> list[Line]:
        if not self.udf:
            return system.lines
        arguments = (line for call in system.calls.values() for line in call.arguments)
        return lines_behind(
            [*arguments, *system.calls, *system.reports.values(), system.temporary, system.kept], system.calls
        )

    def _job_columns(self, system: System) -> list[str]:
        typed = [
            *(name for name in JOB_COLUMNS if name != "note"),
            *(line.name for line in system.inputs),
            "note",
        ]
        steps = [system.temporary, system.kept, *system.reports.values(), *map(at_volume, system.volumes)]
        steps += (line for line in self.lines[system] if isinstance(line, Step))
        names = dict.fromkeys(step.name for step in steps)
        return [*typed, "check", *names, "per_day", "container_row", "target_row"]
