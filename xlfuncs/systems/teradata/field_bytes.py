"""Teradata MultiLoad: the width of a field in the input record."""

from xlfuncs.calc.function import Example, takes
from xlfuncs.calc.inputs import Text
from xlfuncs.errors import SizingError, quoted

ASSUMPTIONS: tuple[str, ...] = (
    "VARCHAR(n) and VARBYTE(n) count as n + 2 bytes: their full length, and two bytes that hold it.",
    "A NUSI key read from DDL is as wide as its columns are as fields, and twice that for UNICODE columns.",
)


@takes(Example(("DECIMAL(12,2)",), 8), data_type=Text('A Teradata data type, such as "DECIMAL(12,2)"'))
def MLOAD_FIELD_BYTES(data_type: str) -> int:
    """Bytes that a field of this Teradata type takes in a MultiLoad input record.

    A DATE is 4 bytes; under DATEFORM ANSIDATE it is CHAR(10).
    Our assumption: VARCHAR(n) and VARBYTE(n) count as n + 2 bytes.
    """
    from xlfuncs.systems.teradata.ddl.data_types import read_type  # Keeps `import xlfuncs` quick.

    if not (known := read_type(data_type)):
        raise SizingError(
            "data_type must be a Teradata type of known width and valid size, such as INTEGER, "
            f"DECIMAL(12,2), VARCHAR(40) or TIMESTAMP(0), not {quoted(data_type)}"
        )
    return known.width
