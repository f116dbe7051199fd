from pathlib import Path

import pytest

from xlfuncs.scan.copies import find_copies

ORIGINAL = Path("etl/orders.mld")


@pytest.mark.parametrize(
    "name",
    [
        *("orders.mld.bak", "ORDERS.BAK", "orders.mld~", "orders.mld.orig", "orders_old2.mld"),
        *("orders - Copy.mld", "orders - Copy (2).mld", "Copy of orders.mld", "orders (1).mld"),
        *("orders.mld.20270131", "orders.mld_bkp_2027-01-31", "backup/orders.mld", "old/orders.mld.bak"),
    ],
)
def test_a_copy_needs_its_original(name):
    copy = Path("etl", name)
    assert find_copies([copy, ORIGINAL]) == {copy: ORIGINAL}
    assert find_copies([copy]) == {}


@pytest.mark.parametrize(
    "name",
    [
        "orders2.mld",
        "orders_sold.mld",
        "old_orders.mld",
        "orders_20270131.mld",
        "orders.ddl",
        "eu/orders.mld",
    ],
)
def test_a_like_name_is_no_copy(name):
    assert find_copies([Path("etl", name), ORIGINAL]) == {}
