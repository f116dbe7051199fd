"""The Functions sheet: each function with a live example, the expected value and a pass mark."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from xlfuncs.calc.expression import Value
from xlfuncs.calc.function import Function
from xlfuncs.catalogue import FUNCTIONS
from xlfuncs.workbook.lambdas import lambda_formula
from xlfuncs.workbook.layout import Table
from xlfuncs.workbook.saving import new_workbook
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import ALARM, GOOD, WHOLE, Styles


class _Row(NamedTuple):
    name: str
    meaning: str
    call: str
    expected: Value
    printed: bool = False


_TITLE = "Sizing functions"
_COLUMNS = ["Function", "What it gives", "Example", "Result", "Expected", "Expected by", "Check"]
_LONGEST_DESCRIPTION = 255
_BEHAVIOURS = [
    _Row("A range", "One call gives a result for each element.", "SUM(COLD_PREALLOC({150;50}, 10))", 4000),
    _Row("A size as text", "Byte arguments take a unit.", 'STAGING_BYTES(0, "40 KiB")', 73_728),
    _Row("A blank optional", "It takes its default.", 'MLOAD_LOG_BYTES(15000000, "", 3)', 13_006),
    _Row("A negative", "It gives #NUM!, which is error type 6.", "ERROR.TYPE(MLOAD_LOG_BYTES(-1))", 6),
    _Row("An error", "It is passed on: #DIV/0! is error type 2.", "ERROR.TYPE(MLOAD_LOG_BYTES(1, 1/0))", 2),
]
_EXPLAIN = _Row(
    "SIZING_EXPLAIN(function, arguments...)",
    "Spills the step, working, value, unit and source behind one call.",
    'INDEX(SIZING_EXPLAIN("COLD_PREALLOC", 150, 10), 5, 3)',
    3000,
)
_LAMBDA_GUIDE = (
    "Named LAMBDAs for Excel 365, 2024, Mac and the web; Excel up to 2021 and LibreOffice show errors. "
    "Copy this sheet into a workbook, and the functions go with it. They need no Python and no macros."
)
_UDF_GUIDE = (
    "These call the xlfuncs add-in. The marks are stored, and prove nothing until you enable editing and "
    "press Ctrl+Alt+F9."
)


def write_functions(path: Path, *, force: bool, udf: bool) -> None:
    functions = [function for function in FUNCTIONS.values() if udf or function.step is not None]
    rows = []
    for function in functions:
        example = function.example
        rows.append(
            _Row(str(function), function.summary, function.example_call, example.result, example.printed)
        )
    rows += [_EXPLAIN, *_BEHAVIOURS] if udf else _BEHAVIOURS

    with new_workbook(path, _TITLE, force=force) as book:
        if not udf:
            for function in functions:
                book.define_name(function.name, lambda_formula(function))
                book.name_descriptions[function.name] = function.summary[:_LONGEST_DESCRIPTION]
        table = Table("Functions", _COLUMNS, len(rows), 3)
        sheet = Sheet(book, Styles(book), table.sheet, _TITLE)
        sheet.widths(44, 60, 38, 22, 22, 12, 8)
        sheet.put(2, 0, _UDF_GUIDE if udf else _LAMBDA_GUIDE, sheet.style("remark"))
        _examples(sheet, table, rows)
        _assumptions(sheet, table.rows[-1] + 2, functions)
        sheet.page.freeze_panes(table.rows[0], 0)
        sheet.fit_rows()


def _examples(sheet: Sheet, table: Table, rows: list[_Row]) -> None:
    def live(row: int, column: int, formula: str, value: Value, style: Any) -> None:
        # As a plain formula, Excel would put an @ before the call, and LibreOffice would trust the mark.
        sheet.page.write_dynamic_array_formula(row, column, row, column, formula, style, value)

    passes, all_pass = f'COUNTIF({table.range("Check")},"pass")', f"All {table.height} examples pass."
    overall = f'IF({passes}={table.height},"{all_pass}","FAILED: only "&{passes}&" examples pass.")'
    live(1, 0, overall, all_pass, sheet.style("total"))
    sheet.highlight((1, 0, 1, 0), f'$A$2<>"{all_pass}"', ALARM)
    sheet.header(table.header_row, _COLUMNS)
    text = sheet.style("text", text_wrap=True, align="left")
    number = sheet.style("text", WHOLE, align="left")
    for row, (name, meaning, call, expected, printed) in zip(table.rows, rows, strict=True):
        for column, words in enumerate((name, meaning, f"={call}")):
            sheet.put(row, column, words, text)
        style = text if isinstance(expected, str | bool) else number
        live(row, 3, call, expected, style)
        if isinstance(expected, bool):
            sheet.page.write_boolean(row, 4, expected, style)
        else:
            sheet.put(row, 4, expected, style)
        sheet.put(row, 5, "the vendor" if printed else "us", text)
        same = f"{table.cell('Result', row)}={table.cell('Expected', row)}"
        live(row, 6, f'IF(IFERROR({same},FALSE),"pass","FAIL")', "pass", text)
    first_mark = table.cell("Check", table.rows[0])
    sheet.highlight(table.area("Check"), f'{first_mark}="pass"', GOOD)
    sheet.highlight(table.area("Check"), f'{first_mark}<>"pass"', ALARM)


def _assumptions(sheet: Sheet, header_row: int, functions: list[Function]) -> None:
    users = defaultdict(list)
    for function in functions:
        for assumption in function.assumptions:
            users[assumption].append(function.name)
    sheet.header(header_row, ["In", "Our assumption, not the vendor's"])
    for row, (assumption, names) in enumerate(users.items(), header_row + 1):
        for column, words in enumerate((", ".join(names), assumption)):
            sheet.put(row, column, words, sheet.style("text", text_wrap=True))
