import random
import re

import ironcalc
import openpyxl
import pytest

import xlfuncs
from tests import exact
from tests.cases import CASES, label
from tests.committed import ROOT
from xlfuncs.calc.spelling import spell_value
from xlfuncs.catalogue import FUNCTIONS

TEMPLATE = ROOT / "templates/functions.xlsx"


@pytest.fixture(scope="module")
def excel():
    """Evaluates a formula beside columns of cells, and returns the top left of what it spills."""
    model = ironcalc.load_from_xlsx(str(TEMPLATE), "en", "UTC")

    def evaluate(formula, columns=(), height=1, width=1):
        model.add_sheet("Trial")
        for column, cells in enumerate(columns, 1):
            for row, cell in enumerate(cells, 1):
                if cell is not None:
                    model.set_user_input(1, row, column, str(cell))
        model.set_user_input(1, 1, 20, f"={formula}")
        model.evaluate()
        spilled = [[model.get_cell_value(1, 1 + r, 20 + c) for c in range(width)] for r in range(height)]
        model.delete_sheet(1)
        return [row[0] for row in spilled] if width == 1 else spilled

    return evaluate


def test_each_arithmetic_function_is_a_described_self_contained_name():
    names = openpyxl.load_workbook(TEMPLATE).defined_names
    assert set(names) == set(exact.FUNCTIONS)
    for name, entry in names.items():
        assert entry.comment == FUNCTIONS[name].summary
        as_excel_spells_it = re.sub(r"[\d.]+E[+-]\d+", lambda number: f"{float(number[0]):f}", entry.value)
        assert len(as_excel_spells_it) <= 8192
        assert not re.search(rf"\w!\$|{'|'.join(names)}", entry.value)
        parameters = re.match(r"_xlfn\.LAMBDA\((.*?),_xlfn", entry.value)[1].split(",")
        assert parameters == [
            f"_xl{'pm' if each.required else 'op'}.{each.name}" for each in FUNCTIONS[name].arguments
        ]


@pytest.mark.parametrize("case", [case for case in CASES if case["call"][0] in exact.FUNCTIONS], ids=label)
def test_case(excel, case):
    name, *arguments = case["call"]
    assert excel(f"{name}({','.join(map(spell_value, arguments))})") == [case.get("gives", case.get("error"))]


@pytest.mark.parametrize("name", exact.FUNCTIONS)
def test_it_equals_python_on_ranges_cells_and_omitted_optionals(excel, name):
    rng, arguments = random.Random(name), FUNCTIONS[name].arguments
    required = sum(argument.required for argument in arguments)
    for count in range(required, len(arguments) + 1):
        rows = [
            [
                exact.pick(each.name, rng) if each.required or rng.random() < 0.8 else None
                for each in arguments[:count]
            ]
            for _ in range(25)
        ]
        expected = [getattr(xlfuncs, name)(*row) for row in rows]
        letters, columns = "ABCDEFGHIJKL"[:count], list(zip(*rows, strict=True))
        assert excel(f"{name}({','.join(f'{c}1:{c}25' for c in letters)})", columns, 25) == expected
        assert excel(f"{name}({','.join(f'{c}1' for c in letters)})", columns) == expected[:1]


def test_a_row_and_a_column_broadcast(excel):
    assert excel("COLD_PREALLOC(A1:A2,B1:C1)", [[1, 10], [2], [3]], 2, 2) == [[4, 6], [40, 60]]


def test_only_a_wholly_blank_row_is_empty(excel):
    assert excel("COLD_PREALLOC(A1:B2,1)", [[1, None], [None, None]], 2, 2) == [[2, "#VALUE!"], ["", ""]]
    assert excel("COLD_PREALLOC(A1:A2,B1:C1)", [[1, None], [2], [3]], 2, 2) == [[4, 6], ["", ""]]
    assert excel("COLD_PREALLOC(A1:B1,1)", [[1], [None]], 1, 2) == [[2, ""]]


def test_one_bad_element_spoils_only_itself_and_a_blank_row_is_empty(excel):
    cells = [150, -1, "x", "=1/0", None, 1.5, "1/2/3"]
    expected = [3000, "#NUM!", "#VALUE!", "#DIV/0!", "", "#NUM!", "#VALUE!"]
    assert excel("COLD_PREALLOC(A1:A7,10)", [cells], 7) == expected


def test_a_blank_required_and_shapes_that_do_not_fit(excel):
    assert excel("COLD_PREALLOC(A1:A2,B1:B2)", [[1, None], [1, 1]], 2) == [2, "#VALUE!"]
    assert excel("COLD_PREALLOC(A1:A3,B1:B2)", [[1, 1, 1], [1, 1]]) == ["#VALUE!"]
    assert excel("MLOAD_LOG_BYTES(1,A1)", [["=NA()"]]) == ["#N/A"]


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("1.5 GB", 1_500_000_000),
        ("2tib", 2**41),
        ("120 B", 120),
        ("1.1 KiB", 1127),
        ("7", 7),
        ("KB", "#VALUE!"),
        ("1.2.3 KB", "#VALUE!"),
        ("4 XiB", "#VALUE!"),
    ],
)
def test_sizes_as_text(excel, text, size):
    assert excel(f'STAGING_BYTES("{text}",0)') == [size]


def test_the_self_check_calls_every_function():
    sheet = openpyxl.load_workbook(ROOT / "templates/addin/functions.xlsx")["Functions"]
    calls = " ".join(getattr(cell.value, "text", "") for cell in sheet["D"])
    assert all(f"{name}(" in calls for name in [*FUNCTIONS, "SIZING_EXPLAIN"])
    assert not sheet.parent.defined_names
