import pytest

from xlfuncs.systems.teradata.scripts.script import parse_script

HEAD = ".BEGIN MLOAD TABLES t;\n.LAYOUT l;\n.FIELD k * CHAR(2);"
TAIL = ".DML LABEL i;\nINSERT t.*;\n.IMPORT INFILE x LAYOUT l APPLY i;\n.END MLOAD;"
JOB = f"{HEAD}\n{TAIL}"
FIELD = 'echo ".FIELD m * CHAR(300);"'


def widths(text):
    return [task.using_bytes for task in parse_script(text).tasks]


@pytest.mark.parametrize(
    ("between", "width"),
    [
        (f"while [ $i -le 40 ]; do\n{FIELD} >> j\ndone", None),
        (f"for c in a b\ndo {FIELD} >> j; done", None),
        (f"for c in a b; do {FIELD}; done >> j", None),
        (f"if [ $A = 1 ]; then\n{FIELD} >> j\nelse\n{FIELD} >> j\nfi", None),
        (f"[ $A = 1 ] && {{\n{FIELD} >> j\n}}", None),
        (f"case $A in\na)\n{FIELD} >> j\n;;\nesac", None),
        ("add_fields", None),
        ("add_fields >> log", None),
        (f"{FIELD} >> j; add_fields", None),
        (f"{FIELD} >> ./j", None),
        ('echo ".FIELD col$i * CHAR(300);" >> j', None),
        (f"{FIELD} | tee -a j", 2 + 300),
        (f"{FIELD} | tee -a j > /dev/null", 2 + 300),
        (f"{FIELD} | tee -a log >> j 2>&1", 2 + 300),
        ('if [ $? -ne 0 ]; then\necho "failed"\nexit 1\nfi\nN=2 # then; more\ndate >> log', 2),
    ],
)
def test_commands_between_the_pieces_of_a_layout(between, width):
    assert widths(f"#!/bin/sh\ncat > j <<E\n{HEAD}\nE\n{between}\ncat >> j <<E\n{TAIL}\nE") == [width]


@pytest.mark.parametrize("between", ["add_fields", "awk '{print $1}' columns", "cat fields"])
def test_a_command_that_shares_standard_output(between):
    assert widths(f"{{\ncat <<E\n{HEAD}\nE\n{between}\ncat <<E\n{TAIL}\nE\n}} | mload") == [None]


@pytest.mark.parametrize("body", ["{}", "(\n{}\n)"])
def test_a_batch_loop(body):
    lines = [f"ECHO {line} >>j" for line in JOB.splitlines()]
    lines.insert(3, "FOR %%c IN (a b) DO " + body.format("ECHO .FIELD m * CHAR(9); >>j"))
    assert widths("\n".join(lines)) == [None]


def test_a_loop_may_add_applies_after_a_condition():
    head = JOB.partition(" APPLY")[0]
    loop = 'for c in a b; do echo "APPLY i WHERE k = 2" >> j; done'
    script = f'cat > j <<E\n{head} APPLY i WHERE k = 1\nE\n{loop}\necho "; .END MLOAD;" >> j'
    assert parse_script(script).tasks[0].dml_per_row is None


def test_a_whole_task_may_stand_in_a_loop():
    echoes = "".join(f'echo "{line}" >> j\n' for line in JOB.splitlines())
    assert widths(f"for f in a b; do\n{echoes}mload < j\ndone") == [2]


@pytest.mark.parametrize(
    ("start", "end"), [(": <<'OFF'", "OFF"), ("<<OFF", "OFF"), ("cat <<OFF >/dev/null", "OFF"), (": '", "'")]
)
def test_a_block_fed_to_nothing_is_no_job(start, end):
    job = f"mload <<E\n{JOB}\nE"
    assert widths(f"{start}\n{job}\n{end}") == []
    assert widths(f"{start}\n{job}\n{end}\n{job}") == [2]


@pytest.mark.parametrize(
    "text",
    [
        f"//J JOB (X),'ME'\n//* it's nightly\n//SYSIN DD *\n{JOB}\n/*\n//\n",
        f"/*.LOGTABLE x;\n{JOB}*/\n{JOB}",
        f"{HEAD}\n/*.FIELD x * CHAR(9);*/\n{TAIL}",
        f"/* loads /in/*.txt */\n{JOB}",
        JOB.replace("INFILE x", "INFILE /in/*_a.txt") + " /* done */",
        JOB.replace("INFILE x", "INFILE in--x.txt"),
        JOB.replace("CHAR(2)", "SMALLINT/*the key*/"),
    ],
)
def test_comments_and_what_only_looks_like_one(text):
    assert widths(text) == [2]
    assert not parse_script(text).warnings
