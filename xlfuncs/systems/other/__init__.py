"""What belongs to no vendor."""

from xlfuncs.plan.system import Vendor
from xlfuncs.systems.other import sizes, typed

VENDOR = Vendor(
    name="other", title="General", published=(sizes.TO_BYTES, sizes.FORMAT_BYTES), systems=(typed.OTHER,)
)
