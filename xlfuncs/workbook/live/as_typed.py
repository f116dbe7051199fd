"""The formulas that read each input from its sheet, with its default and its unit."""

from collections.abc import Callable

from xlfuncs.calc.expression import Expr, Operand, Value, all_of, any_of, if_, is_number, item, node, rounded
from xlfuncs.calc.formulas import (
    absolute,
    first_of,
    if_error,
    in_sheet,
    joined,
    only_if,
    or_else,
    or_zero,
    position,
    round_up_signed,
)
from xlfuncs.calc.inputs import Flag, Input, Number, Text
from xlfuncs.calc.table import BLANK, Placed, Table
from xlfuncs.calc.units import BINARY_SIZES, DECIMAL_SIZES, KIB, PERIODS, TOO_LARGE, Unit
from xlfuncs.joblist.columns import unit_column
from xlfuncs.plan.inputs import AS_TYPED, FOR_EVER, SAME_CONTAINER
from xlfuncs.plan.typed import (
    FEW_BYTES,
    FEW_BYTES_A_RUN,
    NAMES_TARGET,
    SAYS_NONE,
    SAYS_NOTHING,
    InputTable,
    JobTable,
    TypedPlan,
)
from xlfuncs.workbook.entry_layout import EntrySheet

UNREADABLE = "?"
UNITS = DECIMAL_SIZES | BINARY_SIZES | {Unit.ADDRESSES.value: 1}
# What a name brings along when it is pasted from a mail or a web page, and what the command reads for each.
_PASTED_WITH_NAMES: list[tuple[Operand, str]] = [
    (in_sheet("CHAR", ord("\t")), " "),
    (in_sheet("CHAR", ord("\n")), " "),
    ("\N{NO-BREAK SPACE}", " "),
    ("\N{ZERO WIDTH SPACE}", ""),
]


def typed_cell(table: InputTable, sheet: EntrySheet, column: str) -> Expr:
    return item(sheet.cells(column), table.number + 1)


def is_formula(cells: Expr) -> Expr:
    return in_sheet("_xlfn.ISFORMULA", cells)


