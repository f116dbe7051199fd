"""A model is a class of named lines: inputs, sourced constants, and steps."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from xlfuncs.calc.expression import Expr, Operand, node
from xlfuncs.calc.units import Unit
from xlfuncs.errors import OUT_OF_RANGE


class Source(NamedTuple):
    document: str
    edition: str
    section: str

    def __str__(self) -> str:
        return f'{self.document} ({self.edition}), "{self.section}"'


class Line(Expr):
    """`assumes` is our own reading where the vendor is silent, with its reason."""

    name = ""
    owner: type | None = None

    def __init__(self, label: str, unit: Unit, source: Source | None = None, assumes: str = "") -> None:
        self.label = label
        self.unit = unit
        self.source = source
        self.assumes = assumes

    def __set_name__(self, owner: type, name: str) -> None:
        if self.owner:
            raise TypeError(f"{owner.__name__}.{name} is already {self.owner.__name__}.{self.name}")
        self.owner = owner
        self.name = name

    @property
    def credit(self) -> str:
        """Whose line this is. Ours is never passed off as the vendor's."""
        ours = f"Our assumption: {self.assumes}" if self.assumes else ""
        theirs = f"{self.source}." if self.source else ""
        return f"{ours} Based on {theirs}" if ours and theirs else ours or theirs or "Our own arithmetic."


class Constant(Line):
    """A figure that models may share, so it stands outside their classes."""

    def __init__(self, label: str, value: float, unit: Unit, source: Source, assumes: str = "") -> None:
        super().__init__(label, unit, source, assumes)
        self.value = value


class Requirement(NamedTuple):
    """A rule on an input that only one step needs."""

    subject: Line
    rule: str
    holds: Expr
    code: str = OUT_OF_RANGE


class Step(Line):
    def __init__(
        self,
        label: str,
        formula: Operand,
        unit: Unit,
        source: Source | None = None,
        assumes: str = "",
        requires: Requirement | None = None,
    ) -> None:
        super().__init__(label, unit, source, assumes)
        self.formula = node(formula)
        self.requires = requires


class Model:
    def __init_subclass__(cls) -> None:
        if cls.__bases__ != (Model,):
            raise TypeError(f"{cls.__name__}: share arithmetic through helper functions, not inheritance")
        for line in lines_behind(step for step in vars(cls).values() if isinstance(step, Step)):
            if line.owner is not cls and not isinstance(line, Constant):
                raise TypeError(f"{cls.__name__} uses {line.label!r}, which is not one of its own lines")


def lines_behind(results: Iterable[Line], given: Collection[Line] = frozenset()) -> list[Line]:
    """The results and all that they are worked out from, each after what it uses."""
    found: dict[Line, None] = {}

    def visit(line: Line) -> None:
        if isinstance(line, Step) and line not in found and line not in given:
            for leaf in line.formula.leaves():
                if isinstance(leaf, Line):
                    visit(leaf)
        found[line] = None

    for result in results:
        visit(result)
    return list(found)
