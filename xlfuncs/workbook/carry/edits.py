"""Whether a file holds work that replacing it would lose."""

from collections.abc import Collection, Iterable
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from xlfuncs.errors import FileError
from xlfuncs.files.tables.grid import damage_reported, refuse_large_parts
from xlfuncs.joblist.own_columns import with_extras
from xlfuncs.joblist.plan_file import read_file
from xlfuncs.plan.extras import Extras
from xlfuncs.workbook.carry.additions import Additions, own_properties
from xlfuncs.workbook.carry.book import Book, Page
from xlfuncs.workbook.carry.package import tag
from xlfuncs.workbook_format import SEAL_PROPERTY, fingerprint, inputs_property, seal_of

ORIGIN_PROPERTY = "xlfuncs edits from"
"""The name of the workbook whose edits this one took over."""
MAKER = "Made by xlfuncs"
_OLE = b"\xd0\xcf\x11\xe0"  # How an encrypted workbook starts.


def inputs_fingerprint(typed: Iterable[tuple[tuple[int, int], object]]) -> str:
    """Of a sheet's typed cells, by row and column from 1."""
    return fingerprint(each for place, value in sorted(typed) for each in (str(place), value))


def fingerprint_of(page: Page) -> str:
    values = ((at, page.value(*at)) for at in page.cells if page.formula(*at) is None)
    return inputs_fingerprint((at, value) for at, value in values if value is not None)


def _is_as_written(book: Book) -> bool:
    """XlsxWriter signs as Excel 2007, and a program that saves the file again signs for itself."""
    version = book.xml(book.main).find(tag("fileVersion"))
    is_ours = any(MAKER.encode() in book.content(part) for part in book.linked("", "core-properties"))
    return (
        is_ours
        and version is not None
        and (version.get("lastEdited"), version.get("rupBuild")) == ("4", "4505")
    )


def is_edited(added: Additions) -> bool:
    """Since we wrote it. Formats 1 and 2 keep no record of their inputs, so any saving counts."""
    book = added.book
    recorded = {name: book.property_text(name) for name in book.properties if inputs_property("") in name}
    pages = {inputs_property(name): page for name, page in book.pages.items()}
    if any(name not in pages or fingerprint_of(pages[name]) != text for name, text in recorded.items()):
        return True
    if _is_as_written(book):
        return added.exist() and not book.property_text(ORIGIN_PROPERTY)
    return added.exist() or not recorded


def refuse_to_lose_edits(path: Path, read: Collection[Path] = ()) -> None:
    """For a workbook that is about to be replaced by one that was made from the files `read`."""
    if not path.is_file():
        return
    with path.open("rb") as file:
        if file.read(len(_OLE)) != _OLE and not is_zipfile(file):
            return
    try:
        edits = _edits(path, [each.name for each in read])
    except FileError:
        edits = "may hold edits"
    if edits:
        raise FileError(
            f"{path}: {edits} that this command did not read, so even --force does not replace it. "
            f"To keep them, run the command on {path.name} itself or give another name; to discard them, "
            "delete it"
        )


def _edits(path: Path, read: Collection[str]) -> str:
    with damage_reported(path), ZipFile(path) as package:
        refuse_large_parts(path, package.infolist())
        book = Book(path.read_bytes())
        is_sealed = book.property_text(SEAL_PROPERTY) == seal_of(package) and not own_properties(book)
    if not is_sealed and (found := _search_for_edits(path, book)):
        return found
    origin = book.property_text(ORIGIN_PROPERTY)
    return f"holds edits, made in {origin}," if origin and origin not in read else ""


def _search_for_edits(path: Path, book: Book) -> str:
    """It reads every input, and so takes nearly as long as a build."""
    file = read_file(path, None)
    with damage_reported(path):
        extras = with_extras(Extras(), [file])
        if not extras.sources:
            return "" if _is_as_written(book) and not file.is_ours else "may hold edits"
        added = Additions(extras.sources[0])
        if extras.losses or is_edited(added):
            return "holds edits" if added.source.format > 2 or added.exist() else "may hold edits"
        return ""
