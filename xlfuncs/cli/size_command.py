"""`xlfuncs size`"""

from argparse import ArgumentParser, Namespace

from xlfuncs.calc.units import Unit, format_amount
from xlfuncs.cli.options import add_inputs, add_json
from xlfuncs.cli.terminal import complain, print_json, print_paragraph, print_table, progress_bar, visible
from xlfuncs.joblist.whole_plan import read_paths
from xlfuncs.plan.findings.usage import HEADINGS
from xlfuncs.plan.outlook import FITS, SHORT_LATER, SHORT_NOW, UNKNOWN
from xlfuncs.plan.results import SizedContainer, Sizing
from xlfuncs.plan.sizing import size_plan

DOES_NOT_FIT = 1
_URGENCY = [SHORT_NOW, SHORT_LATER, UNKNOWN, FITS]


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser, "job lists, capacity and settings, as CSV files or workbooks")
    add_json(parser)
    parser.add_argument("--check", action="store_true", help="exit with 1 unless every container fits")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        plan = read_paths(args.paths, args.encoding, progress)
    complain("warning", *plan.warnings)
    sizing = size_plan(plan)
    if args.json:
        print_json(sizing.as_dict())
    else:
        print_containers(sizing, str(plan.settings["currency"]))
        _print_findings(sizing)
        _print_jobs(sizing)
    return DOES_NOT_FIT if args.check and not sizing.fits else 0


def print_containers(sizing: Sizing, currency: str) -> None:
    def cells(sized: SizedContainer) -> list[str]:
        amounts = (_amount(amount, sized.unit) for amount in (sized.need, sized.usable, sized.shortfall))
        cost = "-" if sized.cost is None else f"{sized.cost:,.2f}"
        return [sized.container, sized.verdict, str(sized.runs_out or "-"), *amounts, cost]

    figures = ["Need", "Usable", "Shortfall", f"{currency or 'Cost'} a month"]
    ordered = sorted(
        sizing.containers, key=lambda sized: (_URGENCY.index(sized.verdict), str(sized.runs_out))
    )
    print_table(["Container", "Verdict", "Runs out", *figures], [cells(sized) for sized in ordered], figures)


def _print_findings(sizing: Sizing) -> None:
    for level, heading in HEADINGS.items():
        findings = [finding for finding in sizing.findings if finding.level == level]
        if findings:
            print(f"\n{heading}")
        for finding in findings:
            print_paragraph(finding.message, "- ")
            if finding.command:
                print(f"    {visible(finding.command)}")


def _print_jobs(sizing: Sizing) -> None:
    print()
    rows = [
        [
            *(job.job, job.system, job.container, str(job.wave)),
            *(_amount(job.temporary, job.unit), _amount(job.kept, job.unit)),
        ]
        for job in sizing.jobs
    ]
    figures = ["Wave", "Temporary", "Kept each run"]
    print_table(["Job", "System", "Container", *figures], rows, figures)


def _amount(amount: int | None, unit: str) -> str:
    return "-" if amount is None else format_amount(amount, Unit(unit))
