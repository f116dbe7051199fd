"""An extract's mode from the SQL that its row names or holds."""

import re
from collections.abc import Mapping

from xlfuncs.calc.expression import Value
from xlfuncs.errors import FileError, SizingError
from xlfuncs.files.references import References
from xlfuncs.files.text import read_text
from xlfuncs.plan.origin import DECLARED, Origin
from xlfuncs.systems.neoview.mode import JOINS_SAFE, decide
from xlfuncs.systems.neoview.query import SQL_LIMIT

_SQL_ITSELF = re.compile(r"(?<![\w/\\.-])(?:SELECT|CREATE)[\s*(\[]", re.IGNORECASE)


def origins(files: References, typed: Mapping[str, Value]) -> list[Origin]:
    cells, cache = files.cells, files.cache
    if "sql" not in cells:
        raise FileError(f"{next(iter(cells))} needs sql; give the query, or leave it blank and type mode")
    texts, places = {}, {}
    for column in cells.keys() & {"sql", "views"}:
        cell = cells[column]
        if _SQL_ITSELF.search(cell) and not files.is_file(column):
            texts[column], places[column] = cell, f"the {column} column"
        else:
            texts[column], places[column] = (
                cache.once(
                    read_text, files.path(column, ", or be the SQL itself"), cache.encoding, SQL_LIMIT
                ),
                cell,
            )
    try:
        joins_safe = JOINS_SAFE.read(cells.get("joins_safe", False))
        mode, reason = decide(texts["sql"], cells.get("partitioning_table"), texts.get("views"), joins_safe)
    except SizingError as error:
        raise FileError(str(error)) from None
    if typed.get("mode") == "parallel" and mode == "serial":
        remark = f"The job is sized as parallel, as typed, but check that its SQL allows it. {reason}"
        return [Origin("sql", cells["sql"], DECLARED, places["sql"], remark)]
    return [Origin("mode", mode, DECLARED, places["sql"], reason if mode == "serial" else "")]
