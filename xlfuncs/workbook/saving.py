"""A new workbook, saved whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from xlfuncs.errors import FileError
from xlfuncs.files.output import replacing
from xlfuncs.version import __version__


class _Workbook(Workbook):  # type: ignore[misc]
    """XlsxWriter cannot give a defined name its description, which Excel shows as a LAMBDA's help."""

    name_descriptions: dict[str, str]

    def _xml_data_element(self, tag: str, string: str, attributes: Any = ()) -> None:
        if tag == "definedName" and (description := self.name_descriptions.get(dict(attributes)["name"])):
            attributes = [*attributes, ("comment", description)]
        super()._xml_data_element(tag, string, attributes)


@contextmanager
def new_workbook(path: Path, title: str, *, force: bool) -> Iterator[Any]:
    if path.suffix.lower() != ".xlsx":
        raise FileError(f"{path}: the name of a workbook must end in .xlsx, or Excel will not open it")
    with replacing(path, force=force) as scratch:
        # Made in memory, so that only one write can fail and no half-written zip is left open.
        content = BytesIO()
        book = _Workbook(content, {"in_memory": True})
        book.name_descriptions = {}
        book.set_properties({"title": title, "comments": f"Made by xlfuncs {__version__}"})
        yield book
        book.close()
        scratch.write_bytes(content.getbuffer())
