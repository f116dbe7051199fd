"""Finds what people added to one of our workbooks, and tells it from what we wrote."""

from collections.abc import Iterator
from functools import cached_property

from xlfuncs.files.tables.grid import damage_reported
from xlfuncs.joblist.plan_table import SOURCES
from xlfuncs.plan.extras import Source
from xlfuncs.workbook.carry.book import Area, Book, Page
from xlfuncs.workbook.carry.formulas import parse, unshare
from xlfuncs.workbook.carry.package import Element, Link, local_name, tag
from xlfuncs.workbook_format import (
    CONTAINER_NAMES,
    FORMAT_PROPERTY,
    INPUT_NAME,
    WORKING_SHEETS,
    fingerprint_property,
    inputs_property,
)

# By the last word of a link's type. A sheet of theirs may lead to these, and they are copied as they are.
_PLAIN_PARTS = {
    *("drawing", "vmlDrawing", "comments", "threadedComment", "table", "hyperlink", "printerSettings"),
    *("chart", "chartEx", "chartStyle", "chartColorStyle", "chartUserShapes", "themeOverride"),
    *("image", "hdphoto"),
    *("diagramData", "diagramLayout", "diagramQuickStyle", "diagramColors", "diagramDrawing"),
}
_ON_OUR_SHEETS = {"drawing", "vmlDrawing", "comments", "threadedComment", "hyperlink", "printerSettings"}
_OF_THE_WORKBOOK = {"vbaProject": "its macros", "connections": "its data connections and queries"}
_WORDS = {
    "pivotTable": "a pivot table",
    "queryTable": "a query",
    "ctrlProp": "a button or other control",
    "control": "a button or other control",
    "oleObject": "an embedded file",
    "package": "an embedded file",
    "image": "a background picture",
}
_EXCELS_NAMES = ("_xlfn.", "_xlpm.", "_xlop.", "Slicer_", "NativeTimeline_")
_SHEET_KINDS = ("worksheet", "chartsheet")


def is_plain(link: Link) -> bool:
    return link.kind in _PLAIN_PARTS


def own_properties(book: Book) -> list[Element]:
    """Such as a sensitivity label."""
    return [each for name, each in book.properties.items() if not name.startswith("xlfuncs ")]


