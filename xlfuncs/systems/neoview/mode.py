"""HP Neoview: whether an extract query may run in parallel. Serial wins whenever in doubt.

The query reader is imported inside the functions, since it loads sqlglot.
"""

from typing import TYPE_CHECKING, NamedTuple

from xlfuncs.calc.function import Example, takes
from xlfuncs.calc.inputs import Flag, Text, YesNo
from xlfuncs.errors import quoted

if TYPE_CHECKING:
    from xlfuncs.systems.neoview.query import Query

ASSUMPTIONS: tuple[str, ...] = (
    "An extract is serial if its query or views use aggregates, GROUP BY, DISTINCT, window functions, set "
    "operations, subqueries or row limits, since each Extractor sees one partition only. The guide names "
    "just ORDER BY and joins.",
)
JOINS_SAFE = Flag("The joins give the right rows when run a partition at a time", default=False)
_SQL = Text("The extract's SELECT statement")
_TABLE = Text("The table given as partitioningTable (-pt)")
_VIEWS = Text("The CREATE VIEW statements of the views that it uses")


class Decision(NamedTuple):
    mode: str
    reason: str


def decide(sql: str, partitioning_table: str | None, views: str | None, joins_safe: bool) -> Decision:
    from xlfuncs.systems.neoview.query import JOIN, ORDER_BY, Unreadable, read_query

    def serial(why: str) -> Decision:
        return Decision("serial", f"Serial, because {why}.")

    try:
        query = read_query(sql, views or "")
    except Unreadable as error:
        return serial(str(error))
    for construct, place in query.constructs.items():
        if construct == ORDER_BY:
            return serial(f"{place} has ORDER BY, and parallel Extractors would lose the order")
        if construct != JOIN:
            return serial(f"{place} has {construct}, which needs all partitions at once (our assumption)")
    if JOIN in query.constructs and not joins_safe:
        advice = "set joins_safe if it gives the right rows a partition at a time"
        return serial(f"{query.constructs[JOIN]} has a join; {advice}")
    if not partitioning_table:
        return serial("no partitioning table is given")
    if fault := _restriction_broken(query, partitioning_table):
        return serial(f"the partitioning table {quoted(partitioning_table)} {fault}")
    return Decision(
        "parallel",
        f"Parallel, because {quoted(partitioning_table)} is a valid partitioning table and "
        + ("the joins are marked safe." if query.constructs else "nothing in the query needs serial mode."),
    )


def _restriction_broken(query: "Query", partitioning_table: str) -> str | None:
    from xlfuncs.files.sql_names import same_name
    from xlfuncs.systems.neoview.query import table_name

    if not query.uses_view:
        allowed, fault = query.tables, "is not a table of the query (if the query uses a view, give views)"
    elif query.joins:
        allowed, fault = query.tables, "is not one of the tables that the query joins to its view"
    else:
        allowed, fault = query.view_tables, "is not one of the tables in the view's definition"
    name = table_name(partitioning_table)
    return None if any(same_name(name, table) for table in allowed) else fault


@takes(
    Example(("SELECT * FROM TABLE_1;", "TABLE_1"), "parallel", printed=True),
    sql=_SQL,
    partitioning_table=_TABLE,
    views=_VIEWS,
    joins_safe=JOINS_SAFE,
)
def NEOVIEW_MODE(
    sql: str, partitioning_table: str | None = None, views: str | None = None, joins_safe: YesNo = False
) -> str:
    """Whether a Neoview extract query runs "parallel" or "serial".

    It is serial with no valid partitioning table, with ORDER BY, with a join unless joins_safe, and where
    the SQL cannot be read. Our assumption: aggregates, GROUP BY, DISTINCT, window functions, set
    operations, subqueries and row limits, in the query or its views, make it serial too.
    """
    return decide(sql, partitioning_table, views, bool(joins_safe)).mode


@takes(
    Example(
        ("SELECT * FROM t ORDER BY a", "t"),
        "Serial, because the query has ORDER BY, and parallel Extractors would lose the order.",
    ),
    sql=_SQL,
    partitioning_table=_TABLE,
    views=_VIEWS,
    joins_safe=JOINS_SAFE,
)
def NEOVIEW_REASON(
    sql: str, partitioning_table: str | None = None, views: str | None = None, joins_safe: YesNo = False
) -> str:
    """One sentence that says why a Neoview extract query runs in parallel or serial mode.

    Where the reason is our assumption and not the guide's rule, the sentence says so.
    """
    return decide(sql, partitioning_table, views, bool(joins_safe)).reason


@takes(
    Example(("SELECT * FROM TABLE_1;", "TABLE_2"), False), sql=_SQL, partitioning_table=_TABLE, views=_VIEWS
)
def NEOVIEW_PT_VALID(sql: str, partitioning_table: str, views: str | None = None) -> bool:
    """Whether a table meets Neoview's restrictions on the partitioning table of an extract query.

    Without a view it must be a table of the query; with a view, a table of the view's definition; with a
    view and a join, one of the joined tables. No table is valid for SQL that cannot be read.
    """
    from xlfuncs.systems.neoview.query import Unreadable, read_query

    try:
        return not _restriction_broken(read_query(sql, views or ""), partitioning_table)
    except Unreadable:
        return False
