"""A job's inputs from the files that its row names. Its system reads them."""

from collections.abc import Mapping

from xlfuncs.calc.expression import Value
from xlfuncs.files.references import References
from xlfuncs.plan.origin import Origin
from xlfuncs.plan.system import System


def look_up(system: System, references: References, typed: Mapping[str, Value]) -> list[Origin]:
    """At most one Origin for each input that is not typed, and one for each file with a remark."""
    if not references.cells or not system.read_files:
        return []
    latest = {origin.input: origin for origin in system.read_files(references, typed)}
    return [origin for origin in latest.values() if origin.input not in typed]
