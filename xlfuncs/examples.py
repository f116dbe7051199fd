"""One checked call of each function, for the Functions sheet and the docs."""

from typing import NamedTuple

from xlfuncs.calc.expression import Value
from xlfuncs.calc.spelling import spell_value


class Example(NamedTuple):
    """`printed` results are the vendor's. The others were worked out apart from this code."""

    function: str
    arguments: tuple[Value, ...]
    result: Value
    printed: bool = False

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(spell_value, self.arguments))})"


EXAMPLES = {
    example.function: example
    for example in (
        Example("MLOAD_CHECKPOINTS", (15_000_000, 100_000), 150, printed=True),
        Example("MLOAD_LOG_BYTES", (15_000_000, 100_000), 260_330, printed=True),
        Example("MLOAD_WORK_BYTES", (1, 4, 2, False), 84, printed=True),
        Example("MLOAD_JOURNAL_BYTES", (1000, 4, "DS", 2), 252_000),
        Example("MLOAD_NUSI_BYTES", (1000, 2, 14, True), 640_000),
        Example("MLOAD_ERROR_BYTES", (1000, 4, 0.01), 840),
        Example("MLOAD_PERM_BYTES", (15_000_000, 120, 1, True, "NN", 0, 0, False, 0, 100_000), 4_740_260_330),
        Example("MLOAD_FIELD_BYTES", ("DECIMAL(12,2)",), 8),
        Example("STAGING_BYTES", (0, 40_960), 73_728, printed=True),
        Example("STAGING_NEEDED", (1, 139_264), True),
        Example("STAGING_READERS", (8, 4), 4),
        Example("STAGING_TEMPSPACE", (377, 2_097_152, 8, 4), 8_996_324),
        Example(
            "STAGING_COMMAND",
            ("tmp", "/dev/t%c", 1025),
            'CREATE TEMP DBSLICE tmp FROM COGROUP cogroup_all CHUNK "/dev/t%c" SIZE 2 KBYTES;',
        ),
        Example("COLD_PREALLOC", (150, 10), 3000, printed=True),
        Example("COLD_BLOCKS", (40_000, 150, 10), 14),
        Example("COLD_LEFTOVER", (40_000, 150, 10), 2000),
        Example("COLD_RUNS_LEFT", (5_000_000, 40_000, 150, 10), 75),
        Example("COLD_NEW_STORES", (20_000_000, 16_000_000), 2),
        Example("NEOVIEW_EXTRACTORS", ("parallel", 64), 64, printed=True),
        Example("NEOVIEW_THREADS", ("serial", 64, 3), 4),
        Example("NEOVIEW_LOADER_BYTES", (4, 128, 1000, 500), 196_000_000, printed=True),
        Example("NEOVIEW_MAX_TRANSACTION", (8, 256, 500), 7142),
        Example("NEOVIEW_MODE", ("SELECT * FROM TABLE_1;", "TABLE_1"), "parallel", printed=True),
        Example(
            "NEOVIEW_REASON",
            ("SELECT * FROM t ORDER BY a", "t"),
            "Serial, because the query has ORDER BY, and parallel Extractors would lose the order.",
        ),
        Example("NEOVIEW_PT_VALID", ("SELECT * FROM TABLE_1;", "TABLE_2"), False),
        Example("TO_BYTES", ("1.5 GB",), 1_500_000_000),
        Example("FORMAT_BYTES", (260_330,), "260.3 KB"),
    )
}
