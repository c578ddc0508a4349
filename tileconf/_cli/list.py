import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import chain

from tileconf._check.tables import Report
from tileconf._cli import common, formats


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)


def run(arguments: Namespace) -> int:
    report = common.check_tables(arguments)
    formats.print_diagnostics(report, sys.stderr)
    if names := dict.fromkeys(_names(report)):
        print("\n".join(names))
    return 0 if report.ok else common.EXIT_FAULT


def _names(report: Report) -> Iterable[str]:
    """A name may tell of `when`. Rows that differ only in that share a kernel, and the first names it."""
    rows = [row for file in report._files for row in file.rows + file.sweeps]
    if report._sweeps and not any("when" in row.values for row in rows):
        from tileconf._sweep.names import survivor_names

        parts: list[Iterable[str]] = []
        for table in report._tables:
            parts += [
                (kernel.name for kernel in table.listed if kernel.legal),
                *map(survivor_names, table.unlisted),
            ]
        return chain.from_iterable(parts)
    names_by_id: dict[str, str] = {}
    for kernel in report.kernels:
        if kernel.legal:
            names_by_id.setdefault(kernel.id, kernel.name)
    return names_by_id.values()
