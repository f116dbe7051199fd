"""Building and recalculating the workbook of a large estate."""

import pickle
import random
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import openpyxl

from benchmarks.measuring import XLFUNCS, Figure, fastest, peak_megabytes, process
from tests.plans import dated_plan, random_plan
from tests.sheets import formulas, soffice, stored, without_stored_values

CONTAINERS = 50
RELEASE = "f832f01"


def _build_command(folder: Path, jobs: int, *, dated: bool = False) -> tuple[object, ...]:
    """A dated plan has every column of the forecast, and runs for 12 months."""
    name, rng = f"{jobs}{'-dated' * dated}", random.Random(1)
    if dated:
        plan = dated_plan(rng, jobs, CONTAINERS)
        plan._replace(settings={"as_of": plan.settings["as_of"], "months": 12}).write(folder / name)
    else:
        random_plan(folder / name, rng, jobs, CONTAINERS)
    return (*XLFUNCS, "build", folder / name, "-o", folder / f"{name}.xlsx", "--force")


def build(folder: Path) -> Iterator[Figure]:
    small, large = (_build_command(folder, jobs, dated=True) for jobs in (5000, 50_000))
    (ours,) = fastest(2, lambda: process(*small))
    cells = folder / "cells.pickle"
    cells.write_bytes(pickle.dumps(_cells(small[-2])))
    bare = (sys.executable, Path(__file__).with_name("bare_writer.py"), cells, folder / "bare.xlsx")
    (theirs,) = fastest(1, lambda: process(*bare))
    yield Figure("`xlfuncs build`, 5,000 dated jobs", ours, "Bare XlsxWriter, same cells", theirs, 1.3)
    memory: list[float] = []
    (seconds,) = fastest(1, lambda: memory.append(peak_megabytes(*large)))
    yield Figure("`xlfuncs build`, 50,000 dated jobs", seconds, "5,000 jobs", ours, 11, max(memory), 2000)


def _cells(path: Path) -> dict[str, list[tuple[int, int, object, object]]]:
    texts, cells = formulas(path), {}
    for sheet, row, column in texts:  # XlsxWriter has no shared formulas.
        texts[sheet, row, column] = texts[sheet, row, column] or texts[sheet, row - 1, column]
    for (sheet, row, column), value in (dict.fromkeys(texts, "") | stored(path)).items():
        if (text := texts.get((sheet, row, column))) or value != "":
            cells.setdefault(sheet, []).append((row - 1, column - 1, text, value))
    return cells


def recalculation(folder: Path) -> Iterator[Figure]:
    """Beside the last release, which is taken from the repository's history."""
    release = folder / RELEASE
    process("git", "archive", RELEASE, "xlfuncs", "-o", f"{release}.zip")
    shutil.unpack_archive(f"{release}.zip", release)
    for dated, kind in ((False, "mixed jobs"), (True, "dated jobs")):
        ours = _build_command(folder, 5000, dated=dated)
        theirs = ("env", "-C", release, *ours[:-2], folder / "release.xlsx", "--force")
        now, before = fastest(5, partial(process, *ours), partial(process, *theirs))
        yield Figure(f"`xlfuncs build`, 5,000 {kind}", now, RELEASE, before, 1)
        now, before = _seconds_in_libreoffice(folder, ours[-2], theirs[-2])
        yield Figure(f"LibreOffice recalculating 5,000 {kind}", now, RELEASE, before, 0.5)


def _seconds_in_libreoffice(folder: Path, *workbooks: Path) -> list[float]:
    """It loads with no stored values, calculates and saves the Summary. Its start-up is left out."""
    openpyxl.Workbook().save(folder / "empty.xlsx")
    paths = [folder / "empty.xlsx", *(without_stored_values(path, folder) for path in workbooks)]
    soffice(paths[0], folder, "csv")  # The first start makes a profile.
    start_up, *seconds = fastest(1, *(partial(soffice, path, folder, "csv") for path in paths))
    for path in paths[1:]:
        if "All checks pass." not in (folder / "out" / f"{path.stem}.csv").read_text(encoding="utf-8"):
            raise SystemExit(f"LibreOffice did not calculate {path.name}")
    return [each - start_up for each in seconds]
