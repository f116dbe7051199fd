"""Reads a job from its row, and from the files that the row names."""

from collections.abc import Sequence

from xlfuncs.calc.expression import Value
from xlfuncs.catalogue import SYSTEMS
from xlfuncs.errors import FileError, SizingError, quoted
from xlfuncs.files.references import FileCache, References
from xlfuncs.files.tables.grid import value_of
from xlfuncs.joblist.cells import Record
from xlfuncs.joblist.columns import FILE_COLUMNS, INPUT_COLUMNS, JOB_COLUMNS, SAME_CONTAINER, Columns, Note
from xlfuncs.joblist.lookup import look_up
from xlfuncs.plan.origin import Origin
from xlfuncs.plan.plan import Job
from xlfuncs.plan.system import System


def is_spare(record: Record) -> bool:
    """Our workbooks have rows that are ready for more jobs, and hold only defaults."""
    system = SYSTEMS.get(str(value_of(record.cells.get("system")))) if record.table.worked_out else None
    return not any(map(record.holds, identifying_columns(system) if system else record.cells))


def warn_of_a_begun_job(spare: Record) -> None:
    for column, cell in spare.cells.items():
        default = (
            spare.cells.get("system")
            if column == "container"
            else INPUT_COLUMNS.get(column, Columns.note).default
        )
        shown = ("yes" if default else "no") if isinstance(default, bool) else value_of(default)
        if column != "system" and spare.holds(column) and value_of(cell) != shown:
            spare.warn(column, "the row has no job name and no required input, so it is not carried over")
            return


def identifying_columns(system: System) -> list[str]:
    """Anything in one of these makes a row of our workbooks a job."""
    return ["job", *(line.name for line in system.inputs if line.default is None), "note"]


def read_job(record: Record, cache: FileCache, sources: dict[str, list[Record]]) -> Job | None:
    if record.is_total("job") and not record.holds("system"):
        record.warn("job", "this row looks like a total, and is passed over")
        return None
    name = record.required(Columns.job)
    system = SYSTEMS.get(record.required(Columns.system))
    container = record.read(Columns.container, default=system.name if system else None)
    target = record.read(Columns.target_container)
    wave, every_days, note = map(record.read, (Columns.wave, Columns.every_days, Columns.note))
    if not system:
        return None
    inputs = {line.name: record.read(line) for line in system.inputs}
    for column in record.cells:
        unused = column not in inputs and column not in JOB_COLUMNS and column not in system.file_columns
        if unused and record.holds(column):
            record.warn(column, f"{system.name} jobs do not use {column}, so its value is not carried over")
    origins = _look_up(record, system, inputs, cache)
    if origins is None:
        return None
    read_from_files = {origin.input for origin in origins}
    for line in system.inputs:
        if line.default is None and not record.holds(line.name) and line.name not in read_from_files:
            record.required(line)
    if not record.valid:
        return None
    if target == SAME_CONTAINER:
        record.given.discard("target_container")
        target = container
    origins += _recorded_origins(sources.get(name.casefold(), []), system, inputs)
    given = frozenset(record.given.union(origin.input for origin in origins if origin.input in inputs))
    return Job(
        name,
        system,
        container,
        target,
        inputs,
        wave=int(wave),
        every_days=every_days,
        note=note,
        given=given,
        origins=tuple(origins),
        place=record.place,
    )


def _look_up(
    record: Record, system: System, inputs: dict[str, Value], cache: FileCache
) -> list[Origin] | None:
    """Fills `inputs` from the files that the row names. None means that they could not be read."""
    references = {
        column: cell.strip() if isinstance(cell := value_of(record.cells[column]), str) else quoted(cell)
        for column in system.file_columns
        if record.holds(column)
    }
    if not references:
        return []
    typed = {name: value for name, value in inputs.items() if record.holds(name) and value is not None}
    try:
        origins = look_up(system, References(references, record.table.grid.path.parent, cache), typed)
    except FileError as error:
        for problem in error.problems:
            record.refuse(", ".join(references), problem)
        return None
    for line in system.inputs:
        for origin in (origin for origin in origins if origin.input == line.name):
            if origin.value is None:
                record.refuse(
                    line.name, f"type {line.name}: {origin.place} does not settle it. {origin.remark}"
                )
                continue
            try:
                inputs[line.name] = line.read(origin.value)
            except SizingError as error:
                record.refuse(line.name, f"{error}, as read from {origin.place}")
    return [_printable(origin, inputs) for origin in origins]


def _recorded_origins(records: Sequence[Record], system: System, inputs: dict[str, Value]) -> list[Origin]:
    """The Sources sheet's rows for a job, less those whose input has been typed over since."""
    lines = {line.name: line for line in system.inputs}
    origins = []
    for record in records:
        name, how, place, remark = (
            str(value_of(record.cells.get(column, ""))) for column in ("input", "how", "where", "remark")
        )
        value = record.read(lines.get(name, Columns.note), "value")
        if name in FILE_COLUMNS or value == inputs.get(name):
            origins.append(_printable(Origin(name, value, how, place, remark), inputs))
    return origins


def _printable(origin: Origin, inputs: dict[str, Value]) -> Origin:
    def fitted(text: object) -> str:
        return Columns.note.read(str(text)[: Note.longest])

    value = inputs[origin.input] if origin.input in inputs else fitted(origin.value)
    return origin._replace(value=value, place=fitted(origin.place), remark=fitted(origin.remark))
