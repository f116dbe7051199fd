import json

import pytest


@pytest.mark.parametrize(
    ("job", "capacity", "code", "figure"),
    [
        # One block of 2 addresses and no object, in a store that is 100 addresses below its buffer.
        (
            "objects,records_per_commit,threads\nj,cold,c,0,1,1",
            "1999900,",
            "cold-new-stores",
            "add 102 addresses",
        ),
        (
            "objects,records_per_commit,threads\nj,cold,c,0,1,1",
            "9000000,400000",
            "cold-small-buffer",
            "600,000",
        ),
        (
            "mode,partitions,outputs\nj,neoview_extract,c,serial,64,3",
            "9,",
            "neoview-serial",
            "64 Extractors and 67",
        ),
        # A row of 136 KiB and a byte is 5 pieces of 36 KiB, for each of 2 readers.
        (
            "row_bytes,lob_bytes,data_files,cpu_vps\nj,informix,c,0,9,2,4",
            "9,",
            "informix-not-staged",
            "368.6 KB",
        ),
        (
            "row_bytes,lob_bytes,data_files,cpu_vps\nj,informix,c,0,500000,2,4",
            "9,",
            "informix-loose-estimate",
            "278.5 KB",
        ),
    ],
)
def test_advice_gives_the_figure(cli, tmp_path, job, capacity, code, figure):
    (tmp_path / "jobs.csv").write_text(f"job,system,container,{job}\n", encoding="utf-8")
    (tmp_path / "free.csv").write_text(f"container,free,reserve\nc,{capacity}\n", encoding="utf-8")
    (tmp_path / "settings.csv").write_text("setting,value\nheadroom,0\n", encoding="utf-8")
    findings = json.loads(cli("size", tmp_path, "--json").out)["findings"]
    assert figure in next(finding["message"] for finding in findings if finding["code"] == code)
