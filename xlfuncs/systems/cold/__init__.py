"""Fabasoft COLD."""

from xlfuncs.plan.system import Vendor
from xlfuncs.systems.cold import addresses

VENDOR = Vendor(
    name="cold",
    title="Fabasoft COLD",
    published=(
        addresses.COLD_PREALLOC,
        addresses.COLD_BLOCKS,
        addresses.COLD_LEFTOVER,
        addresses.COLD_RUNS_LEFT,
        addresses.COLD_NEW_STORES,
    ),
    systems=(addresses.COLD,),
)
