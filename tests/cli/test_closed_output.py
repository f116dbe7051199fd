"""Exit code 1 means "does not fit", and nothing else."""

import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a POSIX shell and a full device")  # noqa: PTH110
@pytest.mark.parametrize(
    ("words", "status"), [("list >&-", 0), ("list >/dev/full", 2), ("calc NONE 2>/dev/full", 2)]
)
def test_a_closed_or_full_output(words, status):
    done = subprocess.run(
        f'"{sys.executable}" -m xlfuncs {words}', shell=True, capture_output=True, text=True
    )
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
