"""Builds kernel files and their op's driver into a program for the host, and runs it."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tileconf._ck.hardware import GpuTarget
from tileconf._verify.compile_job import CompileJob, failure_of
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.emulator import records
from tileconf._verify.emulator.host_build import (
    AS_IR,
    DEVICE_FLAGS,
    HIP_FLAGS,
    LIBRARIES,
    RETARGETED,
    HostBuild,
    host_flags,
    runtime_files,
)
from tileconf._verify.job import Outcome
from tileconf._verify.process import TimedOut, Watch, run_program
from tileconf._verify.toolchain import Toolchain

_PRELUDE = re.compile(r"(?:^#(?:define|include) .*\n)+", re.M)


class Recipe(NamedTuple):
    kernel: CompileJob  # its source enrols one kernel or more with the driver
    target: GpuTarget
    driver: CompileJob  # the C++ that makes the op's inputs and judges its outputs
    # Neither of these can change the result.
    cache_folder: str | None = None  # None is the default of the machine that does the job
    precompile: bool = False

    def digest(self) -> str:
        return digest_of_texts([self.kernel.digest(), _digest_of_driver(self.driver)])


class Program:
    def __init__(self, recipe: Recipe, toolchain: Toolchain, folder: Path, watch: Watch) -> None:
        """Builds it in `folder`, or raises Ended."""
        self._recipe = recipe
        self._build = HostBuild(recipe.target, recipe.cache_folder, toolchain, folder, watch)
        recipe.kernel.lay_out("kernel.hip", toolchain, folder)
        self._compile_kernel("device", DEVICE_FLAGS, [*AS_IR, "-o", "device.ll"])
        self._symbols = self._build.retarget()
        self._compile_kernel("host", host_flags(), ["-c", "-o", "host.o"])
        self._link()

    def run(self, place: int, kernel_id: str, problems: Sequence[str], watch: Watch) -> Outcome:
        """`place` counts the kernels in the order of the source."""
        folder = self._build.folder
        records.discard_report(folder)
        try:
            finished = run_program([str(folder / "program"), str(place), *problems], str(folder), watch)
        except TimedOut:
            return records.timed_out(folder, watch.timeout)
        return records.read_report(folder, finished, [each for each in self._symbols if kernel_id in each])

    def _compile_kernel(self, side: str, flags: Sequence[str], output: Sequence[str]) -> None:
        flags = [*HIP_FLAGS, *flags, *self._recipe.kernel.flags]
        command = [*flags, "kernel.hip", *output]
        finished = self._build.compiler([*self._precompiled(side, flags), *command])
        if finished.exit_code != 0 and re.search(r"error: .*(precompiled|PCH|AST file)", finished.output):
            finished = self._build.compiler(command)
        if finished.exit_code != 0:
            raise failure_of(finished)

    def _precompiled(self, side: str, flags: Sequence[str]) -> list[str]:
        """The flags that bring in the kernel file's includes, already parsed."""
        kernel, build = self._recipe.kernel, self._build
        prelude = kernel._replace(source=prelude_of(kernel.source), flags=tuple(flags))
        if not self._recipe.precompile and not build.workshop.has(prelude.digest()):
            return []

        def make(folder: Path) -> None:
            prelude.lay_out("prelude.hip", build.toolchain, folder)
            as_header = [*AS_IR, "-Xclang", "-emit-pch", "-fpch-instantiate-templates"]
            if build.compiler([*flags, *as_header, "prelude.hip", "-o", "prelude.pch"], folder).exit_code:
                (folder / "prelude.pch").unlink(missing_ok=True)  # The kernel's own compile will say why.

        header = build.shared(side, prelude.digest(), make) / "prelude.pch"
        return ["-Xclang", "-include-pch", "-Xclang", str(header)] if (build.folder / header).exists() else []

    def _link(self) -> None:
        build = self._build
        objects = build.runtime_objects()
        objects += build.shared_objects("driver", _digest_of_driver(self._recipe.driver), self._make_driver)
        inputs = [*RETARGETED, "-x", "none", "host.o", *objects, *LIBRARIES]
        build.link([*inputs, "-o", "program"], "build the kernel for the host")

    def _make_driver(self, folder: Path) -> None:
        self._recipe.driver.lay_out("op.hip", self._build.toolchain, folder)
        self._build.compile_for_host("op.hip", folder)


def prelude_of(source: str) -> str:
    found = _PRELUDE.search(source)
    return found[0] if found else ""


@cache
def _digest_of_driver(driver: CompileJob) -> str:
    return digest_of_texts([driver.digest(), *runtime_files().values()])
