"""Compares our predictions with real loads. As a program, it renews the manual's tables."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.systems.postgres.predicting import predict
from tests.systems.postgres.real_tables import HELD_OUT, TUNED
from tests.systems.postgres.servers import SERVERS, Server
from xlfuncs.files.references import FileCache

MANUAL = Path(__file__).parents[3] / "docs" / "postgres.md"
SMALLEST = 10**6
TOLERANCES = {
    ("table", "after"): 0.03,
    ("table", "during"): 0.03,
    ("indexes", "after"): 0.07,
    ("indexes", "during"): 0.15,
    ("wal", "after"): 0.07,
    ("wal", "during"): 0.07,
    ("sort", "after"): 0.05,
    ("sort", "during"): 0.05,
}
SHOWN = [key for key in TOLERANCES if key not in (("table", "during"), ("sort", "during"))]


class Comparison(NamedTuple):
    version: int
    demand: str
    index_build: str
    predicted: float
    measured: int

    @property
    def error(self):
        return self.predicted / max(self.measured, 1) - 1

    @property
    def holds(self):
        allowed = self.measured * TOLERANCES[self.demand, self.index_build]
        allowed = max(allowed, 64 * 8192) if self.demand == "table" else allowed
        return max(self.measured, self.predicted) < SMALLEST or abs(self.predicted - self.measured) <= allowed


def load(server, table, path, index_build):
    during = index_build == "during"
    server.sql(f"DROP TABLE IF EXISTS {table.name}; {table.create} {''.join(table.create_indexes) * during}")
    steps = [server.written(sql) for sql in [table.copy(path), *table.create_indexes * (not during)]]
    written = {"wal": sum(wal for wal, _ in steps), "sort": max(files for _, files in steps)}
    measured = server.sizes(table.name) | written
    server.sql(f"DROP TABLE {table.name}")
    return measured


def compare(table, folder):
    """On both servers and for both ways of indexing. Also gives the size of the table's rows as a CSV."""
    path, csv_bytes = table.write(folder)
    cells, cache, builds = {"ddl": f"{table.name}.sql", "data": path.name}, FileCache(), ("after", "during")
    with ThreadPoolExecutor() as pool:
        loads = {
            server: pool.submit(lambda server=server: [load(server, table, path, build) for build in builds])
            for server in map(Server, SERVERS)
        }
        predicted = {
            server: [predict(folder, cells, cache, version=server.version, index_build=b) for b in builds]
            for server in loads
        }
    path.unlink()
    return csv_bytes, [
        Comparison(server.version, demand, build, ours[demand], theirs[demand])
        for server in loads
        for build, ours, theirs in zip(builds, predicted[server], loads[server].result(), strict=True)
        for demand in theirs
    ]


def report(tables, folder):
    headings = ("Table", "Rows from", "MB", "CSV's size", "`table`", "`indexes` after", "`indexes` during")
    lines = [(*headings, "`wal` after", "`wal` during", "`sort`"), ("---", "---", *["---:"] * 8)]
    columns = []
    for table in tables:
        csv_bytes, comparisons = compare(table, folder)
        size = next(each.measured for each in comparisons if each.demand == "table")
        errors = [csv_bytes / size - 1] + [
            max(
                (c.error for c in comparisons if (c.demand, c.index_build) == key and c.measured > SMALLEST),
                key=abs,
                default=None,
            )
            for key in SHOWN
        ]
        columns.append(errors)
        cells = ["" if error is None else f"{round(100 * error, 1) or 0.0:+.1f}" for error in errors]
        lines.append((table.name, table.source, f"{size / 1e6:.0f}", *cells))
    medians = [median(abs(e) for e in column if e is not None) for column in zip(*columns, strict=True)]
    lines.append(("**Median, unsigned**", "", "", *(f"**{100 * each:.1f}**" for each in medians)))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    manual = MANUAL.read_text(encoding="utf-8")
    for name, group in (("tuned", TUNED), ("held out", HELD_OUT)):
        with TemporaryDirectory() as scratch:
            print(block := report(group, Path(scratch)))
        manual = re.sub(rf"(<!-- measured: {name} -->\n)(?:\|.*\n)*", rf"\1{block}", manual)
    MANUAL.write_text(manual, encoding="utf-8")
