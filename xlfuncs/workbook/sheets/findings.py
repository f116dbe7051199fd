"""The two sheets of text that cannot be live: what to do, and where inputs were read from."""

from collections.abc import Iterable, Sequence

from xlfuncs.joblist.columns import SOURCE_COLUMNS
from xlfuncs.plan.findings.usage import HEADINGS
from xlfuncs.plan.plan import Job
from xlfuncs.plan.results import Finding
from xlfuncs.workbook.layout import GUIDE_ROW
from xlfuncs.workbook.sheet import Sheet

_HEADER_ROW = 3


def write_findings(sheet: Sheet, findings: Sequence[Finding]) -> None:
    sheet.widths(14, 26, 90, 48)
    rows = (
        (
            HEADINGS[each.level],
            each.job or each.container,
            each.message,
            each.command,
        )
        for each in findings
    )
    guide = "As generated: these do not follow your edits. Run xlfuncs build on this workbook to renew them."
    _write(sheet, guide, ["Kind", "About", "Finding", "Command"], rows)


def write_sources(sheet: Sheet, jobs: Sequence[Job]) -> None:
    sheet.widths(26, 18, 26, 11, 42, 64)
    rows = ((job.name, *origin) for job in jobs for origin in job.origins)
    guide = (
        "As generated: what was read from files. Those inputs are underlined; a value typed over one wins."
    )
    _write(sheet, guide, SOURCE_COLUMNS, rows)


def _write(sheet: Sheet, guide: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    sheet.put(GUIDE_ROW, 0, guide, sheet.style("remark"))
    sheet.header(_HEADER_ROW, header)
    text = sheet.style("text", text_wrap=True, align="left")
    for row, cells in enumerate(rows, _HEADER_ROW + 1):
        for column, cell in enumerate(cells):
            sheet.put(row, column, cell, text)
    sheet.page.freeze_panes(_HEADER_ROW + 1, 0)
    sheet.page.repeat_rows(_HEADER_ROW)
