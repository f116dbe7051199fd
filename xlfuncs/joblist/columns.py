"""The columns of a plan's tables."""

from datetime import date

from xlfuncs.calc.dates import serial
from xlfuncs.calc.expression import Value
from xlfuncs.calc.inputs import Choice, Input, Number, Whole
from xlfuncs.calc.model import Model, Step
from xlfuncs.calc.text_inputs import UNPRINTABLE as UNPRINTABLE
from xlfuncs.calc.text_inputs import Name
from xlfuncs.calc.text_inputs import Note as Note
from xlfuncs.calc.units import Unit
from xlfuncs.catalogue import SYSTEMS
from xlfuncs.plan.outlook import RESULTS, WORKING, Outlook

WAVES = 24
MOST_JOBS = 50_000
MOST_CONTAINERS = 1_000
SAME_CONTAINER = "(same)"
# As a number, a disk's default of 0 would stay in a row that is reused for a COO Store.
DEFAULT_RESERVE = "(default)"


class Columns(Model):
    job = Name("A name of its own")
    system = Choice("System", tuple(SYSTEMS))
    container = Name("Where its temporary space goes")
    target_container = Name("Where what it keeps goes", default=SAME_CONTAINER)
    wave = Whole("Jobs of one wave run together", Unit.NONE, default=1, least=1, most=WAVES)
    every_days = Number("Days between runs", Unit.DAYS, default=1, least=0.0001)
    note = Note("Your own remark", default="")

    volume_factor = Number("Multiplies rows, objects and backlinks", Unit.FACTOR, default=1, least=0.001)
    currency = Name("A label for prices and costs", default="")


class AddressColumns(Model):
    """A COO Store's figures, which take no unit of bytes."""

    free = Whole("Free addresses", Unit.ADDRESSES)
    reserve = Whole("Addresses to leave free", Unit.ADDRESSES)


def _by_name(*inputs: Input) -> dict[str, Input]:
    return {line.name: line for line in inputs}


JOB_COLUMNS = _by_name(
    Columns.job,
    Columns.system,
    Columns.container,
    Columns.target_container,
    Columns.wave,
    Columns.every_days,
    Columns.note,
)
SYSTEM_COLUMNS = _by_name(*(line for system in SYSTEMS.values() for line in system.inputs))
FILE_COLUMNS = {name for system in SYSTEMS.values() for name in system.file_columns}
CAPACITY_COLUMNS = _by_name(
    Columns.container, Outlook.free, Outlook.reserve, Outlook.skew, Outlook.price, Columns.note
)
INPUT_COLUMNS = JOB_COLUMNS | SYSTEM_COLUMNS | CAPACITY_COLUMNS
SETTINGS = _by_name(Outlook.as_of, Outlook.months, Outlook.headroom, Columns.volume_factor, Columns.currency)
SOURCE_COLUMNS = ("job", "input", "value", "how", "where", "remark")

# What our workbooks work out beside the inputs. Reading one back passes over these.
WORKED_OUT = {
    *("check", "container_row", "target_row", "per_day", "unit", "peak", "row", "key"),
    *("byte_jobs", "address_jobs", "urgency", "rank", "chart_rank"),
    *(step.name for step in (*RESULTS, *WORKING)),
    *(line.name for system in SYSTEMS.values() for line in system.lines if isinstance(line, Step)),
    *(f"{line.name}_at_volume" for system in SYSTEMS.values() for line in system.volumes),
}


def default_settings(as_of: date) -> dict[str, Value]:
    return {name: serial(as_of) if line.default is None else line.default for name, line in SETTINGS.items()}
