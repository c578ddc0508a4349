"""One table's lookup header and HIP instantiations."""

from collections.abc import Hashable, Iterator
from hashlib import sha256
from typing import Any

from tileconf._ck.hardware import HARDWARE, GpuTarget, has_mfma
from tileconf._compiler.check.dispatch import entries_by_key
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.literals import config_fields
from tileconf._compiler.emit.render import render
from tileconf._compiler.emit.row_arrays import row_arrays
from tileconf._ops.op import Op

Entries = dict[GpuTarget, list[Kernel]]  # as the lookup header lists them


def header_path(table: Table) -> str:
    return f"include/tileconf/tables/{table.name}.hpp"


def launch_header_path(table: Table) -> str:
    return f"include/tileconf/launch/{table.name}.hpp"


def kernel_path(kernel: Kernel) -> str:
    return f"kernels/{kernel.target}/{kernel.table}_{kernel.id.removeprefix(f'{kernel.op}_')}.hip"


def distinct_kernels(table: Table) -> list[Kernel]:
    """Rows that differ only in `when` share one kernel."""
    by_id = {kernel.id: kernel for kernel in reversed(table.kernels)}
    return [by_id[id_] for id_ in sorted(by_id)]


def table_files(table: Table) -> Iterator[tuple[str, str]]:
    entries = _entries_by_target(table)
    yield header_path(table), _lookup_header(table, entries)
    kernels = distinct_kernels(table)
    declarations = render("kernels.hpp", table=table, guard=_guard(table, "KERNELS"), kernels=kernels)
    yield f"include/tileconf/kernels/{table.name}.hpp", declarations
    yield launch_header_path(table), _launch_header(table, entries)
    yield from zip(
        map(kernel_path, kernels), _kernel_sources(table.op, kernels, table.namespace), strict=True
    )


def kernel_source(kernel: Kernel, namespace: str) -> str:
    """Depends on nothing but the kernel itself, so that editing another row, or `when`, rebuilds nothing."""
    return _kernel_sources(kernel._op, [kernel], namespace)[0]


def _kernel_sources(op: Op[Any], kernels: list[Kernel], namespace: str) -> list[str]:
    """Rendered at one go, as starting a template costs more than one of these files does."""
    targets = {
        target: (target.value, int(not has_mfma(target)), int(each.ocp_fp8), each.isa.value)
        for target, each in HARDWARE.items()
    }
    files = (
        (
            kernel.id,
            op.kernel_name(kernel._config, {}) if kernel._when else kernel.name,
            targets[kernel._config.target],
            ",\n        ".join(
                config_fields(op, kernel._config, waived=kernel._waived, scope="::tileconf::")
            ),
        )
        for kernel in kernels
    )
    names = {"op": op.name, "config": op.cpp.config, "args": op.cpp.args, "namespace": namespace}
    return render("kernel.hip", files=files, end_of_file="\0", **names).split("\0\n")[:-1]


def _guard(table: Table, what: str) -> str:
    """By namespace, as two libraries may each have a table of this name."""
    return f"TILECONF_{what}_{sha256(table.namespace.encode()).hexdigest()[:16].upper()}"


def _entries_by_target(table: Table) -> Entries:
    entries = [entry for key in entries_by_key(table.kernels).values() for entry in key]
    entries.sort(key=lambda entry: table.op.key(entry._config))  # Stable, so a key's rows keep their order.
    return {
        target: on_target
        for target in GpuTarget
        if (on_target := [entry for entry in entries if entry._config.target == target])
    }


def _lookup_header(table: Table, entries: Entries) -> str:
    op = table.op
    revisions = {kernel._ck for kernel in table.kernels}
    return render(
        f"{op.name}/templates/table.hpp",
        table=table,
        guard=_guard(table, "TABLE"),
        config=op.cpp.config,
        ck=revisions.pop() if len(revisions) == 1 else None,
        targets={target: row_arrays(op, rows) for target, rows in entries.items()},
        configs=[entry._config for rows in entries.values() for entry in rows],
    )


def _launch_header(table: Table, entries: Entries) -> str:
    op = table.op
    variants: dict[Hashable, list[Kernel]] = {}
    for kernel in table.kernels:
        variants.setdefault((id(kernel._row), op.lookup_entry(kernel._config)), []).append(kernel)
    targets: dict[GpuTarget, list[dict[str, object]]] = {}
    for target, rows in entries.items():
        for number, entry in enumerate(rows):
            plain = op.lookup_entry(entry._config)
            for kernel in sorted(variants[id(entry._row), plain], key=lambda k: op.variant_rank(k._config)):
                fields = [] if kernel._config == plain else config_fields(op, kernel._config, ck=kernel._ck)
                launcher = {"row": number, "id": kernel.id, "variant": ", ".join(fields)}
                targets.setdefault(target, []).append(launcher)
    return render("launch.hpp", table=table, guard=_guard(table, "LAUNCH"), cpp=op.cpp, targets=targets)
