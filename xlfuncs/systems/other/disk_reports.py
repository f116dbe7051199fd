"""Free space on disks, from the output of `df` or of PowerShell's `Get-Volume`."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from xlfuncs.calc.numerals import parse_numeral
from xlfuncs.errors import FileError, quoted
from xlfuncs.files.printed_table import find_table
from xlfuncs.plan.scanning import Space, SpaceReport

_DF_HEADING = re.compile(r"\s*+File ?system\s++(?P<columns>.{1,200}?)\s++Mounted(?: on)?\s*+", re.IGNORECASE)
_DF_BLOCKS = re.compile(r"(?P<count>\d{0,10})(?P<unit>[kmgt]?)(?P<decimal>b?)(?:-blocks|ytes)")
_DF_FREE = ("available", "avail", "free")
_DF_FIGURE = re.compile(r"-?\d[\d.,]*+[A-Za-z]{0,3}%?|[-?]")
_SUFFIX = re.compile(r"(?P<unit>[kmgtp]?)(?:i?b?|bi)", re.IGNORECASE)
_POWERS = {prefix: power for power, prefix in enumerate(("", "k", "m", "g", "t", "p"))}
# Figures in steps of up to a MiB are exact enough for any plan.
_FINE_STEP = 1024**2


def read_report(text: str) -> SpaceReport | None:
    if "Mounted" in text and (spaces := list(_df(text.splitlines()))):
        return SpaceReport("df", spaces)
    if "SizeRemaining" in text and (spaces := list(_volumes(text))):
        return SpaceReport("Get-Volume", spaces)
    return None


def _df(lines: Sequence[str]) -> Iterator[Space]:
    columns: list[str] = []
    heading_line, has_bytes = 0, False
    for number, line in enumerate(lines, 1):
        if heading := _DF_HEADING.fullmatch(line):
            # AIX's "GB blocks" are GNU's "1G-blocks".
            columns = re.sub(r"\b([mg])b blocks", r"1\1-blocks", heading["columns"].lower()).split()
            heading_line, has_bytes = number, has_bytes or not set(columns).isdisjoint(_DF_FREE)
        elif (row := _df_row(line, columns)) and (free := next(filter(None, map(row.get, _DF_FREE)), "")):
            yield _df_space(row, free, number)
    if heading_line and not has_bytes:
        raise FileError(f"line {heading_line}: this df shows no free bytes; save the output of df -Pk")


def _df_row(line: str, columns: Sequence[str]) -> dict[str, str] | None:
    """A device's name may hold blanks or stand on the line above, and a mount point may hold blanks."""
    words = line.split()
    for at in range(len(columns), len(words)):
        if words[at].startswith("/"):
            row = dict(zip(columns, words[at - len(columns) : at], strict=True))
            if all(column == "type" or _DF_FIGURE.fullmatch(cell) for column, cell in row.items()):
                return row | {"mount": " ".join(words[at:])}
    return None


def _df_space(row: dict[str, str], free_cell: str, line: int) -> Space:
    blocks = next(filter(None, map(_DF_BLOCKS.fullmatch, row)), None)
    base = 1000 if blocks and blocks["decimal"] and blocks["count"] else 1024
    block = int(blocks["count"] or 1) * base ** _POWERS[blocks["unit"]] if blocks else 1
    if not (free := _size(free_cell, block, base)):
        return Space(row["mount"], None, None, line, f"df shows {quoted(free_cell)} for its free space")
    size = _size(row.get(blocks[0] if blocks else "size", ""), block, base)
    used = _size(row.get("used", ""), block, base)
    # AIX shows no Used column.
    used_bytes = used[0] if used else size[0] - free[0] if size else None
    rounded = f"df rounds its free space to {free_cell}" + (
        f" ({blocks[0]})" if blocks else ", in powers of 1024"
    )
    doubt = f"{rounded}; df -Pk gives it exactly" if free[1] > _FINE_STEP or (not blocks and free[0]) else ""
    return Space(row["mount"], free[0], used_bytes, line, doubt)


def _size(cell: str, block: int = 1, base: int = 1024) -> tuple[int, Decimal] | None:
    """Its bytes, and those that its last digit stands for."""
    numeral = parse_numeral(cell)
    if not numeral or not (suffix := _SUFFIX.fullmatch(numeral.suffix)):
        return None
    # These tools print at most two decimals, so 1,024 is a whole number.
    number = max(numeral.readings.values())
    scale = base ** _POWERS[suffix["unit"].lower()] if numeral.suffix else block
    return int(number * scale), scale * Decimal(10) ** int(number.as_tuple().exponent)


def _volumes(text: str) -> Iterator[Space]:
    table = find_table(text, lambda cells: {"DriveLetter", "SizeRemaining"} <= set(cells))
    for line, cells in table.rows if table else ():
        assert table
        row = dict(zip(table.headings, cells, strict=True))
        if not re.fullmatch("[A-Za-z]:?", row["DriveLetter"]):
            continue
        name, cell = row["DriveLetter"][0].upper() + ":", row["SizeRemaining"]
        size = _size(row.get("Size", ""))
        if free := _size(cell):
            # A calculated column keeps the name, and drops the unit.
            lacks_unit = not cell.endswith("B") and 0 < free[0] < _FINE_STEP
            doubt = (
                f"SizeRemaining {quoted(cell)} is read as bytes; save Get-Volume's own output"
                if lacks_unit
                else ""
            )
            yield Space(name, free[0], max(size[0] - free[0], 0) if size else None, line, doubt)
        else:
            why = f"SizeRemaining shows as {quoted(cell)}; save Get-Volume | Out-File -Width 200"
            yield Space(name, None, None, line, why)
