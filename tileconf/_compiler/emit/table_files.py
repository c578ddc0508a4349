"""One table's lookup header and HIP instantiations."""

from collections.abc import Iterator
from typing import Any

from tileconf._ck.hardware import HARDWARE, has_mfma
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.literals import config_fields
from tileconf._compiler.emit.render import render
from tileconf._compiler.emit.table_headers import TableHeaders
from tileconf._ops.op import Op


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
    kernels = distinct_kernels(table)
    headers = TableHeaders(table)
    yield header_path(table), headers.lookup()
    yield f"include/tileconf/kernels/{table.name}.hpp", headers.declarations(kernels)
    yield launch_header_path(table), headers.launch()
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
