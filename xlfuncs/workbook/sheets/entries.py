"""The rows that people type: each system's jobs, and the plan's other tables."""

from collections.abc import Sequence
from typing import Any

from xlsxwriter.utility import xl_range_abs

from xlfuncs.calc.inputs import Input, Number
from xlfuncs.calc.table import Area, Column
from xlfuncs.calc.units import PERIODS, Unit, period_as_typed
from xlfuncs.joblist.columns import unit_column
from xlfuncs.plan.typed import InputTable, JobTable
from xlfuncs.workbook import sizes
from xlfuncs.workbook.entry_layout import HEADER_ROW, LABEL_ROW
from xlfuncs.workbook.live.as_typed import UNITS
from xlfuncs.workbook.live.live_plan import LivePlan
from xlfuncs.workbook.live.row_checks import DOUBT, FIX
from xlfuncs.workbook.plan_sheet import HOW_TO_PRINT, PlanSheet
from xlfuncs.workbook.sheet import qualified
from xlfuncs.workbook.sheets.entry_printing import printed_tables, set_up_printing
from xlfuncs.workbook.sheets.own_columns import write_own_columns
from xlfuncs.workbook.styles import ALARM, ANSWER_FORMATS, CAUTION, INPUT_TAB, TEXT, WHOLE, number_format
from xlfuncs.workbook.typed_rows import typed_rows
from xlfuncs.workbook.validation import validation
from xlfuncs.workbook_format import CONTAINER_NAMES

_LABEL_LINES, _LABEL_HEIGHT = 4, 62
_WIDTHS = {Unit.DATE: 11, Unit.ROWS: 14, Unit.ADDRESSES: 13}
_ANSWER_WIDTHS = {"check": 16, "row": 8, "verdict": 11, "unit": 10}


