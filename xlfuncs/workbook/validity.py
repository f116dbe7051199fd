"""An input's rule as a sheet states it: a formula that catches a bad value, and data validation."""

import math
from collections.abc import Sequence
from typing import Any

from xlfuncs.calc.dates import Date, from_serial
from xlfuncs.calc.inputs import Choice, Flag, Input, Number
from xlfuncs.calc.spelling import spell_value
from xlfuncs.calc.units import TOO_LARGE, Unit
from xlfuncs.workbook.layout import OK

_LONGEST_HELP = 255


def is_bad(line: Input, cell: str) -> str:
    """A blank is bad too, since the formulas would read it as 0."""
    if isinstance(line, Flag):
        return f'IFERROR(OR({cell}="",AND({cell}<>{spell_value(("yes", "no", True, False, 1, 0))})),TRUE)'
    if isinstance(line, Choice):
        return f"IFERROR(AND({cell}<>{spell_value(line.options)}),TRUE)"
    assert isinstance(line, Number | Date)
    faults = [f"{cell}<{spell_value(line.least)}"]
    if line.most < math.inf:
        faults.append(f"{cell}>{spell_value(line.most)}")
    if isinstance(line, Date) or line.whole:
        faults.append(f"{cell}<>INT({cell})")
    any_fault = f"OR({','.join(faults)})" if len(faults) > 1 else faults[0]
    return f"IF(ISNUMBER({cell}),{any_fault},TRUE)"


def is_true(cell: str) -> str:
    return f'OR({cell}="yes",{cell}=TRUE,{cell}=1)'


def first_fault(faults: Sequence[tuple[str, str]], otherwise: str = OK) -> str:
    """A formula for the first (condition, message) that holds."""
    chain = "".join(f'IF({condition},"{message}",' for condition, message in faults)
    return f'IFERROR({chain}"{otherwise}"{")" * len(faults)},"an error cell")'


def validation(line: Input, extra_help: str = "") -> dict[str, Any]:
    rule: dict[str, Any] = {"validate": "any"}
    if isinstance(line, Flag):
        rule = {"validate": "list", "source": ["yes", "no"]}
    elif isinstance(line, Choice):
        rule = {"validate": "list", "source": list(line.options)}
    elif isinstance(line, Date):
        rule = {"validate": "date", "criteria": ">=", "value": from_serial(line.least)}
    elif isinstance(line, Number):
        rule = {"validate": "integer" if line.whole else "decimal", "criteria": "between"}
        rule |= {"minimum": line.least, "maximum": min(line.most, TOO_LARGE - 1)}
    hint = " Type 6E9 for 6 GB." if line.unit is Unit.BYTES else ""
    return rule | {
        "input_title": line.name,
        "input_message": f"{line.help}{hint}{extra_help}"[:_LONGEST_HELP],
        "error_message": f"{line.name} must be {line.rule}.",
    }
