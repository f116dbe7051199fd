import re
import sys

import pytest

from xlfuncs.cli.terminal import print_paragraph, print_table

HEADER = ["Container", "Runs out", "Why", "Cost a month"]
ROWS = [
    ["[red]日本[/red]", "2027-04-12", "The nightly load keeps more than was planned for", "1,234,567.89"],
    ["a_very_long_name_" * 3, "-", "bell\a", "12.5 TB"],
]


@pytest.fixture
def terminal(monkeypatch, capsys):
    def of_width(columns):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("COLUMNS", str(columns))

    return of_width


def shown(capsys):
    return re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)


@pytest.mark.parametrize("columns", [30, 62, 64, 80, 200])
def test_a_table_fits_the_terminal_with_every_figure_whole(terminal, capsys, columns):
    terminal(columns)
    print_table(HEADER, ROWS, ["Cost a month"])
    text = shown(capsys)
    for whole in ("1,234,567.89", "12.5 TB", "2027-04-12", "[red]日本[/red]", "planned", r"bell\x07"):
        assert whole in text
    assert all(len(line) < columns for line in text.splitlines() if "name_" not in line or columns > 60)
    assert "…" not in text


def test_piped_output_is_plain_and_whole(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    print_table(["Job", "Size"], [["one two three four five", "1.0 GB"], ["b", "10.0 GB"]], ["Size"])
    print_paragraph("word " * 9 + "end", "- ")
    assert capsys.readouterr().out.splitlines() == [
        "Job                         Size",
        "-----------------------  -------",
        "one two three four five   1.0 GB",
        "b                        10.0 GB",
        "- " + "word " * 9 + "end",
    ]


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        (["MLOAD_LOG_BYTES", 15_000_000, 100_000], "260,330 bytes (260.3 KB)"),
        (["TO_BYTES", "40 KiB"], "40,960 bytes (41.0 KB)"),
        (["COLD_PREALLOC", 150, 10], "3,000 addresses"),
        (["DAYS_TO_FULL", "10 TB", "100 GB"], "101 days"),
        (["SPACE_COST", "10 TB", "0.42005"], "4,200.5"),
        (["COLD_NEW_STORES", 20_000_000, 16_000_000], "2 (New stores)"),
        (["STAGING_NEEDED", 0, 0], "FALSE"),
        (["FORMAT_BYTES", 84], "84 B"),
    ],
)
def test_calc_gives_the_unit_on_a_terminal(cli, terminal, words, answer):
    terminal(80)
    assert cli("calc", *words).out == f"{answer}\n"


def test_explain_gives_the_answer_first_and_only_what_it_rests_on(cli):
    call = ["MLOAD_PERM_BYTES", 1000, 62, "journal=DS", "checkpoint=100", "minutes=5", "--explain"]
    text = cli("calc", *call).out
    # 200,000 of work table, 300,000 of journal, and twice 574 + 13 * 847 of log.
    assert text.startswith("MLOAD_PERM_BYTES = 523,170 bytes (523.2 KB)\n")
    for used in (
        "kept with DS",
        "dml_per_row = 1, by default",
        "200000+300000+0+0+23170",
        "Our assumption: A part",
    ):
        assert used in text
    for unused in ("kept with SN", "Overhead of an index change", "\nminutes = ", "NUSI changes ="):
        assert unused not in text
    assert "This call does not use minutes." in text
    number = re.search(r"Work table = 200,000 bytes \(200.0 KB\) (\[\d\])", text)[1]
    assert re.search(rf"^{re.escape(number)} Teradata .*Estimating Space", text, re.MULTILINE)


def test_explain_shows_a_step_that_a_typed_value_makes_0(cli):
    text = cli("calc", "MLOAD_PERM_BYTES", 1000, 62, "nusis=0", "--explain").out
    assert ("NUSI changes = 0 bytes" in text, "Journal = " in text) == (True, False)


def test_explain_fits_the_terminal_and_cuts_a_skipped_branch(cli, terminal):
    terminal(60)
    text = cli("calc", "PG_BTREE_BYTES", 1_000_000, 4, "--explain").out
    assert "IF(keys<rows, ..., " in " ".join(text.split())
    assert max(map(len, text.splitlines())) < 60
