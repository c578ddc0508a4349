"""Finds the files of `build` that a change makes a project compile again."""

from collections.abc import Iterator, Sequence
from copy import copy
from hashlib import sha256
from typing import NamedTuple

from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.kernel_files import BuildOptions, kernel_files, table_bundles
from tileconf._compiler.emit.table_files import header_path, launch_header_path, table_files


class Share(NamedTuple):
    changed: int
    total: int


class Rebuild(NamedTuple):
    kernels: Share
    bundles: Share
    tables: list[str]  # those whose lookup or launch header changes


def rebuild(old: Sequence[Table], new: Sequence[Table]) -> Rebuild:
    """By comparing what `build` writes, as it leaves a file with the same text alone."""
    before, after = dict(_digests(list(map(_without_refused_rows, old)))), dict(_digests(new))

    def changed(*paths: str) -> bool:
        return any(before.get(path) != after[path] for path in paths)

    def share(folder: str) -> Share:
        paths = [path for path in after if path.startswith(folder)]
        return Share(sum(map(changed, paths)), len(paths))

    tables = (table.name for table in new if changed(header_path(table), launch_header_path(table)))
    return Rebuild(share("kernels/"), share("bundles/"), sorted(tables))


def _digests(tables: Sequence[Table]) -> Iterator[tuple[str, bytes]]:
    options = BuildOptions()
    for table in tables:
        for files in (
            table_files(table),
            *(kernel_files(each, options) for each in table_bundles(table, options)),
        ):
            yield from ((path, sha256(text.encode()).digest()) for path, text in files)


def _without_refused_rows(table: Table) -> Table:
    legal = copy(table)
    legal.kernels = [kernel for kernel in table.kernels if kernel.legal]
    return legal
