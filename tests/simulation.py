"""A plan lived one day at a time, sharing no code with the product.

Jobs, containers and changes are dicts of their columns. A job is of the system `other`, or has `memory`:
temporary space that does not grow.
"""

import calendar
import math
from datetime import date, timedelta
from fractions import Fraction
from itertools import count
from typing import NamedTuple

MONTH = 30.4375
DAYS = {"hourly": Fraction(1, 24), "nightly": 1, "daily": 1, "weekly": 7, "once": math.inf}
MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}


def edate(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


class Reading(NamedTuple):
    need: float
    shortfall: float
    runs_out: date | None


class Life:
    """One job, by days from as_of: `kept` is the change in what it holds, and `temporary` its run."""

    def __init__(self, job, settings, days, factor=1):
        as_of, every = settings["as_of"], job.get("every_days", 1)
        interval = MONTHS[every] * MONTH if every in MONTHS else DAYS.get(every) or Fraction(str(every))
        starts = (job.get("starts", as_of) - as_of).days
        ends = min((job.get("ends", date.max) - as_of).days, starts if every == "once" else math.inf)
        growth = job.get("monthly_growth", settings.get("monthly_growth", 0))

        def volume(day):
            return factor * (1 + growth) ** (float(day - max(starts, 0)) / MONTH)

        held = (
            1
            if job.get("replaces")
            else math.ceil(job["keep_days"] / interval)
            if "keep_days" in job
            else None
        )
        size, peak = job.get("kept_bytes", 0), job.get("temporary_bytes", 0) * job.get("peak_factor", 1)
        self.temporary = [
            peak * volume(day) + job.get("memory", 0) if starts <= day <= ends else 0 for day in range(days)
        ]
        self.flows = "starts" not in job and interval <= 7
        if self.flows:
            ratio = volume(interval) / volume(0)

            def keep(runs):
                return size * factor * (runs if ratio == 1 else (ratio**runs - 1) / (ratio - 1))

            runs = [float(max(0, min(day, ends + 1)) / interval) for day in range(days + 1)]
            self.kept = [keep(n) - (keep(max(0, n - held)) if held else 0) for n in runs]
            return
        totals, self.kept, before = [0], [], None
        times = (
            (edate(job.get("starts", as_of), run * MONTHS[every]) - as_of).days
            if every in MONTHS
            else starts + (run and run * interval)
            for run in count()
        )
        following = next(times)
        for day in range(-1, days):
            while following < min(day, ends) + 1:
                totals.append(totals[-1] + size * volume(following))
                following = next(times)
            holds = totals[-1] - (totals[max(0, len(totals) - 1 - held)] if held else 0)
            before = holds if before is None else before
            self.kept.append(holds - before)
        del self.kept[0]


class Simulation:
    def __init__(self, jobs, container, changes, settings, factor=1):
        self.as_of = as_of = settings["as_of"]
        last = settings.get("until") or edate(as_of, settings.get("months", 12)) - timedelta(1)
        self.days = days = (last - as_of).days + 1
        name, self.container = container["container"], container
        lives = [(job, Life(job, settings, days, factor)) for job in jobs]
        self.running = [(job.get("wave", 1), life) for job, life in lives if job["container"] == name]
        self.keeping = [life for job, life in lives if job.get("target_container", job["container"]) == name]
        self.changes = [
            ((each["date"] - as_of).days, each["change"])
            for each in changes
            if each["container"] == name and each["date"] >= as_of
        ]
        self.margin = container.get("skew", 1) * (1 + settings.get("headroom", 0.2))
        starts = [day for day in range(days) if day == 0 or (as_of + timedelta(day)).day == 1]
        self.months = list(zip(starts, [*starts[1:], days], strict=True))

    def kept(self, day):
        """When that day starts, less any run on it; with other growth, and no margin."""
        jobs = sum(
            life.kept[day] if life.flows else life.kept[day - 1] if day else 0 for life in self.keeping
        )
        return jobs + self.container.get("other_per_month", 0) * day / MONTH

    def _use(self, moments):
        """Each job at its worst in these moments: a day, and the days of even flow by then."""
        waves = {}
        for wave, life in self.running:
            waves[wave] = waves.get(wave, 0) + max(life.temporary[day] for day, _ in moments)
        kept = sum(
            max(life.kept[flowed if life.flows else day] for day, flowed in moments) for life in self.keeping
        )
        other = max(self.container.get("other_per_month", 0) * flowed / MONTH for _, flowed in moments)
        return (max(waves.values(), default=0) + kept + other) * self.margin

    def _usable(self, first, last):
        changed = sum(size for day, size in self.changes if day <= (first if size > 0 else last))
        return self.container["free"] - self.container.get("reserve", 0) + changed

    def _moments(self, start, end):
        return [*((day, day) for day in range(start, end)), (end - 1, end)]

    def _reading(self, points):
        short = [day for day, use, usable in points if use - usable > 0.01]
        return Reading(
            max(use for _, use, _ in points),
            max(0, *(use - usable for _, use, usable in points)),
            self.as_of + timedelta(short[0]) if short else None,
        )

    def true(self):
        moments = [moment for month in self.months for moment in self._moments(*month)]
        return self._reading(
            [(flowed, self._use([(day, flowed)]), self._usable(day, day)) for day, flowed in moments]
        )

    def cautious(self):
        return self._reading(
            [
                (start, self._use(self._moments(start, end)), self._usable(start, end - 1))
                for start, end in self.months
            ]
        )
