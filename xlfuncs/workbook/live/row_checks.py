"""Each row's first fault and its doubts, as a sheet finds them."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from xlfuncs.calc.dates import Date
from xlfuncs.calc.expression import Expr, Literal, Operation, all_of, any_of, if_, is_number
from xlfuncs.calc.formulas import (
    added,
    first_of,
    if_error,
    in_sheet,
    joined,
    length,
    only_if,
    position,
    remainder,
    total,
    whole_part,
)
from xlfuncs.calc.inputs import Choice, Input, Number
from xlfuncs.calc.table import BLANK, Column, Figures, Table
from xlfuncs.calc.text_inputs import Name, Note
from xlfuncs.calc.units import TOO_LARGE, Unit
from xlfuncs.joblist.columns import unit_column
from xlfuncs.plan.declaration import NO_ROW, Rule
from xlfuncs.plan.doubts import setting_doubts, table_doubts
from xlfuncs.plan.forecast.engine import Forecast
from xlfuncs.plan.plan import CAPACITY
from xlfuncs.plan.rules import pool_rules, setting_rules
from xlfuncs.plan.typed import InputTable, JobTable
from xlfuncs.workbook.entry_layout import EntrySheet
from xlfuncs.workbook.live.as_typed import UNREADABLE, typed_cell

OK, FIX, DOUBT = "OK", "Fix", "Doubt"
_LONGEST_TEXT = 250
_RULES_IN_A_GROUP = 40


def _input_rule(name: str, line: Input, value: Expr, *, required: bool, has_unit: bool = False) -> Rule:
    """The rule of `Input.read`, for a value that has its default already."""
    if isinstance(line, Number | Date):
        faults = [value < line.least] if line.least > -math.inf else [value <= -TOO_LARGE]
        faults.append(value > line.most if line.most < math.inf else value >= TOO_LARGE)
        if isinstance(line, Date) or line.whole:
            faults.append(value.differs(whole_part(value)))
        words = [
            *(line.words if isinstance(line, Number) else ()),
            *([] if required or line.default is not None else [BLANK]),
        ]
        broken = if_(is_number(value), any_of(*faults), all_of(*map(value.differs, words)) if words else True)
    elif isinstance(line, Choice):
        broken = all_of(*map(value.differs, [*line.options, *[BLANK] * (line.default == BLANK)]))
    elif isinstance(line, Name):
        missing = [value.equals(BLANK)] if required else []
        broken = any_of(value.equals(UNREADABLE), length(value) > line.longest, *missing)
    else:
        broken = value.equals(UNREADABLE)
    rule = f"filled in, with {line.rule}" if isinstance(line, Name) and required else line.rule
    if has_unit:
        rule = re.sub("(whole )?number of bytes", "number", rule) + ", with its unit chosen beside it"
    return Rule(name, broken, f"must be {rule}")


def _sentence(doubt: Expr) -> Expr:
    """With a full stop unless it is blank. Within an IF, that spares spelling it twice."""
    if isinstance(doubt, Operation) and doubt.name == "IF":
        holds, then, otherwise = doubt.operands
        return if_(holds, _sentence(then), _sentence(otherwise))
    return doubt if type(doubt) is Literal and doubt.value == BLANK else joined(doubt, ". ")


def _verdict(checks: "RowChecks | SettingChecks") -> Expr:
    return first_of(
        [
            (checks.broken > 0, joined(f"{FIX}: ", checks.fault)),
            (checks.doubted > 0, joined(f"{DOUBT}: ", checks.doubt)),
        ],
        OK,
    )


def _first_broken(rules: Sequence[Rule]) -> Expr:
    """Its number, 0 for none, or one past the last for an error. In groups, since Excel nests 64 deep."""
    cases, none = [(rule.broken, number) for number, rule in enumerate(rules, 1)], len(rules) + 2
    groups = (cases[start : start + _RULES_IN_A_GROUP] for start in range(0, len(cases), _RULES_IN_A_GROUP))
    return remainder(in_sheet("MIN", *(if_error(first_of(each, none), none - 1) for each in groups)), none)


class RowChecks(Table):
    def __init__(
        self, forecast: Forecast, table: InputTable, sheet: EntrySheet, units: Column, names_are_edited: Expr
    ) -> None:
        super().__init__(f"{sheet.name}: checks of each row", table.height)
        self._typed, self._table, self._sheet = forecast.typed, table, sheet
        self.live, filled = table.filled, len(table.rows)
        rules = [
            _input_rule(
                name, table.lines[name], column, required=name in table.required, has_unit=name in sheet.sized
            )
            for name, column in table.inputs.items()
        ]
        if about := table.kind.about:
            where = f"the {about.sheet} sheet" if about.sheet else "a sheet of jobs"
            rules.append(Rule(table.kind.key[0], table.owner.equals(NO_ROW), f"must be listed on {where}"))
        if isinstance(table, JobTable):
            rules += self._job_rules(table, names_are_edited)
        elif table.kind is CAPACITY:
            rules += self._container_rules()
        rules += table.kind.rules(table)
        rules += self._unit_rules(units)
        note = if_error(length(typed_cell(table, sheet, "note")), 0)
        rules.append(Rule("note", note > Note.longest, f"must be {sheet.lines['note'].rule}"))
        self.rules = Table(f"{sheet.name}: rules", len(rules) + 1)
        texts = self.rules.listed(
            "Rule",
            [*(f"{rule.column} {rule.text}"[:_LONGEST_TEXT] for rule in rules), "a cell holds an error"],
        )
        self.broken = self.assumed("First rule that it breaks", _first_broken(rules), [0] * filled)
        self.fault = self.add("That rule", if_(self.broken > 0, texts.at(self.broken), BLANK))
        doubts = [
            (name, if_error(_sentence(doubt), BLANK)) for name, doubt in table_doubts(forecast.typed, table)
        ]
        # Jobs are many, so their doubts share one cell. A container's would make too long a formula.
        texts_of_doubts = [
            doubt if isinstance(table, JobTable) else self.add(f"Doubt about {name}", doubt)
            for name, doubt in doubts
        ]
        self.doubt = self.add("Its doubts", if_(self.broken > 0, BLANK, joined(*texts_of_doubts)))
        self.doubted = self.add("Has a doubt", if_(self.doubt.equals(BLANK), 0, 1))
        self.verdict = self.add("check", _verdict(self))

    def _job_rules(self, table: JobTable, names_are_edited: Expr) -> list[Rule]:
        system = typed_cell(table, self._sheet, "system")
        rules = [
            Rule(
                "system",
                all_of(system.differs(BLANK), system.differs(table.system.name)),
                f"must be {table.system.name} on this sheet",
            )
        ]
        for demand, number in table.container_numbers.items():
            if demand.beside:
                continue
            missing, own = number.equals(0), table[demand.column].differs(BLANK)
            usual = demand.general_column
            rules += (
                Rule(column, broken, "must be listed on the Capacity sheet")
                for column, broken in ((demand.column, all_of(missing, own)), (usual, missing))
            )
        earlier = takewhile(lambda other: other is not table, self._typed.jobs.values())
        twice = [
            position(table.keys, table.keys.cells) < self.number,
            *(is_number(position(table.keys, other.keys.cells)) for other in earlier),
        ]
        # The search is a pass over all jobs for each, and a build leaves no name twice.
        is_twice = only_if(names_are_edited, any_of(*twice))
        return [*rules, Rule("job", is_twice, "must have a name that no other job has")]

    def _container_rules(self) -> list[Rule]:
        typed = self._typed
        keys = typed.container_keys
        return [
            Rule("container", position(keys, keys.cells) < self.number, "must be listed only once"),
            Rule(
                "container",
                all_of(*(count > 0 for count in typed.demands_in.values())),
                "must not count both bytes and addresses",
            ),
            *pool_rules(typed),
        ]

    def _unit_rules(self, units: Column) -> list[Rule]:
        typed, table, rules = self._typed, self._table, []
        for name in (name for name in self._sheet.sized if table[name].unit is Unit.BYTES):
            unit = typed_cell(table, self._sheet, unit_column(name))
            is_addresses = unit.equals(Unit.ADDRESSES.value)
            if CAPACITY not in (table.kind, table.kind.about):
                wrong = is_addresses
            else:
                counts = {
                    unit: count if table is typed.containers else count.at(table.owner)
                    for unit, count in typed.demands_in.items()
                }
                wrong = if_(
                    is_addresses,
                    counts[Unit.BYTES] > 0,
                    all_of(unit.differs(BLANK), counts[Unit.ADDRESSES] > 0),
                )
            unknown = all_of(
                unit.differs(BLANK), in_sheet("SUMPRODUCT", units.cells.equals(unit) * 1).equals(0)
            )
            broken = if_(
                is_number(typed_cell(table, self._sheet, name)),
                any_of(wrong, if_(table[name].equals(0), unknown, False)),
                False,
            )
            rules.append(
                Rule(unit_column(name), broken, "must be chosen from its list, and be what the jobs count")
            )
        return rules


class SettingChecks(Table):
    def __init__(self, forecast: Forecast, sheet: EntrySheet) -> None:
        typed = forecast.typed
        super().__init__("Settings: checks", len(typed.settings))
        self.name = self.listed("Setting", list(typed.settings))
        joint = setting_rules(typed.settings)
        faults = []
        for name, figure in typed.settings.items():
            rules = [
                Rule(
                    name,
                    in_sheet("COUNTIF", sheet.cells("setting"), name).differs(1),
                    "must have one row, under that name",
                ),
                _input_rule(name, typed.plan.known_settings[name], figure, required=name == "as_of"),
                *(rule for rule in joint if rule.column == name),
            ]
            first = first_of([(rule.broken, f"{name} {rule.text}"[:_LONGEST_TEXT]) for rule in rules], BLANK)
            faults.append((1, if_error(first, f"{name} cannot be checked until as_of is right")))
        self.fault = self.given("Its fault", [])
        self.fault.pieces = faults
        self.broken = self.add("Has a fault", if_(self.fault.equals(BLANK), 0, 1))
        doubts: Mapping[str, Expr] = dict(setting_doubts(typed))
        self.doubt = self.stacked(
            "Its doubt",
            [(1, if_error(doubts[name], BLANK) if name in doubts else BLANK) for name in typed.settings],
        )
        self.doubted = self.add("Has a doubt", if_(self.doubt.equals(BLANK), 0, 1))
        self.verdict = self.add("check", _verdict(self))


def doubts_in_words(sheets: Mapping[str, RowChecks | SettingChecks], figures: Figures) -> Expr:
    """How many rows have a doubt, and the first."""
    number = figures.add("Rows with a doubt", added(*(total(rows.doubted.cells) for rows in sheets.values())))
    firsts = [
        (total(rows.doubted.cells) > 0, joined(f"{name}: ", rows.doubt.at(position(1, rows.doubted.cells))))
        for name, rows in sheets.items()
    ]
    start = if_(number > 1, joined(number, " rows look wrong. The first is on "), "One row looks wrong, on ")
    return if_(number > 0, joined(start, first_of(firsts, BLANK)), BLANK)
