"""The workbook is edited as a user would edit it, and recalculated."""

import openpyxl
import pytest

from tests.committed import ROOT
from tests.plans import LOAD_BYTES, write_plan
from tests.sheets import Editor, by_ironcalc, in_ironcalc, table
from xlfuncs import read_plan, size_plan
from xlfuncs.catalogue import SYSTEMS

NEW_JOB = {"job": "new", "rows": 1000, "using_bytes": 62, "checkpoint": 0, "sql_statements": 0}


def edited(path, tmp_path, *edits):
    editor = Editor(path)
    for sheet, name, values in edits:
        editor.type(sheet, name, **values)
    return by_ironcalc(editor.save(tmp_path / "edited.xlsx"))


@pytest.fixture(scope="module")
def sensitive(build, tmp_path_factory):
    """A plan in which no input is idle."""
    kept = {"rows": 5000, "kept_row_bytes": 10}
    load = {"system": "multiload", "using_bytes": 50, "nusis": 1, "index_bytes": 4, "updates": "yes"} | kept
    staging = {"system": "informix", "row_bytes": 9, "lob_bytes": 150_000, "data_files": 4, "cpu_vps": 4}
    cold = {"system": "cold", "objects": 1000, "records_per_commit": 70, "threads": 3, "backlinks": 500}
    loader = {
        "system": "neoview_load",
        "input_files": 2,
        "partitions": 8,
        "transaction_rows": 9,
        "record_bytes": 9,
    }
    jobs = [
        load | {"job": "multiload", "journal": "SN", "error_rate": "1%"},
        staging | kept | {"job": "informix"},
        cold | {"job": "cold", "folio_version": 2012, "commitdir_deleted": "yes"},
        kept | {"job": "neoview_extract", "system": "neoview_extract", "mode": "parallel", "partitions": 8},
        loader | kept | {"job": "neoview_load"},
        {"job": "other", "system": "other", "temporary_bytes": 5, "kept_bytes": 5},
    ]
    capacity = [{"container": "multiload", "free": 9_000_000, "price": 1000}]
    return build(write_plan(tmp_path_factory.mktemp("plan"), jobs, capacity))


CHANGES = {
    "fallback": "no",
    "updates": "no",
    "commitdir_deleted": "no",
    "journal": "DD",
    "mode": "serial",
    "page_kb": 8,
    "folio_version": 2014,
    "data_files": 1,
    "cpu_vps": 1,
    "error_rate": 0.5,
    "every_days": 7,
}
INPUTS = [(system, line.name) for system in SYSTEMS.values() for line in system.inputs]


def cell_of(path, sheet, name, column):
    page = openpyxl.load_workbook(path, read_only=True)[sheet]
    rows = list(page.values)
    header = next(row for row in rows if row[0] in ("job", "container", "setting"))
    row = next(number for number, row in enumerate(rows, 1) if row[0] == name)
    return page.parent.sheetnames.index(sheet), row, header.index(column) + 1


def typed(model, cell, value):
    model.set_user_input(*cell, str(value))
    model.evaluate()


@pytest.mark.parametrize(
    ("system", "column"),
    [*INPUTS, *((s, "every_days") for s in SYSTEMS.values())],
    ids=lambda v: getattr(v, "name", v),
)
def test_every_job_input_moves_a_result_and_is_checked(sensitive, system, column):
    model, cell = in_ironcalc(sensitive), cell_of(sensitive, system.title, system.name, column)
    watched = [cell_of(sensitive, "Capacity", system.name, "need")]
    watched += [cell_of(sensitive, system.title, system.name, step.name) for step in system.reports.values()]
    before = [model.get_cell_value(*result) for result in watched]
    typed(model, cell, CHANGES.get(column) or model.get_cell_value(*cell) * 2 + 1)
    after = [model.get_cell_value(*result) for result in watched]
    assert after != before
    assert all(isinstance(value, float) for value in after)

    for bad in ("many", "", -1, "=1/0"):
        typed(model, cell, bad)
        assert model.get_cell_value(0, 2, 1) == f"CHECK FAILED. {system.title}, row 7: fix {column}"
        assert model.get_cell_value(0, 11, 2) == "void"


@pytest.mark.parametrize(
    ("sheet", "name", "column", "value", "result"),
    [
        ("Settings", "as_of", "value", 46400, "runs_out"),
        ("Settings", "months", "value", 13, "need"),
        ("Settings", "headroom", "value", 0.3, "need"),
        ("Settings", "volume_factor", "value", 1.3, "peak"),
        ("Capacity", "multiload", "free", 8_000_000, "shortfall"),
        ("Capacity", "multiload", "reserve", 5, "usable"),
        ("Capacity", "multiload", "skew", 1.5, "need"),
        ("Capacity", "multiload", "price", 2000, "cost"),
    ],
)
def test_every_setting_and_capacity_moves_a_result_and_is_checked(
    sensitive, sheet, name, column, value, result
):
    model, cell = in_ironcalc(sensitive), cell_of(sensitive, sheet, name, column)
    watched = cell_of(sensitive, "Capacity", "multiload", result)
    before = model.get_cell_value(*watched)
    typed(model, cell, value)
    assert model.get_cell_value(*watched) not in (before, "")
    for bad in ("many", -1):
        typed(model, cell, bad)
        assert model.get_cell_value(0, 2, 1).startswith(f"CHECK FAILED. {sheet}, row {cell[1]}")


