from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlfuncs import MLOAD_WORK_BYTES, FileError
from xlfuncs.systems.teradata.ddl.catalogue import parse_ddl
from xlfuncs.systems.teradata.scripts.script import parse_script

SAMPLES = Path(__file__).parents[2] / "samples" / "scripts"
COMMANDS = [
    ".LOGTABLE db.log",
    ".LOGON td/me,hunter2",
    ".SET name TO 'sales'",
    "DROP TABLE db.et",
    ".BEGIN IMPORT MLOAD TABLES db.&name , db.hist CHECKPOINT 5000 SESSIONS 4",
    ".LAYOUT rec",
    ".FILLER tag * CHAR(3)",
    ".FIELD id * INTEGER",
    ".FIELD amount * DECIMAL ( 12 , 2 )",
    ".FIELD note * VARCHAR(20)",
    ".DML LABEL upd DO INSERT FOR MISSING UPDATE ROWS",
    "UPDATE db.sales SET note = 'a;b' WHERE id = :id",
    "INSERT INTO db.sales VALUES (:id, :amount, :note)",
    ".DML LABEL ins",
    "INS db.hist.*",
    ".IMPORT INFILE in.dat LAYOUT rec APPLY upd APPLY ins",
    ".END MLOAD",
    ".LOGOFF",
]
FACTS = (1, [(["db.sales", "db.hist"], 4 + 8 + 22, 3, True, 5000, 4)])
WRAPPERS = {
    "bare": lambda text: text,
    "here": lambda text: (
        f"bteq <<!\nDROP TABLE x;\n.QUIT\n!\nrm in/*\nmload >log 2>&1 <<-'EOF'\n{text}\nEOF\n"
    ),
    "cat": lambda text: f"cat >job.ml <<EOF\n{text}\nEOF\nmload <job.ml\n",
    "echo": lambda text: f'echo "Delete old files"\necho "{text}" | mload\n',
    "single": lambda text: "echo '" + text.replace("'", "'\\''") + "' > job.ml\n",
    "echoes": lambda text: "".join(f'echo "{line}" >> "$JOB"\necho done\n' for line in text.splitlines()),
    "batch": lambda text: "".join(f"ECHO {line} >>job.ml\r\nREM it's\r\n" for line in text.splitlines()),
    "leading": lambda text: "".join(f">>job.ml echo({line}\r\n" for line in text.splitlines()),
}


def facts(text):
    script = parse_script(text)
    tasks = [
        (
            [name.lower() for name in t.tables],
            t.using_bytes,
            t.dml_per_row,
            t.updates,
            t.checkpoint,
            t.sessions,
        )
        for t in script.tasks
    ]
    return script.sql_statements, tasks


def task(layout=".FIELD a * INTEGER;", dml="INSERT t.*;", apply="APPLY d", before="", options=""):
    (only,) = parse_script(
        f"{before}\n.BEGIN MLOAD TABLES t {options};\n.LAYOUT l;\n{layout}\n.DML LABEL d;\n{dml}\n"
        f".IMPORT INFILE f LAYOUT l {apply};\n.END MLOAD;"
    ).tasks
    return only


@given(st.randoms(use_true_random=True), st.sampled_from(list(WRAPPERS)))
def test_case_spacing_comments_and_wrappers_change_nothing(random, wrapper):
    gaps = [" ", "\t ", "\n  ", " /* it's; /* nested */ .FIELD x * BIGINT; */ ", " -- .END MLOAD;\n"]
    text = ""
    for command in COMMANDS:
        words = [random.choice([str.upper, str.lower, str.title])(word) for word in command.split()]
        text += "".join(word + random.choice(gaps[: 2 if "LOGON" in command else 5]) for word in words)
        text += random.choice([";", ";\n", ";\r\n\r\n", "\n" if command[0] == "." else ";"])
    assert facts(WRAPPERS[wrapper](text)) == FACTS


@pytest.mark.parametrize("end", [";\n", "\n", "; "])
def test_dots_may_be_missing(end):
    commands = [
        command.lstrip(".") + (";" if "SET" in command or "LOG" in command else "") for command in COMMANDS
    ]
    assert facts(end.join(commands)) == FACTS


@given(st.sampled_from(sorted(SAMPLES.iterdir())), st.randoms(use_true_random=True))
def test_a_mangled_script_explains_each_unknown_and_shows_no_password(sample, random):
    text = sample.read_text(encoding="utf-8")
    for _ in range(random.randint(1, 6)):
        at = random.randrange(len(text) + 1)
        junk = random.choice(["", "/*", "*/", "'", '"', ";", "\n", "&T", "$X", "<<", "(", "\0", "\\"])
        text = text[:at] + junk + text[at + random.randint(0, 12) :]
    script = parse_script(text)
    assert "NotARealSecret" not in repr(script)
    for found in script.tasks:
        assert (found.using_bytes is None) == ("using_bytes" in found.unknown)
        assert (found.dml_per_row is None) == ("dml_per_row" in found.unknown)
        assert found.kind == "delete" or 0 not in (found.using_bytes, found.dml_per_row)