class EntryWriter:
    def __init__(self, sheet: PlanSheet, live: LivePlan, table: InputTable) -> None:
        self.sheet, self.live, self.table = sheet, live, table
        self.typed = live.sizing.forecast.typed
        self.entry, self.shown = live.entries[table], live.shown[table]
        self.rows = typed_rows(self.typed, table)

    def write(self) -> None:
        guide = self.table.kind.guide
        self.sheet.guide(guide if self.table in printed_tables(self.typed) else f"{guide} {HOW_TO_PRINT}")
        for name, line in self.entry.lines.items():
            if name in self.entry.sized:
                self._size(name, line)
            else:
                self._input(name, line)
        for column in self.shown.columns[1:]:
            self._answer(column)
        if isinstance(self.table, JobTable):
            name = self.table.system.name
            self._heading("system", "Fixed on this sheet", len(name) + 2)
            self._fill("system", [(name, self.sheet.style("working"))] * self.table.height)
        write_own_columns(self.sheet, self.entry, self.table.kind, self.typed.plan.extras)
        self._set_up()
        set_up_printing(self.sheet, self.entry, self.table, self.typed)

    def _heading(self, name: str, label: str, width: float) -> None:
        sheet, at = self.sheet, self.entry.columns.index(name)
        sheet.put(LABEL_ROW, at, label, sheet.style("label", text_wrap=True, left=1, left_color="white"))
        sheet.put(HEADER_ROW, at, name, sheet.style("header"))
        # The filter's button takes the heading's last two characters.
        width = sheet.column_widths[at] = max(width, len(name) + 2, len(label) // _LABEL_LINES)
        grouped = at > self.entry.columns.index(self.entry.answers[-1])
        sheet.page.set_column(at, at, width, None, {"level": int(grouped)})

    def _fill(self, name: str, cells: Sequence[tuple[object, Any]]) -> None:
        at = self.entry.columns.index(name)
        self.live.as_built.record(self.entry, name, [value for value, _ in cells])
        self.sheet.fill(self.entry.rows[0], at, cells)

    def _label(self, name: str, line: Input) -> str:
        default = (
            self.table.system.name
            if isinstance(self.table, JobTable) and name == "container"
            else line.default
        )
        blank = declared.blank if (declared := self.table.kind.columns.get(name)) else ""
        if blank or default in (None, ""):
            default = blank or None
        elif isinstance(default, bool):
            default = "yes" if default else "no"
        elif line.unit is Unit.SHARE:
            default = f"{default:.0%}"
        in_unit = line.unit in (Unit.BYTES, Unit.KIB, Unit.MINUTES) and name not in self.entry.sized
        label = f"{line.label}, in {line.unit}" if in_unit and line.unit not in line.label else line.label
        return label if default is None else f"{label} (blank: {default})"

    def _input(self, name: str, line: Input) -> None:
        numbers, values = number_format(line), [row.values.get(name) for row in self.rows]
        if numbers == TEXT:
            width = min(max(14, *(len(value or "") + 2 for value in values)), 30 if name == "note" else 40)
            look: dict[str, Any] = {"text_wrap": True, "align": "left"}
            numbers = "" if name == "note" else TEXT
        else:
            width, look = (
                _WIDTHS.get(line.unit, 10),
                {"align": "center" if line.unit is Unit.FLAG else "right"},
            )
        self._heading(name, self._label(name, line), max(width, 20 if name in ("job", "note") else 0))
        styles = {
            False: self.sheet.style("given", numbers, **look),
            True: self.sheet.style("read", numbers, **look),
        }
        self._fill(
            name,
            [(value, styles[name in row.from_files]) for value, row in zip(values, self.rows, strict=True)],
        )
        rule = validation(name, line, fractions=name in self.entry.volumes)
        if name == "container" and self.table is self.typed.containers:
            # Excel writes a list from another sheet only by a name, or in an extension that XlsxWriter lacks.
            names = qualified(self.entry.name, xl_range_abs(*self.entry.area(name)))
            self.sheet.book.define_name(CONTAINER_NAMES, f"={names}")
        elif name.endswith("container"):
            rule |= {"validate": "list", "source": f"={CONTAINER_NAMES}", "show_error": False}
        self.sheet.page.data_validation(*self.entry.area(name), rule)

    def _size(self, name: str, line: Input) -> None:
        numbers: list[tuple[object, Any]] = []
        units: list[tuple[object, Any]] = []
        unit_style = self.sheet.style("given", align="left", indent=1)
        for row in self.rows:
            size, unit = row.values.get(name), None
            if isinstance(size, int | float) and line.unit is Unit.DAYS:
                size, unit = period_as_typed(size)
            elif isinstance(size, int | float):
                whole = isinstance(line, Number) and line.whole
                size, unit = (
                    (size, Unit.ADDRESSES.value)
                    if row.counts_addresses
                    else sizes.as_typed(size, whole=whole, plain=name in row.plain_bytes)
                )
            role = "read" if name in row.from_files else "given"
            digits = WHOLE if row.counts_addresses else "General"
            numbers.append((size, self.sheet.style(role, digits, align="right")))
            units.append((unit, unit_style))
        self._heading(name, self._label(name, line), 11)
        self._heading(unit_column(name), "Its unit", 10)
        self._fill(name, numbers)
        self._fill(unit_column(name), units)
        helps = {
            "input_message": f"{line.label}. Type a number such as 1.5, and choose its unit in the next cell."
        }
        self.sheet.page.data_validation(
            *self.entry.area(name), validation(name, line, fractions=True) | helps
        )
        choices = [unit for unit in UNITS if unit != Unit.ADDRESSES or not isinstance(self.table, JobTable)]
        if line.unit is Unit.DAYS:
            choices = list(PERIODS)
        self.sheet.page.data_validation(
            *self.entry.area(unit_column(name)), {"validate": "list", "source": choices}
        )

    def _answer(self, column: Column) -> None:
        sheet, entry, name = self.sheet, self.entry, column.label
        self._heading(name, self.shown.meanings[name], _ANSWER_WIDTHS.get(name, 12))
        role = "result" if name in entry.answers and name not in ("check", "row") else "working"
        units = next(
            (each.value for each in self.shown.columns if each.label == "unit"), [column.unit] * entry.height
        )
        if column.unit is Unit.BYTES:
            formats = map(sizes.size_format, column.value, units)
            styles = [sheet.style(role, each, align="right") for each in formats]
        elif column.unit is Unit.NONE:
            styles = [sheet.style(role, align="left", text_wrap=name == "check", indent=1)] * entry.height
        else:
            styles = [sheet.style(role, ANSWER_FORMATS.get(column.unit, WHOLE), align="right")] * entry.height
        cells = list(zip(column.value, styles, strict=True))
        sheet.answers(entry.rows[0], entry.columns.index(name), self._answer_formula(), cells)
        if column.unit is Unit.BYTES:
            sizes.follow_size(
                sheet,
                entry.area(name),
                entry.first_cell(name),
                f"${entry.first_cell('unit')}" if "unit" in entry.columns else "",
            )

    def _answer_formula(self) -> str:
        """The same in every cell. It goes by its own row and heading, so it is right wherever it moves."""
        answers, headings = (
            self.sheet.spelt(Area(self.shown.columns, None, start, 0, span))
            for start, span in ((0, self.shown.height), (-1, 1))
        )
        heading = f"INDEX({self.entry.header_address},1,COLUMN())"
        return f'IFERROR(INDEX({answers},ROW()-ROW($A${HEADER_ROW + 1}),MATCH({heading},{headings},0)),"")'

    def _set_up(self) -> None:
        sheet, entry = self.sheet, self.entry
        check = f"${entry.first_cell('check')}"
        for name in (entry.columns[0], "check"):
            sheet.highlight_start(entry.area(name), check, FIX, ALARM)
            sheet.highlight_start(entry.area(name), check, DOUBT, CAUTION)
        if "verdict" in entry.columns:
            sheet.colour_verdicts(entry.rows[0], entry.rows[-1], entry.columns.index("verdict"))
            sheet.highlight(
                entry.area("runs_out"),
                f'${entry.first_cell("exact_day")}="no"',
                {"num_format": '"in "mmm yyyy'},
            )
        sheet.height_limits[LABEL_ROW] = _LABEL_HEIGHT
        sheet.page.set_tab_color(INPUT_TAB)
        sheet.page.autofilter(HEADER_ROW, 0, entry.rows[-1], len(entry.columns) - 1)
        sheet.page.freeze_panes(entry.rows[0], 1)
