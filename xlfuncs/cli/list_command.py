"""`xlfuncs list`"""

from argparse import ArgumentParser, Namespace

from xlfuncs.catalogue import FAMILIES, functions_of
from xlfuncs.cli.terminal import print_paragraph
from xlfuncs.explain import SIZING_EXPLAIN


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> int:
    for number, (family, (title, _)) in enumerate(FAMILIES.items()):
        print(f"\n{title}" if number else title)
        for function in functions_of(family):
            print_paragraph(str(function), "  ")
            print_paragraph(function.summary, "      ")
    print("  SIZING_EXPLAIN(function, arguments...)")
    print_paragraph(str(SIZING_EXPLAIN.__doc__).splitlines()[0], "      ")
    return 0
