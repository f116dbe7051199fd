"""The predictions against real servers. .ci/postgres starts them."""

import json
from pathlib import Path
from random import Random

import pytest

import xlfuncs
from tests.systems.postgres import accuracy
from tests.systems.postgres.predicting import predict
from tests.systems.postgres.real_tables import TABLES, TUNED
from tests.systems.postgres.servers import SERVERS, Server
from tests.systems.postgres.test_values import STORED_BYTES
from xlfuncs.systems.postgres.load import NEWEST

pytestmark = pytest.mark.postgres


@pytest.fixture(params=SERVERS)
def server(request):
    return Server(request.param)


def test_the_servers_are_the_old_and_the_new():
    assert Server("15").version == 15
    assert Server("newest").version >= NEWEST


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_a_load_is_within_its_tolerances(table, tmp_path):
    _, comparisons = accuracy.compare(table, tmp_path)
    assert max(each.measured for each in comparisons) > accuracy.SMALLEST
    assert [each for each in comparisons if not each.holds] == []


def test_a_tenth_of_the_rows_scales_up(server, tmp_path):
    table = next(table for table in TUNED if table.name == "readings")
    path, _ = table.write(tmp_path)
    lines = path.read_text().splitlines(keepends=True)
    (tmp_path / "sample.csv").write_text("".join(lines[: len(lines) // 10]))
    cells = {"ddl": "readings.sql", "data": "sample.csv"}
    ours = predict(tmp_path, cells, rows=len(lines), version=server.version, index_build="after")
    for demand, measured in accuracy.load(server, table, path, "after").items():
        assert accuracy.Comparison(server.version, demand, "after", ours[demand], measured).holds, demand


def test_the_functions(server):
    server.sql("CREATE TABLE numbers (n int)")
    wal, _ = server.written(r"\copy numbers FROM PROGRAM 'seq 1000000'")
    _, sort = server.written("CREATE UNIQUE INDEX once ON numbers (n)")
    server.sql("CREATE INDEX repeated ON numbers ((n % 1000))")
    answer = server.sql(
        "SELECT count(DISTINCT (ctid::text::point)[0]) * 8192, pg_relation_size('once'), "
        "pg_relation_size('repeated') FROM numbers; DROP TABLE numbers"
    )
    heap, once, repeated = map(int, answer.split("|"))
    assert (xlfuncs.PG_HEAP_BYTES(10**6, 4), xlfuncs.PG_BTREE_BYTES(10**6, 4)) == (heap, once)
    assert xlfuncs.PG_BTREE_BYTES(10**6, 4, 1000) == pytest.approx(repeated, rel=0.07)
    assert xlfuncs.PG_WAL_BYTES(10**6, 4) == pytest.approx(wal, rel=0.01)
    assert xlfuncs.PG_SORT_BYTES(10**6, 4) == pytest.approx(sort, rel=0.01)


def test_the_sizes_that_the_default_tests_expect_of_values(server):
    # A value that is not in a table has a header of 4 bytes.
    query = "".join(f"SELECT pg_column_size($v${text}$v$::{kind}) - 4;" for kind, text, _ in STORED_BYTES)
    assert list(map(int, server.sql(query).split())) == [size for *_, size in STORED_BYTES]


def test_the_advised_column_order_saves_what_it_says(server, tmp_path):
    rng = Random(0)
    rows = "".join(f"t,{n},{'x' * rng.randrange(20)},1,2027-01-01,f,{n}\n" for n in range(200_000))
    columns = "a bool, b bigint, c text, d smallint, e timestamp, f bool, g int"
    (tmp_path / "t.csv").write_text(rows)
    (tmp_path / "t.sql").write_text(f"CREATE TABLE t ({columns});")
    saved = server.sql(
        f"CREATE TABLE t ({columns});\n\\copy t FROM '{tmp_path}/t.csv' csv\n"
        "CREATE TABLE tight AS SELECT b, e, g, d, a, f, c FROM t;"
        "SELECT pg_relation_size('t') - pg_relation_size('tight'); DROP TABLE t, tight"
    )
    ours = predict(tmp_path, {"ddl": "t.sql", "data": "t.csv"}, version=server.version)
    assert ours["padding_saving"] == pytest.approx(int(saved), abs=64 * 8192)


def test_a_dump_is_drafted_and_sized_as_it_restores(server, tmp_path, cli):
    server.sql("CREATE DATABASE shop; CREATE DATABASE restored")
    server.sql("\\set orders 200000\n" + (Path(__file__).parent / "shop.sql").read_text("utf-8"), "shop")
    server.run("pg_dump", "--compress=1", "--file", tmp_path / "dump.sql.gz", "shop")
    server.sql(server.run("pg_dump", "shop"), "restored")
    assert cli("scan", tmp_path / "dump.sql.gz", "-o", tmp_path / "jobs.csv").status == 0
    jobs = {job["job"]: job for job in json.loads(cli("size", tmp_path / "jobs.csv", "--json").out)["jobs"]}
    for name in ("customers", "orders_2026", "orders_2027"):
        ours = {demand["role"]: demand["size"] for demand in jobs[name]["demands"]}
        for demand, measured in server.sizes(name, "restored").items():
            assert accuracy.Comparison(server.version, demand, "after", ours[demand], measured).holds, name
    floor = jobs["Old Shop.customers"]
    assert floor["floor"]
    assert floor["kept"] < sum(server.sizes('"Old Shop".customers', "restored").values())
    server.sql("DROP DATABASE shop; DROP DATABASE restored")
