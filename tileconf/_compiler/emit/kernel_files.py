"""Writes a table's HIP instantiations: a file for each kernel, and the same kernels again in bundles."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tileconf._base.diagnostics import counted
from tileconf._ck.flags import INLINE_ALL, NO_FLAGS, Flags
from tileconf._ck.hardware import HARDWARE, has_mfma
from tileconf._ck.revisions import DECLARED
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.bundles import DEFAULT_SIZE, bundles_of
from tileconf._compiler.emit.literals import config_fields
from tileconf._compiler.emit.render import render
from tileconf._ops.building import Layer

_TARGET_MACROS = {
    target: (target.value, int(not has_mfma(target)), int(each.ocp_fp8), each.isa.value)
    for target, each in HARDWARE.items()
}


class BuildOptions(NamedTuple):
    bundle_size: int = DEFAULT_SIZE  # 0 writes no bundles
    flags: Flags = NO_FLAGS  # over each op's own
    ck_api: bool = False

    @classmethod
    def asked(cls, bundle_size: int | None, inline_all: bool, flags: Sequence[str] = ()) -> "BuildOptions":
        own = (INLINE_ALL if inline_all else NO_FLAGS).overridden_by(Flags(tuple(flags)))
        return cls(DEFAULT_SIZE if bundle_size is None else bundle_size, own)


class Bundle(NamedTuple):
    table: Table
    flags: Flags
    kernels: list[Kernel]

    @property
    def target(self) -> str:
        return self.kernels[0].target

    @property
    def path(self) -> str:
        """Named after its first kernel, so that no other bundle's change renames it."""
        return f"bundles/{_file_name(self.kernels[0])}"


def kernel_path(kernel: Kernel) -> str:
    return f"kernels/{_file_name(kernel)}"


def _file_name(kernel: Kernel) -> str:
    return f"{kernel.target}/{kernel.table}_{kernel.id.removeprefix(f'{kernel.op}_')}.hip"


def distinct_kernels(table: Table) -> list[Kernel]:
    """Rows that differ only in `when` share one kernel."""
    by_id = {kernel.id: kernel for kernel in reversed(table.kernels)}
    return [by_id[id_] for id_ in sorted(by_id)]


def flags_of(kernel: Kernel, asked: Flags) -> Flags:
    return kernel._op.building.flags(kernel._config).overridden_by(asked)


def layers_of(kernel: Kernel) -> tuple[Layer, ...]:
    return kernel._op.building.layers(kernel._config)


def table_bundles(table: Table, options: BuildOptions) -> Iterator[Bundle]:
    return bundles_among(table, distinct_kernels(table), options)


def bundles_among(table: Table, chosen: Sequence[Kernel], options: BuildOptions) -> Iterator[Bundle]:
    alike: dict[tuple[str, Flags], dict[str, Kernel]] = {}
    for kernel in chosen:
        alike.setdefault((kernel.target, flags_of(kernel, options.flags)), {})[kernel.id] = kernel
    for (_, flags), kernels in alike.items():
        for members in bundles_of(kernels, layers_of, options.bundle_size or DEFAULT_SIZE):
            yield Bundle(table, flags, members)


def kernel_files(bundle: Bundle, options: BuildOptions) -> Iterator[tuple[str, str]]:
    """A bundle is its kernels' files, one after another."""
    sources = _kernel_sources(bundle.kernels, bundle.table.namespace)
    yield from zip(map(kernel_path, bundle.kernels), sources, strict=True)
    if options.bundle_size:
        heading = (
            f"// A bundle of {counted(len(sources), 'kernel')}. "
            "If the compiler runs out of memory, give `tileconf build` a smaller --bundle-size.\n"
        )
        yield bundle.path, "\n".join([heading, *sources])


def kernel_source(kernel: Kernel, namespace: str) -> str:
    """Depends on nothing but the kernel itself, so that editing another row, or `when`, rebuilds nothing."""
    return _kernel_sources([kernel], namespace)[0]


def _kernel_sources(kernels: Sequence[Kernel], namespace: str) -> list[str]:
    """Rendered at one go, as starting a template costs more than one of these files does."""
    op = kernels[0]._op
    files = (
        (
            kernel.id,
            op.kernel_name(kernel._config, {}) if kernel._when else kernel.name,
            _TARGET_MACROS[kernel._config.target],
            ",\n        ".join(_fields(kernel)),
        )
        for kernel in kernels
    )
    names = {"op": op.name, "config": op.cpp.config, "args": op.cpp.args, "namespace": namespace}
    return render("kernel.hip", files=files, end_of_file="\0", **names).split("\0\n")[:-1]


def _fields(kernel: Kernel) -> list[str]:
    """A bridge knows a declared revision by its headers. It is handed the facts of any other."""
    ck = None if kernel._ck in DECLARED else kernel._ck
    return config_fields(kernel._op, kernel._config, ck=ck, waived=kernel._waived, scope="::tileconf::")
