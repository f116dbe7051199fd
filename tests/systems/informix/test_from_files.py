import json
import shutil
from pathlib import Path

import pytest

DBEXPORT = Path(__file__).parents[2] / "samples" / "dbexport"
SCANS = """
{ TABLE "keeper".scan row size = 60 number of columns = 2 index size =
              9 }

{ unload file name = scan_00101.unl number of rows = 3 }

create table "keeper".scan ( id serial, picture byte in blobs );
"""


@pytest.fixture
def size(cli, tmp_path):
    shutil.copytree(DBEXPORT, tmp_path, dirs_exist_ok=True)
    with (tmp_path / "zoo.sql").open("a", encoding="utf-8") as schema:
        schema.write(SCANS)
    (tmp_path / "scan_00101.unl").write_bytes(b"1|ff|\n2|" + b"f" * 199_997 + b"|\n")
    (tmp_path / "fines.unl").write_bytes(b"")

    def run(ddl, table, data):
        text = "job,system,data_files,cpu_vps,kept_row_bytes,ddl,table,data\nj,informix,1,1,10,"
        text += f"{ddl},{table},{data}\n"
        (tmp_path / "jobs.csv").write_text(text, encoding="utf-8")
        outcome = cli("size", tmp_path / "jobs.csv", "--json")
        return outcome.err if outcome.status else json.loads(outcome.out)

    return run


@pytest.mark.parametrize(
    ("cells", "temporary", "kept"),
    [
        (("zoo.sql", "ANIMAL", ""), 0, 20),
        (("zoo.sql", "", "anima00100.unl"), 0, 20),
        # 200,000 bytes are 6 pieces of 34 KiB, each in 36 KiB.
        (("zoo.sql", "", "scan_00101.unl"), 60 + 6 * 36 * 1024, 20),
        (("", "", "fines.unl"), 0, 0),
    ],
)
def test_a_job_from_its_files(size, cells, temporary, kept):
    (job,) = size(*cells)["jobs"]
    assert (job["temporary"], job["kept"]) == (temporary, kept)


def test_an_unload_shorter_than_its_schema_says_gets_a_finding(size):
    assert "2 rows, where the schema says 3" in str(size("zoo.sql", "scan", "scan_00101.unl")["findings"])


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (("zoo.sql", "scan", ""), "type lob_bytes"),
        (("zoo.sql", "", ""), "one of the 2 tables"),
        (("zoo.sql", "animals", ""), "did you mean animal?"),
        (("", "animal", "anima00100.unl"), "needs ddl"),
        (("anima00100.unl", "", ""), "dbexport or dbschema"),
    ],
)
def test_what_the_files_do_not_settle_is_refused(size, cells, cause):
    assert cause in size(*cells)
