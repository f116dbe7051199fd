"""Links, pipes, permissions and a second writer."""

import os
import stat

import pytest

from xlfuncs import FileError, read_plan
from xlfuncs.files.output import replacing
from xlfuncs.files.paths import expand
from xlfuncs.files.text import read_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


def test_of_two_writers_to_a_new_file_one_is_refused(tmp_path):
    path = tmp_path / "plan.xlsx"
    with pytest.raises(FileError, match="already exists"), replacing(path, force=False) as slower:
        slower.write_text("slower")
        with replacing(path, force=False) as faster:
            faster.write_text("faster")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["faster"]


@posix
def test_force_keeps_the_permissions(tmp_path):
    path = tmp_path / "plan.xlsx"
    path.touch(0o600)
    with replacing(path, force=True) as scratch:
        scratch.write_text("new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o600)


@posix
def test_a_link_loop(tmp_path):
    (loop := tmp_path / "loop.csv").symlink_to(loop)
    assert expand([tmp_path], recursive=True) == []
    with pytest.raises(FileError, match=r"loop\.csv: cannot be read"):
        read_plan(loop)
    for path in (loop, loop / "plan.xlsx"):
        with pytest.raises(FileError, match="not written"), replacing(path, force=True):
            pass


@posix
def test_a_named_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(pipe := tmp_path / "load.txt")
    assert expand([tmp_path], recursive=True) == []
    with pytest.raises(FileError, match="not an ordinary file"):
        read_text(pipe, None, 100)
