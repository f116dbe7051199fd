"""A job list drafted from scanned files. It names the files, since a copied value would go stale."""

import csv
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from xlfuncs.files.tables.csv_file import FORMULA_MARKS
from xlfuncs.plan.scanning import FoundJob

_FIRST_COLUMNS = ("job", "system", "container", "script", "task", "variables", "ddl", "data", "sql", "views")


def write_draft(jobs: Sequence[FoundJob], path: Path, folder: Path) -> None:
    """Paths are written relative to `folder`, where the list will lie."""
    taken: set[str] = set()
    rows = [_row(job, _unique_name(job, taken), folder) for job in jobs]
    used = dict.fromkeys(column for row in rows for column in row)
    columns = [column for column in _FIRST_COLUMNS if column in used]
    columns += [column for column in used if column not in (*columns, "note")]
    # Without the byte-order mark Excel takes UTF-8 for the local code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, [*columns, "note"])
        writer.writeheader()
        writer.writerows(rows)


def _unique_name(job: FoundJob, taken: set[str]) -> str:
    file = next(iter(job.files.values()))
    stem = "".join(filter(str.isprintable, job.name or file.name.partition(".")[0])).strip()[:80] or "job"
    stem += f"_{job.cells['task']}" if "task" in job.cells and not job.name else ""
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _row(job: FoundJob, name: str, folder: Path) -> dict[str, str]:
    blanks = dict.fromkeys(job.unknown, "")
    row = {"job": name, "system": job.system, "container": ""} | blanks
    row |= {column: _relative(path, folder) for column, path in job.files.items()}
    row |= {column: _cell(value) for column, value in job.cells.items()}
    row["note"] = (f"Fill in {', '.join(blanks)}. {job.advice}" if blanks else job.advice).strip()
    return {column: "'" + cell if cell.startswith(FORMULA_MARKS) else cell for column, cell in row.items()}


def _cell(value: str | float | bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:.15g}"


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows there is no relative path to another drive.
        return str(path.resolve())
