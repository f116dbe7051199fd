"""The containers: what each has, and what follows for it."""

from collections.abc import Callable, Sequence

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, if_, larger, node, rounded
from xlfuncs.calc.model import Line
from xlfuncs.calc.spelling import Reference, spell
from xlfuncs.calc.units import Unit
from xlfuncs.joblist.columns import DEFAULT_RESERVE, Columns
from xlfuncs.plan.outlook import BLANK, FITS, RESULTS, UNKNOWN, WORKING, Outlook, is_number
from xlfuncs.plan.plan import Container
from xlfuncs.workbook.formulas import count_where, rank
from xlfuncs.workbook.input_table import finish, text_style, validate, width_for, write_heading, write_inputs
from xlfuncs.workbook.layout import INPUTS_PASSED, OK, Layout
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import MONEY, VOID, WHOLE, number_format
from xlfuncs.workbook.validity import first_fault, is_bad

NO_JOBS = "no jobs"
_TEXT_COLUMNS = ("check", "unit", "verdict", "key")


class CapacitySheet:
    """Once it is written, `column` gives other sheets its ranges with their values."""

    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self.sheet = sheet
        self.layout = layout
        self.table = layout.capacity
        self.cell = self.table.cell
        self.containers = layout.working.plan.containers
        self.values: dict[str, tuple[object, ...]] = {}

    def column(self, name: str) -> Reference:
        return Reference(self.table.range(name), self.values[name])

    def write(self) -> None:
        self._inputs()
        self._identity()
        self._outlook()
        self._ranking()
        self.sheet.colour_verdicts(self.table.rows[0], self.table.rows[-1], self.table.index("verdict"))
        finish(self.sheet, self.table, "container")

    def _inputs(self) -> None:
        sheet, table, containers = self.sheet, self.table, self.containers
        names = [container.name for container in containers]
        self.values["container"] = (*names, *[BLANK] * (table.height - len(names)))
        write_heading(
            sheet,
            table,
            "container",
            "Database, dbslice, COO Store, disk or memory",
            width_for(names, 24),
            text=True,
        )
        write_inputs(sheet, table, Columns.container, [(name, "given") for name in names])
        write_heading(sheet, table, "note", Columns.note.label, 30, text=True)
        write_inputs(sheet, table, Columns.note, [(container.note, "given") for container in containers])
        for line, label, width in (
            (Outlook.free, "Free now (bytes or addresses); blank if unknown", 19),
            (Outlook.reserve, "To leave free; by default 0 bytes or 2,000,000 addresses", 19),
            (Outlook.skew, Outlook.skew.label, 12),
            (Outlook.price, Outlook.price.label, 11),
        ):
            default = DEFAULT_RESERVE if line is Outlook.reserve else line.default
            cells = [
                (typed, "given") if typed is not None or default is None else (default, "default")
                for typed in (getattr(container, line.name) for container in containers)
            ]
            write_heading(sheet, table, line.name, label, width)
            write_inputs(sheet, table, line, cells, default)
            validate(sheet, table, line)

    def _identity(self) -> None:
        cell, table, containers = self.cell, self.table, self.containers
        name, unnamed = cell("container"), f'{cell("key")}=""'
        self._fill("row", "Its number", f"ROW()-{table.rows_above}", range(1, table.height + 1), 6)
        keys = [f"_{container.name.lower()}" for container in containers]
        self._fill(
            "key",
            "Its name as jobs match it",
            f'IF(TRIM({name})="","","_"&LOWER(TRIM({name})))',
            keys,
            width_for(keys),
        )
        for column, unit in (("byte_jobs", Unit.BYTES), ("address_jobs", Unit.ADDRESSES)):
            counts = [
                f"COUNTIF({jobs.range(link)},{cell('row')})"
                for system, jobs in self.layout.jobs.items()
                for link in ("container_row", "target_row")
                if system.unit is unit
            ]
            uses = dict.fromkeys((container.name for container in containers), 0)
            for job in self.layout.working.plan.jobs:
                for used in (job.container, job.target_container):
                    uses[used] += job.system.unit is unit
            formula = f'IF({unnamed},"",{"+".join(counts) or 0})'
            self._fill(column, f"Times named by jobs that count {unit}", formula, list(uses.values()), 12)
        in_bytes, in_addresses = f"N({cell('byte_jobs')})>0", f"N({cell('address_jobs')})>0"
        formula = f'IF({in_bytes},"{Unit.BYTES}",IF({in_addresses},"{Unit.ADDRESSES}",""))'
        self._fill("unit", Outlook.unit.label, formula, [str(each.unit or BLANK) for each in containers], 12)

        left_out = {line: f'{cell(line.name)}=""' for line in (Outlook.free, Outlook.reserve, Outlook.price)}
        left_out[Outlook.reserve] = f'OR({left_out[Outlook.reserve]},{cell("reserve")}="{DEFAULT_RESERVE}")'
        faults = [
            (unnamed, "container"),
            (f"SUMPRODUCT(({table.range('key')}={cell('key')})*1)>1", "container: listed twice"),
            (f"AND({in_bytes},{in_addresses})", "container: bytes and addresses"),
            (f"COUNTIF({self.layout.waves.range('row')},{cell('row')})=0", "Waves, which lacks its row"),
            *(
                (f"IF({blank},FALSE,{is_bad(line, cell(line.name))})", line.name)
                for line, blank in left_out.items()
            ),
            (is_bad(Outlook.skew, cell("skew")), "skew"),
        ]
        telling = ",".join(map(cell, ("container", "free", "price", "note")))
        formula = f'IF(COUNTA({telling})+COUNT({cell("reserve")})=0,"",{first_fault(faults)})'
        self._fill("check", "OK, or the column to fix", formula, [OK] * len(containers), 16)

    def _outlook(self) -> None:
        cell, waves = self.cell, self.layout.waves
        growth = [
            f"SUMIFS({jobs.range('per_day')},{jobs.range('target_row')},{cell('row')})"
            for jobs in self.layout.jobs.values()
        ]
        formulas: dict[Line, str] = {
            Outlook.peak: f"INDEX({waves.range('peak')},MATCH({cell('row')},{waves.range('row')},0))",
            Outlook.per_day: "+".join(growth),
        }
        for step in (*RESULTS, *WORKING):
            formulas[step] = spell(
                step.formula, lambda line: self.layout.shared_cells.get(line) or cell(line.name)
            )
        for line, formula in formulas.items():
            sizeless = (
                f'IF({cell("key")}="","",IF({INPUTS_PASSED},"{NO_JOBS}","{VOID}"))'
                if line is Outlook.verdict
                else '""'
            )
            values = [self._value(line, container) for container in self.containers]
            numbers = (
                MONEY if line is Outlook.cost else WHOLE if line.unit is Unit.BYTES else number_format(line)
            )
            self._fill(
                line.name,
                line.label,
                f'IF(AND({INPUTS_PASSED},{cell("unit")}<>""),{formula},{sizeless})',
                values,
                19 if line.unit is Unit.BYTES else 13,
                numbers,
            )

    def _value(self, line: Line, container: Container) -> object:
        if container.unit:
            return self.layout.working.outlooks[container.name][line]
        return NO_JOBS if line is Outlook.verdict else BLANK

    def _ranking(self) -> None:
        """The Summary lists what runs out first, then the unknown, then what fits, fullest first."""

        def urgency(own: Callable[[str], Expr]) -> Expr:
            fullness = rounded(own("need") / larger(own("usable"), 1) * 1000, 0)
            later = if_(own("verdict").equals(FITS), node(300_000) - fullness, 400_000)
            order = if_(
                is_number(own("runs_out")),
                own("runs_out"),
                if_(own("verdict").equals(UNKNOWN), 200_000, later),
            )
            return if_(own("key").equals(BLANK), BLANK, order * 10_000 + own("row"))

        def line(own: Callable[[str], Expr]) -> Expr:
            return if_(is_number(own("urgency")), rank(own("urgency"), self.column("urgency")), BLANK)

        def chart_rank(own: Callable[[str], Expr]) -> Expr:
            charted = count_where(
                (self.column("shortfall"), ">=", 0), (self.column("rank"), "<=", own("rank"))
            )
            return if_(is_number(own("shortfall")), charted, BLANK)

        self._derive("urgency", "Sort key: lowest is most urgent", urgency, 15)
        self._derive("rank", "Its line on the Summary", line, 10)
        self._derive("chart_rank", "Its place among those with known free space", chart_rank, 13)

    def _derive(
        self, column: str, label: str, rule: Callable[[Callable[[str], Expr]], Expr], width: int
    ) -> None:
        def in_row(row: int) -> Expr:
            return rule(lambda name: Reference(self.cell(name), self.values[name][row]))

        values = [Evaluation()[in_row(row)] for row in range(len(self.containers))]
        self._fill(column, label, spell(in_row(0)), values, width, "0")

    def _fill(
        self,
        column: str,
        label: str,
        formula: str,
        values: Sequence[object],
        width: int,
        numbers: str = WHOLE,
    ) -> None:
        text = column in _TEXT_COLUMNS
        role = "result" if column in {step.name for step in RESULTS} else "working"
        style = text_style(self.sheet, role) if text else self.sheet.style(role, numbers)
        write_heading(self.sheet, self.table, column, label, width, text=text)
        self.values[column] = (*values, *[BLANK] * (self.table.height - len(values)))
        for row, value in zip(self.table.rows, self.values[column], strict=True):
            self.sheet.formula(
                row, self.table.index(column), formula.replace("{row}", str(row + 1)), value, style
            )
