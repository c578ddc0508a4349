"""Lists what goes into a program: the user's sources, the tables' kernels, and stubs for those left out."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError, counted, listing, quoted
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.ck_api import api_source, api_tables
from tileconf._compiler.emit.kernel_files import (
    BuildOptions,
    bundles_among,
    distinct_kernels,
    kernel_source,
)
from tileconf._compiler.emit.rule_headers import shared_headers
from tileconf._compiler.emit.table_files import table_files
from tileconf._verify.compile_job import CompileJob
from tileconf._verify.sources import headers_of
from tileconf._verify.standalone.units import Site, Unit

NO_KERNEL = "none"


class Wishes(NamedTuple):
    sources: Sequence[str]
    include_folders: Sequence[str]
    flags: Sequence[str]  # for the sources
    only: Sequence[str]  # patterns of kernel names; without any, all are wanted
    options: BuildOptions


def only_target(tables: Sequence[Table]) -> GpuTarget:
    targets = sorted({kernel.target for table in tables for kernel in table.kernels})
    if not targets:
        raise UsageError("the tables have no kernel to emulate")
    if len(targets) > 1:
        raise UsageError(f"a program emulates one GPU; choose {listing(targets)} with --targets")
    return GpuTarget(targets[0])


def left_out(tables: Sequence[Table], only: Sequence[str]) -> dict[Kernel, Table]:
    if not only:
        return {}
    names = {(kernel.name, kernel.id) for table in tables for kernel in table.kernels}
    wanted: set[str] = set()
    for pattern in only:
        matches = [id_ for name, id_ in names if fnmatchcase(name, pattern)]
        if not matches and pattern != NO_KERNEL:
            raise UsageError(f"--only {quoted(pattern)} matches no kernel; `tileconf list` prints the names")
        wanted.update(matches)
    return {
        kernel: table for table in tables for kernel in distinct_kernels(table) if kernel.id not in wanted
    }


def units_of(tables: Sequence[Table], wishes: Wishes, site: Site) -> list[Unit]:
    """The user's come first, as a mistake is likeliest there."""
    return [*_host_units(tables, wishes, site), *_kernel_units(tables, wishes, site)]


def _host_units(tables: Sequence[Table], wishes: Wishes, site: Site) -> Iterator[Unit]:
    files = chain(shared_headers(), *map(table_files, tables))
    headers = tuple((path.removeprefix("include/"), text) for path, text in files)
    folders = (f"-I{os.path.abspath(folder)}" for folder in wishes.include_folders)
    flags = (f"--offload-arch={site.target}", *folders, *wishes.flags)
    for number, path in enumerate(dict.fromkeys(wishes.sources)):
        yield Unit(site, f"source_{number}", CompileJob(path, "", headers, flags), os.path.abspath(path))
    for path, table in (api_tables(tables) if wishes.options.ck_api else {}).items():
        written = site.folder / os.path.basename(path)
        written.write_text(api_source(table), encoding="utf-8")
        yield Unit(site, written.stem, CompileJob(path, "", headers, flags), str(written))


def _kernel_units(tables: Sequence[Table], wishes: Wishes, site: Site) -> Iterator[Unit]:
    stubbed = left_out(tables, wishes.only)
    for table in tables:
        kernels = [kernel for kernel in distinct_kernels(table) if kernel not in stubbed]
        for bundle in bundles_among(table, kernels, wishes.options):
            source = "".join(kernel_source(kernel, table.namespace) for kernel in bundle.kernels)
            # The other flags are for the optimiser and the GPU back end, which take no part.
            macros = (flag for flag in bundle.flags.required if flag.startswith(("-D", "-U")))
            label = f"{counted(len(bundle.kernels), 'kernel')} of table {table.name}"
            job = CompileJob(label, source, headers_of(source), (f"--offload-arch={site.target}", *macros))
            yield Unit(site, f"bundle_{job.digest()[:32]}", job)
