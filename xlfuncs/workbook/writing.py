"""Puts a sized plan's sheets together."""

import math
import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from xlfuncs.files.output import refuse_to_replace
from xlfuncs.files.stream import Progress, unreported
from xlfuncs.joblist.plan_table import SETTINGS
from xlfuncs.options.finding import search
from xlfuncs.plan.extras import TableOnSheet
from xlfuncs.plan.plan import CAPACITY, LISTS
from xlfuncs.plan.results import Sizing
from xlfuncs.workbook.addresses import Addresses
from xlfuncs.workbook.carry.carrying import Carrier
from xlfuncs.workbook.carry.edits import ORIGIN_PROPERTY, inputs_fingerprint
from xlfuncs.workbook.entry_layout import HEADER_ROW
from xlfuncs.workbook.live import values_plan
from xlfuncs.workbook.live.live_plan import LivePlan
from xlfuncs.workbook.plan_sheet import PlanSheet, ValuesSheet
from xlfuncs.workbook.saving import DEFAULT_TITLE, new_workbook
from xlfuncs.workbook.sheets.checks import place_checks, write_banner, write_checks
from xlfuncs.workbook.sheets.entries import EntryWriter
from xlfuncs.workbook.sheets.findings import sources, write_findings, write_sources
from xlfuncs.workbook.sheets.history import write_history
from xlfuncs.workbook.sheets.method import place_constants, write_method
from xlfuncs.workbook.sheets.options import write_options_sheet
from xlfuncs.workbook.sheets.settings import write_settings
from xlfuncs.workbook.sheets.summary import SummarySheet
from xlfuncs.workbook.sheets.to_do import write_to_do
from xlfuncs.workbook.sheets.working import name_inputs, place_blocks, write_chart_values, write_working
from xlfuncs.workbook.styles import Styles
from xlfuncs.workbook.working_rows import with_working_rows
from xlfuncs.workbook_format import (
    CHECKS_SHEET,
    FORECAST_SHEET,
    FORMAT,
    FORMAT_PROPERTY,
    HISTORY_SHEET,
    METHOD_SHEET,
    OPTIONS_SHEET,
    SEAL_PROPERTY,
    SHEETS_PROPERTY,
    UNSEALED,
    WITHOUT_INPUTS,
    WORKING_SHEETS,
    WRITTEN_WORKING,
    fingerprint,
    fingerprint_property,
    formulas_fingerprint,
    formulas_property,
    inputs_property,
)


def write_workbook(
    sizing: Sizing,
    path: str | PathLike[str],
    *,
    force: bool = False,
    udf: bool = False,
    drop_extras: bool = False,
) -> None:
    """Writes a sized plan as a live workbook, or as one of values if it has over 5,000 jobs.

    An existing file is replaced only with `force`. With `udf`, the jobs' steps call the add-in's functions.
    What people added to the workbook that the plan was read from is carried over, and a UserWarning says
    what had to change. Raises FileError if something cannot be carried, unless `drop_extras`; if the file
    holds edits that would be lost; or if it cannot be written. Any old file is then left whole.
    """
    for note in write_sheets(sizing, Path(path), force=force, udf=udf, drop_extras=drop_extras):
        warnings.warn(note, stacklevel=2)


