"""Neoview's part in a scan: extract queries, with the views that they use."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar

from xlfuncs.errors import FileError, SizingError
from xlfuncs.files.text import read_text
from xlfuncs.plan.scanning import Claim, Evidence, FoundJob, Sample, Scan, Scanned, Scanner, the_one_for
from xlfuncs.systems.neoview.query import SQL_LIMIT, Query, Unreadable, read_query


class NeoviewScanner(Scanner):
    titles: ClassVar = {"sql": "extract query", "views": "view definitions"}

    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._views: dict[Path, str] = {}

    def recognise(self, sample: Sample) -> Claim | None:
        return Claim(sample.kind, Evidence.NONE) if sample.kind in self.titles else None

    def readers(self) -> Mapping[str, Callable[[Scanned], None]]:
        return {"views": self._view_definitions, "sql": self._query}

    def _view_definitions(self, file: Scanned) -> None:
        views = read_text(file.path, self.scan.encoding, SQL_LIMIT)
        if _readable(file, "SELECT 1", views):
            self._views[file.path] = views

    def _query(self, file: Scanned) -> None:
        sql = read_text(file.path, self.scan.encoding, SQL_LIMIT)
        if not (query := _readable(file, sql, "")):
            return
        job = FoundJob("neoview_extract", {"sql": file.path}, ["partitions"], {"partitioning_table": ""})
        job.advice = "It is serial until you give partitioning_table."
        tried = {path: _readable(file, sql, views) for path, views in self._views.items()}
        if views := the_one_for(
            file.path, [path for path, read in tried.items() if not read or read.uses_view]
        ):
            job.files["views"], query = views, tried[views] or query
        file.facts["tables"] = [".".join(name) for name in dict.fromkeys(query.tables + query.view_tables)]
        file.facts["constructs"] = list(query.constructs)
        self.scan.jobs.append(job)


def _readable(file: Scanned, sql: str, views: str) -> Query | None:
    try:
        return read_query(sql, views)
    except SizingError as error:
        raise FileError(f"{file.path}: {error}") from None
    except Unreadable as error:
        file.warnings.append(str(error))
        return None
