import sys
from argparse import ArgumentParser, Namespace

from tileconf._cli import common, formats


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)


def run(arguments: Namespace) -> int:
    report = common.check_tables(arguments)
    formats.print_diagnostics(report, sys.stderr)
    names_by_id: dict[str, str] = {}
    for kernel in report.kernels:
        if kernel.legal:
            names_by_id.setdefault(kernel.id, kernel.name)
    for name in dict.fromkeys(names_by_id.values()):
        print(name)
    return 0 if report.ok else common.EXIT_FAULT