def write_sheets(
    sizing: Sizing,
    path: Path,
    *,
    force: bool,
    udf: bool,
    drop_extras: bool = False,
    progress: Progress = unreported,
) -> list[str]:
    """As `write_workbook`, for a command that shows its progress. Returns the warnings."""
    is_live = len(sizing.plan.jobs) <= values_plan.MOST_LIVE_JOBS
    plan_of, sheet_of = (LivePlan, PlanSheet) if is_live else (values_plan.ValuesPlan, ValuesSheet)
    titles = _titles(sizing, WRITTEN_WORKING if is_live else (CHECKS_SHEET, FORECAST_SHEET))
    refuse_to_replace(path, force=force)  # Before the slow part.
    carrier = Carrier(sizing.plan.extras, path, drop_extras=drop_extras)
    options = search(sizing, progress=progress, quick=True)
    live, addresses = plan_of(sizing, options, len(titles) + carrier.sheet_count, udf=udf), Addresses()
    place_constants(addresses, live)
    place_checks(addresses, live)
    for name, blocks in live.blocks.items():
        place_blocks(addresses, name, blocks)
    if is_live:
        name_inputs(addresses, live)
    title = str(sizing.plan.settings["title"] or DEFAULT_TITLE)

    def amend(content: bytes) -> bytes:
        kinds = {live.settings_entry: SETTINGS} | {entry: table.kind for table, entry in live.entries.items()}
        tables = [
            TableOnSheet(entry.name, kind, HEADER_ROW + 1, entry.keys, {}) for entry, kind in kinds.items()
        ]
        content = with_working_rows(content, live=live, addresses=addresses, sheets=titles, progress=progress)
        return carrier.carry(content, tables)

    with new_workbook(path, title, force=force, amend=amend, guard=carrier.refuse_to_replace) as book:
        style = Styles(book)
        sheets = {name: sheet_of(book, style, addresses, name, title) for name, title in titles.items()}
        entries = {entry.name: table for table, entry in live.entries.items()}
        writers = dict.fromkeys(live.blocks, write_working if is_live else write_chart_values) | {
            "Summary": lambda sheet, live: SummarySheet(sheet, live).write(),
            "To do": write_to_do,
            OPTIONS_SHEET: write_options_sheet,
            "Settings": write_settings,
            HISTORY_SHEET: write_history,
            "Findings": write_findings,
            "Sources": write_sources,
            METHOD_SHEET: write_method,
            CHECKS_SHEET: write_checks,
        }
        for done, name in enumerate(titles):
            progress(f"Writing {name}", done, len(titles) + 1)
            sheet = sheets[name]
            if name in entries:
                EntryWriter(sheet, live, entries[name]).write()
            else:
                writers[name](sheet, live)
            write_banner(sheet, live)
            _record(book, sheet, has_inputs=name in entries or name in ("Settings", HISTORY_SHEET))
            sheet.fit_rows()
        book.set_custom_property(FORMAT_PROPERTY, FORMAT)
        book.set_custom_property(SEAL_PROPERTY, UNSEALED)
        book.set_custom_property(SHEETS_PROPERTY, len(titles))
        for address, name in addresses.names.items():
            book.define_name(name, f"={address}")
        if carrier.origin:
            book.set_custom_property(ORIGIN_PROPERTY, carrier.origin)
        progress(f"Saving {path.name}", len(titles), len(titles) + 1)
    return carrier.notes


def _titles(sizing: Sizing, working: Sequence[str]) -> dict[str, str]:
    """By the sheet's name, in the order of the tabs."""
    has_sources = bool(sources(sizing.plan))
    return {
        "Summary": "",
        "To do": "Orders and monthly costs",
        **({OPTIONS_SHEET: "Before you buy (as generated)"} if sizing.orders else {}),
        **{kind.sheet: kind.sheet for kind in (SETTINGS, CAPACITY, *LISTS)},
        **{system.title: f"{system.title} jobs" for system in sizing.forecast.sizes},
        **({HISTORY_SHEET: HISTORY_SHEET} if sizing.plan.readings else {}),
        "Findings": "Findings (as generated)",
        **({"Sources": "Sources (as generated)"} if has_sources else {}),
        **{name: name for name in (METHOD_SHEET, *working)},
    }


def _record(book: Any, sheet: PlanSheet, *, has_inputs: bool) -> None:
    """Lets a later reading tell what was edited beside the inputs."""
    if sheet.name not in (*WITHOUT_INPUTS, *WORKING_SHEETS):
        book.set_custom_property(inputs_property(sheet.name), inputs_fingerprint(sheet.typed_cells()))
    if has_inputs or (sheet.name in WITHOUT_INPUTS and sheet.name not in WORKING_SHEETS):
        generated = sheet.typed_above(HEADER_ROW if has_inputs else math.inf)
        book.set_custom_property(fingerprint_property(sheet.name), fingerprint(generated))
        book.set_custom_property(formulas_property(sheet.name), formulas_fingerprint(sheet.formulas))
