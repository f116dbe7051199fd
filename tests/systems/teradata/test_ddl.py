import pytest

from xlfuncs.systems.teradata.ddl.catalogue import parse_ddl

SHOW_TABLE = """SHOW TABLE "Sales"."Order Lines";

 *** Text of DDL statement returned.
---------------------------------------------------------------------------
CREATE SET GLOBAL TEMPORARY TABLE "Sales"."Order Lines" ,FALLBACK ,
     WITH JOURNAL TABLE = sales.journal ,
     BEFORE JOURNAL,
     NOT LOCAL AFTER JOURNAL,
     DATABLOCKSIZE = 130560 BYTES, FREESPACE = 10 PERCENT
     (
      order# INTEGER NOT NULL GENERATED ALWAYS AS IDENTITY (START WITH 1 MINVALUE -2147483647 NO CYCLE),
      "index" CHAR(3) CHARACTER SET UNICODE TITLE 'NO FALLBACK; INDEX (x)' COMPRESS ('a','it''s'),
      logon VARCHAR(10),
      placed DATE FORMAT 'YYYY-MM-DD',
      valid PERIOD(DATE),
      CONSTRAINT sane CHECK (order# > 0))
UNIQUE PRIMARY INDEX pi ( order# )
PARTITION BY RANGE_N(placed BETWEEN DATE '2020-01-01' AND DATE '2030-12-31' EACH INTERVAL '1' DAY, NO RANGE)
UNIQUE INDEX ( placed )
INDEX by_day ALL ( placed ,ORDER# ) ORDER BY VALUES ( placed )
INDEX ( "index" );
"""


def only(text):
    (table,) = parse_ddl(text).tables
    return table


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_show_table(line_end):
    table = only(SHOW_TABLE.replace("\n", line_end))
    assert (table.name, table.line, table.fallback, table.journal) == ("Sales.Order Lines", 5, True, "SS")
    assert table.key_widths == [4 + 4, 2 * 3]
    assert "unique secondary index" in table.usi_warnings[0]


@pytest.mark.parametrize(
    ("options", "fallback", "journal"),
    [
        ("", None, None),
        (", no fallback protection, no journal", False, "NN"),
        (", JOURNAL", None, "SS"),
        (", DUAL JOURNAL", None, "DD"),
        (", NO BEFORE JOURNAL, DUAL AFTER JOURNAL", None, "ND"),
        (", FALLBACK, LOCAL AFTER JOURNAL", True, "NS"),
    ],
)
def test_options(options, fallback, journal):
    table = only(f"CT fallback_log{options} (a INT)")
    assert (table.fallback, table.journal, table.nusis) == (fallback, journal, 0)


@pytest.mark.parametrize(
    ("rest", "nusis", "index_bytes"),
    [
        (" NO PRIMARY INDEX INDEX (a)", 1, 4),
        ("; CREATE INDEX i (a), INDEX (a, b) ON T", 2, 8),
        ("\ncreate index (b) on db . t", 1, 8),
        ("; CREATE UNIQUE INDEX (a) ON t; CREATE INDEX (a) ON other.t", 0, 0),
        (" INDEX (missing)", 1, None),
        (" INDEX (a", None, None),
        (" PRIMARY IND", None, None),
        (" PRIMARY INDEX (a) PARTITION BY RANGE_N(a BETWEEN 1", None, None),
        (" NO PRIMARY INDEX", 0, 0),
        (" PRIMARY INDEX (a) PARTITION BY part", 0, 0),
        (" PRIMARY INDEX (a)--INDEX (a)\nINDEX by_b--not (a)\n(b)", 1, 8),
        (" INDEX (a); DROP INDEX (a) ON t", None, None),
    ],
)
def test_indexes(rest, nusis, index_bytes):
    table = only(f"CREATE TABLE db.t (a INT, b BIGINT){rest};")
    assert (table.nusis, table.index_bytes) == (nusis, index_bytes)


def test_alter_table_changes_the_options():
    table = only("CREATE TABLE t, NO FALLBACK (a INT); ALTER TABLE t, FALLBACK, DUAL BEFORE JOURNAL;")
    assert (table.fallback, table.journal) == (True, "DN")


@pytest.mark.parametrize(
    "rest", ["AS u WITH DATA", "AS (SELECT a FROM u) WITH DATA", "(a INT", "(a INT TITLE 'x)"]
)
def test_a_table_that_cannot_be_read_is_listed_as_unknown(rest):
    table = only(f"CREATE TABLE t {rest};")
    assert table.nusis is None
    assert table.unknown.startswith("line 1: ")


@pytest.mark.parametrize(
    "text", ["CREATE JOIN INDEX j AS SELECT a FROM t", "CREATE INDEX (a) ON t", "1 CREATE TABLE t (a INT)"]
)
def test_nothing_is_skipped_in_silence(text):
    (warning,) = (ddl := parse_ddl(text)).warnings
    assert not ddl.tables
    assert warning.startswith("line 1: ")


@pytest.mark.parametrize("column", ["rem VARCHAR(9)", "#items INT", "CT INTEGER", "ct DECIMAL(5,2)"])
def test_a_column_may_look_like_a_remark_or_a_command(column):
    table = only(f"REM it's (\nCREATE TABLE t (a INT, -- key)\n  {column},\n  b INT);\n#CT u (a INT);")
    assert len(table.columns) == 3


@pytest.mark.parametrize(
    ("rest", "warned"),
    [
        (", CONSTRAINT u UNIQUE (b)) PRIMARY INDEX (a)", True),
        (" NOT NULL PRIMARY KEY) NO PRIMARY INDEX", True),
        (", PRIMARY KEY (a), UNIQUE (b))", True),
        (", PRIMARY KEY (a))", False),
    ],
)
def test_a_constraint_may_be_a_unique_secondary_index(rest, warned):
    assert bool(only(f"CREATE TABLE t (a INT, b INT{rest};").usi_warnings) == warned


@pytest.mark.parametrize(("again", "nusis"), [("(b)", 1), ("(b) ORDER BY VALUES (b)", 2)])
def test_an_index_stated_twice_is_one(again, nusis):
    assert only(f"CREATE TABLE t (a INT, b INT) INDEX (b); CREATE INDEX {again} ON t;").nusis == nusis


def test_tables_are_followed_through_a_swap_of_names():
    tables = parse_ddl(
        "CT db.t (a INT); CT db.t_new (a INT) INDEX (a); RENAME TABLE db.t TO db.t_old;"
        "RENAME TABLE db.t_new AS t;"
    ).tables
    assert {table.name: table.nusis for table in tables} == {"db.t_old": 0, "db.t": 1, "db.t_new": 1}
    assert only("CT t (a INT); DROP TABLE t; RENAME TABLE elsewhere TO t;").nusis is None


def test_a_join_index_is_named_as_such():
    assert "join or hash index" in parse_ddl("CREATE JOIN INDEX j AS SELECT a FROM t").warnings[0]
