"""`xlfuncs addin`"""

import sys
from argparse import ArgumentParser, Namespace

from xlfuncs.addin.doctor import BLOCKED_UNDER_EXCEL, examine
from xlfuncs.addin.installation import install, installed_path, uninstall
from xlfuncs.addin.runtime import this_runtime
from xlfuncs.addin.xlam import write_addin
from xlfuncs.cli.options import add_output
from xlfuncs.cli.terminal import complain, print_paragraph
from xlfuncs.errors import SizingError

ON_WINDOWS = sys.platform == "win32"
CHECK_FAILED = 1

_ELSEWHERE = (
    "the add-in runs only in Excel for Windows; on a Mac or the web, use the LAMBDAs from "
    "`xlfuncs add-functions` or `xlfuncs template functions`, or a plain workbook from `xlfuncs build`"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        choices=("build", "install", "uninstall", "doctor"),
        help="write the add-in to a file; or, on Windows, add it to your Excel, remove it or check it",
    )
    add_output(parser, "xlfuncs.xlam", required=False)
    parser.epilog = f"{parser.epilog}\n  xlfuncs addin doctor\n  xlfuncs addin build -o xlfuncs.xlam"


def run(args: Namespace) -> int:
    if args.action == "build":
        return _build(args)
    if args.output:
        raise SizingError(f"-o goes with `xlfuncs addin build`, not with {args.action}")
    if not ON_WINDOWS:
        raise SizingError(_ELSEWHERE)
    if args.action == "doctor":
        return _doctor()
    if args.action == "install":
        install(this_runtime())
        print_paragraph(f"Installed {installed_path()}")
        print_paragraph("Restart Excel to use the functions. `xlfuncs addin doctor` checks the set-up.")
    else:
        print_paragraph(f"Removed {installed_path()}" if uninstall() else "The add-in is not installed.")
    return 0


def _build(args: Namespace) -> int:
    if not args.output:
        raise SizingError("name the file to write, as in `xlfuncs addin build -o xlfuncs.xlam`")
    write_addin(args.output, this_runtime(), force=args.force)
    print_paragraph(f"Wrote {args.output}")
    if not ON_WINDOWS:
        complain("warning", "an add-in starts the Python that built it, so build the one to use on Windows")
    return 0


def _doctor() -> int:
    for finding, fix in examine(installed_path(), this_runtime()):
        print_paragraph(finding, "FAILED  " if fix else "ok      ")
        if fix:
            print_paragraph(fix, "fix     ")
            return CHECK_FAILED
    print_paragraph(f"If Excel still shows #N/A or #NAME?: {BLOCKED_UNDER_EXCEL}", "note    ")
    return 0
