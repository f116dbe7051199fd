"""Small plans whose figures can be worked by hand, and a large random one."""

import random
from itertools import count

from tests.plans import DatedPlan, dated_plan, write_plan
from tests.simulation import Simulation
from xlfuncs import read_plan

TB, GB = 10**12, 10**9
# By each month's end it lacks 2, 5.1, 8.1, 11.2, 14.3, 17.3, 20.4, 23.4 and 26.5 TB from April, so the year
# costs 400 * (2 + 6 + 10 + 12 + 16 + 18 + 22 + 24 + 28) = 55,200.
FEED = {"job": "feed", "system": "other", "container": "DW", "kept_bytes": "100 GB"}
STORE = {"container": "DW", "free": "10 TB", "buy_in": "2 TB", "price": 0.4, "lead_days": 45}
_FOLDERS = count()


def small_plan(folder, jobs=(FEED,), capacity=(STORE,), changes=(), **settings):
    """`changes` are a day and a size for DW."""
    changes = [{"container": "DW", "date": day, "change": change} for day, change in changes]
    settings = {"headroom": 0, "until": "2027-12-31"} | settings
    return read_plan(write_plan(folder / f"plan {next(_FOLDERS)}", jobs, capacity, changes, **settings))


def table(folder, *lines):
    path = folder / f"fresh {next(_FOLDERS)}.csv"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def simulated(estate, row):
    name = row["container"]
    jobs = [job for job in estate.jobs if name in (job["container"], job.get("target_container"))]
    return Simulation(jobs, dict(row), estate.changes, estate.settings)


def random_estate(seed, as_of, plans, **settings):
    """Many random plans side by side, each in containers of its own: one sizing then tries them all."""
    rng, whole = random.Random(seed), DatedPlan([], [], [], {"as_of": as_of, "headroom": 0} | settings)
    while len(whole.capacity) < 3 * plans:
        part, mark = dated_plan(rng), len(whole.capacity)
        if part.settings["as_of"] == as_of:
            for rows, more in zip(whole[:3], part[:3], strict=True):
                rows += (
                    row
                    | {
                        key: f"{row[key]} {mark}"
                        for key in row.keys() & {"job", "container", "target_container"}
                    }
                    for row in more
                )
    return whole
