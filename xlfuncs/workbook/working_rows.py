"""The rows of the working sheets, as XML.

They are nearly all of a workbook's cells, and XlsxWriter takes ten times as long over them, so they are put
into the file that it has written. A formula in braces is an array formula of its one cell.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from itertools import chain, count, islice
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from xlfuncs.calc.expression import Expr
from xlfuncs.calc.ranges import on_ranges
from xlfuncs.calc.spelling import WholeColumn
from xlfuncs.calc.table import BLANK, Column, Figures, Table
from xlfuncs.calc.units import Unit
from xlfuncs.files.stream import Progress
from xlfuncs.workbook.addresses import Addresses, Template
from xlfuncs.workbook.cell_xml import calculated, escaped
from xlfuncs.workbook.live.live_plan import LivePlan
from xlfuncs.workbook.sheet import wrapped_height
from xlfuncs.workbook.sheets.working import COLUMN_WIDTH, FIGURE_COLUMN, STYLE_ROW, STYLES
from xlfuncs.workbook_format import STEPS_SHEET, UNSEALED, seal_of

_QUICK_COMPRESSION = 2
_ROWS_AT_ONCE = 200
_LONGEST_SHARED = 7000  # Defined names lengthen a formula, and Excel takes 8,192 characters.
_STRINGS, _PROPERTIES = "xl/sharedStrings.xml", "docProps/custom.xml"
_FIXED_CELL = re.compile(r"\$[A-Z]+\$\d")


def with_working_rows(
    package: bytes, live: LivePlan, addresses: Addresses, sheets: Iterable[str], progress: Progress
) -> bytes:
    """`sheets` are the names of all, in order. The file is sealed, since all of its parts are now known."""
    names = {f"xl/worksheets/sheet{number}.xml": name for number, name in enumerate(sheets, 1)}
    content = BytesIO()
    with (
        ZipFile(BytesIO(package)) as source,
        ZipFile(content, "w", ZIP_DEFLATED, compresslevel=_QUICK_COMPRESSION) as target,
    ):
        texts: Iterable[bytes]
        strings = _SharedStrings(source.read(_STRINGS).decode())
        # The texts follow the sheets, which add theirs.
        for part in sorted(source.namelist(), key=lambda part: (part == _PROPERTIES, part == _STRINGS)):
            if live.is_live and names.get(part) in live.blocks:
                sheet = _WorkingSheet(names[part], live, addresses, strings, source.read(part).decode())
                texts = (text.encode() for text in sheet.xml(progress))
            elif part == _PROPERTIES:
                texts = [source.read(part).replace(UNSEALED.encode(), seal_of(target).encode())]
            else:
                texts = [strings.xml().encode() if part == _STRINGS else source.read(part)]
            with target.open(part, "w") as written:
                written.writelines(texts)
    return content.getvalue()


def _holds(unit: Unit, values: Iterable[object]) -> str:
    """Words stand to the left and numbers to the right, each below its heading."""
    filled = (value for value in values if value != BLANK)
    return "words" if unit is Unit.NONE and isinstance(next(filled, BLANK), str) else "numbers"


def _alike(start: str, formula: str, values: list[object], end: str) -> Iterator[str]:
    """Cells that differ only in their values. Each is spelt once, unless TRUE would pass for 1."""
    types = set(map(type, values))
    if bool in types and not types.isdisjoint((int, float)):
        return (f"{start}{calculated(formula, value)}{end}" for value in values)
    return map(
        {value: f"{start}{calculated(formula, value)}{end}" for value in set(values)}.__getitem__, values
    )


def _is_array(text: str) -> bool:
    return text.startswith("{") and text.endswith("}")


def _written_out(template: Template, letter: str, rows: range) -> Iterator[str]:
    text = escape(template.text)
    if not _is_array(text):
        return template._replace(text=f"<f>{text}</f>").down(len(rows))
    texts = template._replace(text=text[1:-1].removeprefix("=")).down(len(rows))
    return (f'<f t="array" ref="{letter}{row}">{each}</f>' for row, each in zip(rows, texts, strict=True))


def _can_be_shared(template: Template) -> bool:
    """Excel shares only a formula that names a cell, and refuses a file in which one names a sheet.

    On adding a sheet, LibreOffice loses the references of a shared formula with an inline array.
    """
    names_a_cell = bool(template.rows or _FIXED_CELL.search(template.text))
    is_plain = "!" not in template.text and "{" not in template.text
    return names_a_cell and template.fills_down and is_plain and len(template.text) < _LONGEST_SHARED


class _SharedStrings:
    """The workbook's table of texts, where Excel keeps every label."""

    def __init__(self, written: str) -> None:
        self._start, rest = written.split(' count="', 1)
        self._uses = int(rest.partition('"')[0])
        self._numbers = {item: at for at, item in enumerate(re.findall("<si>.*?</si>", rest, re.DOTALL))}

    def number(self, text: str) -> int:
        self._uses += 1
        space = "" if text == text.strip() else ' xml:space="preserve"'
        return self._numbers.setdefault(f"<si><t{space}>{escaped(text)}</t></si>", len(self._numbers))

    def xml(self) -> str:
        counts = f'count="{self._uses}" uniqueCount="{len(self._numbers)}"'
        return f"{self._start} {counts}>{''.join(self._numbers)}</sst>"


