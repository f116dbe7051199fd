"""The checks of a whole workbook. Each is a figure that reads OK, or says what to fix and where.

They come in three stages, since a check may not depend on what waits for it: the forecast waits for the
inputs, the copies of its answers wait for the working, and the Summary waits for all three.
"""

from collections.abc import Iterator, Mapping, Sequence

from xlfuncs.calc.expression import Expr, Operand, Value, any_of, if_, is_number, item, node
from xlfuncs.calc.formulas import added, first_of, first_true, greatest, if_error, in_sheet, joined, position
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Constant
from xlfuncs.calc.spelling import substituted
from xlfuncs.calc.table import BLANK, Area, Column, Figure, FigureRange, Figures, Table
from xlfuncs.calc.units import TOO_LARGE, Unit
from xlfuncs.joblist.columns import unit_column
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.typed import InputTable
from xlfuncs.workbook.entry_layout import EntrySheet
from xlfuncs.workbook.live.as_built import AsBuilt
from xlfuncs.workbook.live.as_typed import is_formula
from xlfuncs.workbook.live.row_checks import OK, RowChecks, SettingChecks
from xlfuncs.workbook_format import CHECK_FAILED

ALL_PASS = "All checks pass."
_REBUILD = "Run xlfuncs build on this workbook to make more room."
_UNDO = "Undo that, or run xlfuncs build on this workbook."


def _check(label: str, fails: Expr, message: Operand) -> Figure:
    return Figure(label, Unit.NONE, OK, if_error(if_(fails, message, OK), f"{label}: this fails. {_UNDO}"))


def all_pass(checks: Sequence[Figure]) -> Expr:
    return in_sheet("COUNTIF", FigureRange(checks), OK).equals(len(checks))


def banner(checks: Sequence[Figure], passed: Figure, all_well: str = ALL_PASS) -> Expr:
    first = in_sheet("INDEX", FigureRange(checks), first_true(FigureRange(checks).differs(OK)))
    return if_(passed, all_well, joined(CHECK_FAILED, if_error(first, f"Checks was edited. {_UNDO}")))


def _place_of(sheet: EntrySheet, number: Expr) -> Expr:
    return joined(f"{sheet.name}, row ", sheet.header_row + number, ": ")


def of_headings(sheet: EntrySheet, unread: Sequence[str] = ()) -> tuple[Table, Figure]:
    """`unread` are headings that the command would read, and the sheet would not."""
    ours = [name for name in sheet.columns if name not in sheet.own]
    faults = [
        any_of(
            # An answer's range would make this check wait for itself.
            (item(sheet.cells(name), node(1)) if name in sheet.typed else sheet.heading(name)).differs(name),
            in_sheet("ROW", sheet.heading(name)).differs(sheet.header_row),
            in_sheet("COUNTIF", sheet.header, name) > 1,
        )
        for name in ours
    ]
    absent = [name for name in (*unread, unit_column("*")) if name not in sheet.columns]
    extra = added(*(in_sheet("COUNTIF", sheet.header, name) for name in absent))
    faults.append(extra > len(sheet.sized))
    table = Table(f"{sheet.name}: checks of each heading, and of added ones", len(faults))
    table.listed("Heading", [*ours, "(any other)"])
    wrong = table.given("Changed or moved", [0] * len(faults))
    wrong.pieces = [(1, if_error(if_(fault, 1, 0), 1)) for fault in faults]
    message = f"{sheet.name}: a heading was changed, moved or added. {_UNDO}"
    return table, _check(f"{sheet.name}: its headings stand", greatest(wrong.cells) > 0, message)


