"""Informix XPS: temporary space for staging large rows that are loaded through pipes."""

from xlfuncs.calc.expression import if_, round_up, smaller
from xlfuncs.calc.function import Example, publishes
from xlfuncs.calc.inputs import Amount, Choice, Number, Whole
from xlfuncs.calc.model import Constant, Model, Source, Step
from xlfuncs.calc.units import KIB, Unit
from xlfuncs.plan.system import Demand, Lasts, System, call, on_first_use

GUIDE = Source("IBM Informix manual", "Extended Parallel Server", "Using Pipe Staging")

PIECE = Constant("TEXT or BYTE data in one staged piece", 34 * KIB, Unit.BYTES, GUIDE)
THRESHOLD = Constant("Largest row that is not staged", 136 * KIB, Unit.BYTES, GUIDE)


class PipeStaging(Model):
    """An Informix load through pipes."""

    row_bytes = Whole("Largest row, without its TEXT and BYTE data", Unit.BYTES)
    lob_bytes = Whole("Its TEXT and BYTE data in the file (BYTE is hex: twice as long)", Unit.BYTES)
    data_files = Whole("Data files or pipes", Unit.COUNT, least=1)
    cpu_vps = Whole("CPU virtual processors on a coserver", Unit.COUNT, least=1)
    page_kb = Choice("Page size", (2, 4, 8), default=4, unit=Unit.KIB)
    coservers = Whole("Coservers that load", Unit.COUNT, default=1, least=1)
    rows = Whole("Rows loaded in a run", Unit.ROWS, default=0)
    kept_row_bytes = Number("Space kept for each row loaded", Unit.BYTES, default=0)

    chunk = Step(
        "One piece, in whole pages", round_up(PIECE / (page_kb * KIB)) * page_kb * KIB, Unit.BYTES, GUIDE
    )
    per_reader = Step(
        "Staging file for one reader",
        row_bytes + round_up(lob_bytes / PIECE) * chunk,
        Unit.BYTES,
        GUIDE,
        assumes="The manual's row_size is the row without its TEXT and BYTE data, since only then do its "
        "formula and its example (40 KB needs 72 KB) both hold.",
    )
    needed = Step("Row is large enough to be staged", row_bytes + lob_bytes > THRESHOLD, Unit.FLAG, GUIDE)
    readers = Step("Readers (xlread) on a coserver", smaller(data_files, cpu_vps), Unit.COUNT, GUIDE)
    per_coserver = Step(
        "Staging space on a coserver", if_(needed, per_reader * readers, 0), Unit.BYTES, GUIDE
    )
    temporary = Step("Temporary space, all coservers", per_coserver * coservers, Unit.BYTES)
    kept = Step("Kept by each run", round_up(rows * kept_row_bytes), Unit.BYTES)


@publishes(PipeStaging.per_reader, Example((0, 40_960), 73_728, printed=True))
def STAGING_BYTES(row_bytes: Amount, lob_bytes: Amount, page_kb: Amount = 4) -> int:
    """Bytes of staging file that one Informix reader (xlread) needs for the largest row.

    It ignores the 136 KiB threshold, as the manual's own example does. The estimate is loose under 1 MB.
    """


@publishes(PipeStaging.needed, Example((1, 139_264), True))
def STAGING_NEEDED(row_bytes: Amount, lob_bytes: Amount) -> bool:
    """Whether Informix stages the row to disk: it does when the row is over 136 KiB."""


@publishes(PipeStaging.readers, Example((8, 4), 4))
def STAGING_READERS(data_files: Amount, cpu_vps: Amount) -> int:
    """Informix readers (xlread) on a coserver: no more than its files or CPU virtual processors."""


@publishes(PipeStaging.per_coserver, Example((377, 2_097_152, 8, 4), 8_996_324))
def STAGING_TEMPSPACE(
    row_bytes: Amount, lob_bytes: Amount, data_files: Amount, cpu_vps: Amount, page_kb: Amount = 4
) -> int:
    """Bytes of temporary space that Informix pipe staging needs on each coserver; 0 if nothing is staged."""


INFORMIX = System(
    name="informix",
    title="Informix",
    inputs=(
        PipeStaging.row_bytes,
        PipeStaging.lob_bytes,
        PipeStaging.data_files,
        PipeStaging.cpu_vps,
        PipeStaging.page_kb,
        PipeStaging.coservers,
        PipeStaging.rows,
        PipeStaging.kept_row_bytes,
    ),
    volumes=(PipeStaging.rows,),
    demands=(
        Demand("temporary", PipeStaging.temporary, Lasts.RUN, grows=False),
        Demand("kept", PipeStaging.kept, Lasts.KEPT),
    ),
    leading=(PipeStaging.rows, PipeStaging.kept_row_bytes),
    large_sizes=(PipeStaging.lob_bytes, PipeStaging.kept_row_bytes),
    advise=on_first_use("xlfuncs.systems.informix.advice", "advise"),
    file_columns=("ddl", "table", "data"),
    read_files=on_first_use("xlfuncs.systems.informix.from_files", "origins"),
    calls={
        PipeStaging.per_reader: call(STAGING_BYTES),
        PipeStaging.per_coserver: call(STAGING_TEMPSPACE),
    },
    example={
        "job": "object_of_40_kb",
        "row_bytes": 0,
        "lob_bytes": 40 * KIB,
        "data_files": 1,
        "cpu_vps": 1,
        "note": "The vendor's example: 40 KB takes 72 KB for one reader. It is under 136 KB, so it is not "
        "staged. The file and processor counts are ours.",
    },
)
