"""Plans for tests: the sample, small ones written on the spot, and random ones."""

import csv
import json
from pathlib import Path

from tests.exact import pick
from xlfuncs.catalogue import SYSTEMS

SAMPLES = Path(__file__).parent / "samples"
QUARTER = SAMPLES / "quarter"
EXPECTED = json.loads((SAMPLES / "quarter.expected.json").read_text(encoding="utf-8"))
LOAD = {"system": "multiload", "rows": 1000, "using_bytes": 62, "checkpoint": 0, "sql_statements": 0}
# (62 + 38) * 1000 rows, doubled, and a log of 2 * 574.
LOAD_BYTES = 201_148


def write_plan(folder, jobs, capacity=(), **settings):
    settings = [
        {"setting": name, "value": value} for name, value in ({"as_of": "2027-01-01"} | settings).items()
    ]
    folder.mkdir(exist_ok=True)
    for name, rows in (("jobs", jobs), ("capacity", capacity), ("settings", settings)):
        if rows:
            with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
                writer.writeheader()
                writer.writerows(rows)
    return folder


def random_plan(folder, rng, count, containers=12):
    jobs = []
    for number in range(count):
        system = rng.choice(list(SYSTEMS.values()))
        places = [f"{system.unit} {n}" for n in range(containers // 2)]
        job = {"job": f"job {number}", "system": system.name, "container": rng.choice(places)}
        job |= {"target_container": rng.choice(places), "wave": rng.randint(1, 24)}
        job |= {"every_days": rng.choice([0.25, 1, 7, 30])}
        for line in system.inputs:
            if line.default is None or rng.random() < 0.7:
                value = pick(line, rng)
                job[line.name] = f"{value * 100:.1f}%" if line.unit == "share" else value
        jobs.append(job)
    capacity = [
        {
            "container": name,
            "free": rng.choice(["", 0, *(rng.randrange(10**digits) for digits in (8, 10, 12, 13, 14))]),
            "skew": rng.choice(["", 1.1, 1.25]),
            "price": rng.choice(["", 0.45]) if "bytes" in name else "",
        }
        for name in sorted({job["container"] for job in jobs})
    ]
    months, factor = rng.choice([1, 5, 12, 18, 60]), rng.choice([1, 1.1, 1.3])
    return write_plan(folder, jobs, capacity, as_of="2027-01-31", months=months, volume_factor=factor)


def matching(actual, expected):
    """The rows of `actual`, cut to the keys that `expected` has."""
    return [{key: row[key] for key in keys} for row, keys in zip(actual, expected, strict=True)]