def of_extent(sheet: EntrySheet) -> Iterator[Figure]:
    beyond = (
        in_sheet(
            "SUMPRODUCT",
            sheet.cells(name).differs(BLANK)
            * (in_sheet("ROW", sheet.cells(name)) > sheet.header_row + sheet.height),
        )
        for name in sheet.main
    )
    yield _check(
        f"{sheet.name}: no row lies beyond its room",
        # The first column is left out, since it holds the master check.
        added(*beyond, *map(sheet.count_outside, sheet.main[1:])) > 0,
        f"{sheet.name}: only {sheet.height:,} rows below the headings are counted. "
        f"Move the others up. {_REBUILD}",
    )
    stray = in_sheet("COUNTA", sheet.above_header) > len(("guide", "label", "heading"))
    yield _check(
        f"{sheet.name}: no row lies above its headings",
        stray,
        f"{sheet.name}: a row above the headings is not counted. Move it below them.",
    )


def of_rows(sheet: EntrySheet, rows: RowChecks) -> Figure:
    number = first_true(rows.fault.cells.differs(BLANK))
    message = joined(_place_of(sheet, number), rows.fault.at(number), ".")
    return _check(f"{sheet.name}: every row keeps the rules", greatest(rows.broken.cells) > 0, message)


def of_settings(sheet: EntrySheet, settings: SettingChecks) -> Iterator[Figure]:
    fault = settings.fault.at(position(1, settings.broken.cells))
    yield _check(
        "Settings: every value keeps its rule",
        greatest(settings.broken.cells) > 0,
        joined("Settings: ", fault, "."),
    )
    names, values = sheet.cells("setting"), sheet.cells("value")
    known = added(
        *(in_sheet("SUMPRODUCT", names.equals(name) * values.differs(BLANK)) for name in settings.name.value)
    )
    stray = any_of(
        in_sheet("COUNTA", names) > settings.height + 1,
        in_sheet("SUMPRODUCT", values.differs(BLANK) * 1) > known + 1,
    )
    yield _check(
        "Settings: every row is a setting", stray, "Settings: a row is not one of the settings. Clear it."
    )


def of_constants(constants: Mapping[Constant | Input, Value]) -> Figure:
    changed = any_of(node(False), *(line.differs(value) for line, value in constants.items()))
    return _check(
        "Method: no constant was changed", changed, f"Method: a constant was changed or moved. {_UNDO}"
    )


def of_job_sizes(
    forecast: Forecast, sheets: Mapping[InputTable, EntrySheet]
) -> Iterator[tuple[Table, Figure]]:
    for sizes in forecast.sizes.values():
        sheet = sheets[sizes.table]
        table = Table(f"{sheet.name}: checks of the steps", sizes.table.height)
        table.live = sizes.table.live
        largest = in_sheet("MAX", *(sizes.columns[line] for line in (*sizes.system.volumes, *sizes.steps)))
        rules = [
            (
                if_(step.requires.holds, False, True),
                f"{step.requires.subject.name} must be {step.requires.rule}",
            )
            for step in sizes.steps
            if step.requires
        ]
        first = first_of(
            [*rules, (largest >= TOO_LARGE, "a size is past the 15 digits of a spreadsheet")], BLANK
        )
        fault = table.assumed(
            "Fault", if_error(first, "a step gives an error, as it does without the add-in that it calls"), []
        )
        number = first_true(fault.cells.differs(BLANK))
        failing = in_sheet("SUMPRODUCT", fault.cells.differs(BLANK) * 1) > 0
        yield (
            table,
            _check(
                f"{sheet.name}: every step can be worked out",
                failing,
                joined(_place_of(sheet, number), fault.at(number), "."),
            ),
        )


