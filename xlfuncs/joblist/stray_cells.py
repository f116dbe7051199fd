"""Rows and cells in and around a table that are not what their place makes them seem."""

import re
from collections.abc import Iterable, Iterator, Set
from itertools import islice, pairwise, starmap

from xlfuncs.calc.dates import Date
from xlfuncs.calc.inputs import Input, Number, is_blank, normalised
from xlfuncs.calc.numerals import parse_numeral
from xlfuncs.calc.units import SIZES, Unit, scale_of
from xlfuncs.errors import FileError, quoted
from xlfuncs.files.tables.grid import Formula, Grid, Row
from xlfuncs.joblist.columns import vocabulary
from xlfuncs.joblist.plan_table import SETTINGS, Messages, PlanTable, text_of
from xlfuncs.joblist.prices import price_terms
from xlfuncs.plan.inputs import INTERVAL_DAYS, ONCE, Settings

_UNITS = {unit.upper() for unit in (*SIZES, *Unit, "%") if unit}
_FIRST_DIGITS = re.compile(r"-?\d{1,3}")
_THREE_DIGITS = re.compile(r"\d{3}\b")
_LAST_DIGITS = re.compile(r"\d{1,3}(?!\d)")
_REMARK = re.compile(r"note|comment|remark|description|meaning|owner", re.IGNORECASE)
_LAST_YEAR = 2200
_LIKE_A_JOB = "but looks like a job; put it under a header with job and system"
_WHERE_SETTINGS_GO = "settings go under the header setting,value"


def check_rows(table: PlanTable, messages: Messages) -> list[Row]:
    """Returns the rows that it takes off the table's end."""
    footer = []
    if not table.is_ours:
        _check_titles(table, messages)
        footer = _drop_footer(table)
        for row in footer:
            place = f"{table.place(row)}: {quoted(_filled(row)[0])}"
            if problem := _why_no_title(row):
                messages.problems.append(f"{place} stands in one cell, {problem}")
            else:
                messages.warnings.append(f"{place} looks like a title or footer, and is not read")
        _refuse_row_of_units(table)
        messages.problems += _values_with_no_heading(table)
    messages.problems += _miscounted_rows(table)
    messages.lose(_unread_cells(table))
    return footer


def _filled(row: Row) -> list[str]:
    return list(filter(None, map(text_of, row.cells)))


def _check_titles(table: PlanTable, messages: Messages) -> None:
    """A table whose header we do not know looks like title rows of the one below it."""
    for row in table.above:
        first, *others = _filled(row) or [""]
        place = f"{table.place(row)}: {quoted(first)} stands above the header in row {table.header.number}"
        if problem := _why_no_title(row):
            messages.problems.append(f"{place}, {problem}")
        elif _setting_in(row) is not None:
            messages.warnings.append(f"{place}, so it is not read; {_WHERE_SETTINGS_GO}")
        elif any(map(parse_numeral, others)):
            messages.warnings.append(f"{place}, so it is taken for a title, and is not read")


def _why_no_title(row: Row) -> str:
    """A row that was pasted in with another separator is one cell."""
    cells = _filled(row)
    if len(cells) == 1:
        cells = [cell.strip() for cell in re.split(r"[;\t|]|,(?! )", cells[0])]
    numerals = list(filter(None, map(parse_numeral, cells[1:])))
    has_size = any(each.suffix and scale_of(each.suffix, Unit.BYTES) for each in numerals)
    is_large = any(max(each.readings.values()) > _LAST_YEAR for each in numerals)
    if (len(numerals) > 1 or has_size or is_large) and any(map(vocabulary().system_named, cells)):
        return _LIKE_A_JOB
    if has_size and any(map(_is_a_date, cells[1:])):
        return "but looks like a change; put it under a header with container, date and change"
    return ""


def _is_a_date(text: str) -> bool:
    return not parse_numeral(text) and bool(Settings.as_of.readings(text))


def _setting_in(row: Row) -> Input | None:
    first, *others = _filled(row) or [""]
    lines = (line for name, line in vocabulary().settings.items() if normalised(name) == normalised(first))
    return next(lines, None) if others else None


