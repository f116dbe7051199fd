"""PostgreSQL."""

from xlfuncs.plan.system import Vendor
from xlfuncs.systems.postgres import btree, load, system

VENDOR = Vendor(
    name="postgres",
    title="PostgreSQL COPY and restore",
    published=(load.PG_HEAP_BYTES, btree.PG_BTREE_BYTES, load.PG_WAL_BYTES, btree.PG_SORT_BYTES),
    systems=(system.POSTGRES,),
)
