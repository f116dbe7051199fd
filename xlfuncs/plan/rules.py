"""Holds a plan to the rules of its tables and settings."""

from collections.abc import Iterable, Iterator, Mapping

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import all_of, if_, is_number, node
from xlfuncs.calc.formulas import months_after, nth_least_where, only_if
from xlfuncs.calc.table import BLANK, Placed
from xlfuncs.calc.units import Unit
from xlfuncs.errors import quoted
from xlfuncs.plan.declaration import Rule, row_of
from xlfuncs.plan.inputs import MOST_MONTHS
from xlfuncs.plan.typed import InputTable, TypedPlan

POOL_TERMS = ("price", "buy_price", "buy_in", "lead_days")
_SAME = 1 + 1e-14  # A workbook holds 15 digits.


def setting_rules(settings: Mapping[str, Placed]) -> list[Rule]:
    as_of, until = settings["as_of"], settings["until"]
    return [
        Rule("until", if_(is_number(until), until < as_of, False), "must not be before as_of"),
        Rule(
            "until",
            if_(is_number(until), until > months_after(as_of, MOST_MONTHS), False),
            f"must be within {MOST_MONTHS} months of as_of",
        ),
    ]


def pool_rules(typed: TypedPlan) -> Iterator[Rule]:
    """They are rules of the capacity table."""
    table, pooled, buyer = typed.containers, typed.pooled, typed.buyer
    yield Rule("free", if_(is_number(table["free"]), False, pooled), "must be a size for a member of a pool")
    yield Rule(
        "pool",
        only_if(pooled, typed.in_bytes.differs(typed.in_bytes.at(buyer))),
        "must have members that all count bytes, or all count addresses",
    )
    namesake = row_of(table.group_keys, table.keys)
    yield Rule(
        "pool",
        only_if(all_of(pooled, namesake > 0), buyer.at(namesake).differs(buyer)),
        "must have a name that no container outside it has",
    )
    for name in POOL_TERMS:
        least = nth_least_where(table[name].cells, node(1), buyer.cells, buyer)
        yield Rule(
            name,
            only_if(all_of(pooled, is_number(table[name])), table[name] > least * _SAME),
            "must be blank, or the same as for the other members of its pool",
        )


def broken_rules(typed: TypedPlan) -> list[str]:
    problems = []
    for rule in setting_rules(typed.settings):
        if Evaluation()[rule.broken]:
            until, as_of = (
                shown(typed.settings[name], typed.settings[name].value) for name in (rule.column, "as_of")
            )
            problems.append(
                f"{setting_place(typed, rule.column)}: {rule.column} {rule.text} ({as_of}), not {until}"
            )
    for table in typed.tables:
        for rule, row in breaches(table, table.kind.rules(table)):
            value = table[rule.column].value[row]
            instead = "" if value == BLANK else f", not {shown(table[rule.column], value)}"
            problems.append(
                f"{table.rows[row].place}, column {rule.column}: {rule.column} {rule.text}{instead}"
            )
    for rule, row in breaches(typed.containers, pool_rules(typed)):
        member, value = typed.plan.containers[row], typed.containers[rule.column].value[row]
        has = "" if rule.column == "pool" else f", and has {'none' if value == BLANK else quoted(value)}"
        problems.append(
            f"{member.place}, column {rule.column}: {rule.column} {rule.text}; {quoted(member.name)} is in "
            f"the pool {quoted(member.pool)}{has}"
        )
    return problems


def breaches(table: InputTable, rules: Iterable[Rule]) -> Iterator[tuple[Rule, int]]:
    for rule in rules:
        broken = Evaluation().column(table.if_live(rule.broken, False), table.height)
        yield from ((rule, row) for row, is_broken in enumerate(broken) if is_broken)


def setting_place(typed: TypedPlan, name: str) -> str:
    return typed.plan.setting_places.get(name, f"the setting {name}")


def shown(line: Placed, value: float) -> str:
    if line.unit is Unit.DATE:
        return from_serial(value).isoformat()
    return f"{value * 100:g}%" if line.unit is Unit.SHARE else quoted(value)
