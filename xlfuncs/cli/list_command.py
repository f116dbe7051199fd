"""`xlfuncs list`"""

from argparse import ArgumentParser, Namespace

from xlfuncs.catalogue import VENDORS
from xlfuncs.cli.terminal import print_paragraph
from xlfuncs.explain import SIZING_EXPLAIN


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> int:
    for number, vendor in enumerate(VENDORS):
        print(f"\n{vendor.title}" if number else vendor.title)
        for function in vendor.functions:
            print_paragraph(str(function), "  ")
            print_paragraph(function.summary, "      ")
    print("  SIZING_EXPLAIN(function, arguments...)")
    print_paragraph(str(SIZING_EXPLAIN.__doc__).splitlines()[0], "      ")
    return 0
