"""One system's jobs: a row for each, with a plain formula for each step."""

from collections.abc import Sequence
from typing import Any

from xlfuncs.calc.inputs import Flag, Input
from xlfuncs.calc.model import Line, Step
from xlfuncs.calc.spelling import spell
from xlfuncs.calc.units import Unit
from xlfuncs.joblist.columns import SAME_CONTAINER, Columns
from xlfuncs.joblist.jobs import identifying_columns
from xlfuncs.plan.plan import Job
from xlfuncs.plan.sizing import at_volume, per_day
from xlfuncs.plan.system import System
from xlfuncs.workbook.input_table import (
    finish,
    label_of,
    text_style,
    validate,
    width_for,
    write_heading,
    write_inputs,
)
from xlfuncs.workbook.layout import BASIS_FAULTS, OK, PASSED, TOTAL_ROW, Layout
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import VOID, WHOLE, number_format
from xlfuncs.workbook.validity import first_fault, is_bad, is_true


class JobsSheet:
    def __init__(self, sheet: Sheet, layout: Layout, system: System) -> None:
        self.sheet = sheet
        self.layout = layout
        self.system = system
        self.table = layout.jobs[system]
        self.jobs = layout.working.jobs[system]
        self.cell = self.table.cell
        self.unused = f"COUNTA({','.join(map(self.cell, identifying_columns(system)))})=0"

    def write(self) -> None:
        self._names()
        self._inputs(Columns.wave, [job.wave for job in self.jobs])
        self._inputs(Columns.every_days, [job.every_days for job in self.jobs])
        for line in self.system.inputs:
            self._inputs(line, [job.inputs[line.name] for job in self.jobs])
        self._check()
        self._steps()
        self._container_rows()
        finish(self.sheet, self.table, "job")

    def _names(self) -> None:
        jobs, table = self.jobs, self.table
        targets = [
            job.target_container if "target_container" in job.given else SAME_CONTAINER for job in jobs
        ]
        containers: dict[str, Any] = {
            "validate": "list",
            "source": f"={self.layout.capacity.range('container')}",
            "show_error": False,
        }
        self._text(Columns.job, [job.name for job in jobs], 22)
        self._text(Columns.container, [job.container for job in jobs], 18, self.system.name, **containers)
        self._text(Columns.target_container, targets, 18, **containers)
        self._text(Columns.note, [job.note for job in jobs], 30)
        write_heading(
            self.sheet, table, "system", "Fixed on this sheet", len(self.system.name) + 3, text=True
        )
        for row in table.rows:
            self.sheet.put(row, table.index("system"), self.system.name, text_style(self.sheet, "working"))

    def _text(
        self, line: Input, values: list[str], least: int, default: str | None = None, **rule: Any
    ) -> None:
        write_heading(self.sheet, self.table, line.name, line.label, width_for(values, least), text=True)
        cells = [(value, _role(job, line)) for job, value in zip(self.jobs, values, strict=True)]
        write_inputs(self.sheet, self.table, line, cells, default)
        validate(self.sheet, self.table, line, **rule)

    def _inputs(self, line: Input, values: Sequence[object]) -> None:
        width = 15 if line.default is None or line.unit is Unit.ROWS else 12
        write_heading(self.sheet, self.table, line.name, label_of(line), width)
        cells = [(value, _role(job, line)) for job, value in zip(self.jobs, values, strict=True)]
        write_inputs(self.sheet, self.table, line, cells)
        validate(self.sheet, self.table, line)

    def _check(self) -> None:
        cell = self.cell
        faults = [
            (f'TRIM({cell("job")})=""', "job"),
            (f'{cell("system")}<>"{self.system.name}"', "system"),
            (f"{cell('container_row')}=0", "container"),
            (f"{cell('target_row')}=0", "target_container"),
            *(
                (is_bad(line, cell(line.name)), line.name)
                for line in (Columns.wave, Columns.every_days, *self.system.inputs)
            ),
            (f"{BASIS_FAULTS}>0", "see Checks"),
        ]
        write_heading(self.sheet, self.table, "check", "OK, or the column to fix", 18, text=True)
        formula = f'IF({self.unused},"",{first_fault(faults)})'
        self._fill("check", formula, [OK] * len(self.jobs), text_style(self.sheet, "text"))

    def _steps(self) -> None:
        system, evaluation = self.system, self.layout.working.steps[self.system]
        results = {system.temporary, system.kept, *system.reports.values()}
        scaled = [at_volume(volume) for volume in system.volumes]
        steps = [line for line in self.layout.lines[system] if isinstance(line, Step)]
        formulas = {step: spell(step.formula, self._as_typed) for step in scaled}
        formulas |= {step: self._formula(step) for step in (*steps, per_day(system))}
        for step, formula in formulas.items():
            values = evaluation.column(step, len(self.jobs))
            write_heading(
                self.sheet, self.table, step.name, label_of(step), 17 if step.unit is system.unit else 13
            )
            style = self.sheet.style(
                "result" if step in results else "working", number_format(step), align="right"
            )
            self._fill(step.name, f'IF(${self.cell("check")}="{OK}",{formula},"")', values, style)
            if step.name in ("temporary", "kept", "per_day"):
                total = f'IF({PASSED.address},SUM({self.table.range(step.name)}),"{VOID}")'
                style = self.sheet.style("total", WHOLE, align="right")
                self.sheet.formula(TOTAL_ROW, self.table.index(step.name), total, sum(values), style)
        self.sheet.put(TOTAL_ROW, self.table.index("check"), "Total", text_style(self.sheet, "total"))

    def _formula(self, step: Step) -> str:
        if self.layout.udf and step in self.system.calls:
            function, arguments = self.system.calls[step]
            return f"{function.name}({','.join(self.cell(self._scaled(line).name) for line in arguments)})"
        return spell(step.formula, lambda line: self._as_typed(self._scaled(line)))

    def _scaled(self, line: Line) -> Line:
        return at_volume(line) if line in set(self.system.volumes) else line

    def _as_typed(self, line: Line) -> str:
        if line in self.layout.shared_cells:
            return self.layout.shared_cells[line]
        return is_true(self.cell(line.name)) if isinstance(line, Flag) else self.cell(line.name)

    def _container_rows(self) -> None:
        """Sums go by row number, since SUMIFS and MATCH would read names such as a* and >5 as patterns."""
        capacity, cell = self.layout.capacity, self.cell
        numbers = {
            container.name: row for row, container in enumerate(self.layout.working.plan.containers, 1)
        }

        def row_of(column: str) -> str:
            key = f'"_"&LOWER(TRIM({cell(column)}))'
            return f"SUMPRODUCT(({capacity.range('key')}={key})*{capacity.range('row')})"

        same = f'OR({cell("target_container")}="{SAME_CONTAINER}",{cell("target_container")}="")'
        for column, source, formula in (
            ("container_row", "container", row_of("container")),
            (
                "target_row",
                "target_container",
                f"IF({same},{cell('container_row')},{row_of('target_container')})",
            ),
        ):
            write_heading(self.sheet, self.table, column, f"Number of its {source} in Capacity", 15)
            values = [numbers[getattr(job, source)] for job in self.jobs]
            self._fill(column, f'IF({self.unused},"",{formula})', values, self.sheet.style("working", WHOLE))

    def _fill(self, column: str, formula: str, values: Sequence[object], style: Any) -> None:
        index, write = self.table.index(column), self.sheet.page.write_formula
        self.sheet.formulas.add(formula.replace("{row}", "1"))
        padded = [*values, *[""] * (self.table.height - len(values))]
        for row, value in zip(self.table.rows, padded, strict=True):
            write(row, index, formula.replace("{row}", str(row + 1)), style, value)


def _role(job: Job, line: Input) -> str:
    if any(origin.input == line.name for origin in job.origins):
        return "read"
    return "given" if line.name in job.given or line is Columns.note else "default"
