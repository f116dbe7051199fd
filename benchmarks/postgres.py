"""Measuring a 1 GB CSV for a PostgreSQL table with a primary key and two more indexes."""

import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from benchmarks.measuring import XLFUNCS, Figure, fastest, peak_megabytes, process

DDL = """
CREATE TABLE orders (
    id bigint PRIMARY KEY, customer int NOT NULL, placed timestamptz, status varchar(10), items smallint,
    total numeric(12,2), email text, paid boolean, address text, remark text
);
CREATE INDEX ON orders (customer, placed);
CREATE INDEX ON orders (email);
"""


def write_orders(path: Path, size: int) -> None:
    """The primary key ascends, and the other keys come in random order."""
    rng, start = Random(1), datetime(2027, 1, 1)
    middles = [
        f"{rng.choice(['new', 'shipped', 'returned'])},{rng.randrange(40)},{rng.random() * 900:.2f}"
        for _ in range(50_000)
    ]
    ends = [
        f'{"tf"[n % 2]},"{n} Long Street, Springfield",{"leave at the door " * (n % 4)}' for n in range(999)
    ]
    number = 0
    with path.open("w", newline="") as file:
        file.write("id,customer,placed,status,items,total,email,paid,address,remark\n")
        while file.tell() < size:
            placed = start + timedelta(seconds=number)
            customers = rng.choices(range(1_000_000), k=100)
            file.writelines(
                f"{row},{who},{placed}+00,{rng.choice(middles)},u{who}@example.com,{ends[row % 999]}\n"
                for row, who in enumerate(customers, number)
            )
            number += 100


def postgres_csv(folder: Path) -> Iterator[Figure]:
    (folder / "orders.sql").write_text(DDL)
    write_orders(data := folder / "orders.csv", 10**9)
    scan = (*XLFUNCS, "scan", folder / "orders.sql", data)
    code = "import csv, sys\nfor row in csv.reader(open(sys.argv[1], newline='')): pass"
    ours, theirs = fastest(2, lambda: process(*scan), lambda: process(sys.executable, "-c", code, data))
    work = "`xlfuncs scan`, 1 GB CSV for PostgreSQL, three indexes"
    yield Figure(work, ours, "`csv.reader`", theirs, 4, peak_megabytes(*scan), 300)
