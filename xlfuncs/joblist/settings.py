"""Reads the rows of the settings tables."""

from collections.abc import Sequence
from dataclasses import replace

from xlfuncs.calc.inputs import normalised
from xlfuncs.errors import did_you_mean, quoted
from xlfuncs.joblist.cells import Record
from xlfuncs.plan.plan import Plan


def with_settings(plan: Plan, records: Sequence[Record]) -> Plan:
    known = plan.known_settings
    lines = {normalised(name): line for name, line in known.items()}
    settings = dict(plan.settings)
    rows: dict[str, Record] = {}
    for record in records:
        word = record.text("setting")
        if not word and not record.holds("value"):
            continue  # Only a remark stands in this row.
        line = lines.get(normalised(word))
        if line is None:
            hint = did_you_mean(word, known) or f"; the settings are {', '.join(known)}"
            record.refuse("setting", f"there is no setting {quoted(word)}{hint}")
        elif (first := rows.setdefault(line.name, record)) is not record:
            record.refuse("setting", f"{line.name} is set twice; first at {first.place}")
        elif (value := record.read(line, "value")) is not None and record.holds("value"):
            settings[line.name] = value
    return replace(
        plan,
        settings=settings,
        given_settings=plan.given_settings.union(name for name, row in rows.items() if name in row.given),
        setting_places={**plan.setting_places, **{name: row.place for name, row in rows.items()}},
    )
