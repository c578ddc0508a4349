"""`tileconf list`: prints the names of the legal kernels."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain

from tileconf._cli import common, formats
from tileconf._compiler.check.tables import Report


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)


def run(arguments: Namespace) -> int:
    report = common.check_tables(arguments)
    formats.print_diagnostics(report, sys.stderr)
    with common.lasting_objects():
        sources = list(_names(report))
        if len(sources) > 1:
            sources = [list(dict.fromkeys("".join(chain(*sources)).splitlines(keepends=True)))]
        sys.stdout.writelines(chain(*sources))
    return 0 if report.ok else common.EXIT_FAULT


def _names(report: Report) -> Iterator[list[str]]:
    """The lines of each kernel or sweep."""
    # A name may tell of `when`. Rows that differ only in that, or in how they are launched, share a kernel,
    # and the first names it.
    unshared = {"when"}.union(*(table.op.launch_fields for table in report._tables))
    rows = (row for file in report._files for row in file.rows + file.sweeps)
    may_share = any(not unshared.isdisjoint(row.values) for row in rows)
    firsts: dict[str, object] = {}
    for table in report._tables:
        for kernel in table.kernels if may_share else table.listed:
            if kernel.legal and (not may_share or firsts.setdefault(kernel.id, kernel) is kernel):
                yield [f"{kernel.name}\n"]
        if table.unlisted and not may_share:
            from tileconf._compiler.sweep.names import survivor_names

            yield from map(survivor_names, table.unlisted)
