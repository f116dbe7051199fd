"""The functions: over long ranges, and from the command line."""

import math
import random
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import XLFUNCS, Figure, fastest, process

Grid = list[list[float]]


def by_hand(
    rows: Grid, checkpoints: Grid, sql_statements: float = 3, minutes: float = 60
) -> list[list[object]]:
    results: list[list[object]] = []
    for (count,), (checkpoint,) in zip(rows, checkpoints, strict=True):
        if type(count) is not float or type(checkpoint) is not float:
            results.append(["#VALUE!"])
        elif not (
            0 <= count < 1e15 and 0 <= checkpoint < 1e15 and count.is_integer() and checkpoint.is_integer()
        ):
            results.append(["#NUM!"])
        else:
            taken = checkpoint and math.ceil((minutes if checkpoint < 60 else count) / checkpoint)
            size = 2.0 * (574 + (sql_statements + taken) * 847)
            results.append([size if size < 1e15 else "#NUM!"])
    return results


def ranges(_: Path) -> Iterator[Figure]:
    from xlfuncs import udfs

    udf, rng = vars(udfs)["MLOAD_LOG_BYTES"], random.Random(1)
    rows = [[float(rng.randrange(10**9))] for _ in range(100_000)]
    mixed = [[rng.choice([0.0, 15.0, 30.0, 50_000.0, 100_000.0, 250_000.0])] for _ in rows]
    by_rows = [[float(rng.randrange(60, 10**6))] for _ in rows]
    for case, arguments in (
        ("mixed checkpoints", (rows, mixed)),
        ("checkpoints by rows", (rows, by_rows)),
        ("one bad cell", ([[-1.0], *rows[1:]], mixed)),
    ):
        if udf(*arguments) != by_hand(*arguments):
            raise SystemExit("the UDF and its baseline disagree")
        ours, theirs = fastest(40, partial(udf, *arguments), partial(by_hand, *arguments))
        yield Figure(f"`MLOAD_LOG_BYTES`, 100,000 rows, {case}", ours, "A validating loop", theirs, 0.7)


def start_up(_: Path) -> Iterator[Figure]:
    ours, theirs = fastest(
        15,
        lambda: process(*XLFUNCS, "calc", "MLOAD_LOG_BYTES", 15_000_000),
        lambda: process(sys.executable, "-c", "import openpyxl"),
    )
    yield Figure("`xlfuncs calc`", ours, "`import openpyxl`", theirs, 1)
