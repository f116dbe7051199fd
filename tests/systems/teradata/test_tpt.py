import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.systems.teradata.scripts import INSERT, TEMPLATE_JOB, UPDATE, USING_BYTES, tpt, variables
from xlfuncs import FileError
from xlfuncs.systems.teradata.ddl.catalogue import parse_ddl
from xlfuncs.systems.teradata.scripts.script import parse_script
from xlfuncs.systems.teradata.scripts.tpt.syntax import job_variables

UPSERT = f"('{UPDATE}', '{INSERT}') INSERT FOR MISSING UPDATE ROWS"


def task(text, given=""):
    (only,) = parse_script(text, job_variables(given)).tasks
    return only


@pytest.mark.parametrize(
    ("kind", "system"),
    [("UPDATE", "multiload"), ("LOAD", "fastload"), ("STREAM", "tpump"), ("INSERTER", "tpump")],
)
@pytest.mark.parametrize(
    "wrap", ["{}", "cat > job <<EOF\n{}EOF\ntbuild -f job\n", "USING CHARACTER SET UTF8 {}"]
)
def test_each_operator_is_its_utility(kind, system, wrap):
    found = task(wrap.format(tpt(kind=kind)).lower())
    assert (found.system, found.tables, found.using_bytes, found.dml_per_row) == (
        system,
        ["db.t"],
        USING_BYTES,
        1,
    )


@pytest.mark.parametrize(
    ("apply", "count", "updates"),
    [
        (UPSERT, 2, True),
        (f"'{INSERT}' IGNORE DUPLICATE INSERT ROWS, ('{INSERT}')", 2, False),
        (
            f"CASE WHEN (a = 'DELETE x') THEN {UPSERT} WHEN b = 'I' THEN '{INSERT}' ELSE '{INSERT}' END",
            2,
            True,
        ),
        (f"CASE WHEN (a = 1) THEN '{INSERT}' END, '{INSERT}'", 2, False),
        ("('INSERT INTO ' || @Unset || ' VALUES (:a, ''UPDATE x'') /* DELETE y */ -- UPD z')", 1, False),
        ("$INSERT 'db.t', $INSERT 'db.u'", 2, False),
        ("@Statement", None, None),
        (f"'{INSERT}', @More", None, None),
    ],
)
def test_statements_for_a_row(apply, count, updates):
    assert (task(tpt(apply)).dml_per_row, task(tpt(apply)).updates) == (count, updates)


@pytest.mark.parametrize(
    ("using", "schema", "width"),
    [
        (
            "",
            "DESCRIPTION 'a (b)' (a INTDATE, b ANSIDATE, c VARDATE(10) FORMATIN 'Y' FORMATOUT 'Y')",
            4 + 10 + 12,
        ),
        ("", '("a b" DECIMAL(12, 2), /* x INT, */ c TIMESTAMP(0) -- it\'s, last\n)', 8 + 19),
        ("", "(a INTEGER,\nrem CHAR(@Width))", 4 + 7),
        ("UTF8", "(a VARCHAR(10))", 12),
        ("UTF8", "ADJUST UNICODE (a VARCHAR(10), b CHAR(2), c INTEGER)", 32 + 6 + 4),
        ("'UTF16'", "ADJUST UNICODE (a VARCHAR(10))", 22),
        ("@Unset", "ADJUST UNICODE (a VARCHAR(10))", None),
        ("", "(a INTEGER, b CLOB(100) AS DEFERRED BY NAME)", None),
        ("", "(a INTEGER, $MORE)", None),
        ("", "FROM SELECT 'SELECT * FROM t'", None),
    ],
)
def test_schemas(using, schema, width):
    header = f"USING CHARACTER SET {using}\n" if using else ""
    assert task(header + tpt(schema=schema), "Width = 7").using_bytes == width


@pytest.mark.parametrize(("select", "width"), [("b", 22), ("b, a", USING_BYTES), ("a, 'x' AS c", None)])
def test_select_chooses_the_fields(select, width):
    assert task(tpt(select=select)).using_bytes == width


@pytest.mark.parametrize("schema", ["FROM TABLE 'db.t'", "'db.t'", "@Table"])
def test_a_generated_schema_needs_the_ddl(schema):
    ddl = parse_ddl("CT db.t (a INT, b CHAR(5));")
    binary = task(tpt(schema=schema).replace("Delimited", "Formatted"), "Table = 'db.t'")
    assert (binary.using_bytes, binary.with_layouts_from(ddl.named).using_bytes) == (None, 9)
    assert task(tpt(schema=schema), "Table = 'db.t'").with_layouts_from(ddl.named).using_bytes is None


def test_data_settles_a_generated_delimited_schema(sized):
    job = TEMPLATE_JOB.replace("$FILE_READER(s)", "$FILE_READER ATTR (SkipRows = 1, TextDelimiterHex = '09')")
    found = sized(
        script=job, variables=variables(), ddl="CT db.t (a INT, b CHAR(5));", data="a\tb\n12\txyz\n"
    )
    assert (found.job.inputs["rows"], found.job.inputs["using_bytes"]) == (1, 2 + 3 + 2 * 2)


