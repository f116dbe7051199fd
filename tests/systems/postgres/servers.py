"""The real servers that .ci/postgres starts, driven through psql."""

import os
import re
import subprocess
from functools import cached_property
from pathlib import Path

ENVIRONMENT = os.environ | {"PGCLIENTENCODING": "UTF8", "PGUSER": "xlfuncs", "PGDATABASE": "postgres"}


class Server:
    """`folder` has its socket, its log and a link to its programs."""

    def __init__(self, name):
        self.folder = Path(os.environ["XLFUNCS_POSTGRES"]) / name

    def run(self, program, *arguments, text=None):
        command = [self.folder / "bin" / program, "--host", self.folder, *arguments]
        done = subprocess.run(command, input=text, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout.strip()

    def sql(self, text, database="postgres"):
        return self.run("psql", "-XqAt", "--set", "ON_ERROR_STOP=1", database, text=text)

    @cached_property
    def version(self):
        return int(self.sql("SHOW server_version_num")) // 10_000

    def written(self, text, database="postgres"):
        """The bytes of WAL and of temporary files that this SQL writes."""
        log = self.folder / "log"
        logged = log.stat().st_size
        start = self.sql("SELECT pg_current_wal_insert_lsn()")
        self.sql(text, database)
        wal = int(self.sql(f"SELECT pg_current_wal_insert_lsn() - '{start}'"))
        return wal, sum(map(int, re.findall(rb"temporary file: .*, size (\d+)", log.read_bytes()[logged:])))

    def sizes(self, table, database="postgres"):
        answer = self.sql(f"SELECT pg_table_size('{table}'), pg_indexes_size('{table}')", database)
        return dict(zip(("table", "indexes"), map(int, answer.split("|")), strict=True))


SERVERS = ("15", "newest")
