"""PostgreSQL."""

from xlfuncs.plan.system import Vendor

VENDOR = Vendor(name="postgres", title="PostgreSQL", published=())
