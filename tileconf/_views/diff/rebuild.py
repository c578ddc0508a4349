"""Finds the files of `build` that a change makes a project compile again."""

import json
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.outputs import outputs
from tileconf._compiler.emit.ownership import MANIFEST


class Share(NamedTuple):
    changed: int
    total: int


class Rebuild(NamedTuple):
    kernels: Share
    bundles: Share
    tables: list[str]  # those whose lookup or launch header changes


def rebuild(old: Sequence[Table], new: Sequence[Table]) -> Rebuild:
    """By comparing what `build` writes, as it leaves a file with the same text alone."""
    before, after = outputs(list(map(_without_refused_rows, old))), outputs(new)
    manifest = json.loads(after[MANIFEST])

    def changed(*paths: str) -> bool:
        return any(before.get(path) != after[path] for path in paths)

    def share(entries: list[dict[str, str]]) -> Share:
        return Share(sum(changed(each["file"]) for each in entries), len(entries))

    return Rebuild(
        share(manifest["kernels"]),
        share(manifest.get("bundles", [])),
        [table["name"] for table in manifest["tables"] if changed(table["header"], table["launch_header"])],
    )


def _without_refused_rows(table: Table) -> Table:
    legal = copy(table)
    legal.kernels = [kernel for kernel in table.kernels if kernel.legal]
    return legal
