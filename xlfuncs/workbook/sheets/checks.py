"""Every check in one place, and the master check that each sheet shows in its header."""

from typing import NamedTuple

from xlfuncs.joblist.jobs import identifying_columns
from xlfuncs.plan.outlook import Outlook
from xlfuncs.workbook.layout import ALL_PASS, BANNER_ROW, GUIDE_ROW, MASTER_CHECK, OK, Layout, Table
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import ALARM, GOOD, WHOLE

_MASTER_ROW, _INPUTS_ROW, _HEADER_ROW = 3, 4, 6


class _Check(NamedTuple):
    """A label and three formulas. In the message, {first} is the cell of the first faulty row."""

    label: str
    faults: str
    first_row: str
    message: str


def write_banner(sheet: Sheet) -> None:
    sheet.calculate(BANNER_ROW, 0, MASTER_CHECK, sheet.style("remark"))
    sheet.highlight((BANNER_ROW, 0, BANNER_ROW, 7), f'$A${BANNER_ROW + 1}<>"{ALL_PASS}"', ALARM)


def write_checks(sheet: Sheet, layout: Layout) -> None:
    checks = [_rows_pass(layout.method), _rows_pass(layout.settings), _rows_pass(layout.capacity)]
    typed = ["container", "free"]
    checks += [_rows_calculate(layout.capacity, typed, []), _rows_counted(layout.capacity, typed)]
    for system, jobs in layout.jobs.items():
        typed = identifying_columns(system)[:2]
        checks += [
            _rows_pass(jobs),
            _rows_calculate(jobs, typed, ["temporary", "per_day"]),
            _rows_counted(jobs, typed),
            _formulas_stand(jobs, "check"),
        ]
    checks += (
        _none_deleted(fixed.sheet, fixed.height, [fixed.range("check")])
        for fixed in (layout.method, layout.settings)
    )
    of_inputs = len(checks)
    checks += [
        _formulas_stand(layout.capacity, "check"),
        _formulas_stand(layout.waves, "row"),
        _none_deleted("Forecast", 2, [layout.shared_cells[step] for step in (Outlook.ends, Outlook.days)]),
    ]
    table = Table(sheet.name, ["Check", "Faults", "First row", "Result"], len(checks), _HEADER_ROW)

    sheet.widths(52, 10, 10, 80)
    guide = "One failed check voids every verdict, so that bad input cannot give a plausible total."
    sheet.put(GUIDE_ROW, 0, guide, sheet.style("remark"))
    sheet.header(table.header_row, table.columns)
    text, number = sheet.style("text", text_wrap=True), sheet.style("text", WHOLE, align="left")
    for row, (label, faults, first_row, message) in zip(table.rows, checks, strict=True):
        count, first = table.cell("Faults", row), table.cell("First row", row)
        sheet.put(row, 0, label, text)
        sheet.formula(row, 1, f"IFERROR({faults},1)", 0, number)
        sheet.formula(row, 2, f'IFERROR({first_row},"")', "", number)
        failure = f'IFERROR({message.replace("{first}", first)},"{label}: this fails.")'
        result = f'IF(ISNUMBER({count}),IF({count}=0,"{OK}",{failure}),"Checks: a formula was deleted.")'
        sheet.formula(row, 3, result, OK, text)
    top = table.cell("Result", table.rows[0])
    sheet.highlight(table.area("Result"), f'{top}="{OK}"', GOOD)
    sheet.highlight(table.area("Result"), f'{top}<>"{OK}"', ALARM)

    results = table.range("Result")
    first_failure = f'IFERROR(INDEX({results},MATCH(TRUE,INDEX({results}<>"{OK}",0),0)),"Checks was edited.")'
    sheet.put(_MASTER_ROW, 0, "Master check", sheet.style("result"))
    passed = f'IFERROR(AND(B{_INPUTS_ROW + 1}=TRUE,COUNTIF({results},"{OK}")={len(checks)}),FALSE)'
    sheet.formula(_MASTER_ROW, 1, passed, True, sheet.style("result", align="left"))
    master = f'IF(B{_MASTER_ROW + 1},"{ALL_PASS}","CHECK FAILED. "&{first_failure})'
    sheet.formula(_MASTER_ROW, 3, master, ALL_PASS, sheet.style("result", text_wrap=True))
    inputs = f"{table.cell('Result', table.rows[0])}:{table.cell('Result', table.rows[of_inputs - 1])}"
    sheet.put(_INPUTS_ROW, 0, "Its part for inputs and jobs", sheet.style("working"))
    sheet.formula(
        _INPUTS_ROW, 1, f'COUNTIF({inputs},"{OK}")={of_inputs}', True, sheet.style("working", align="left")
    )
    sheet.page.freeze_panes(table.rows[0], 0)
    sheet.page.fit_to_pages(1, 1)


def _rows_pass(table: Table) -> _Check:
    checks = table.range("check")
    failing = f'({checks}<>"")*({checks}<>"{OK}")'
    column = f"INDEX({checks},{{first}}-{table.rows_above})"
    hint = f'&IF(RIGHT({column},9)="container"," (is it in Capacity?)","")'
    return _Check(
        f"{table.sheet}: every row passes its own check",
        f"SUMPRODUCT({failing})",
        f"MATCH(1,INDEX({failing},0),0)+{table.rows_above}",
        f'"{table.sheet}, row "&{{first}}&": fix '
        f'"&{column}{hint if "container_row" in table.columns else ""}',
    )


def _rows_calculate(table: Table, typed: list[str], results: list[str]) -> _Check:
    checks = table.range("check")
    filled = "+".join(f'({table.range(column)}<>"")' for column in typed)
    bare = f'({filled}>0)*({checks}="")'
    missing = "".join(f'+ABS(COUNTIF({checks},"{OK}")-COUNT({table.range(column)}))' for column in results)
    return _Check(
        f"{table.sheet}: every filled row is calculated",
        f"SUMPRODUCT({bare}){missing}",
        f"MATCH(1,INDEX({bare},0),0)+{table.rows_above}",
        f'"{table.sheet}"&IF({{first}}="",": a result is missing or an error.",", row "&{{first}}&": it has '
        'no formulas. Insert a copy of a free row, and type it there.")',
    )


def _rows_counted(table: Table, typed: list[str]) -> _Check:
    """A row above the first or below the last is outside the ranges that the sums cover."""
    return _Check(
        f"{table.sheet}: every filled row is inside the table",
        "+".join(f"COUNTA({table.surroundings(column)})-COUNTA({table.range(column)})-1" for column in typed),
        '""',
        f'"{table.sheet}: a row above the first or below the last prepared one is not counted. Move it into '
        'a free row."',
    )


def _formulas_stand(table: Table, first: str) -> _Check:
    """Each column has as many formulas as the first. Rows may come and go."""
    others = [table.range(column) for column in table.columns_after(first)]
    return _none_deleted(table.sheet, f"{len(others)}*COUNTA({table.range(first)})", others)


def _none_deleted(sheet: str, expected: int | str, ranges: list[str]) -> _Check:
    """An emptied cell reads as 0, and what follows from it stays plausible."""
    return _Check(
        f"{sheet}: no formula is deleted",
        f"ABS({expected}-COUNTA({','.join(ranges)}))",
        '""',
        f'"{sheet}: a formula was deleted. Undo that, or build the workbook again."',
    )