@pytest.mark.parametrize(
    "logon",
    [
        "td/me,hun'ter2",
        "td/me,hun/*ter2",
        'me,"hun;ter2"',
        "me,\nter2",
        "me,--ter2",
        "me,'a;.BEGIN MLOAD ter2'",
    ],
)
def test_a_password_neither_shows_nor_hides_commands(logon):
    text = ";\n".join(COMMANDS).replace("td/me,hunter2", logon)
    assert facts(text) == FACTS
    assert "ter2" not in repr(parse_script(text))


@pytest.mark.parametrize(
    ("before", "counted", "doubtful_lines"),
    [
        (".RUN FILE logon;\nDROP TABLE x;", 1, []),
        ("${LOGON}\nDROP TABLE x;", 1, []),
        (".RUN FILE logon;\n.RUN FILE cleanup;", 0, [2]),
        ("$CLEANUP;\n.LOGON td/me,pw;\n&MORE;\nDROP TABLE $T;", 1, [1, 3]),
        (".LOGON td/me,pw;\n.SET tidy TO 'DROP TABLE x';\n&tidy;", 0, [3]),
        (".LOGON td/me,pw;\n.RUN FILE report;\n.QUIT;\n.RUN FILE logon;", 0, []),
    ],
)
def test_sql_that_cannot_be_counted_gets_a_warning(before, counted, doubtful_lines):
    script = parse_script(";\n".join([before.rstrip(";"), *COMMANDS[4:]]))
    assert script.sql_statements == counted
    assert [warning.split(":")[0] for warning in script.warnings] == [f"line {n}" for n in doubtful_lines]


def test_the_vendors_layout_takes_84_bytes_a_row():
    found = task(".FILLER k 1 CHAR(1); .FIELD a * CHAR(2); .FIELD b * CHAR(2);", apply="APPLY d APPLY d")
    assert MLOAD_WORK_BYTES(1, found.using_bytes, found.dml_per_row, False) == 84


@pytest.mark.parametrize(
    ("layout", "before", "width"),
    [
        (".FIELD a * DATE;", ".DATEFORM ANSIDATE;", 10),
        (".FIELD a * CHAR(&W);", ".SET N TO 7; .SET W TO '&N.0';", 70),
        (".FILLER a * CHAR(3); .FIELD b a || 'xy' || a;", "", 8),
        (".FIE a * INT NULLIF a = &NONE; .FILL * CLOB;", "", 4),
        (".FIELD logon * INT; /* open\n.FIELD b * INT; /* shut */", "", 8),
        (".TABLE db.t;", "CREATE TABLE db.t (a INT, b CHAR(5));", 9),
        (".FIELD a * INT;\n$MORE", "", None),
        (".FIELD a * INT;\n#FIELDS#", "", None),
        (".FIELD a * INT--.FIELD b * INT; it's\n;", "", 4),
        (".FIELD a * INT\n${MORE}", "", None),
        (".FIELD a * INT; .RUN FILE more;", "", None),
        (".FIELD $column * INT;", "", None),
        (".FIELD a * CHAR(%W%);", "", None),
        (".FIELD a * CHAR(&W);", ".SET W TO 1; .ACCEPT W FROM FILE widths;", None),
        (".FIELD a * CHAR(&W);", ".SET W TO 1; .IF &X = 1 THEN; .SET W TO 2; .ENDIF;", None),
        (".FIELD a * INT; .FIELD b * CLOB;", "", None),
        (".TABLE db.t;", "", None),
        ("", "", None),
    ],
)
def test_using_bytes(layout, before, width):
    assert task(layout, before=before).using_bytes == width


def test_a_table_layout_comes_from_ddl():
    ddl = parse_ddl((SAMPLES / "orders.ddl").read_text(encoding="utf-8"))
    assert (
        task(".TABLE Orders; .FIELD more * BYTEINT;").with_layouts_from(ddl.named).using_bytes
        == 8 + 2 + 4 + 8 + 42 + 1
    )


@pytest.mark.parametrize("command", ["cat more >>job.ml", "IF 1==1 ECHO .FIELD z * INT; >>job.ml"])
def test_a_layout_partly_written_by_another_command_is_unknown(command):
    lines = [f"ECHO {line}; >>job.ml" for line in COMMANDS]
    assert parse_script("\n".join([*lines[:8], command, *lines[8:]])).tasks[0].using_bytes is None


