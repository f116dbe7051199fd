"""A named LAMBDA as a workbook file stores it. In our texts, @x is a LAMBDA's or LET's variable."""

import re
from collections.abc import Iterable
from typing import NamedTuple

PREFIX = "xlfuncs."
HELPER_MARK = "Used by the xlfuncs functions."
LONGEST_FORMULA = 2000
_LONGEST_COMMENT = 255
_NEWER_FUNCTION = re.compile(r"\b(?=(?:BYROW|ISOMITTED|LAMBDA|LET|MAP|NUMBERVALUE|REDUCE|SWITCH|XMATCH)\()")


class NamedLambda(NamedTuple):
    """Excel shows `comment` as the function's help."""

    name: str
    formula: str
    comment: str


def named_lambda(name: str, parameters: Iterable[str], body: str, comment: str) -> NamedLambda:
    """A parameter in square brackets is optional."""
    listed = ",".join(f"_xlop.{each[1:-1]}" if each.startswith("[") else f"@{each}" for each in parameters)
    formula = _NEWER_FUNCTION.sub("_xlfn.", f"LAMBDA({listed},{body})".replace("@", "_xlpm."))
    return NamedLambda(name, formula, comment[:_LONGEST_COMMENT])


def helper(name: str, parameters: Iterable[str], body: str, purpose: str) -> NamedLambda:
    return named_lambda(PREFIX + name, parameters, body, f"{HELPER_MARK} {purpose}")


def let(result: str, /, **bindings: str) -> str:
    return "LET(" + "".join(f"@{name},{value}," for name, value in bindings.items()) + f"{result})"


def variables(names: Iterable[str], between: str = ",") -> str:
    return between.join(f"@{name}" for name in names)
