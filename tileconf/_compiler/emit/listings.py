"""Writes the two lists from which a build system learns what to compile: manifest.json and sources.cmake."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from tileconf._ck.flags import Flags, setting_of
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.kernel_files import BuildOptions, Bundle, kernel_path
from tileconf._compiler.emit.ownership import MANIFEST_START
from tileconf._compiler.emit.render import render
from tileconf._compiler.emit.table_files import header_path, launch_header_path

_LINES_IN_A_PIECE = 1000


def manifest(
    tables: Sequence[Table],
    bundles: Sequence[Bundle],
    options: BuildOptions,
    apis: Mapping[str, Table],
    cases: list[str],
    files: list[str],
) -> Iterator[bytes]:
    return _as_json(
        {
            "tables": map(_table_entry, tables),
            "kernels": (_kernel_entry(kernel, bundle) for kernel, bundle in _in_order(bundles)),
            "bundles": map(_bundle_entry, bundles if options.bundle_size else ()),
            "ck_api": ({"file": path, "table": table.name} for path, table in apis.items()),
            "compile_fail": cases,
            "files": files,
        }
    )


def _in_order(bundles: Iterable[Bundle]) -> list[tuple[Kernel, Bundle]]:
    pairs = ((kernel, bundle) for bundle in bundles for kernel in bundle.kernels)
    return sorted(pairs, key=lambda pair: (pair[1].table.name, pair[0].id))


def _table_entry(table: Table) -> dict[str, object]:
    return {
        "name": table.name,
        "op": table.op.name,
        "usage": table.usage,
        "namespace": table.namespace,
        "header": header_path(table),
        "launch_header": launch_header_path(table),
    }


def _kernel_entry(kernel: Kernel, bundle: Bundle) -> dict[str, object]:
    return {
        "id": kernel.id,
        "name": kernel.name,
        "table": bundle.table.name,
        "target": kernel.target,
        "file": kernel_path(kernel),
        "function": f"{bundle.table.namespace}::kernels::launch_{kernel.id}",
        "lds_bytes": kernel.lds_bytes,
        "block_size": kernel.block_size,
        "flags": bundle.flags.required,
        "optional_flags": bundle.flags.optional,
    }


def _bundle_entry(bundle: Bundle) -> dict[str, object]:
    return {
        "file": bundle.path,
        "table": bundle.table.name,
        "target": bundle.target,
        "kernels": [kernel.id for kernel in bundle.kernels],
        "flags": bundle.flags.required,
        "optional_flags": bundle.flags.optional,
    }


def _as_json(lists: Mapping[str, Iterable[object]]) -> Iterator[bytes]:
    """With a line for each item of a list. `indent` would do without the compiled encoder."""
    yield MANIFEST_START
    for key, items in lists.items():
        yield f',\n "{key}": ['.encode()
        lines, separator = map(json.dumps, items), ""
        while piece := ",\n  ".join(islice(lines, _LINES_IN_A_PIECE)):
            yield f"{separator}\n  {piece}".encode()
            separator = ","
        yield b"\n ]" if separator else b"]"
    yield b"\n}\n"


class _Sources(NamedTuple):
    kernels: list[str]
    bundles: list[str]


def sources_cmake(bundles: Sequence[Bundle], options: BuildOptions, apis: list[str], cases: list[str]) -> str:
    targets: dict[str, _Sources] = {}
    groups: dict[tuple[str, Flags], _Sources] = {}

    def lists_for(bundle: Bundle) -> Iterator[_Sources]:
        yield targets.setdefault(bundle.target, _Sources([], []))
        yield groups.setdefault((bundle.target, bundle.flags), _Sources([], []))

    for kernel, bundle in _in_order(bundles):
        path = kernel_path(kernel)
        for sources in lists_for(bundle):
            sources.kernels.append(path)
    for bundle in bundles if options.bundle_size else ():
        for sources in lists_for(bundle):
            sources.bundles.append(bundle.path)
    # A group's name is part of its objects' paths, so it must not depend on which other groups there are.
    named = [
        (target, f"{target}_{sha256(repr(tuple(flags)).encode()).hexdigest()[:8]}", flags, sources)
        for (target, flags), sources in groups.items()
    ]
    settings = {flag: setting_of(flag) for _, flags in groups for flag in flags.required + flags.optional}
    return render("sources.cmake", targets=targets, groups=named, settings=settings, apis=apis, cases=cases)