class Additions:
    def __init__(self, source: Source) -> None:
        self.source = source
        with damage_reported(source.path):
            self.book = book = Book(source.content)
            self._others = [page for page in book.pages.values() if page.link.kind not in _SHEET_KINDS]
            self.sheets = [
                page
                for page in book.pages.values()
                if page.name in source.own_sheets or page.link.kind == "chartsheet"
            ]
            self.ours = [page for page in book.pages.values() if page not in (*self.sheets, *self._others)]
            with_inputs = {table.sheet for table in source.tables}
            self.reports = [
                page.name for page in self.ours if page.name not in (*with_inputs, *WORKING_SHEETS)
            ]
            for page in (*self.sheets, *map(book.pages.__getitem__, with_inputs)):
                unshare(page)

    def exist(self) -> bool:
        """Whether there is more than the values of their own columns."""
        pages = self.ours
        linked = (link.kind for page in pages for link in self.book.links(page.part))
        return bool(
            self.sheets
            or self.merged
            or self.names
            or self.formulas
            or self.properties
            or any(kind in ("comments", "hyperlink") for kind in linked)
            or any(map(self.drawings, pages))
            or any(self.losses())
        )

    @cached_property
    def merged(self) -> list[Page]:
        """The sheets that they added, and that were read as a part of the plan."""
        recorded = self.book.properties
        return [
            page
            for page in self.ours
            if FORMAT_PROPERTY in recorded and page.name not in (*WORKING_SHEETS, SOURCES.sheet)
            if recorded.keys().isdisjoint([fingerprint_property(page.name), inputs_property(page.name)])
        ]

    @cached_property
    def names(self) -> list[Element]:
        """Less those that we or Excel made, and those of sheets that are not carried."""
        entries = list(self.book.xml(self.book.main).find(tag("sheets")))
        theirs, ours = (
            {str(entries.index(page.entry)) for page in each} for each in (self.sheets, self.ours)
        )
        return [
            name
            for name in self.book.names
            if name.get("localSheetId") in (None, *theirs)
            or (name.get("localSheetId") in ours and not name.get("name").startswith("_xlnm."))
            if not name.get("name").startswith((*_EXCELS_NAMES, INPUT_NAME))
            and name.get("name") != CONTAINER_NAMES
        ]

    @cached_property
    def properties(self) -> list[Element]:
        return own_properties(self.book)

    @cached_property
    def tables(self) -> dict[str, Area]:
        """Those on their sheets, by case-folded name."""
        found = (
            (page, self.book.xml(part))
            for page in self.sheets
            for part in self.book.linked(page.part, "table")
        )
        return {
            table.get("displayName").casefold(): Area.parse(page.name, table.get("ref"))
            for page, table in found
        }

    @cached_property
    def formulas(self) -> dict[Area, Element]:
        """Those in our inputs and in their columns."""
        found = {}
        for table in self.source.tables:
            later = [
                each.header
                for each in self.source.tables
                if each.sheet == table.sheet and each.header > table.header
            ]
            for cell, formula in self.book.pages[table.sheet].formulas():
                is_input = cell.left in table.inputs and cell.top > table.header
                # LibreOffice saves a typed TRUE as a formula.
                is_flag = formula.text in ("TRUE()", "FALSE()")
                if (
                    (is_input or cell.left in table.own_columns)
                    and not is_flag
                    and cell.top < min(later, default=cell.top + 1)
                ):
                    found[cell] = formula
        return found

    def drawings(self, page: Page) -> list[Element]:
        """The pictures, shapes and charts on one of our sheets, less our charts, which show the working."""
        found = []
        for part in self.book.linked(page.part, "drawing"):
            links = self.book.links(part)
            ours = {
                link.id for link in links if link.kind == "chart" and self._shows_the_working(link.target)
            }
            for anchor in self.book.xml(part):
                if ours.isdisjoint(value for each in anchor.iter("{*}chart") for value in each.values()):
                    found.append(anchor)
        return found

    def _shows_the_working(self, chart: str) -> bool:
        formulas = (each.text or "" for each in self.book.xml(chart).iter("{*}f"))
        return {each.sheet for formula in formulas for each in parse(formula)[0] if each.address} <= {
            *WORKING_SHEETS
        }

    def parts_under(self, part: str) -> Iterator[tuple[str, Link]]:
        """Each link that leads on from a part through plain ones, with the part that it starts from."""
        waiting, seen = [part], {part}
        while waiting:
            for link in self.book.links(owner := waiting.pop()):
                yield owner, link
                if is_plain(link) and not link.is_external and link.target not in seen:
                    seen.add(link.target)
                    waiting.append(link.target)

    def losses(self) -> Iterator[str]:
        book = self.book
        yield from (
            _OF_THE_WORKBOOK[link.kind] for link in book.links(book.main) if link.kind in _OF_THE_WORKBOOK
        )
        yield from (f"the macros of sheet {page.name}" for page in self._others)
        for each in book.xml(book.main):
            if local_name(each) == "workbookPr" and each.get("date1904") in ("1", "true"):
                yield "the 1904 date system, without which your own dates are four years earlier,"
        for page in self.ours if self.source.format > 1 else ():
            # These are too large to read, and cannot be edited while they are locked.
            if page.name in WORKING_SHEETS and b"sheetProtection" not in book.content(page.part):
                yield f"any edits on sheet {page.name}, which is no longer locked,"
        for page in (*self.sheets, *self.ours):
            for owner, link in self.parts_under(page.part):
                is_on_ours = owner == page.part and page in self.ours
                if not (link.kind in _ON_OUR_SHEETS if is_on_ours else is_plain(link)):
                    yield f"{_WORDS.get(link.kind, f'a {link.kind}')} on sheet {page.name}"
