"""The Functions sheet: each function with a live example, the expected value and a pass mark."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from xlfuncs.calc.expression import Value
from xlfuncs.calc.function import Function
from xlfuncs.catalogue import FUNCTIONS
from xlfuncs.workbook.functions.adding import with_functions
from xlfuncs.workbook.functions.lambdas import LAMBDA_FUNCTIONS
from xlfuncs.workbook.saving import new_workbook
from xlfuncs.workbook.sheet import BANNER_ROW, GUIDE_ROW, Sheet
from xlfuncs.workbook.sheets.worked_plan import write_worked_plan
from xlfuncs.workbook.styles import ALARM, GOOD, WHOLE, Styles


class _Row(NamedTuple):
    name: str
    meaning: str
    call: str
    expected: Value
    printed: bool = False


_TITLE = "Sizing functions"
_COLUMNS = ["Function", "What it gives", "Example", "Result", "Expected", "Expected by", "Check"]
_NAME, _MEANING, _CALL, _RESULT, _EXPECTED, _EXPECTED_BY, _CHECK = range(len(_COLUMNS))
_HEADER_ROW = GUIDE_ROW + 1
_BEHAVIOURS = [
    _Row("A range", "One call gives a result for each element.", "SUM(KEPT_BYTES({100;50}, 10))", 1500),
    _Row("A size as text", "Byte arguments take a unit.", 'KEPT_BYTES("40 KiB", 2)', 81_920),
    _Row("A blank optional", "It takes its default.", 'KEPT_BYTES(100, 10, "", 3)', 300),
    _Row("A negative", "It gives #NUM!, which is error type 6.", "ERROR.TYPE(KEPT_BYTES(-1, 1))", 6),
    _Row("An error", "It is passed on: #DIV/0! is error type 2.", "ERROR.TYPE(KEPT_BYTES(1, 1/0))", 2),
]
_EXPLAIN = _Row(
    "SIZING_EXPLAIN(function, arguments...)",
    "Spills the step, working, value, unit and source behind one call.",
    'INDEX(SIZING_EXPLAIN("TO_BYTES", "3 KB"), 3, 3)',
    3000,
)
_LAMBDA_GUIDE = (
    "Named LAMBDAs for Excel 365, 2024, Mac and the web; Excel up to 2021 and LibreOffice show errors. "
    "They need no Python and no macros. `xlfuncs add-functions` puts them into a workbook of your own."
)
_UDF_GUIDE = (
    "These call the xlfuncs add-in. The marks are stored, and prove nothing until you enable editing and "
    "press Ctrl+Alt+F9."
)


def write_functions(path: Path, *, force: bool, udf: bool) -> None:
    functions = list(FUNCTIONS.values()) if udf else LAMBDA_FUNCTIONS
    rows = []
    for function in functions:
        example = function.example
        rows.append(
            _Row(str(function), function.summary, function.example_call, example.result, example.printed)
        )
    rows += [_EXPLAIN, *_BEHAVIOURS] if udf else _BEHAVIOURS

    def finished(content: bytes) -> bytes:
        return content if udf else with_functions(content, path).content

    with new_workbook(path, _TITLE, force=force, amend=finished) as book:
        style = Styles(book)
        sheet = Sheet(book, style, "Functions", _TITLE)
        sheet.widths(44, 60, 38, 22, 22, 12, 8)
        sheet.guide(_UDF_GUIDE if udf else _LAMBDA_GUIDE)
        _examples(sheet, rows)
        _assumptions(sheet, _HEADER_ROW + len(rows) + 2, functions)
        sheet.page.freeze_panes(_HEADER_ROW + 1, 0)
        sheet.fit_rows()
        write_worked_plan(book, style)


def _examples(sheet: Sheet, rows: list[_Row]) -> None:
    def live(row: int, column: int, formula: str, value: Value, style: Any) -> None:
        # As a plain formula, Excel would put an @ before the call, and LibreOffice would trust the mark.
        sheet.page.write_dynamic_array_formula(row, column, row, column, formula, style, value)

    first = _HEADER_ROW + 1
    marks = (first, _CHECK, _HEADER_ROW + len(rows), _CHECK)
    passes, all_pass = f'COUNTIF({xl_range(*marks)},"pass")', f"All {len(rows)} examples pass."
    overall = f'IF({passes}={len(rows)},"{all_pass}","FAILED: only "&{passes}&" examples pass.")'
    live(BANNER_ROW, 0, overall, all_pass, sheet.style("total"))
    sheet.highlight(
        (BANNER_ROW, 0, BANNER_ROW, 0), f'{xl_rowcol_to_cell(BANNER_ROW, 0)}<>"{all_pass}"', ALARM
    )
    sheet.header(_HEADER_ROW, _COLUMNS)
    text = sheet.style("text", text_wrap=True, align="left")
    whole = sheet.style("text", WHOLE, align="left")
    for row, (name, meaning, call, expected, printed) in enumerate(rows, first):
        for column, words in ((_NAME, name), (_MEANING, meaning), (_CALL, f"={call}")):
            sheet.put(row, column, words, text)
        style = whole if type(expected) is int else text
        live(row, _RESULT, call, expected, style)
        if isinstance(expected, bool):
            sheet.page.write_boolean(row, _EXPECTED, expected, style)
        else:
            sheet.put(row, _EXPECTED, expected, style)
        sheet.put(row, _EXPECTED_BY, "the vendor" if printed else "us", text)
        same = f"{xl_rowcol_to_cell(row, _RESULT)}={xl_rowcol_to_cell(row, _EXPECTED)}"
        live(row, _CHECK, f'IF(IFERROR({same},FALSE),"pass","FAIL")', "pass", text)
    first_mark = xl_rowcol_to_cell(first, _CHECK)
    sheet.highlight(marks, f'{first_mark}="pass"', GOOD)
    sheet.highlight(marks, f'{first_mark}<>"pass"', ALARM)


def _assumptions(sheet: Sheet, header_row: int, functions: list[Function]) -> None:
    users = defaultdict(list)
    for function in functions:
        for assumption in function.assumptions:
            users[assumption].append(function.name)
    sheet.header(header_row, ["In", "Our assumption, not the vendor's"])
    for row, (assumption, names) in enumerate(users.items(), header_row + 1):
        for column, words in enumerate((", ".join(names), assumption)):
            sheet.put(row, column, words, sheet.style("text", text_wrap=True))
