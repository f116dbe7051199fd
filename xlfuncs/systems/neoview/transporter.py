"""HP Neoview: the Extractor's processes and threads, and the Loader's memory."""

from xlfuncs.calc.expression import if_, round_down, round_up
from xlfuncs.calc.function import Example, publishes
from xlfuncs.calc.inputs import Amount, Choice, Number, Whole
from xlfuncs.calc.model import Constant, Model, Source, Step
from xlfuncs.calc.units import Unit
from xlfuncs.plan.system import Demand, Lasts, System, call, on_first_use

EXTRACTOR = Source("Neoview Database Administrator's Guide", "R2.2", "pages 123 to 125")
LOADER = Source("Neoview Database Administrator's Guide", "R2.2", "pages 99 and 100")

FILE_BUFFERS = Constant("Loader buffers for each input file", 2, Unit.COUNT, LOADER)
PARTITION_BUFFERS = Constant("Loader buffers for each partition", 3, Unit.COUNT, LOADER)
LOADER_LIMIT = Constant(
    "Most memory that a Loader task may take",
    2_800_000_000,
    Unit.BYTES,
    LOADER,
    assumes="The Loader's 2.8 GB is decimal, the smaller reading, so a task that fits here fits either way.",
)


class Extract(Model):
    """A Neoview extract."""

    mode = Choice("Extract mode", ("parallel", "serial"))
    partitions = Whole("Partitions of the table", Unit.COUNT, least=1)
    outputs = Whole("Output files or pipes", Unit.COUNT, default=1, least=1)
    rows = Whole("Rows extracted in a run", Unit.ROWS, default=0)
    kept_row_bytes = Number("Space kept for each row extracted", Unit.BYTES, default=0)

    processes = Step(
        "Extractor processes", if_(mode.equals("parallel"), partitions, 1), Unit.COUNT, EXTRACTOR
    )
    linux_threads = Step(
        "Threads on Linux",
        processes + outputs,
        Unit.COUNT,
        EXTRACTOR,
        assumes="Parallel mode has one reader thread per Extractor; the guide says so of serial mode only.",
    )
    temporary = Step("Temporary space (an extract streams)", 0, Unit.BYTES)
    kept = Step("Kept by each run", round_up(rows * kept_row_bytes), Unit.BYTES)


class NeoviewLoad(Model):
    """A Neoview load."""

    input_files = Whole("Input files or pipes", Unit.COUNT, least=1)
    partitions = Whole("Partitions of the table", Unit.COUNT, least=1)
    transaction_rows = Whole("Rows in a transaction", Unit.ROWS, least=1)
    record_bytes = Whole("Length of a record", Unit.BYTES, least=1)
    rows = Whole("Rows loaded in a run", Unit.ROWS, default=0)
    kept_row_bytes = Number("Space kept for each row loaded", Unit.BYTES, default=0)

    buffers = Step("Buffers", FILE_BUFFERS * input_files + PARTITION_BUFFERS * partitions, Unit.COUNT, LOADER)
    max_transaction = Step(
        "Largest transaction that fits", round_down(LOADER_LIMIT / (buffers * record_bytes)), Unit.ROWS
    )
    temporary = Step("Loader memory", buffers * transaction_rows * record_bytes, Unit.BYTES, LOADER)
    kept = Step("Kept by each run", round_up(rows * kept_row_bytes), Unit.BYTES)


@publishes(Extract.processes, Example(("parallel", 64), 64, printed=True))
def NEOVIEW_EXTRACTORS(mode: str, partitions: Amount) -> int:
    """Neoview Extractor processes: one for each partition in parallel mode, one in all in serial mode."""


@publishes(Extract.linux_threads, Example(("serial", 64, 3), 4))
def NEOVIEW_THREADS(mode: str, partitions: Amount, outputs: Amount = 1) -> int:
    """Linux threads of a Neoview extract: a reader for each Extractor and a writer for each output."""


@publishes(NeoviewLoad.temporary, Example((4, 128, 1000, 500), 196_000_000, printed=True))
def NEOVIEW_LOADER_BYTES(
    input_files: Amount, partitions: Amount, transaction_rows: Amount, record_bytes: Amount
) -> int:
    """Bytes of memory that a Neoview Loader task takes. The Loader refuses a task over 2.8 GB."""


@publishes(NeoviewLoad.max_transaction, Example((8, 256, 500), 7142))
def NEOVIEW_MAX_TRANSACTION(input_files: Amount, partitions: Amount, record_bytes: Amount) -> int:
    """Rows in the largest transaction that keeps a Neoview Loader task within 2.8 GB."""


NEOVIEW_EXTRACT = System(
    name="neoview_extract",
    title="Neoview extract",
    inputs=(Extract.mode, Extract.partitions, Extract.outputs, Extract.rows, Extract.kept_row_bytes),
    volumes=(Extract.rows,),
    demands=(
        Demand("temporary", Extract.temporary, Lasts.RUN, grows=False),
        Demand("kept", Extract.kept, Lasts.KEPT),
    ),
    leading=(Extract.rows, Extract.kept_row_bytes),
    advise=on_first_use("xlfuncs.systems.neoview.advice", "advise_extracts"),
    file_columns=("sql", "views", "partitioning_table", "joins_safe"),
    read_files=on_first_use("xlfuncs.systems.neoview.from_files", "origins"),
    reports={"processes": Extract.processes, "threads": Extract.linux_threads},
    calls={Extract.processes: call(NEOVIEW_EXTRACTORS), Extract.linux_threads: call(NEOVIEW_THREADS)},
    example={
        "job": "extract_table_1",
        "mode": "parallel",
        "partitions": 64,
        "note": "The vendor's example: 64 partitions start 64 Extractors.",
    },
)

NEOVIEW_LOAD = System(
    name="neoview_load",
    title="Neoview load",
    inputs=(
        NeoviewLoad.input_files,
        NeoviewLoad.partitions,
        NeoviewLoad.transaction_rows,
        NeoviewLoad.record_bytes,
        NeoviewLoad.rows,
        NeoviewLoad.kept_row_bytes,
    ),
    volumes=(NeoviewLoad.rows,),
    demands=(
        Demand("temporary", NeoviewLoad.temporary, Lasts.RUN, grows=False),
        Demand("kept", NeoviewLoad.kept, Lasts.KEPT),
    ),
    leading=(NeoviewLoad.rows, NeoviewLoad.kept_row_bytes),
    advise=on_first_use("xlfuncs.systems.neoview.advice", "advise_loads"),
    reports={"max_transaction": NeoviewLoad.max_transaction},
    calls={
        NeoviewLoad.temporary: call(NEOVIEW_LOADER_BYTES),
        NeoviewLoad.max_transaction: call(NEOVIEW_MAX_TRANSACTION),
    },
    example={
        "job": "load_from_4_files",
        "input_files": 4,
        "partitions": 128,
        "transaction_rows": 1000,
        "record_bytes": 500,
        "note": "The vendor's example: this task takes 196 MB of memory.",
    },
)
