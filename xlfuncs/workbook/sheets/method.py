"""The constants that the formulas use, their sources, our assumptions and the colour key."""

from collections.abc import Iterable
from typing import Any

from xlfuncs.calc.inputs import Input
from xlfuncs.calc.model import Constant, Line, Step
from xlfuncs.explain import symbols
from xlfuncs.joblist.own_workbook import FORMAT, FORMAT_LABEL
from xlfuncs.plan.outlook import RESULTS, WORKING
from xlfuncs.systems.cold.addresses import BUFFER
from xlfuncs.systems.neoview import mode as neoview_mode
from xlfuncs.systems.teradata import field_bytes
from xlfuncs.version import __version__
from xlfuncs.workbook.layout import GUIDE_ROW, OK, Layout
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.styles import ALARM, VERDICTS, number_format

_DETAIL = 5
_KEY = {
    "given": "An input that was given. Change it freely.",
    "default": "An input that holds its default. Change it freely.",
    "read": "An input that was read from a file; see Sources.",
    "result": "A result. It is a formula: leave it be.",
    "working": "A step of the working. It is a formula too.",
}
_VERDICT_MEANINGS = (
    "The busiest wave does not fit today.",
    "It fits today, but runs out within the plan.",
    "Its free space is not given, so nothing can be said.",
    "It lasts to the end of the plan.",
    "A check has failed; see Checks.",
)


def write_method(sheet: Sheet, layout: Layout) -> None:
    sheet.widths(48, 14, 14, 10, 8, 90)
    udf = " The add-in's functions carry their own constants." if layout.udf else ""
    guide = (
        "The formulas use the constants in these cells. Estimates follow the vendors' manuals, not "
        f"measurements.{udf}"
    )
    sheet.put(GUIDE_ROW, 0, guide, sheet.style("remark"))
    _constants(sheet, layout)

    groups: dict[str, Iterable[Line]] = {system.title: system.lines for system in layout.jobs}
    groups["Capacity"] = (BUFFER, *WORKING, *RESULTS)
    lines = [(f"{group}: {line.label}", line) for group, members in groups.items() for line in members]
    assumed = [(label, line.assumes) for label, line in lines if line.assumes]
    if any(job.origins for job in layout.working.plan.jobs):
        assumed += [
            ("Reading scripts and SQL", assumption)
            for assumption in field_bytes.ASSUMPTIONS + neoview_mode.ASSUMPTIONS
        ]
    steps = [
        (label, f"{line.name} = {symbols(line)}\n{line.credit}")
        for label, line in lines
        if isinstance(line, Step)
    ]
    row = _section(sheet, layout.method.rows[-1] + 2, "Our assumptions, not the vendors'", assumed)
    row = _section(sheet, row, "Steps", steps)

    key_row = row + 1
    meanings = [
        *(("Cell", text) for text in _KEY.values()),
        *(("Verdict", text) for text in _VERDICT_MEANINGS),
    ]
    row = _section(sheet, row, "Colour key", meanings)
    samples: list[tuple[str, Any]] = [(role, sheet.style(role)) for role in _KEY]
    samples += [(verdict, sheet.style("text", **look)) for verdict, look in VERDICTS.items()]
    for sample_row, (word, style) in enumerate(samples, key_row):
        sheet.put(sample_row, 1, word, style)

    _section(sheet, row, "About", [("Made by", ""), (FORMAT_LABEL, "")])
    sheet.put(row + 1, 1, f"xlfuncs {__version__}", sheet.style("text"))
    sheet.put(row + 2, 1, FORMAT, sheet.style("text", align="left"))
    sheet.page.freeze_panes(2, 0)


def _constants(sheet: Sheet, layout: Layout) -> None:
    table = layout.method
    sheet.header(table.header_row, [column.capitalize() for column in table.columns])
    text = sheet.style("text", text_wrap=True)
    for row, line in zip(table.rows, layout.constants, strict=True):
        assert isinstance(line, Constant | Input)
        value, source = (
            (line.value, line.credit)
            if isinstance(line, Constant)
            else (line.default, "The most that the vendor allows.")
        )
        cell = table.cell("Value", row)
        sheet.put(row, 0, line.label, text)
        sheet.put(row, 1, value, sheet.style("given", number_format(line), align="left"))
        sheet.put(row, 2, value, sheet.style("working", number_format(line), align="left"))
        sheet.put(row, 3, line.unit.value, text)
        check = f'IF(IF(ISNUMBER({cell}),{cell}<0,TRUE),"Value","{OK}")'
        sheet.formula(row, 4, check, OK, text)
        sheet.put(row, _DETAIL, source, text)
    rule = {
        "validate": "decimal",
        "criteria": ">=",
        "value": 0,
        "input_message": "A constant: a number, 0 or more.",
    }
    sheet.page.data_validation(*table.area("Value"), rule)
    changed = "<>".join(table.cell(column, table.rows[0]) for column in ("Value", "Original"))
    sheet.highlight(table.area("Original"), changed, ALARM)
    sheet.highlight(table.area("check"), f'{table.cell("check", table.rows[0])}<>"{OK}"', ALARM)


def _section(sheet: Sheet, row: int, title: str, entries: list[tuple[str, str]]) -> int:
    """Returns the row at which the next section starts."""
    sheet.header(row, [title, *[""] * _DETAIL])
    for entry_row, (label, detail) in enumerate(entries, row + 1):
        for column, text in enumerate([label, *[""] * (_DETAIL - 1), detail]):
            sheet.put(entry_row, column, text, sheet.style("text", text_wrap=True))
    return row + len(entries) + 2