def test_the_formulas_use_the_constants_on_the_method_sheet(quarter):
    model, method = in_ironcalc(quarter), len(openpyxl.load_workbook(quarter).sheetnames) - 1
    row = next(
        r for r in range(1, 60) if model.get_cell_value(method, r, 1) == "Overhead of a work table row"
    )
    typed(model, (method, row, 2), 48)
    assert (
        model.get_cell_value(*cell_of(quarter, "MultiLoad", "tariff_refresh", "temporary"))
        == 20_886_230 + 600_000
    )
    typed(model, (method, row, 2), "")
    assert model.get_cell_value(0, 2, 1) == f"CHECK FAILED. Method, row {row}: fix Value"


def test_edits_give_what_the_command_line_gives(quarter, tmp_path):
    values = edited(
        quarter,
        tmp_path,
        ("Settings", "volume_factor", {"value": 1.3}),
        ("Settings", "currency", {"value": "CHF"}),
        ("MultiLoad", "invoice_lines", {"wave": 1, "fallback": False, "target_container": "blob_slice"}),
    )
    rows = table(values, "Capacity", "container")
    for sized in size_plan(read_plan(tmp_path / "edited.xlsx")).containers:
        assert (rows[sized.container]["need"], rows[sized.container]["verdict"]) == (
            sized.need,
            sized.verdict,
        )
    assert "CHF" in values["Summary", 4, 1]


def test_the_template_can_be_filled_in_with_no_python(tmp_path):
    values = edited(
        ROOT / "templates/plan.xlsx",
        tmp_path,
        ("MultiLoad", None, NEW_JOB | {"container": "new DISK "}),
        ("Capacity", None, {"container": "New disk", "free": 1000, "price": 100_000}),
    )
    first = next(iter(table(values, "Summary", "Container").values()))
    # 201,148 * 1.2, rounded up.
    assert list(first.values()) == ["New disk", "short now", 46388, 241_378, 1000, 240_378, "bytes", 24.04]
    assert table(values, "Capacity", "container")["New disk"]["peak"] == LOAD_BYTES
    assert values["Summary", 4, 1] == "New disk is short now. Adding the space costs 24.04 a month."
    assert "New disk" in [value for (sheet, _, _), value in values.items() if sheet == "Forecast"]


def test_a_new_store_counts_addresses_and_keeps_the_buffer(quarter, tmp_path):
    job = {"job": "new", "container": "s", "objects": 1, "records_per_commit": 1, "threads": 1}
    values = edited(
        quarter, tmp_path, ("COLD", None, job), ("Capacity", None, {"container": "s", "free": 5e6})
    )
    row = table(values, "Capacity", "container")["s"]
    assert (row["unit"], row["usable"]) == ("addresses", 3_000_000)


def test_a_disks_row_that_is_reused_for_a_store_keeps_the_buffer(build, tmp_path):
    store = {"job": "c", "system": "cold", "objects": 1, "records_per_commit": 1, "threads": 1}
    path = build(write_plan(tmp_path, [NEW_JOB | {"system": "multiload"}, store]))
    values = edited(
        path,
        tmp_path,
        ("Capacity", "cold", {"container": "disk"}),
        ("Capacity", "multiload", {"container": "cold", "free": 5e6}),
        ("MultiLoad", "new", {"container": "disk"}),
    )
    assert table(values, "Capacity", "container")["cold"]["usable"] == 3_000_000
    assert size_plan(read_plan(tmp_path / "edited.xlsx")).containers[1].usable == 3_000_000


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("MultiLoad", "call_records", {"job": None}), "MultiLoad, row 7: fix job"),
        (("MultiLoad", "call_records", {"system": "cold"}), "fix system"),
        (("MultiLoad", "call_records", {"container": None}), "fix container"),
        (("MultiLoad", "call_records", {"target_container": "nowhere"}), "fix target_container"),
        (("MultiLoad", "call_records", {"wave": 25}), "fix wave"),
        (("MultiLoad", "call_records", {"rows": 1.5}), "fix rows"),
        (("MultiLoad", "call_records", {"rows": "15000000"}), "fix rows"),
        (("MultiLoad", "call_records", {"journal": "N*"}), "fix journal"),
        (("MultiLoad", "call_records", {"temporary": None}), "MultiLoad: a result is missing"),
        (("MultiLoad", "call_records", {"kept": None}), "MultiLoad: a formula was deleted"),
        (("Capacity", "EDW_CORE", {"need": None}), "Capacity: a formula was deleted"),
        (("MultiLoad", "call_records", {"check": None}), "row 7: it has no formulas"),
        (
            ("MultiLoad", None, NEW_JOB | {"container": "nowhere"}),
            "row 11: fix container (is it in Capacity?)",
        ),
        (
            ("Capacity", None, {"container": "edw_stage", "free": 1}),
            "CHECK FAILED. Capacity, row 13: fix container: listed twice",
        ),
        (("Capacity", None, {"free": 1}), "Capacity, row 15: fix container"),
        (("Capacity", "EDW_CORE", {"check": None}), "Capacity, row 14: it has no formulas"),
        (("COLD", "case_files", {"container": "EDW_CORE"}), "bytes and addresses"),
        (("Settings", "months", {"value": None}), "fix months"),
    ],
)
def test_a_failed_check_shows_on_every_sheet_and_voids_the_verdicts(quarter, tmp_path, edit, words):
    values = edited(quarter, tmp_path, edit)
    assert all(words in value for (_, row, column), value in values.items() if (row, column) == (2, 1))
    assert {row["Verdict"] for row in table(values, "Summary", "Container").values() if row["Verdict"]} == {
        "void"
    }
    assert not [
        value for (sheet, _, _), value in values.items() if sheet == "Summary" and isinstance(value, float)
    ]
    assert not [value for value in values.values() if str(value).startswith("#")]


