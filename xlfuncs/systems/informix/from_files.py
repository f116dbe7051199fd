"""A job's inputs from the unload file that its row names."""

from collections.abc import Mapping

from xlfuncs.calc.expression import Value
from xlfuncs.files.references import References
from xlfuncs.plan.origin import MEASURED, Origin, about_file
from xlfuncs.systems.informix.unload import read_unload, unload_warnings


def origins(files: References, typed: Mapping[str, Value]) -> list[Origin]:
    file = files.cells["data"]
    path = files.path("data")
    if {"rows", "row_bytes", "lob_bytes"} <= typed.keys():
        return []
    rows, largest = files.cache.once(read_unload, path, files.cache.progress)
    warnings = files.cache.once(unload_warnings, path)
    if "lob_bytes" in typed:
        part, given = "row_bytes", typed["lob_bytes"]
        split = "whatever exceeds the typed lob_bytes is row_bytes"
    elif "row_bytes" in typed:
        part, given = "lob_bytes", typed["row_bytes"]
        split = "whatever exceeds the typed row_bytes is TEXT or BYTE data"
    else:
        part, given = "lob_bytes", 0
        split = "all of it is TEXT or BYTE data, which never undersizes; type row_bytes to refine that"
    remark = f"The largest record is {largest:,} bytes. We assume that {split}."
    return [
        Origin("rows", rows, MEASURED, file),
        Origin("row_bytes", 0, MEASURED, file),
        Origin(part, max(largest - int(given), 0), MEASURED, file, remark),
        *about_file("data", file, MEASURED, warnings),
    ]
