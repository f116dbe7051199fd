"""A MultiLoad job's inputs from the DDL of its target tables."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from xlfuncs.errors import quoted
from xlfuncs.files.sql_names import teradata_name, wildcarded
from xlfuncs.plan.origin import DECLARED, Origin
from xlfuncs.systems.teradata.ddl.table import Table
from xlfuncs.systems.teradata.ddl.tables import tables_named
from xlfuncs.systems.teradata.multiload import JOURNAL_IMAGES

TABLE_INPUTS = ("fallback", "journal", "nusis", "index_bytes")


def table_origins(
    file: str, tables: Sequence[Table], targets: Sequence[str]
) -> tuple[list[Origin], list[str]]:
    """The inputs, and warnings about the file. With no `targets` the file must define just one table."""
    chosen, warnings = [], []
    for target in targets or [""]:
        found = tables_named(target, tables)
        if not found and len(tables) == 1 and len(targets) <= 1 and _may_name(target, tables[0]):
            found = list(tables)
            if target:
                warnings.append(f"we assume that the target {quoted(target)} is {quoted(found[0].name)}")
        if len(found) != 1:
            why = (
                f"{file} does not define the target {quoted(target)} exactly once; add its SHOW TABLE"
                if target
                else f"{file} defines {len(tables)} tables; name the script, so that its targets choose"
            )
            return [Origin(name, None, DECLARED, file, why) for name in TABLE_INPUTS], []
        chosen += found
        warnings += found[0].warnings
    if len(chosen) > 1:
        warnings.append(
            f"the task has {len(chosen)} targets, and we assume that every row reaches the NUSIs of all, "
            "with the costliest fallback and journal of any; type those inputs if that is too high"
        )
    place = f"{file}, line {chosen[0].line}"
    return [*_protection(chosen, place), *_indexes(chosen, place)], warnings


def _may_name(target: str, table: Table) -> bool:
    pattern = teradata_name(wildcarded(target) or "*")[-1]
    return "*" in pattern and fnmatchcase(table.parts[-1], pattern)


def _protection(tables: Sequence[Table], place: str) -> list[Origin]:
    if unread := next((table.unknown for table in tables if not table.columns and not table.journal), ""):
        return [Origin(name, None, DECLARED, place, unread) for name in ("fallback", "journal")]
    origins = []
    if any(table.fallback for table in tables):
        origins.append(Origin("fallback", True, DECLARED, place))
    elif all(table.fallback is False for table in tables):
        remark = (
            "The DDL says NO FALLBACK, and the job is sized so. Current Teradata platforms force fallback, "
            "which doubles the work table; if yours does, type yes under fallback."
        )
        origins.append(Origin("fallback", False, DECLARED, place, remark))
    if journals := [table.journal for table in tables if table.journal]:
        costliest = max(journals, key=lambda journal: JOURNAL_IMAGES[journal].value)
        origins.append(Origin("journal", costliest, DECLARED, place))
    return origins


def _indexes(tables: Sequence[Table], place: str) -> list[Origin]:
    if unknown := next((table.unknown for table in tables if table.unknown), ""):
        return [Origin(name, None, DECLARED, place, unknown) for name in ("nusis", "index_bytes")]
    widths = [width for table in tables for width in table.key_widths]
    nusis = Origin("nusis", len(widths), DECLARED, place)
    if None in widths:
        return [nusis, Origin("index_bytes", None, DECLARED, place, "an index column has no known width")]
    return [nusis, Origin("index_bytes", sum(filter(None, widths)) / max(len(widths), 1), DECLARED, place)]
