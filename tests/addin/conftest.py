import pickle
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest


class StockAddin(NamedTuple):
    """A way to call a formula, what xlwings registered, and the VBA that Import Functions would write."""

    call: object
    registered: dict
    wrappers: str


@pytest.fixture(scope="session")
def stock_addin():
    command = [sys.executable, "-P", str(Path(__file__).with_name("xlwings_host.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:

        def call(formula):
            pickle.dump(formula, host.stdin)
            host.stdin.flush()
            return pickle.load(host.stdout)

        yield StockAddin(call, *pickle.load(host.stdout))
