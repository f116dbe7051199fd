"""Reads the rows of the settings tables."""

from collections.abc import Sequence
from dataclasses import replace

from xlfuncs.errors import SizingError
from xlfuncs.joblist.cells import Record
from xlfuncs.plan.plan import Plan, setting_named


def with_settings(plan: Plan, records: Sequence[Record]) -> Plan:
    settings = dict(plan.settings)
    rows: dict[str, Record] = {}
    for record in records:
        word = record.text("setting")
        if not word and not record.holds("value"):
            continue  # Only a remark stands in this row.
        try:
            line = setting_named(word, plan.known_settings)
        except SizingError as error:
            record.refuse("setting", str(error))
            continue
        if (first := rows.setdefault(line.name, record)) is not record:
            record.refuse("setting", f"{line.name} is set twice; first at {first.place}")
        elif (value := record.read(line, "value")) is not None and record.holds("value"):
            settings[line.name] = value
    return replace(
        plan,
        settings=settings,
        given_settings=plan.given_settings.union(name for name, row in rows.items() if name in row.given),
        setting_places={**plan.setting_places, **{name: row.place for name, row in rows.items()}},
    )
