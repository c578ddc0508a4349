"""Everything that `build` writes, as text by path."""

import json
from collections.abc import Mapping, Sequence

from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.compile_fail import compile_fail_cases
from tileconf._compiler.emit.ownership import MANIFEST, banner
from tileconf._compiler.emit.render import render
from tileconf._compiler.emit.rule_headers import shared_headers
from tileconf._compiler.emit.table_files import (
    distinct_kernels,
    header_path,
    kernel_path,
    launch_header_path,
    table_files,
)


def outputs(tables: Sequence[Table]) -> dict[str, str]:
    """In an order in which a file comes after those that it needs."""
    tables = sorted(tables, key=lambda table: table.name)
    files = dict(shared_headers())
    for table in tables:
        files.update(table_files(table))
    cases = dict(compile_fail_cases(tables))
    files |= cases

    kernels = [
        {
            "id": kernel.id,
            "name": kernel.name,
            "table": table.name,
            "target": kernel.target,
            "file": kernel_path(kernel),
            "function": f"{table.namespace}::kernels::launch_{kernel.id}",
            "lds_bytes": kernel.lds_bytes,
            "block_size": kernel.block_size,
        }
        for table in tables
        for kernel in distinct_kernels(table)
    ]
    by_target: dict[object, list[object]] = {}
    for kernel in kernels:
        by_target.setdefault(kernel["target"], []).append(kernel["file"])
    files["sources.cmake"] = render("sources.cmake", kernels=list(by_target.items()), cases=cases)

    manifest = {
        "generator": "tileconf",
        "tables": [
            {
                "name": table.name,
                "op": table.op.name,
                "usage": table.usage,
                "namespace": table.namespace,
                "header": header_path(table),
                "launch_header": launch_header_path(table),
            }
            for table in tables
        ],
        "kernels": kernels,
        "compile_fail": list(cases),
        "files": sorted(files),
    }
    signed = {path: f"{banner(path)}\n{text}" for path, text in files.items()}
    return signed | {MANIFEST: _as_json(manifest)}


def _as_json(manifest: Mapping[str, object]) -> str:
    """With a line for each item of a list. `indent` would do without the compiled encoder."""
    members = []
    for key, value in manifest.items():
        if isinstance(value, list) and value:
            items = ",\n  ".join(map(json.dumps, value))
            members.append(f'"{key}": [\n  {items}\n ]')
        else:
            members.append(f'"{key}": {json.dumps(value)}')
    return "{\n " + ",\n ".join(members) + "\n}\n"
