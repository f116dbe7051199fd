"""The Worked plan sheet, which shows the functions at work together."""

from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Line, Step
from xlfuncs.calc.spelling import spell
from xlfuncs.calc.units import Unit
from xlfuncs.workbook.sheet import GUIDE_ROW, Sheet
from xlfuncs.workbook.styles import ANSWER_FORMATS, Styles, number_format
from xlfuncs.worked_plan import ANSWERS, SUBJECT, WorkedPlan, call

_HEADER_ROW = GUIDE_ROW + 1
_LABEL, _VALUE, _READABLE, _FORMULA = range(4)


def write_worked_plan(book: Any, style: Styles) -> None:
    sheet = Sheet(book, style, "Worked plan", "From a row count to a date and a cost")
    sheet.widths(38, 20, 12, 68)
    sheet.guide(SUBJECT)
    sheet.header(_HEADER_ROW, ["Step", "Value", "Readable"], to_the_right=(_VALUE, _READABLE))
    sheet.put(_HEADER_ROW, _FORMULA, "Formula", style("header", align="left", indent=2))
    lines = [line for line in vars(WorkedPlan).values() if isinstance(line, Line)]
    rows = {line: row for row, line in enumerate(lines, _HEADER_ROW + 1)}
    values = Evaluation()

    def calculate(row: int, column: int, expr: Expr, look: Any) -> str:
        formula = spell(expr, lambda line: xl_rowcol_to_cell(rows[line], _VALUE))
        sheet.page.write_dynamic_array_formula(row, column, row, column, formula, look, values[expr])
        return formula

    for line, row in rows.items():
        role = "given" if isinstance(line, Input) else "result" if line in set(ANSWERS) else "text"
        look = style(role, ANSWER_FORMATS.get(line.unit) or number_format(line), align="right")
        sheet.put(row, _LABEL, line.label, style("result" if role == "result" else "text"))
        if isinstance(line, Step):
            sheet.put(row, _READABLE, None, style("text"))
            formula = calculate(row, _VALUE, line.formula, look)
            sheet.put(row, _FORMULA, f"={formula}", style("working", align="left", indent=2))
        else:
            sheet.put(row, _VALUE, values[line], look)
        if line.unit is Unit.BYTES:
            calculate(row, _READABLE, call("FORMAT_BYTES", line), style("text", align="right"))
