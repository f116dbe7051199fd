"""Spells an expression as an Excel formula."""

from collections.abc import Callable
from typing import Any

from xlfuncs.calc.expression import Expr, Literal, Operand, Operation, Value
from xlfuncs.calc.model import Line

_LOOSEST_FIRST = ("= <> < > <= >=", "&", "+ -", "* /", "^", ":")
_BINDING = {sign: rank for rank, signs in enumerate(_LOOSEST_FIRST) for sign in signs.split()}
_TIGHTEST = len(_LOOSEST_FIRST)


class Reference(Literal):
    """A cell or range, with the value that it holds: formula and stored value come from one node."""

    def __init__(self, address: str, value: object) -> None:
        super().__init__(value)
        self.address = address


class Idiom(Operation):
    """A function that a sheet lacks, and spells as a formula of its own."""

    def __init__(self, spelling: Expr, apply: Callable[..., Any], *operands: Operand) -> None:
        super().__init__("idiom", apply, *operands)
        self.spelling = spelling


def spelt_as(spelling: Expr, operation: Expr) -> Expr:
    """The operation, which a sheet can spell more briefly."""
    assert isinstance(operation, Operation)
    idiom = Idiom(spelling, operation.apply, *operation.operands)
    idiom.name = operation.name
    return idiom


class Inline(Literal):
    """Worked out once here, and spelt out in each formula that uses it: a sheet gives it no cells."""

    def __init__(self, spelling: Expr, value: object) -> None:
        super().__init__(value)
        self.spelling = spelling


class OnArrays(Idiom):
    """An idiom that works on whole ranges at once, so that its cell must be an array formula."""


class WholeColumn(Expr):
    """A row's formula, which a sheet has once: as an array formula that fills the column."""

    def __init__(self, formula: Expr) -> None:
        self.formula = formula


def needs_array(expr: Expr) -> bool:
    if isinstance(expr, (Idiom, Inline)):
        return isinstance(expr, OnArrays) or needs_array(expr.spelling)
    return isinstance(expr, Operation) and any(map(needs_array, expr.operands))


def substituted(expr: Expr, others: Callable[[Line], Expr]) -> Expr:
    """The same formula of other lines. It is for spelling only."""
    expr = as_spelt(expr)
    if isinstance(expr, Operation):
        return Operation(expr.name, expr.apply, *(substituted(each, others) for each in expr.operands))
    return others(expr) if isinstance(expr, Line) else expr


def as_spelt(expr: Expr) -> Expr:
    return as_spelt(expr.spelling) if isinstance(expr, (Idiom, Inline)) else expr


def spell_value(value: Value | tuple[Value, ...]) -> str:
    if isinstance(value, tuple):
        return "{" + ",".join(map(spell_value, value)) + "}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return f"{value:.15G}"


def spell(expr: Expr, locate: Callable[[Line], str] = lambda line: line.name) -> str:
    """The formula without its "=". `locate` gives a line's cell, name or number."""
    known: dict[int, tuple[str, int]] = {}  # A long formula repeats its parts.

    def with_binding(part: Expr) -> tuple[str, int]:
        if id(part) not in known:
            known[id(part)] = anew(as_spelt(part))
        return known[id(part)]

    def anew(part: Expr) -> tuple[str, int]:
        if isinstance(part, Line):
            return locate(part), _TIGHTEST
        if isinstance(part, Literal):
            return part.address if isinstance(part, Reference) else spell_value(part.value), _TIGHTEST
        assert isinstance(part, Operation)
        operands = list(map(with_binding, part.operands))
        if (binding := _BINDING.get(part.name)) is None:
            return f"{part.name}({','.join([text for text, _ in operands])})", _TIGHTEST
        # Brackets stay on the right at equal binding, so that the sheet rounds in Python's order.
        # So has a power of a power, which programs read differently, and a comparison of comparisons.
        on_the_left = part.name == "^" or not binding
        texts = [
            f"({text})" if own < binding + (side > 0 or on_the_left) else text
            for side, (text, own) in enumerate(operands)
        ]
        return part.name.join(texts), binding

    return with_binding(expr)[0]
