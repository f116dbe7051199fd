"""The `xlfuncs` command. Each subcommand's module has `add_arguments` and `run`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from xlfuncs.cli.terminal import complain
from xlfuncs.errors import FileError, SizingError
from xlfuncs.version import __version__

BAD_INPUT = 2
INTERRUPTED = 130

# Only the chosen command's module is imported, which keeps `calc` quick to start.
_COMMANDS = {
    "list": ("list the worksheet functions", "xlfuncs list"),
    "calc": ("call one function", "xlfuncs calc MLOAD_LOG_BYTES 15000000 checkpoint=100000 --explain"),
    "size": ("show what runs out when, and each job's space", "xlfuncs size workbooks/quarter --check"),
    "build": ("turn job lists into a live workbook", "xlfuncs build workbooks/quarter -o quarter.xlsx"),
    "options": ("try other ways out of an order than buying", "xlfuncs options workbooks/year --budget 7000"),
    "update": (
        "move a plan on to a later day",
        "xlfuncs update plan.xlsx free.csv --as-of 2027-02-01 -o next.xlsx",
    ),
    "compare": ("say what changed between two plans, and why", "xlfuncs compare plan.xlsx next.xlsx"),
    "template": ("write a workbook to start from", "xlfuncs template plan -o plan.xlsx"),
    "scan": ("read scripts, DDL, data files and SQL", "xlfuncs scan workbooks/scanned/files -o jobs.csv"),
    "query": ("print the SQL for the reports that we read", "xlfuncs query postgres"),
    "add-functions": (
        "put the functions into your own workbook",
        "xlfuncs add-functions mine.xlsx -o new.xlsx",
    ),
    "addin": ("build, install or check the Excel add-in", "xlfuncs addin install"),
}


def main(argv: Sequence[str] | None = None) -> int:
    # A forecast makes many small objects, and collecting them at Python's usual pace doubles its time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # Nor need they be collected at the end.
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # It was closed before we started.
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run_and_report(argv)
    except OSError:  # Even the message could not be written. Python would exit with --check's 1.
        return BAD_INPUT
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Python would otherwise fail again when it flushes at exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run_and_report(argv: Sequence[str] | None) -> int:
    try:
        return _run(list(sys.argv[1:] if argv is None else argv))
    except FileError as error:
        complain("error", *error.problems)
    except SizingError as error:
        complain("error", str(error))
    except KeyboardInterrupt:
        complain("error", "interrupted; nothing was written")
        return INTERRUPTED
    except BrokenPipeError:
        pass  # The reader, such as `head`, has left.
    except OSError as error:
        complain("error", f"{error.filename or 'output'}: {error.strerror or error}")
    return BAD_INPUT


def _run(argv: list[str]) -> int:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="xlfuncs",
        description="Size bulk data loads: how much space, what runs out when, and what it costs.",
        epilog=f"example:\n  {_COMMANDS['build'][1]}",
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"xlfuncs {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, (summary, example) in _COMMANDS.items():
        description, epilog = f"{summary[0].upper()}{summary[1:]}.", f"example:\n  {example}"
        commands.add_parser(
            name, help=summary, description=description, epilog=epilog, formatter_class=layout
        )
    name = parser.parse_args(argv[:1] or ["--help"]).command
    command = import_module(f"xlfuncs.cli.{name.replace('-', '_')}_command")
    command.add_arguments(commands.choices[name])
    status: int = command.run(commands.choices[name].parse_intermixed_args(argv[1:]))
    sys.stdout.flush()
    return status
