import gc
from datetime import date
from functools import cache
from typing import NamedTuple

import pytest
from hypothesis import settings

from tests.plans import QUARTER
from xlfuncs import read_plan, size_plan, write_workbook
from xlfuncs.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


# The forecast makes many small objects, and collecting them at Python's usual pace takes a fifth of the run.
gc.set_threshold(200_000)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """A run of a whole tier uses every core."""
    if (
        getattr(config.option, "numprocesses", 0) is None
        and not config.option.file_or_dir
        and not hasattr(config, "workerinput")
    ):
        config.option.numprocesses, config.option.dist = "auto", "loadfile"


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


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives the workbook of a plan, which is written only once."""

    @cache
    def build(source, **options):
        path = tmp_path_factory.mktemp("built") / "plan.xlsx"
        write_workbook(size_plan(read_plan(source)), path, **options)
        return path

    return build


@pytest.fixture(scope="session")
def quarter(built):
    return built(QUARTER)
