"""`tileconf check`: prints every fault in the tables."""

import sys
from argparse import ArgumentParser, Namespace

from tileconf._cli import common, formats


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    parser.add_argument("--format", choices=("text", "json", "github"), default="text")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")


def run(arguments: Namespace) -> int:
    report = common.check_tables(arguments)
    if arguments.format == "json":
        print(formats.as_json(report))
    else:
        if arguments.format == "github":
            formats.print_annotations(report)
        else:
            formats.print_diagnostics(report, sys.stdout)
        formats.print_sweeps(report, sys.stdout)
        print(formats.summary(report))
    return common.EXIT_FAULT if common.fails(report, strict=arguments.strict) else 0
