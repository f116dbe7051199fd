"""Sizes as text. KB, MB and up are decimal; KiB, MiB and up are binary."""

from xlfuncs.calc.function import Example, takes
from xlfuncs.calc.inputs import Amount, Flag, Number, Whole, YesNo
from xlfuncs.calc.units import Unit, format_bytes


@takes(Example(("1.5 GB",), 1_500_000_000), text=Whole('A size such as "1.5 GB" or "40 KiB"', Unit.BYTES))
def TO_BYTES(text: Amount) -> int:
    """The bytes in a size such as "1.5 GB" (decimal) or "40 KiB" (binary), rounded up to a whole byte."""
    return int(text)


@takes(
    Example((260_330,), "260.3 KB"),
    bytes=Number("The size", Unit.BYTES),
    binary=Flag("Use KiB, MiB and GiB", default=False),
)
def FORMAT_BYTES(bytes: Amount, binary: YesNo = False) -> str:
    """A number of bytes as readable text, such as "260.3 KB"."""
    return format_bytes(float(bytes), binary=bool(binary))
