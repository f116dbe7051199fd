"""The `--json` flag, and what it prints."""

from argparse import ArgumentParser


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def print_json(data: object) -> None:
    import json

    print(json.dumps(data, indent=2))
