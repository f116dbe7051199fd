from datetime import date
from typing import NamedTuple

import pytest
from hypothesis import settings

from xlfuncs.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True, scope="session")
def today():
    """The plans here are of January 2027, and would one day be warned of as old."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("xlfuncs.plan.doubts.today", lambda: date(2027, 1, 1))
        yield
