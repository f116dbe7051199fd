"""Teradata."""

from xlfuncs.plan.system import Vendor
from xlfuncs.systems.teradata import field_bytes, multiload

VENDOR = Vendor(
    name="multiload",
    title="Teradata MultiLoad",
    published=(
        multiload.MLOAD_CHECKPOINTS,
        multiload.MLOAD_LOG_BYTES,
        multiload.MLOAD_WORK_BYTES,
        multiload.MLOAD_JOURNAL_BYTES,
        multiload.MLOAD_NUSI_BYTES,
        multiload.MLOAD_ERROR_BYTES,
        multiload.MLOAD_PERM_BYTES,
        field_bytes.MLOAD_FIELD_BYTES,
    ),
    systems=(multiload.MULTILOAD,),
    assumptions={"Field widths": field_bytes.ASSUMPTIONS},
)
