"""Informix XPS: the onutil command that creates temporary space."""

import math
import re

from xlfuncs.calc.function import Example, takes
from xlfuncs.calc.inputs import Amount, Input, Text, Whole
from xlfuncs.calc.model import Constant, Source
from xlfuncs.calc.units import GB, KIB, Unit
from xlfuncs.errors import OUT_OF_RANGE, SizingError, quoted

FIRST_CHUNK = Constant(
    "Largest first chunk of a dbspace",
    4 * GB,
    Unit.BYTES,
    Source("IBM Informix Administrator's Reference", "Extended Parallel Server", "CREATE DBSLICE"),
    assumes="The 4 gigabytes of a first chunk are decimal, the smaller reading, so no command is too large.",
)
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]{0,127}"


class Coserver(Input):
    rule = "a coserver's number, or its name such as eds.3"

    def read(self, value: object) -> str:
        text = quoted(value) if isinstance(value, int | float) else value
        if not isinstance(text, str) or not re.fullmatch(rf"({_IDENTIFIER}\.)?0*[1-9][0-9]*", text.strip()):
            raise self.refusal(value)
        return text.strip()


@takes(
    Example(
        ("tmp", "/dev/t%c", 1025),
        'CREATE TEMP DBSLICE tmp FROM COGROUP cogroup_all CHUNK "/dev/t%c" SIZE 2 KBYTES;',
    ),
    name=Text("Name of the new dbslice or dbspace"),
    path=Text("Path of its first chunk; %c stands for the coserver's number"),
    size_bytes=Whole("Size on each coserver, at most 4 GB", Unit.BYTES, least=1),
    coserver=Coserver("The one coserver to create it on", Unit.NONE),
)
def STAGING_COMMAND(name: str, path: str, size_bytes: Amount, coserver: int | str | None = None) -> str:
    """The onutil command that creates a temporary dbslice, or a temporary dbspace on one coserver.

    The size is rounded up to KiB. Our assumption: the 4 GB limit of a first chunk is decimal.
    """
    if not re.fullmatch(_IDENTIFIER, name):
        raise SizingError(
            f"name must be up to 128 letters, digits and _, not led by a digit, not {quoted(name)}"
        )
    # Commands get pasted into here-documents, where a shell would expand $ and `.
    if not path.isprintable() or re.search(r"""["';`$]|\\$""", path):
        raise SizingError(
            f"path must have no quote, ;, `, $, control character or final \\, not {quoted(path)}"
        )
    if float(size_bytes) > FIRST_CHUNK.value:
        message = f"size_bytes must be at most 4 GB, the limit of a first chunk, not {quoted(size_bytes)}"
        raise SizingError(message, OUT_OF_RANGE)
    chunk = f'CHUNK "{path}" SIZE {math.ceil(float(size_bytes) / KIB)} KBYTES'
    if coserver is None:
        return f"CREATE TEMP DBSLICE {name} FROM COGROUP cogroup_all {chunk};"
    return f"CREATE TEMP DBSPACE {name} {chunk} COSERVER {coserver};"
