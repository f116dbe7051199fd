"""Gives each file to the vendor with the best evidence for it, and has the vendors read their files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from xlfuncs.calc.units import format_bytes
from xlfuncs.catalogue import VENDORS
from xlfuncs.errors import FileError
from xlfuncs.files.delimited import measure_file
from xlfuncs.files.stream import Progress, head, why_not_lines
from xlfuncs.files.text import SCRIPT_LIMIT
from xlfuncs.plan.scanning import Claim, Evidence, Scan, Scanned, Scanner
from xlfuncs.scan.recognise import is_oversized_code, sample_of

TITLES = {
    "ddl": "DDL of unknown dialect",
    "sql": "SQL",
    "views": "view definitions",
    "data": "delimited data",
    "unknown": "not recognised",
    "unreadable": "not read",
}


def survey(files: Sequence[tuple[Path, bool]], encoding: str | None, report: Progress) -> Scan:
    """A file that was named itself must be readable; one found in a folder only gets a warning."""
    return _Survey(files, Scan(encoding, report)).run()


def title_of(file: Scanned) -> str:
    return file.owner.titles[file.kind] if file.owner else TITLES[file.kind]


class _Survey:
    def __init__(self, files: Sequence[tuple[Path, bool]], scan: Scan) -> None:
        self._scan, self._named = scan, dict(files)
        self._scanners: list[Scanner] = [vendor.scanner(scan) for vendor in VENDORS if vendor.scanner]
        self._claims: dict[Scanned, dict[Scanner, Claim]] = {}
        self._problems: list[str] = []

    def run(self) -> Scan:
        files = [Scanned(path, "") for path in self._named]
        self._read_each(files, self._recognise)
        for file, claims in self._claims.items():
            self._choose(file, claims)
        self._scan.files = files
        for scanner in self._scanners:
            for kind, read in scanner.readers().items():
                self._read_each([file for file in files if file.owner is scanner and file.kind == kind], read)
        for kind, read in {"data": self._data, "unknown": self._unknown}.items():
            self._read_each([file for file in files if not file.owner and file.kind == kind], read)
        if self._problems:
            raise FileError(*self._problems)
        return self._scan

    def _read_each(self, files: Sequence[Scanned], read: Callable[[Scanned], None]) -> None:
        for done, file in enumerate(files):
            self._scan.report(f"Reading {file.path.name}", done, len(files))
            try:
                read(file)
            except FileError as error:
                file.kind, file.owner, file.facts = "unreadable", None, {}
                file.warnings = list(error.problems)
                self._problems += error.problems if self._named[file.path] else ()

    def _recognise(self, file: Scanned) -> None:
        sample = sample_of(file.path, self._scan.encoding)
        file.kind = sample.kind
        claims = {scanner: claim for scanner in self._scanners if (claim := scanner.recognise(sample))}
        sure = [scanner for scanner, claim in claims.items() if claim.evidence >= Evidence.DIALECT]
        if not sure and is_oversized_code(sample):
            limit = format_bytes(SCRIPT_LIMIT)
            raise FileError(f"{file.path}: is over the limit of {limit} for this kind of file")
        self._scan.owners.setdefault(file.path.parent, set()).update(sure)
        self._claims[file] = claims

    def _choose(self, file: Scanned, claims: dict[Scanner, Claim]) -> None:
        if claims:
            neighbours = self._scan.owners[file.path.parent]
            file.owner = max(claims, key=lambda scanner: (claims[scanner].evidence, scanner in neighbours))
            file.kind, file.evidence = claims[file.owner]

    def _data(self, file: Scanned) -> None:
        file.facts = measure_file(file.path, self._scan.report)._asdict()
        file.warnings.append("no script here imports it by name; if a job loads it, name it under data")

    def _unknown(self, file: Scanned) -> None:
        reason = why_not_lines(head(file.path)) or "holds no load script, DDL, query or delimited data"
        file.warnings.append(f"the file {reason}")