def of_forecast(forecast: Forecast) -> Iterator[Figure]:
    horizon, early = forecast.horizon, forecast.early
    yield _check(
        "There is room for every month",
        horizon.months_needed > horizon.months.height,
        f"This workbook has room for {horizon.months.height} calendar months, and the plan is longer. "
        f"{_REBUILD}",
    )
    yield _check(
        "There is room for every delivery",
        greatest(early.deliveries.cells) > early.count,
        f"A container has more than {early.count} deliveries that are not on the first of a month. "
        f"{_REBUILD}",
    )
    for table in (forecast.timeline, forecast.running, forecast.kept):
        yield _check(
            f"{table.title}: there is room for every row",
            table.needed > table.height,
            f"Too many jobs or job changes were added. {_REBUILD}",
        )
    for grid in (forecast.running, forecast.kept):
        in_each_row = substituted(
            grid.too_large, lambda line: line.cells if isinstance(line, Column) else line
        )
        row = first_true(if_error(if_(is_number(grid.owner.cells), in_each_row, False), True))
        job = forecast.jobs.name.at(grid.job.at(row))
        message = joined("Job ", job, ": monthly_growth takes its size past the 15 digits of a spreadsheet.")
        yield _check(f"{grid.title}: growth stays within a cell", is_number(row), message)
    results = added(
        *(totals.cost for totals in forecast.budget.cases.values()), greatest(forecast.outcomes.rank.cells)
    )
    yield _check(
        "The forecast has no error", in_sheet("ISERROR", results), f"The forecast gives an error. {_UNDO}"
    )


def of_program(forecast: Forecast, built: AsBuilt) -> Figure:
    """It stands between a reader and any difference that we do not know of, between Excel and Python."""
    differences = built.difference.cells.differs(BLANK)
    row = first_true(differences)
    message = joined(
        *(
            "No input was changed, but the ",
            built.difference.at(row),
            " of ",
            forecast.containers.name.at(row),
        ),
        " is not what xlfuncs worked out. Either a formula was changed, or this program calculates it "
        "differently. ",
        "Use the figures of xlfuncs size.",
    )
    fails = if_(built.is_edited, False, in_sheet("SUMPRODUCT", differences * 1) > 0)
    return _check("With the inputs as built, the answers are as built", fails, message)


def of_edits(built: AsBuilt) -> Iterator[Figure]:
    """For a workbook of values, whose answers cannot follow an edit."""
    for heading, differs in built.edits.items():
        message = (
            f"{heading} was changed. This workbook is not live, so its answers are now out of date. "
            "Run xlfuncs build on it."
        )
        yield _check(f"{heading} is as it was built", differs, message)


def sees_formulas(known: Column) -> Expr:
    """Whether ISFORMULA takes a range, as in Excel and LibreOffice. Some viewers look at one cell of it."""
    seen = in_sheet("SUMPRODUCT", is_formula(known.cells) * 1) > 1
    return if_error(seen, False)


def _extent(block: Table | Figures) -> tuple[Expr, int]:
    """Its range, and its number of cells."""
    if isinstance(block, Figures):
        return FigureRange(block), len(block)
    return Area(block.columns, None, 0, 0, block.height), block.height * len(block.columns)


def of_formulas(label: str, blocks: Sequence[Table | Figures], can_see: Expr) -> Figure:
    """Without `can_see`, only a deleted formula is noticed."""
    areas = list(map(_extent, blocks))
    formulas = added(*(in_sheet("SUMPRODUCT", is_formula(area) * 1) for area, _ in areas))
    standing = if_(can_see, formulas, in_sheet("COUNTA", *(area for area, _ in areas)))
    message = f"{label}: a formula was typed over or deleted. {_UNDO}"
    return _check(
        f"{label}: every formula stands", standing.differs(sum(cells for _, cells in areas)), message
    )


def of_answers(sheet: EntrySheet, answers: Sequence[str], can_see: Expr) -> Figure:
    typed_over = []
    for name in answers:
        cells = sheet.cells(name)
        is_typed = cells.differs(BLANK) * cells.differs(name) * (node(1) - is_formula(cells))
        typed_over.append((in_sheet("SUMPRODUCT", is_typed) > 0, name))
    column = first_of(typed_over, BLANK)
    message = joined(
        f"{sheet.name}: something was typed in the column ",
        column,
        ", which holds answers. Undo that, or copy the cell above it.",
    )
    return _check(
        f"{sheet.name}: no answer is typed over", if_(can_see, column.differs(BLANK), False), message
    )
