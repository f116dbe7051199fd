"""`xlfuncs build`"""

from argparse import ArgumentParser, Namespace

from xlfuncs.cli.options import add_inputs, add_output, add_udf
from xlfuncs.cli.size_command import print_containers
from xlfuncs.cli.terminal import complain, progress_bar, visible
from xlfuncs.joblist.whole_plan import read_paths
from xlfuncs.plan.findings.usage import count_actions
from xlfuncs.plan.sizing import size_plan
from xlfuncs.workbook.writing import write_sheets


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser, "job lists, capacity and settings, as CSV files or workbooks")
    add_output(parser, "OUT.xlsx")
    add_udf(parser)


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        plan = read_paths(args.paths, args.encoding, progress, args.output)
    complain("warning", *plan.warnings)
    sizing = size_plan(plan)
    with progress_bar() as progress:
        write_sheets(sizing, args.output, force=args.force, udf=args.udf, progress=progress)
    print_containers(sizing, str(plan.settings["currency"]))
    if to_do := count_actions(sizing.findings):
        print(f"\nThings to do, on the Findings sheet: {to_do:,}")
    print(f"\nWrote {visible(str(args.output))}")
    return 0
