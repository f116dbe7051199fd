"""Building and recalculating the workbook of a large estate."""

import pickle
import random
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import openpyxl

from benchmarks.measuring import XLFUNCS, Figure, fastest, peak_megabytes, process
from tests.plans import dated_plan, random_plan
from tests.sheets import formulas, soffice, stored, without_stored_values

CONTAINERS = 50


def _build_command(folder: Path, jobs: int, *, dated: bool = False) -> tuple[object, ...]:
    """A dated plan has every column of the forecast, and runs for 60 months."""
    name, rng = f"{jobs}{'-dated' * dated}", random.Random(1)
    if dated:
        plan = dated_plan(rng, jobs, CONTAINERS)
        plan._replace(settings={"as_of": plan.settings["as_of"], "months": 60}).write(folder / name)
    else:
        random_plan(folder / name, rng, jobs, CONTAINERS)
    return (*XLFUNCS, "build", folder / name, "-o", folder / f"{name}.xlsx", "--force")


def build(folder: Path) -> Iterator[Figure]:
    small, large = _build_command(folder, 5000), _build_command(folder, 50_000)
    process(*small)
    cells = folder / "cells.pickle"
    cells.write_bytes(pickle.dumps(_cells(folder / "5000.xlsx")))
    bare = (sys.executable, Path(__file__).with_name("bare_writer.py"), cells, folder / "bare.xlsx")
    ours, theirs = fastest(2, lambda: process(*small), lambda: process(*bare))
    yield Figure("`xlfuncs build`, 5,000 mixed jobs", ours, "Bare XlsxWriter, same cells", theirs, 1.3)
    memory: list[float] = []
    (seconds,) = fastest(1, lambda: memory.append(peak_megabytes(*large)))
    yield Figure("`xlfuncs build`, 50,000 jobs", seconds, "5,000 jobs", ours, 11, max(memory), 2000)


def _cells(path: Path) -> dict[str, list[tuple[int, int, object, object]]]:
    texts, cells = formulas(path), {}
    for sheet, row, column in texts:  # XlsxWriter has no shared formulas.
        texts[sheet, row, column] = texts[sheet, row, column] or texts[sheet, row - 1, column]
    for (sheet, row, column), value in (dict.fromkeys(texts, "") | stored(path)).items():
        if (text := texts.get((sheet, row, column))) or value != "":
            cells.setdefault(sheet, []).append((row - 1, column - 1, text, value))
    return cells


def tenfold(folder: Path) -> Iterator[Figure]:
    """LibreOffice loads with no stored values, calculates and saves the Summary, less its start-up."""
    openpyxl.Workbook().save(folder / "empty.xlsx")
    for dated, kind in ((False, "mixed jobs"), (True, "dated jobs over 60 months")):
        commands = [_build_command(folder, jobs, dated=dated) for jobs in (500, 5000)]
        small, large = fastest(1, *(partial(process, *command) for command in commands))
        yield Figure(f"`xlfuncs build`, 5,000 {kind}", large, "500 jobs", small, 12)
        paths = [folder / "empty.xlsx", *(without_stored_values(command[-2], folder) for command in commands)]
        soffice(paths[0], folder, "csv")  # The first start makes a profile.
        start_up, small, large = fastest(1, *(partial(soffice, path, folder, "csv") for path in paths))
        if "short by" not in (folder / "out" / f"{paths[-1].stem}.csv").read_text(encoding="utf-8"):
            raise SystemExit("LibreOffice did not calculate the Summary")
        yield Figure(
            f"LibreOffice recalculating 5,000 {kind}", large - start_up, "500 jobs", small - start_up, 12
        )
