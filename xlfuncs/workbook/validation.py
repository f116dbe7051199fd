"""An input's rule as data validation, which helps whoever types it."""

from typing import Any

from xlfuncs.calc.dates import Date, from_serial
from xlfuncs.calc.inputs import Choice, Flag, Input, Number
from xlfuncs.calc.units import TOO_LARGE

_LONGEST_HELP, _LONGEST_TITLE = 255, 32


def validation(name: str, line: Input, *, fractions: bool = False) -> dict[str, Any]:
    """With `fractions` a whole number may be typed with decimals: it has a unit, or is rounded up."""
    rule: dict[str, Any] = {"validate": "any"}
    if isinstance(line, Flag):
        rule = {"validate": "list", "source": ["yes", "no"]}
    elif isinstance(line, Choice):
        rule = {"validate": "list", "source": list(line.options)}
    elif isinstance(line, Date):
        rule = {"validate": "date", "criteria": ">=", "value": from_serial(line.least)}
    elif isinstance(line, Number) and line.words:
        rule = {"validate": "list", "source": list(line.words), "show_error": False}
    elif isinstance(line, Number):
        rule = {"validate": "integer" if line.whole and not fractions else "decimal", "criteria": "between"}
        rule |= {"minimum": max(line.least, 1 - TOO_LARGE), "maximum": min(line.most, TOO_LARGE - 1)}
    return rule | {
        "input_title": name[:_LONGEST_TITLE],
        "input_message": line.help[:_LONGEST_HELP],
        "error_message": f"{name} must be {line.rule}."[:_LONGEST_HELP],
    }