class AsTyped:
    """`formulas` has a formula for each column and figure that the forecast takes as given."""

    def __init__(self, typed: TypedPlan, sheets: dict[InputTable, EntrySheet], settings: EntrySheet) -> None:
        self.units = Table("Units", len(UNITS))
        self.unit_names = self.units.listed("Unit", list(UNITS))
        # A PiB has more digits than a formula can spell.
        scales = [node(scale / KIB) * KIB if scale > TOO_LARGE else scale for scale in UNITS.values()]
        self._scales = self.units.listed("Size", scales, Unit.BYTES)
        self.formulas: dict[Placed, Expr] = {}
        for name, figure in typed.settings.items():
            cell = item(settings.cells("value"), position(name, settings.cells("setting")))
            self.formulas[figure] = _read(typed.plan.known_settings[name], cell)
        for table, sheet in sheets.items():
            self._read_table(table, sheet)
            for name, is_few in table.few_bytes.items():
                unit = typed_cell(table, sheet, unit_column(name))
                size = absolute(or_zero(table[name]))
                most = FEW_BYTES_A_RUN if isinstance(table, JobTable) else FEW_BYTES
                few = if_(all_of(unit.equals("B"), size > 0, size < most), 1, 0)
                self.formulas[is_few] = if_(table.filled, if_error(few, 0), BLANK)
        containers = typed.containers
        gives_growth = is_number(typed_cell(containers, sheets[containers], "other_per_month"))
        self.formulas[typed.gives_growth] = if_(containers.filled, gives_growth, BLANK)
        for table, column in typed.alters_fit.items():
            altered = _alters_fit(table, typed_cell(table, sheets[table], "in_history"))
            self.formulas[column] = if_(table.filled, if_error(altered, True), BLANK)

    def _read_table(self, table: InputTable, sheet: EntrySheet) -> None:
        def cell(column: str) -> Expr:
            return typed_cell(table, sheet, column)

        typed_in = (name for name in sheet.lines if name not in table.kind.marks)
        anything = in_sheet("TRIM", joined(*map(cell, typed_in))).differs(BLANK)
        in_range = table.number < in_sheet("ROWS", sheet.cells(sheet.main[0]))
        self.formulas[table.filled] = if_(in_range, if_error(anything, True), False)
        for name in table.inputs:
            line = table.lines[name]
            if name in sheet.sized:
                value = _read(line, cell(name), number=self._in_unit(line, cell(unit_column(name))))
            elif name in sheet.volumes:
                value = _read(line, cell(name), number=_rounded_if_worked_out)
            else:
                value = _read(line, cell(name))
            self.formulas[table[name]] = if_(table.filled, value, BLANK)
        if isinstance(table, JobTable):
            target = _read(table.lines["target_container"], cell("target_container"))
            zeros = (
                all_of(is_number(cell(line.name)), table[line.name].equals(0))
                for line in table.system.none_kept_inputs
            )
            says_none = any_of(*zeros) if table.system.keeping_inputs else node(False)
            names_target = any_of(
                target.differs(SAME_CONTAINER),
                *(table[name].differs(BLANK) for name in table.target_columns[1:]),
            )
            for column, value in (
                (table["container"], _read(table.lines["container"], cell("container"), table.system.name)),
                (table["target_container"], if_(target.equals(SAME_CONTAINER), table["container"], target)),
                (table.says, first_of([(says_none, SAYS_NONE), (names_target, NAMES_TARGET)], SAYS_NOTHING)),
            ):
                self.formulas[column] = if_(table.filled, value, BLANK)

    def _in_unit(self, line: Input, unit: Expr) -> Callable[[Expr], Expr]:
        def scaled(number: Expr) -> Expr:
            if line.unit is Unit.DAYS:
                return number * first_of(
                    [(unit.equals(word), days) for word, days in PERIODS.items()], in_sheet("NA")
                )
            size = number * self._scales.at(position(unit, self.unit_names.cells))
            whole = isinstance(line, Number) and line.whole
            return if_(number.equals(0), 0, round_up_signed(rounded(size, 2)) if whole else size)

        return scaled


def _alters_fit(job: InputTable, mark: Expr) -> Expr:
    """Whether the job now has a retention, or a past, that the fit does not count."""
    has_run = only_if(is_number(job["starts"]), job["starts"] < job.settings["as_of"])
    return first_of(
        [
            (mark.equals(AS_TYPED), False),
            (mark.equals(FOR_EVER), any_of(is_number(job["keep_days"]), job["replaces"].equals(True))),
        ],
        any_of(has_run, is_number(job["holds"]), is_number(job["holds_since"])),
    )


def _rounded_if_worked_out(number: Expr) -> Expr:
    # A program that cannot tell a formula from a typed number gives the volume the benefit of the doubt.
    return if_(if_error(is_formula(number), True), round_up_signed(number), number)


def _name(cell: Expr) -> Expr:
    for character, read_as in _PASTED_WITH_NAMES:
        cell = in_sheet("SUBSTITUTE", cell, character, read_as)
    return in_sheet("TRIM", cell)


def _read(
    line: Input, cell: Expr, default: Value | None = None, number: Callable[[Expr], Expr] | None = None
) -> Expr:
    if default is None:
        default = BLANK if line.default is None else line.default
    if isinstance(line, Text):
        name = _name(cell)
        return if_error(name if default == BLANK else or_else(name, default), UNREADABLE)
    if isinstance(line, Flag):
        spellings: dict[bool, tuple[Operand, ...]] = {True: ("yes", True, 1), False: ("no", False, 0)}
        value = first_of(
            [(any_of(*map(cell.equals, words)), flag) for flag, words in spellings.items()], UNREADABLE
        )
    else:
        value = if_(is_number(cell), number(cell), cell) if number else cell
        value = if_(in_sheet("ISLOGICAL", cell), UNREADABLE, value)  # To LibreOffice, TRUE is the number 1.
    return if_error(if_(in_sheet("TRIM", cell).equals(BLANK), default, value), UNREADABLE)
