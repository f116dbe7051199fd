"""Puts a sized plan's sheets together."""

import math
from os import PathLike
from pathlib import Path

from xlfuncs.files.stream import Progress
from xlfuncs.joblist.own_workbook import (
    FORMAT,
    FORMAT_PROPERTY,
    METHOD_SHEET,
    WITHOUT_INPUTS,
    fingerprint,
    fingerprint_property,
    formulas_fingerprint,
    formulas_property,
)
from xlfuncs.plan.findings.usage import count_actions
from xlfuncs.plan.results import Sizing
from xlfuncs.workbook.layout import Layout
from xlfuncs.workbook.saving import new_workbook
from xlfuncs.workbook.sheet import Sheet
from xlfuncs.workbook.sheets.capacity import CapacitySheet
from xlfuncs.workbook.sheets.checks import write_banner, write_checks
from xlfuncs.workbook.sheets.findings import write_findings, write_sources
from xlfuncs.workbook.sheets.forecast import write_forecast
from xlfuncs.workbook.sheets.jobs import JobsSheet
from xlfuncs.workbook.sheets.method import write_method
from xlfuncs.workbook.sheets.settings import write_settings
from xlfuncs.workbook.sheets.summary import SummarySheet
from xlfuncs.workbook.sheets.waves import write_waves
from xlfuncs.workbook.styles import INPUT_TAB, Styles

_TITLE = "Load capacity plan"


def write_workbook(
    sizing: Sizing, path: str | PathLike[str], *, force: bool = False, udf: bool = False
) -> None:
    """Writes a sized plan as a live workbook.

    An existing file is replaced only with `force`. With `udf`, the job sheets call the add-in's functions.
    Raises FileError if the file cannot be written; any old file is then left whole.
    """
    write_sheets(sizing, Path(path), force=force, udf=udf)


def write_sheets(
    sizing: Sizing, path: Path, *, force: bool, udf: bool, progress: Progress = lambda *_: None
) -> None:
    layout = Layout(sizing._working, udf=udf)
    jobs = layout.working.plan.jobs
    titles = {
        "Summary": _TITLE,
        "Settings": "Settings",
        "Capacity": "Capacity",
        **{system.title: f"{system.title} jobs" for system in layout.jobs},
        "Waves": "Peaks by wave",
        "Forecast": "Forecast",
        "Findings": "Findings (as generated)",
        **({"Sources": "Sources (as generated)"} if any(job.origins for job in jobs) else {}),
        "Checks": "Checks",
        METHOD_SHEET: "Method",
    }
    with new_workbook(path, _TITLE, force=force) as book:
        style = Styles(book)
        sheets = {name: Sheet(book, style, name, title) for name, title in titles.items()}
        for done, system in enumerate(layout.jobs):
            progress(f"Writing {system.title}", done, 2 * len(layout.jobs))
            JobsSheet(sheets[system.title], layout, system).write()
        capacity = CapacitySheet(sheets["Capacity"], layout)
        capacity.write()
        chart = write_forecast(sheets["Forecast"], layout, capacity)
        to_do = count_actions(sizing.findings)
        SummarySheet(sheets["Summary"], layout, capacity, to_do).write(chart)
        write_settings(sheets["Settings"], layout)
        write_waves(sheets["Waves"], layout)
        write_findings(sheets["Findings"], sizing.findings)
        if "Sources" in sheets:
            write_sources(sheets["Sources"], jobs)
        write_checks(sheets["Checks"], layout)
        write_method(sheets[METHOD_SHEET], layout)

        book.set_custom_property(FORMAT_PROPERTY, FORMAT)
        header_rows = {
            table.sheet: table.header_row
            for table in (layout.settings, layout.capacity, *layout.jobs.values())
        }
        for name, sheet in sheets.items():
            write_banner(sheet)
            sheet.fit_rows()
            if name in header_rows:
                sheet.page.set_tab_color(INPUT_TAB)
            if name in header_rows or name in WITHOUT_INPUTS:
                generated = sheet.typed_above(header_rows.get(name, math.inf))
                book.set_custom_property(fingerprint_property(name), fingerprint(generated))
                book.set_custom_property(formulas_property(name), formulas_fingerprint(sheet.formulas))
        progress(f"Saving {path.name}", 1, 2)