def unread_settings(grid: Grid, rows: Iterable[Row], given: Set[str]) -> Iterator[str]:
    """In rows that are no part of a table, those that would change a figure."""
    for row in rows:
        line, values = _setting_in(row), _filled(row)[1:]
        if isinstance(line, Number | Date) and line.name not in given and _is_a_value(values[0]):
            yield f"{grid}, row {row.number}: {line.name} would not count here; {_WHERE_SETTINGS_GO}"


def unread_jobs(grid: Grid, rows: Iterable[Row], given: Set[str]) -> list[str]:
    found = (
        f"{grid}, row {row.number}: {quoted(_filled(row)[0])} is in no table, {_LIKE_A_JOB}"
        for row in rows
        if _why_no_title(row) == _LIKE_A_JOB and given.isdisjoint(map(str.casefold, _filled(row)))
    )
    return list(islice(found, 1))


def _drop_footer(table: PlanTable) -> list[Row]:
    """Lone cells after a gap are a footer, or the title of the next table."""
    rows = table.rows
    start = len(rows)
    while start > 1 and len(_filled(rows[start - 1])) == 1:
        start -= 1
    for at in range(start, len(rows)):
        if rows[at].number > rows[at - 1].number + 1:
            table.rows = rows[:at]
            return rows[at:]
    return []


def _refuse_row_of_units(table: PlanTable) -> None:
    """Passed over, it would turn 500 under GB into 500 bytes."""
    for row in table.rows[:1]:
        cells = {
            name: text_of(row.cell(at)) for name, at in table.positions.items() if not name.endswith("_unit")
        }
        units = [cell for cell in cells.values() if _is_a_unit(cell.strip("()[]"))]
        if units and not re.search(r"\d", "".join(cells.values())) and not cells.get(table.kind.header[0]):
            raise FileError(
                f"{table.place(row)}: a row of units, such as {quoted(units[0])}, is not read; delete it, "
                "and put each unit in its heading, as in free (GB)"
            )


def _is_a_unit(text: str) -> bool:
    return text.upper() in _UNITS or bool(text and not price_terms(text).rest)


def _values_with_no_heading(table: PlanTable) -> Iterator[str]:
    """In the table or right beside it. Remarks are passed over, and so are row numbers before it."""
    headed = [at for at, heading in enumerate(table.headings) if heading]
    for at in sorted(set(range(headed[-1] + 2)).difference(headed)):
        if table.grid.separator and at >= len(table.headings):
            continue  # Such a row has too many fields.
        values = [(row, text) for row in table.rows if _is_a_value(text := text_of(row.cell(at)))]
        if values and not (at < headed[0] and values[0][1] in ("0", "1", "0.0", "1.0")):
            row, text = values[0]
            yield (
                f"{table.place(row)}, column {at + 1}: {quoted(text)} has no heading, so it would not count; "
                "give its column one"
            )


def _is_a_value(text: str) -> bool:
    is_word = normalised(text) in (*INTERVAL_DAYS, ONCE, "yes", "true")
    return bool(
        text and (is_word or _is_a_unit(text) or parse_numeral(price_terms(text).rest) or _is_a_date(text))
    )


def _unread_cells(table: PlanTable) -> Iterator[str]:
    headed = {position for position, cell in enumerate(table.header.cells) if text_of(cell)}
    for row in table.rows:
        for position, cell in enumerate(row.cells):
            if position not in headed and not is_blank(cell):
                headed.add(position)
                yield f"{table.place(row)}, column {position + 1}: has no heading, so it is not carried over"
        for position, name in table.worked_out.items() if table.has_formulas else ():
            cell = row.cell(position)
            if not isinstance(cell, Formula) and not is_blank(cell):
                yield f"{table.place(row)}, column {name}: was typed over a formula, and is not carried over"


