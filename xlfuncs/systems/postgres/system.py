"""The system `postgres`."""

from xlfuncs.plan.inputs import inputs_of
from xlfuncs.plan.system import Demand, Lasts, System, call, on_first_use
from xlfuncs.systems.postgres.btree import PG_SORT_BYTES
from xlfuncs.systems.postgres.load import PG_HEAP_BYTES, Load

POSTGRES = System(
    name="postgres",
    title="PostgreSQL",
    inputs=tuple(inputs_of(Load).values()),
    volumes=(Load.rows,),
    demands=(
        Demand("table", Load.table_size, Lasts.KEPT),
        Demand("indexes", Load.index_size, Lasts.KEPT),
        Demand("sort", Load.sort_size, Lasts.RUN),
        Demand("wal", Load.wal_size, Lasts.RUN),
    ),
    leading=(Load.btrees, Load.key_bytes, Load.index_build),
    other_names=("postgresql", "pg"),
    advise=on_first_use("xlfuncs.systems.postgres.advice", "advise"),
    file_columns=("ddl", "table", "data", "null_as"),
    read_files=on_first_use("xlfuncs.systems.postgres.from_files", "origins"),
    calls={
        Load.plain_heap: call(PG_HEAP_BYTES),
        Load.plain_sort: call(PG_SORT_BYTES, Load.rows, Load.key_bytes),
    },
    reports={"floor": Load.is_floor, "wal_floor": Load.wal_is_floor, "padding_saving": Load.padding_saving},
    floor=Load.is_floor,
    example={
        "job": "million_integers",
        "rows": 1_000_000,
        "data_bytes": 4,
        "btrees": 1,
        "key_bytes": 4,
        "index_build": "after",
        "version": 15,
        "note": "A million rows of one int4 take 4,425 pages on a real server, and their unique index 2,745.",
    },
)