@pytest.mark.parametrize(
    "change", [{"apply": "APPLY e"}, {"apply": ""}, {"dml": "$SQL"}, {"apply": "APPLY d $X"}]
)
def test_unknown_dml(change):
    assert (task(**change).dml_per_row, task(**change).updates) == (None, None)


@pytest.mark.parametrize(
    ("apply", "count"),
    [
        ("APPLY d WHERE a = 1 $MORE", None),
        ("$FIRST APPLY d", None),
        ("APPLY d WHERE a = $DAY AND b IN (&X, &Y) APPLY d WHERE $TEST", 2),
        *(
            (f"APPLY d WHERE a = {value}", 1)
            for value in ("$(date +%Y)", "`date +%Y`", '"$X"', "{{ x }}", "!X!", "#X#", "5 + $X")
        ),
        ("FORMAT VARTEXT $MARK APPLY d", 1),
    ],
)
def test_a_variable_is_a_value_or_may_be_more_applies(apply, count):
    assert task(apply=apply).dml_per_row == count


def test_a_mainframe_editors_line_numbers_are_passed_over():
    lines = ";\n".join(COMMANDS).replace(" CHECKPOINT", "\nCHECKPOINT").splitlines()
    assert facts("".join(f"{line:72}{number:06}00\n" for number, line in enumerate(lines))) == FACTS


def test_several_imports_count_each_row_once():
    found = task(apply="APPLY d; .IMPORT INFILE g LAYOUT l APPLY d APPLY d")
    assert found.dml_per_row == 2
    assert "give rows as their total" in found.warnings[0]


def test_a_checkpoint_in_a_variable_is_unknown_and_an_absent_one_is_not():
    assert "checkpoint" in task(options="CHECKPOINT $N").unknown
    assert not task(options="WORKTABLES db.checkpoint").unknown


def test_limits_of_a_task():
    assert not task(options=",b,c,d,e", dml="INSERT t.*;" * 100).warnings
    tables, statements = task(options=",b,c,d,e,f", dml="INSERT t.*;" * 101).warnings
    assert "6 target tables" in tables
    assert "101 DML statements" in statements


def test_a_conditional_logoff_does_not_end_the_script():
    before = ".IF &SYSRC > 0 THEN; .LOGOFF; .ENDIF; DROP TABLE x;\n"
    assert facts(before + ";\n".join(COMMANDS))[0] == 2


@pytest.mark.parametrize("mark", ["# ", "#OLD# ", "REM ECHO ", "-- "])
def test_a_commented_out_job_is_no_job(mark):
    assert not parse_script("".join(f"{mark}{command};\n" for command in COMMANDS)).tasks


def test_runaway_variables_are_refused():
    with pytest.raises(FileError, match=r"line \d+: .SET variables expand"):
        task(before=".SET A TO 'xx';\n" + ".SET A TO '&A&A';\n" * 60)


def test_a_name_that_two_branches_define_is_unknown():
    layouts = ".IF &X THEN; .LAYOUT l; .FIELD a * CHAR(900); .ELSE; .LAYOUT l; .FIELD a * CHAR(9); .ENDIF;"
    labels = ".IF &X THEN; .DML LABEL e; DELETE t; INSERT t.*; .ELSE; .DML LABEL e; INSERT t.*; .ENDIF;"
    assert task(layouts).using_bytes is None
    assert task(dml=labels, apply="APPLY e").dml_per_row is None


@pytest.mark.parametrize(
    ("options", "hidden"),
    [
        ("$OPTS", True),
        ("SESSIONS 4 ${MORE}", True),
        ("CHECKPOINT 5 $OPTS", False),
        (", $DB.u WORKTABLES $W, $X ERRORTABLES $A $B, $C $D ERRLIMIT $N", False),
    ],
)
def test_a_variable_may_hide_checkpoint(options, hidden):
    assert ("checkpoint" in task(options=options).unknown) == hidden


def test_a_variable_dateform_matters_only_to_dates():
    assert task(".FIELD a * DATE;", before=".DATEFORM $DF;").using_bytes is None
    assert task(".FIELD a * INT;", before=".DATEFORM $DF;").using_bytes == 4


def test_two_statements_on_one_line_need_no_semicolon():
    assert task(dml='UPDATE t SET "del x" = :b WHERE a = :a INSERT INTO t VALUES (:a);').dml_per_row == 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_bteq_block_may_create_the_layouts_table(order):
    job = ";\n".join([*COMMANDS[:6], ".TABLE db.t", *COMMANDS[10:]])
    blocks = ["bteq <<E\nCREATE TABLE db.t (a INT, b CHAR(10));\n.QUIT\nE", f"cat >job <<E\n{job}\nE"]
    assert parse_script("\n".join(blocks[::order])).tasks[0].using_bytes == 4 + 10
