"""Informix's part in a scan: unload files."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from xlfuncs.files.delimited import measure_file, whole_records
from xlfuncs.files.stream import why_not_lines
from xlfuncs.plan.scanning import Claim, Evidence, FoundJob, Sample, Scanned, Scanner
from xlfuncs.systems.informix.unload import named_unload, unload_warnings


class InformixScanner(Scanner):
    titles: ClassVar = {"unload": "Informix unload file"}

    def recognise(self, sample: Sample) -> Claim | None:
        if sample.kind not in ("data", "unknown"):
            return None
        records = whole_records(sample.start)
        closed = all(record.endswith(b"|") for record in records) if records else b"|" in sample.start
        if (records and closed) or (
            not why_not_lines(sample.start) and (closed or named_unload(sample.path))
        ):
            return Claim("unload", Evidence.SHAPE)
        return None

    def readers(self) -> Mapping[str, Callable[[Scanned], None]]:
        return {"unload": self._unload}

    def _unload(self, file: Scanned) -> None:
        # Another loader's input with a closing | looks just like an unload file.
        rivals = [] if named_unload(file.path) else [m for m in self.scan.missing if m.delimiter == "|"]
        if any(rival.may_name(file.path.name) for rival in rivals):
            file.kind, file.owner = "data", None
            return
        file.facts = measure_file(file.path, self.scan.report)._asdict()
        file.warnings += unload_warnings(file.path)
        job = FoundJob("informix", {"data": file.path}, ["data_files", "cpu_vps"])
        if rivals:
            doubt = f"may be the input of {rivals[0].script.name}, and not an Informix unload file"
            file.warnings.append(f"it {doubt}")
            job.advice = f"Its data {doubt}."
        self.scan.jobs.append(job)