def _miscounted_rows(table: PlanTable) -> Iterator[str]:
    """A stray separator moves every later value into the wrong column, where it may well be valid."""
    separator, width = table.grid.separator, len(table.header.cells)
    if not separator or not table.rows:
        return
    all_trail = all(len(row.cells) == width + 1 for row in table.rows) and not all(
        separator == "," and any(starmap(_may_be_one_number, pairwise(row.cells))) for row in table.rows
    )
    number_columns = _number_columns(table) if separator == "," else {}
    remarks = _remark_columns(table) if number_columns else []
    for row in table.rows:
        if len(row.cells) > width and not (all_trail and is_blank(row.cells[-1])):
            yield (
                f"{table.place(row)}: has {len(row.cells)} fields, but the header has {width}; "
                f"put quotes round any value that holds {separator!r}"
            )
        elif number := _split_number(row, number_columns):
            yield f"{table.place(row)}: {number} is two fields; put quotes round a number that holds ','"
        elif number := _number_in_a_remark(row, number_columns, remarks):
            yield (
                f"{table.place(row)}: {number} may be one number, since a remark holds only a figure; put "
                "quotes round a number that holds ',', or a word before that figure"
            )
        elif line := _swallowed_row(row, separator):
            yield (
                f"{table.place(row)}: a quote opens here, and takes the row {quoted(line)} into one cell; "
                "for a ditto mark, type the value again"
            )
    *earlier, last = table.rows
    if (
        table.grid.ends_mid_line
        and len(last.cells) < width
        and all(len(row.cells) >= width for row in earlier)
    ):
        yield (
            f"{table.place(last)}: stops after {len(last.cells)} of {width} fields, as a truncated file "
            "does; if it is whole, end it with a line break"
        )


def _number_columns(table: PlanTable) -> dict[int, Number]:
    lines = {"value": Settings.volume_factor} if table.kind is SETTINGS else vocabulary().inputs[table.kind]
    found = {at: lines.get(name) for name, at in table.positions.items()}
    return {at: line for at, line in found.items() if isinstance(line, Number)}


def _remark_columns(table: PlanTable) -> list[int]:
    """Those that are for words. One of the user's own with several numbers, such as tickets, is not."""

    def is_for_words(at: int) -> bool:
        texts = list(filter(None, map(text_of, table.column(at))))
        return 2 * sum(text[0].isdigit() for text in texts) <= len(texts) > 0

    remarks = [at for at, heading in enumerate(table.headings) if _REMARK.search(heading)]
    return sorted({*remarks, *filter(is_for_words, table.own_columns)})


def _number_in_a_remark(row: Row, number_columns: dict[int, Number], remarks: list[int]) -> str:
    """A row that leaves out its last, empty field has room for an unquoted 250,500 or 1,5 TB."""
    for at in remarks:
        line, left, remark = number_columns.get(at - 1), text_of(row.cell(at - 1)), text_of(row.cell(at))
        numeral = parse_numeral(remark) if _LAST_DIGITS.match(remark) else None
        if line is None or not numeral or not scale_of(numeral.suffix, line.unit):
            continue
        for first in sorted(number_columns, reverse=True):
            if first < at and _may_be_one_number(row.cell(first), row.cell(first + 1)):
                return f"{row.cell(first)},{row.cell(first + 1)}"
        if _FIRST_DIGITS.fullmatch(left) and (numeral.suffix or not line.whole):
            return f"{left},{remark}"
    return ""


def _swallowed_row(row: Row, separator: str) -> str:
    """Two lone quotes, as ditto marks are, make one cell of all that lies between them."""
    for at, cell in enumerate(map(str, row.cells)):
        if "\n" in cell:
            first, *lines = cell.split("\n")
            is_lone = not first.split(separator)[0].strip()
            for line in lines:
                fields = [field.strip() for field in line.split(separator)]
                has_figure = any(parse_numeral(each) or vocabulary().system_named(each) for each in fields)
                if len(fields) > at and (is_lone or (has_figure and len(fields) > 2)):
                    return line or first
    return ""


def _split_number(row: Row, number_columns: dict[int, Number]) -> str:
    """An unquoted 1,050 shows by its leading zero. Before a column of codes, only 000 is sure."""
    for at in number_columns:
        right = str(row.cell(at + 1))
        is_padded = len(right) > 2 and right.startswith("0" if at + 1 in number_columns else "000")
        if is_padded and _may_be_one_number(row.cell(at), right):
            return f"{row.cell(at)},{right}"
    return ""


def _may_be_one_number(left: object, right: object) -> bool:
    return bool(_FIRST_DIGITS.fullmatch(str(left)) and _THREE_DIGITS.match(str(right)))