@pytest.mark.parametrize(
    ("attributes", "given", "target"),
    [
        ("", "", "set.t"),
        ("", "TargetTable='file.t'", "file.t"),
        ("", "targettable = t, TargetWorkingDatabase = 'db',", "db.t"),
        ("", "TargetTable = 'file.t'\nUpdateTargetTable = 'own.t'", "own.t"),
        (
            "ATTR (TargetTable = @Db || '.t')",
            "/* Db = 'x' */ Db = 'apply'\nUpdateTargetTable = 'own.t'",
            "apply.t",
        ),
    ],
)
def test_where_a_template_takes_its_target_from(attributes, given, target):
    job = TEMPLATE_JOB.replace("$UPDATE", f"$UPDATE() [1] {attributes}").replace(
        "  APPLY", "SET TargetTable = 'set.t' APPLY"
    )
    assert task(job, given).targets == [target]


def test_a_ddl_step_creates_and_empties_the_target():
    sql = "('DROP TABLE ' || @T || ';'), ('CT ' || @T || ' (a INT, b INT) INDEX (b);')"
    step = f"STEP d (APPLY {sql} TO OPERATOR ($DDL););"
    found = task(tpt(before=f"SET T = 'db.t'; {step}"))
    assert (found.replaces, found.created[0].nusis) == (True, 1)


def test_steps_run_in_order_and_the_applies_of_one_step_together():
    load = "APPLY $INSERT TO OPERATOR (w)"
    source = "SELECT * FROM OPERATOR (r)"
    tasks = parse_script(tpt(before=f"STEP x ({load}, {load} {source} UNION ALL {source};);")).tasks
    assert [(found.step, len(found.imports)) for found in tasks] == [(1, 2), (1, 2), (2, 1)]


def test_a_delete_task_reads_nothing():
    found = task(tpt("'DELETE FROM db.t WHERE a < 5;'", writer=", DeleteTask = 'Yes'"))
    assert (found.kind, found.using_bytes, found.imports) == ("delete", 0, [])


def test_stream_attributes():
    found = task(tpt(kind="STREAM", writer=", INTEGER Pack = 50, Robust = 'No'"))
    assert (found.pack, found.robust) == (50, False)
    assert "pack" in task(tpt(kind="STREAM", writer=", Pack = @Unset")).unknown


def test_a_name_may_hold_a_shell_variable():
    assert task(tpt("'INSERT INTO $(DB).t (a) VALUES (:a)'", "STREAM")).tables == ["$(DB).t"]


def test_an_operator_from_another_file_is_not_passed_over():
    script = parse_script(tpt().replace("(w[2])", "(included)"))
    assert (script.tasks, "is not sized" in script.warnings[0]) == ([], True)


@pytest.mark.parametrize(
    "given",
    [
        "TargetTable = 'db.t\nUserPassword = hunter2\nX = 'y'",
        "TargetTable = 'db.t\nUserPassword = 'hunter2'\nX = 'y'",
        "MyPwd = 'hunter2', TargetTable = @MyPwd",
        "TargetTable =\nTargetUserPassword = 'a''hunter2'",
    ],
)
def test_no_password_reaches_a_fact(given):
    assert "hunter2" not in repr(parse_script(TEMPLATE_JOB, job_variables(given)))


@given(st.randoms(use_true_random=True))
def test_a_mangled_job_explains_each_unknown(random):
    text = tpt(UPSERT, before="SET x = 'y' STEP d (APPLY 'DROP TABLE db.t;' TO OPERATOR ($DDL););")
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(text) + 1)
        junk = random.choice(["", "/*", "'", '"', ";", ",", "@x", "||", "(", ")", "=", " APPLY "])
        text = text[:at] + junk + text[at + random.randint(0, 12) :]
    for found in parse_script(text).tasks:
        assert (found.using_bytes is None) == ("using_bytes" in found.unknown)
        assert (found.dml_per_row is None) == ("dml_per_row" in found.unknown)


def test_runaway_variables_are_refused():
    with pytest.raises(FileError, match=r"line \d+: variables expand"):
        parse_script(tpt(before="SET a = 'xx' " + "SET a = @a || @a " * 60))


@pytest.mark.parametrize("kind", ["LOAD STANDALONE", "UPDATE STANDALONE", "LOAD"])
def test_an_apply_with_no_statement_and_no_source_loads_nothing(kind):
    script = parse_script(tpt("", kind).replace("SELECT * FROM OPERATOR (r)", ""))
    assert (script.tasks, script.warnings) == ([], [])


def test_a_job_inside_a_program_is_not_said_to_load_nothing(cli, tmp_path, write):
    write({"make_job.py": f'run("""\n{tpt()}""")\n'})
    shown = " ".join(cli("scan", tmp_path).out.split())
    assert "its DEFINE JOB cannot be read" in shown
    assert "a script with no load that we can read (1)" in shown


def test_a_second_job_in_one_file_is_not_dropped_in_silence():
    script = parse_script(tpt() + "\n" + tpt())
    assert len(script.tasks) == 1
    assert ["a further DEFINE JOB is not read" in warning for warning in script.warnings] == [True]
