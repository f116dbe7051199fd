import tempfile
from unittest.mock import Mock

import openpyxl
import pytest

from xlfuncs.errors import FileError
from xlfuncs.workbook.saving import new_workbook


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize("streamed", [False, True])
def test_only_the_workbook_is_left(path, streamed):
    with new_workbook(path, "Title", force=False, streamed=streamed) as book:
        book.add_worksheet().write_column(0, 0, ["größe", 2])
    assert list(openpyxl.load_workbook(path).active.values) == [("größe",), (2,)]
    assert list(path.parent.iterdir()) == [path]


def test_a_full_disk_while_streaming_keeps_the_old_file(path, monkeypatch):
    path.write_text("old")
    monkeypatch.setattr(tempfile, "mkstemp", Mock(side_effect=OSError(28, "No space left")))
    with pytest.raises(FileError, match="No space left"), new_workbook(path, "", force=True, streamed=True):
        pass
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
