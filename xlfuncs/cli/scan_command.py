"""`xlfuncs scan`"""

import sys
from argparse import ArgumentParser, Namespace

from xlfuncs.cli.options import add_inputs, add_json, add_output
from xlfuncs.cli.terminal import print_json, print_paragraph, progress_bar, visible
from xlfuncs.errors import FileError
from xlfuncs.files.output import refuse_to_replace, replacing
from xlfuncs.files.paths import expand
from xlfuncs.plan.scanning import Scan, Scanned, Section
from xlfuncs.scan.draft import write_draft
from xlfuncs.scan.survey import survey, title_of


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
        scan = survey(files, args.encoding, report)
    if args.json:
        entries = [
            {"path": file.path.as_posix(), "kind": file.kind, **file.facts, "warnings": file.warnings}
            for file in scan.files
        ]
        print_json({"files": entries})
    else:
        for file in scan.files:
            _print_file(file)
    if args.output:
        _write(scan, args)
    return 0


def _write(scan: Scan, args: Namespace) -> None:
    if not scan.jobs:
        raise FileError(f"{args.output}: not written, as no file is a load script, unload file or query")
    if args.output.resolve() in {path.resolve() for job in scan.jobs for path in job.files.values()}:
        raise FileError(f"{args.output}: not written, as a job reads that file; give another name")
    with replacing(args.output, force=args.force) as scratch:
        write_draft(scan.jobs, scratch, args.output.resolve().parent)
    jobs = f"{len(scan.jobs)} job{'s' * (len(scan.jobs) != 1)}"
    print(visible(f"Wrote {jobs} to {args.output}. Each note names what to fill in."), file=sys.stderr)


def _print_file(file: Scanned) -> None:
    print(visible(f"{file.path.as_posix()}: {title_of(file)}"))
    for heading, facts, lines in file.owner.sections(file) if file.owner else [Section("", file.facts)]:
        if heading:
            print_paragraph(heading, "  ")
        for name, value in facts.items():
            place = f" (line {lines[name]})" if name in lines else ""
            print_paragraph(f"{name}: {_shown(value)}{place}", "    " if heading else "  ")
    for warning in file.warnings:
        print_paragraph(warning, "  warning: ")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.2f}".rstrip("0").rstrip(".")
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    return "unknown" if value is None else str(value)
