"""LibreOffice follows only the branch that an IF or an INDEX takes. Excel may see a circle in the others."""

import re
from graphlib import CycleError, TopologicalSorter

import pytest
from openpyxl.utils import column_index_from_string

from tests.committed import ROOT
from tests.sheets import calculated_cells

pytestmark = pytest.mark.slow
REFERENCE = re.compile(
    r"""(?:'(?P<quoted>[^']+)'!|(?P<sheet>\w+)!)?
        \$?(?P<left>[A-Z]{1,3})(?P<top>\$?\d+)
        (?::\$?(?P<right>[A-Z]{1,3})(?P<bottom>\$?\d+))?(?![\w(])""",
    re.VERBOSE,
)


def areas(text, sheet, rows_down):
    def row(number):
        return int(number[1:]) if number.startswith("$") else int(number) + rows_down

    for found in REFERENCE.finditer(re.sub(r'"[^"]*"', "", text)):
        columns = [column_index_from_string(found[side] or found["left"]) for side in ("left", "right")]
        yield (
            found["quoted"] or found["sheet"] or sheet,
            row(found["top"]),
            row(found["bottom"] or found["top"]),
            *columns,
        )


def assert_no_cycle(texts):
    graph, shared_from = {}, {}
    for (sheet, row, column), text in texts.items():
        if text:
            shared_from[sheet, column] = text, row
        text, first_row = shared_from[sheet, column]
        graph[sheet, row, column] = set(areas(text, sheet, row - first_row))
    for area in set().union(*graph.values()):
        sheet, top, bottom, left, right = area
        cells = ((sheet, row, column) for row in range(top, bottom + 1) for column in range(left, right + 1))
        graph[area] = [cell for cell in cells if cell in texts]
    TopologicalSorter(graph).prepare()


def test_no_formula_depends_on_itself_through_any_range():
    assert_no_cycle(calculated_cells(ROOT / "templates/cold.xlsx"))


def test_a_circle_would_be_found():
    with pytest.raises(CycleError):
        assert_no_cycle({("A", 1, 1): "IF(TRUE,1,B!$A$1)", ("B", 1, 1): "INDEX(A!$A$1:$A$9,2)"})