def test_deleting_any_formula_behind_a_verdict_fails_a_check(sensitive):
    model, book = in_ironcalc(sensitive), openpyxl.load_workbook(sensitive)
    first_rows = [book[name][7] for name in ("Capacity", *(system.title for system in SYSTEMS.values()))]
    cells = [cell for row in (*first_rows, book["Waves"][5][:4]) for cell in row if cell.data_type == "f"]
    assert len(cells) > 60
    others = "Forecast!B4 Forecast!B5 Settings!C7 Method!E5 Checks!B5 Checks!B8 Checks!D8 Capacity!G20"
    for cell in (*cells, *(book[sheet][at] for sheet, at in (each.split("!") for each in others.split()))):
        place = book.index(cell.parent), cell.row, cell.column
        typed(model, place, "")
        assert model.get_cell_value(0, 2, 1).startswith("CHECK FAILED"), cell
        assert model.get_cell_value(0, 8, 1) == "void"
        model.set_user_input(*place, cell.value)
    model.evaluate()
    assert model.get_cell_value(0, 2, 1) == "All checks pass."


@pytest.mark.parametrize(("sheet", "row"), [("COLD", 7), ("COLD", 39), ("Capacity", 7), ("Capacity", 35)])
def test_a_row_just_outside_the_prepared_ones_is_not_lost_in_silence(quarter, sheet, row):
    model, number = in_ironcalc(quarter), openpyxl.load_workbook(quarter).sheetnames.index(sheet)
    before = model.get_cell_value(0, 4, 1)
    model.insert_rows(number, row, 1)
    model.evaluate()
    assert (model.get_cell_value(0, 2, 1), model.get_cell_value(0, 4, 1)) == ("All checks pass.", before)
    typed(model, (number, row, 1), "late")
    assert f"{sheet}: a row above the first or below the last" in model.get_cell_value(0, 2, 1)


@pytest.mark.parametrize("row", [5, 7])
def test_a_gap_in_waves_is_not_a_peak_of_zero(quarter, row):
    model = in_ironcalc(quarter)
    model.insert_rows(openpyxl.load_workbook(quarter).sheetnames.index("Waves"), row, 1)
    model.evaluate()
    assert "fix Waves, which lacks its row" in model.get_cell_value(0, 2, 1)


def test_a_container_inside_its_reserve_is_charted_and_keeps_its_minus_sign(build, tmp_path):
    capacity = [{"container": "multiload", "free": "50 GB", "reserve": "200 GB"}]
    path = build(write_plan(tmp_path, [NEW_JOB | {"system": "multiload"}], capacity))
    values = by_ironcalc(path)
    assert (values["Forecast", 13, 5], values["Forecast", 14, 5]) == ("multiload", 2)
    assert in_ironcalc(path).get_formatted_cell_value(0, 11, 5) == "-150,000,000,000 B"


@pytest.mark.parametrize(("months", "days"), [(24, 59), (18, 46)])
def test_a_steep_line_crosses_capacity_on_its_day(build, tmp_path, months, days):
    job = NEW_JOB | {"system": "multiload", "kept_row_bytes": 50}
    capacity = [{"container": "multiload", "free": 1_000_000}]
    values = by_ironcalc(build(write_plan(tmp_path, [job], capacity, months=months, headroom=0)))
    # 100,000 bytes are kept a day, with fallback.
    assert values["Forecast", 15, 3] == days
    assert values["Forecast", 15, 5] == pytest.approx((LOAD_BYTES + days * 100_000) / 1_000_000)


def test_unknown_is_never_shown_as_zero(build, tmp_path):
    values = by_ironcalc(build(write_plan(tmp_path, [NEW_JOB | {"system": "multiload"}])))
    assert "the answer is unknown" in values["Summary", 3, 1]
    assert {values["Summary", 8, column] for column in (1, 3, 6, 8)} == {"unknown"}
