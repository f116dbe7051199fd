"""Reads files and folders as one plan, and reports every problem at once."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from os import PathLike
from pathlib import Path

from xlfuncs.calc.expression import Value
from xlfuncs.calc.inputs import normalised
from xlfuncs.errors import FileError, did_you_mean, quoted
from xlfuncs.files.paths import expand
from xlfuncs.files.references import FileCache
from xlfuncs.files.stream import Progress
from xlfuncs.files.tables.book import OTHER_SPREADSHEETS, WORKBOOKS
from xlfuncs.files.tables.grid import value_of
from xlfuncs.joblist.cells import Record
from xlfuncs.joblist.columns import MOST_JOBS, default_settings, vocabulary
from xlfuncs.joblist.containers import (
    read_changes,
    read_containers,
    respelt,
    used_containers,
    warn_of_other_currencies,
)
from xlfuncs.joblist.files import HEADERS, PlanFile, read_file
from xlfuncs.joblist.jobs import is_spare, read_job, warn_of_a_begun_job
from xlfuncs.joblist.plan_table import Kind, Messages
from xlfuncs.plan.inputs import JobInputs
from xlfuncs.plan.plan import Job, Plan

_TABLE_FILES = (".csv", ".tsv")
_MAYBE_TABLE_FILES = (".txt", *WORKBOOKS, *OTHER_SPREADSHEETS)


def read_plan(*paths: str | PathLike[str], encoding: str | None = None) -> Plan:
    """Reads job lists, capacity and settings from CSV files, workbooks and folders of them.

    Raises FileError, whose `problems` lists all that is wrong. Doubts are in the plan's `warnings`.
    """
    return read_paths([Path(path) for path in paths], encoding)


def read_paths(
    paths: Sequence[Path],
    encoding: str | None,
    progress: Progress = lambda *_: None,
    output: Path | None = None,
) -> Plan:
    found = [
        (path, named)
        for path, named in expand(paths, recursive=False)
        if named or path.suffix.lower() in (*_TABLE_FILES, *_MAYBE_TABLE_FILES)
    ]
    files = []
    for done, (path, _) in enumerate(found):
        progress(f"Reading {path.name}", done, len(found))
        files.append(read_file(path, encoding))
    in_folders = {path for path, named in found if not named}
    messages = Messages()
    files = _without_own_output(files, in_folders, output, messages)

    def records(kind: Kind) -> list[Record]:
        return [record for file in files for record in file.of_kind(kind)]

    cache = FileCache(encoding, progress)
    jobs = _read_jobs(records(Kind.JOBS), records(Kind.SOURCES), cache)
    containers = read_containers(records(Kind.CAPACITY), used_containers(jobs, messages), messages)
    changes = read_changes(records(Kind.CHANGES), containers)
    settings, given, places = _read_settings(records(Kind.SETTINGS))
    warn_of_other_currencies(records(Kind.CAPACITY), str(settings["currency"]))
    for file in files:
        if file.has_tables or file.path not in in_folders or file.path.resolve() not in cache.named:
            _report_on(file, file.path in in_folders, messages)
    if not jobs and not messages.problems:
        messages.problems.append(f"{', '.join(map(str, paths)) or 'no file given'}: no jobs found; {HEADERS}")
    if messages.problems:
        raise FileError(*messages.problems)
    jobs = [respelt(job, containers) for job in jobs]
    return Plan(
        tuple(jobs),
        tuple(containers.values()),
        settings,
        given,
        vocabulary().settings,
        tuple(changes),
        tuple(messages.warnings),
        places,
    )


def _without_own_output(
    files: list[PlanFile], in_folders: set[Path], output: Path | None, messages: Messages
) -> list[PlanFile]:
    """A workbook that was built into the folder of its job lists would list every job twice."""

    def job_names(file: PlanFile) -> set[str]:
        return {
            str(value_of(record.cells["job"])) for record in file.of_kind(Kind.JOBS) if record.holds("job")
        }

    built = [file for file in files if file.generated and file.path in in_folders]
    listed = set().union(*(job_names(file) for file in files if file not in built)) if built else set()
    for file in built:
        if listed & job_names(file) or (listed and output and output.resolve() == file.path.resolve()):
            files = [other for other in files if other is not file]
            messages.warnings.append(f"{file.path}: was built from job lists, so they are read and it is not")
    return files


def _report_on(file: PlanFile, in_folder: bool, messages: Messages) -> None:
    suffix = file.path.suffix.lower()
    if file.has_tables:
        messages.problems += file.messages.problems
        messages.warnings += file.messages.warnings
    elif file.messages.problems:
        messages.problems += file.messages.problems
    elif in_folder and suffix not in _TABLE_FILES:
        messages.warnings.append(f"{file.path}: holds no job, capacity or settings table, and is passed over")
    else:
        messages.problems.append(f"{file.path}: no table found; {HEADERS}")


def _read_jobs(records: list[Record], source_records: list[Record], cache: FileCache) -> list[Job]:
    spare = set(filter(is_spare, records))
    for record in filter(spare.__contains__, records):
        warn_of_a_begun_job(record)
    records = [record for record in records if record not in spare]
    if len(records) > MOST_JOBS:
        raise FileError(
            f"{records[MOST_JOBS].place}: the plan has {len(records):,} jobs; the limit is {MOST_JOBS:,}"
        )
    sources = defaultdict(list)
    for record in source_records:
        sources[str(record.read(JobInputs.job)).casefold()].append(record)
    jobs = []
    first_rows: dict[str, Record] = {}
    for record in records:
        if job := read_job(record, cache, sources):
            jobs.append(job)
        name = job.name if job else str(value_of(record.cells.get("job", ""))).strip()
        if name and (first := first_rows.setdefault(name.casefold(), record)) is not record:
            record.refuse("job", f"two jobs are named {quoted(name)}; the first is at {first.place}")
    return jobs


def _read_settings(records: list[Record]) -> tuple[dict[str, Value], frozenset[str], dict[str, str]]:
    known = vocabulary().settings
    lines = {normalised(name): line for name, line in known.items()}
    settings = default_settings(date.today())
    rows: dict[str, Record] = {}
    for record in records:
        word = str(value_of(record.cells.get("setting", "")))
        line = lines.get(normalised(word))
        if line is None:
            hint = did_you_mean(word, known) or f"; the settings are {', '.join(known)}"
            record.refuse("setting", f"there is no setting {quoted(word)}{hint}")
        elif (first := rows.setdefault(line.name, record)) is not record:
            record.refuse("setting", f"{line.name} is set twice; first at {first.place}")
        elif (value := record.read(line, "value")) is not None:
            settings[line.name] = value
    given = frozenset(["as_of", *(name for name, record in rows.items() if name in record.given)])
    return settings, given, {name: record.place for name, record in rows.items()}