class _WorkingSheet:
    def __init__(
        self, name: str, live: LivePlan, addresses: Addresses, strings: _SharedStrings, written: str
    ) -> None:
        self._name, self._live, self._addresses, self._strings = name, live, addresses, strings
        self._start, _, rest = written.partition(f'<row r="{STYLE_ROW + 1}"')
        samples, _, self._end = rest.partition("</row>")
        self._styles: dict[str, str] = dict(zip(STYLES, re.findall(r' s="\d+"', samples), strict=True))
        self._shared = count()

    def xml(self, progress: Progress) -> Iterator[str]:
        blocks = self._live.blocks[self._name]
        bottom, right = map(max, zip(*map(self._last_cell, blocks), strict=True))
        yield re.sub('(?<=<dimension ref=")[^"]*', f"A1:{xl_rowcol_to_cell(bottom, right)}", self._start)
        for done, block in enumerate(blocks):
            progress(f"Writing {self._name}", done, len(blocks))
            rows = self._figures(block) if isinstance(block, Figures) else self._table(block)
            while text := "".join(islice(rows, _ROWS_AT_ONCE)):
                yield text
        yield self._end

    def _last_cell(self, block: Table | Figures) -> tuple[int, int]:
        places = self._addresses.places
        if isinstance(block, Figures):
            return max((places[figure].row for figure in block), default=0), FIGURE_COLUMN
        return places[block.number].row + block.height - 1, len(block.columns) - 1

    def _style(self, unit: Unit, values: Iterable[object]) -> str:
        return self._styles.get(unit) or self._styles[_holds(unit, values)]

    def _text(self, row: int, column: int, text: str, style: str) -> str:
        return f'<c r="{xl_rowcol_to_cell(row, column)}"{self._styles[style]}{self._given(text)}'

    def _figures(self, figures: Figures) -> Iterator[str]:
        for figure in figures:
            row, formula = self._addresses.places[figure].row, self._live.formulas.get(figure, figure.formula)
            assert formula is not None
            start = (
                f'<c r="{xl_rowcol_to_cell(row, FIGURE_COLUMN)}"{self._style(figure.unit, [figure.value])}'
            )
            template = Template(self._addresses.formula(formula, self._name), [])
            (text,) = _written_out(template, xl_col_to_name(FIGURE_COLUMN), range(row + 1, row + 2))
            cell = start + calculated(text, figure.value)
            yield f'<row r="{row + 1}">{self._text(row, 0, figure.label, "words")}{cell}</row>'

    def _table(self, table: Table) -> Iterator[str]:
        top = self._addresses.places[table.number].row
        yield f'<row r="{top - 1}">{self._text(top - 2, 0, table.title, "section")}</row>'
        labels = "".join(
            self._text(top - 1, at, column.label, f"above {_holds(column.unit, column.value)}")
            for at, column in enumerate(table.columns)
        )
        height = max(wrapped_height(column.label, COLUMN_WIDTH) for column in table.columns)
        yield f'<row r="{top}" ht="{height}" customHeight="1">{labels}</row>'
        # Cut at its numbers, a row is made of texts that many rows have in common.
        starts = [f'<c r="{xl_col_to_name(at)}' for at in range(len(table.columns))]
        columns = map(partial(self._cells, table), table.columns, [*starts[1:], "</row>"])
        for row, cells in enumerate(zip(*columns, strict=True), top + 1):
            yield str(row).join(('<row r="', f'">{starts[0]}', *cells))

    def _cells(self, table: Table, column: Column, following: str) -> Iterator[str]:
        """Each from after its row's number, and then `following`."""
        live, start = self._live, f'"{self._style(column.unit, column.value)}'
        pieces = [(table.height, live.formulas[column])] if column in live.formulas else column.pieces
        if not pieces:
            return (start + self._given(value) + following for value in column.value)
        top, done = self._addresses.places[column].row + 1, 0
        parts: list[Iterable[str]] = []
        for height, formula in pieces:
            own, rest = self._formulas(table, column, formula, range(top + done, top + done + height))
            values = column.value[done : done + height]
            parts.append(start + each + following for each in map(calculated, own, values))
            if rest is not None:
                parts.append(_alike(start, rest, values[1:], following))
            done += height
        return chain.from_iterable(parts)

    def _given(self, value: object) -> str:
        if isinstance(value, str):
            return f' t="s"><v>{self._strings.number(value)}</v></c>' if value else "/>"
        return f"><v>{value}</v></c>"

    def _formulas(
        self, table: Table, column: Column, formula: Expr, rows: range
    ) -> tuple[Iterable[str], str | None]:
        """The XML of each row's formula; or else of the first row's, and what all the others have."""
        home = self._addresses.places[column]
        letter = xl_col_to_name(home.column)
        cells = f"{letter}{rows[0]}:{letter}{rows[-1]}"
        if isinstance(formula, WholeColumn):
            whole = on_ranges(formula.formula, set(table.columns), lambda each: each.cells)
            text = escape(self._addresses.formula(whole, self._name))
            return [f'<f t="array" ref="{cells}">{text}</f>'], ""
        template = self._addresses.template(formula, home, self._live.aliases.get(table))
        local = self._addresses.without_sheets(template) if self._name == STEPS_SHEET else template
        if len(rows) == 1 or not _can_be_shared(local):
            return _written_out(template, letter, rows), None
        number = next(self._shared)
        first = f'<f t="shared" ref="{cells}" si="{number}">{escape(next(local.down(1)))}</f>'
        return [first], f'<f t="shared" si="{number}"/>'
