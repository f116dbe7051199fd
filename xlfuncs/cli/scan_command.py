"""`xlfuncs scan`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from xlfuncs.cli.options import add_inputs, add_json, add_output
from xlfuncs.cli.terminal import print_json, print_paragraph, progress_bar, visible
from xlfuncs.errors import FileError
from xlfuncs.files.output import refuse_to_replace, replacing
from xlfuncs.files.paths import expand
from xlfuncs.scan.draft import write_draft
from xlfuncs.scan.survey import Scanned, Survey

_TITLES = {
    "multiload": "MultiLoad script",
    "ddl": "Teradata DDL",
    "sql": "extract query",
    "views": "view definitions",
    "unload": "Informix unload file",
    "vartext": "MultiLoad VARTEXT data",
    "input": "MultiLoad input",
    "data": "delimited data",
    "unknown": "not recognised",
    "unreadable": "not read",
}
_OPTIONAL = ("checkpoint", "sessions", "fallback", "journal")


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser, "scripts, DDL, data files and SQL, or folders to search for them")
    add_output(parser, "jobs.csv", required=False)
    add_json(parser)


def run(args: Namespace) -> int:
    if not (files := expand(args.paths, recursive=True)):
        raise FileError(f"{args.paths[0]}: holds no files")
    if args.output:
        if args.output.suffix.lower() != ".csv":
            raise FileError(f"{args.output}: the drafted job list must be a .csv file")
        refuse_to_replace(args.output, force=args.force)
    with progress_bar() as report:
        survey = Survey(files, args.encoding, report)
    if args.json:
        entries = [
            {"path": file.path.as_posix(), "kind": file.kind, **file.facts, "warnings": file.warnings}
            for file in survey.files
        ]
        print_json({"files": entries})
    else:
        for file in survey.files:
            _print_file(file)
    if args.output:
        _write(survey, args)
    return 0


def _write(survey: Survey, args: Namespace) -> None:
    if not survey.jobs:
        raise FileError(f"{args.output}: not written, as no file is a MultiLoad script, unload file or query")
    if args.output.resolve() in {path.resolve() for job in survey.jobs for path in job.files.values()}:
        raise FileError(f"{args.output}: not written, as a job reads that file; give another name")
    with replacing(args.output, force=args.force) as scratch:
        write_draft(survey.jobs, scratch, args.output.resolve().parent)
    jobs = f"{len(survey.jobs)} job{'s' * (len(survey.jobs) != 1)}"
    print(visible(f"Wrote {jobs} to {args.output}. Each note names what to fill in."), file=sys.stderr)


def _print_file(file: Scanned) -> None:
    print(visible(f"{file.path.as_posix()}: {_TITLES[file.kind]}"))
    facts = dict(file.facts)
    for number, task in enumerate(facts.pop("tasks", ()), 1):
        print_paragraph(f"task {number}, line {task['line']}: {task['kind']}", "  ")
        _print_facts(task, "    ", task["lines"])
    for table in facts.pop("tables") if file.kind == "ddl" else ():
        print_paragraph(f"table {table['name']}, line {table['line']}", "  ")
        _print_facts(table, "    ", {})
    _print_facts(facts, "  ", {})
    for warning in file.warnings:
        print_paragraph(warning, "  warning: ")


def _print_facts(facts: Mapping[str, Any], indent: str, lines: Mapping[str, int]) -> None:
    for name, value in facts.items():
        if name not in ("kind", "name", "line", "lines"):
            unstated = value is None and name in _OPTIONAL and name not in lines
            place = f" (line {lines[name]})" if name in lines else ""
            print_paragraph(f"{name}: {'not stated' if unstated else _shown(value)}{place}", indent)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.2f}".rstrip("0").rstrip(".")
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return "unknown" if value is None else str(value)
