"""Scanning a 1 GB unload file, and folders of many files."""

import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

from benchmarks.measuring import XLFUNCS, Figure, fastest, peak_megabytes, process
from xlfuncs.cli import main
from xlfuncs.systems.neoview.query import read_query, read_views

MEGABYTE = 10**6
_MANY = 1000
_ORDINARY = b"".join(b"%d|customer name|2027-01-31|%s|\n" % (n, b"x" * (n % 300)) for n in range(5000))
_ESCAPED = b"9|first line\\\nsecond \\| line|2027-01-31|C:\\\\|\n"


def unload(folder: Path) -> Iterator[Figure]:
    path = folder / "big.unl"
    scan = (*XLFUNCS, "scan", path)
    loop = (sys.executable, "-c", "import sys\nfor line in open(sys.argv[1], 'rb'): pass", path)
    for work, longest in (("180-byte rows", 0), ("with a 500 MB row", 500)):
        with path.open("wb") as file:
            while file.tell() < (1000 - longest) * MEGABYTE:
                file.write(_ORDINARY + _ESCAPED)
            file.writelines([b"1|name|2027-01-31|", *[b"x" * MEGABYTE] * longest, b"|\n"])
        ours, theirs = fastest(3, lambda: process(*scan), lambda: process(*loop))
        yield Figure(
            f"`xlfuncs scan`, 1 GB, {work}", ours, "`for line in file`", theirs, 3, peak_megabytes(*scan), 100
        )


def _load(number: int, table: str) -> str:
    return (
        f".BEGIN MLOAD TABLES {table};\n.LAYOUT l;\n.TABLE {table};\n.DML LABEL i;\nINSERT INTO {table}.*;\n"
        f".IMPORT INFILE feed{number}.txt FORMAT TEXT LAYOUT l APPLY i;\n.END MLOAD;\n"
    )


def _table(name: str) -> str:
    return f"CREATE MULTISET TABLE {name}, FALLBACK (a INTEGER, b CHAR(20)) PRIMARY INDEX (a) INDEX (b);\n"


def _view(number: int) -> str:
    return f"CREATE VIEW s.v{number} AS SELECT a, b FROM s.t{number} WHERE a > 1;\n"


def _exported(number: int) -> str:
    return (
        f'{{ TABLE "me".t{number} row size = 4 number of columns = 1 index size = 0 }}\n'
        f"{{ unload file name = t{number}.unl number of rows = 1 }}\n"
        f'create table "me".t{number} (a integer);\n'
    )


# What each of n jobs adds to a folder. Texts for one name are joined.
_ESTATES: dict[str, Callable[[int], dict[str, str]]] = {
    "scripts, each with its DDL and data": lambda n: {
        f"{n}.mld": _load(n, f"db.t{n}"),
        f"{n}.ddl": _table(f"db.t{n}"),
        f"feed{n}.txt": "one\ntwo\n",
    },
    "scripts with one file of DDL": lambda n: {
        f"{n}.mld": _load(n, f"db.t{n}"),
        "all.ddl": _table(f"db.t{n}"),
    },
    "tasks of one script, each with its DDL": lambda n: {
        "all.mld": _load(0, f"db.t{n}"),
        f"{n}.ddl": _table(f"db.t{n}"),
    },
    "scripts for one table name in many databases": lambda n: {
        f"{n}.mld": _load(n, f"db{n}.t"),
        f"{n}.ddl": _table(f"db{n}.t"),
    },
    "folders with the same names in each": lambda n: {
        f"{n}/load.mld": _load(0, "db.t"),
        f"{n}/t.ddl": _table("db.t"),
        f"{n}/feed0.txt": "one\ntwo\n",
    },
    "queries, each with its view": lambda n: {f"q{n}.sql": f"SELECT a FROM v{n};", f"v{n}.sql": _view(n)},
    "queries with one file of views": lambda n: {f"q{n}.sql": f"SELECT a FROM v{n};", "views.sql": _view(n)},
    "unload files of one dbexport": lambda n: {f"t{n}.unl": f"{n}|\n", "db.sql": _exported(n)},
}


def many_files(folder: Path) -> Iterator[Figure]:
    """Ten times the jobs, scanned and drafted in this process, so that start-up hides no growth."""
    for number, (work, files_of) in enumerate(_ESTATES.items()):
        estates = [folder / f"{number}-{jobs}" for jobs in (_MANY, _MANY // 10)]
        for estate, jobs in zip(estates, (_MANY, _MANY // 10), strict=True):
            for name, text in (file for job in range(jobs) for file in files_of(job).items()):
                (estate / name).parent.mkdir(parents=True, exist_ok=True)
                with (estate / name).open("a", encoding="utf-8") as file:
                    file.write(text)
        many, few = fastest(3, *(partial(_draft, estate) for estate in estates))
        yield Figure(f"`xlfuncs scan`, {_MANY:,} {work}", many, "A tenth as many", few, 12)


def _draft(estate: Path) -> None:
    read_query.cache_clear()
    read_views.cache_clear()
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as errors:
        if main(["scan", str(estate), "-o", f"{estate}.csv", "--force"]):
            raise RuntimeError(errors.getvalue())
