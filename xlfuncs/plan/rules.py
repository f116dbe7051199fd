"""The rules that tie one input to another. The command refuses what breaks one, and a sheet voids it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from xlfuncs.calc.dates import from_serial
from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, all_of, any_of, if_
from xlfuncs.calc.formulas import is_number, months_after, or_zero
from xlfuncs.calc.table import Placed
from xlfuncs.calc.units import Unit
from xlfuncs.errors import quoted
from xlfuncs.plan.inputs import MONTHS_APART, MOST_MONTHS, ONCE
from xlfuncs.plan.typed import InputTable, TypedPlan

# Above this, a workbook has no grid of jobs by months.
MOST_DATED_JOBS = 5_000
_TOO_MANY = (
    f"uses dates, growth or retention, which a workbook follows for up to {MOST_DATED_JOBS:,} jobs; "
    "split the plan"
)


class Rule(NamedTuple):
    column: str
    broken: Expr
    text: str


def job_rules(jobs: InputTable) -> list[Rule]:
    starts, ends = jobs["starts"], jobs["ends"]
    return [
        Rule(
            "ends",
            if_(all_of(is_number(starts), is_number(ends)), ends < starts, False),
            "must not be before starts",
        ),
        Rule(
            "keep_days",
            all_of(jobs["every_days"].equals(ONCE), is_number(jobs["keep_days"])),
            "must be blank for a job that runs once, since only a later run drops an old one",
        ),
    ]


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


def undated_job_rules(jobs: InputTable) -> list[Rule]:
    """What only the grid can follow."""
    every_days = jobs["every_days"]
    uses = {
        "every_days": any_of(*(every_days.equals(word) for word in (*MONTHS_APART, ONCE))),
        **{name: is_number(jobs[name]) for name in ("starts", "ends", "keep_days")},
        "monthly_growth": or_zero(jobs["monthly_growth"]).differs(0),
        "peak_factor": jobs["peak_factor"].differs(1),
        "replaces": jobs["replaces"],
    }
    return [Rule(column, used, _TOO_MANY) for column, used in uses.items()]


def undated_setting_rules(settings: Mapping[str, Placed]) -> list[Rule]:
    return [Rule("monthly_growth", settings["monthly_growth"].differs(0), _TOO_MANY)]


def dated_inputs(typed: TypedPlan) -> Iterator[str]:
    """Why a plan of too many jobs cannot be a workbook."""
    for rule in undated_setting_rules(typed.settings):
        if Evaluation()[rule.broken]:
            yield f"{setting_place(typed, rule.column)}: {rule.column} {rule.text}"
    for jobs in typed.jobs.values():
        for rule, row in breaches(jobs, undated_job_rules(jobs)):
            yield f"{jobs.places[row]}, column {rule.column}: {rule.column} {rule.text}"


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
    for jobs in typed.jobs.values():
        for rule, row in breaches(jobs, job_rules(jobs)):
            value = shown(jobs[rule.column], jobs[rule.column].value[row])
            problems.append(
                f"{jobs.places[row]}, column {rule.column}: {rule.column} {rule.text}, not {value}"
            )
    return problems


def breaches(table: InputTable, rules: Sequence[Rule]) -> Iterator[tuple[Rule, int]]:
    for rule in rules:
        broken = Evaluation().column(table.if_live(rule.broken, False), table.height)
        yield from ((rule, row) for row, is_broken in enumerate(broken) if is_broken)


def setting_place(typed: TypedPlan, name: str) -> str:
    return typed.plan.setting_places.get(name, f"the setting {name}")


def shown(line: Placed, value: float) -> str:
    if line.unit is Unit.DATE:
        return from_serial(value).isoformat()
    return f"{value * 100:g}%" if line.unit is Unit.SHARE else quoted(value)
