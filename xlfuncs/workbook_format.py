"""What the writer and the reader of our workbooks agree on: the sheets, and what a workbook records."""

import re
import zlib
from collections.abc import Iterable
from zipfile import ZipFile

FORMAT = 3
FORMAT_PROPERTY = "xlfuncs format"
FORMAT_LABEL = "Workbook format"
# Excel keeps the name History for itself.
METHOD_SHEET, HISTORY_SHEET, OPTIONS_SHEET = "Method", "Readings", "Options"
CHECKS_SHEET, STEPS_SHEET, FORECAST_SHEET = "Checks", "Steps", "Forecast"
# These are locked, hold no input and can be huge, so they are not read.
WRITTEN_WORKING = (CHECKS_SHEET, STEPS_SHEET, FORECAST_SHEET)
WORKING_SHEETS = (*WRITTEN_WORKING, "Demands")  # Format 2 has that one too.
WITHOUT_INPUTS = (
    "Summary",
    "To do",
    OPTIONS_SHEET,
    "Waves",
    FORECAST_SHEET,
    "Findings",
    CHECKS_SHEET,
    METHOD_SHEET,
)
# The Capacity sheet's columns that are worked out: those beside the main inputs, and the further ones.
CAPACITY_ANSWERS = (
    ["verdict", "runs_out", "full_on", "need", "shortfall", "total_cost", "check"],
    ["usable", "peak", "per_day", "cost", "unit", "exact_day", "row"],
)
SHEETS_PROPERTY = "xlfuncs sheets"
SEAL_PROPERTY, UNSEALED = "xlfuncs parts", "(not yet sealed)"
CONTAINER_NAMES, INPUT_NAME = "container_names", "_input."
"""A defined name of ours, and how the others start."""
CHECK_FAILED = "CHECK FAILED. "
OTHER_SHEETS = "A sheet was added or removed. Jobs on a new or copied sheet count only after xlfuncs build."
# The parts of a formula that spreadsheets respell when they save.
_RESPELT = re.compile(
    r"""  (?P<text> "[^"]*" )
        | (?P<sheet> '[^']*'! | \w+! )
        | (?P<address> \$?\b[A-Z]{1,3}\$?[0-9]+\b )
        | (?P<flag> (?:TRUE|FALSE) (?:\(\))? )""",
    re.VERBOSE,
)


def fingerprint_property(sheet: str) -> str:
    return f"xlfuncs sheet {sheet}"


def inputs_property(sheet: str) -> str:
    """It holds a fingerprint of all that is typed on a sheet that is read back."""
    return f"xlfuncs inputs {sheet}"


def fingerprint(typed_cells: Iterable[object]) -> str:
    """A digest of a sheet's text and numbers in reading order, which saving it again does not change."""
    words = (f"{cell:.12g}" if isinstance(cell, int | float) else str(cell) for cell in typed_cells)
    return f"crc {zlib.crc32(''.join(''.join(words).split()).encode(errors='replace')):08x}"


def seal_of(package: ZipFile) -> str:
    """A digest of all but a workbook's properties. Any edit changes it, and so does saving it again."""
    parts = sorted((each.filename, each.CRC) for each in package.infolist())
    return fingerprint(each for part in parts if not part[0].startswith("docProps/") for each in part)


def formulas_property(sheet: str) -> str:
    return f"xlfuncs formulas {sheet}"


def formulas_fingerprint(formulas: Iterable[str]) -> str:
    """A digest of the formulas' functions, operators and numbers. Moving cells about does not change it."""
    skeletons = {re.sub(r"\s|^=", "", _RESPELT.sub("", formula)) for formula in formulas}
    return fingerprint(sorted(skeletons))
