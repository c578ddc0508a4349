"""Compiles one source file into an object that holds its host code and its emulated kernels."""

import re
import shutil
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tileconf._ck.hardware import GpuTarget
from tileconf._verify import emulator
from tileconf._verify.compile_job import CompileJob, failure_of
from tileconf._verify.digest import digest_of_file, digest_of_texts
from tileconf._verify.emulator.host_build import (
    AS_IR,
    DEVICE_FLAGS,
    HIP_FLAGS,
    RETARGETED,
    HostBuild,
    host_flags,
)
from tileconf._verify.job import Ended, NoVerdict, Outcome
from tileconf._verify.process import Watch
from tileconf._verify.toolchain import Toolchain

_OBJECT = "unit.o"
# When lld writes an object, it takes this from the IR and from no flag.
_POSITION_INDEPENDENT = '!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"PIC Level", i32 2}\n'


class Site(NamedTuple):
    """What all the steps of one program's build have in common."""

    target: GpuTarget
    cache_folder: str | None
    folder: Path  # takes the objects


class Unit(NamedTuple):
    site: Site
    module: str  # the symbol of its kernels, and the name of its object
    job: CompileJob
    path: str | None = None  # a file to compile in place of the job's source. It may include any other.

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        def build_in(place: Path) -> HostBuild:
            return HostBuild(self.site.target, self.site.cache_folder, toolchain, place, watch)

        try:
            if self.path is None:
                digest = digest_of_texts([self.module, _digest_of_steps()])
                folder = build_in(folder).workshop.made(digest, lambda place: self._compile(build_in(place)))
            else:
                self._compile(build_in(folder))
        except Ended as failed:
            return NoVerdict(trouble(failed))
        shutil.copy(folder / _OBJECT, self.site.folder / f"{self.module}.o")
        return {"has_kernels": _has_kernels(folder / _OBJECT)}

    def _compile(self, build: HostBuild) -> None:
        folder, name = build.folder, f"{self.module}.hip"
        self.job.lay_out(name, build.toolchain, folder)
        # In a file, as hipcc hands its arguments to a shell.
        given = [*self.job.flags, "-x", "hip", self.path or name]
        (folder / "arguments.txt").write_bytes(b"\n".join(map(_quoted, given)))
        (folder / "module.txt").write_text(f"{self.module}\0")

        def compile_side(*flags: str) -> None:
            finished = build.compiler([*HIP_FLAGS, *flags])
            if finished.exit_code != 0:
                raise failure_of(finished)

        compile_side(*host_flags("module.txt"), "@arguments.txt", "-c", "-o", "host.o")
        if not _has_kernels(folder / "host.o"):
            (folder / "host.o").rename(folder / _OBJECT)
            return
        compile_side("@arguments.txt", *DEVICE_FLAGS, *AS_IR, "-o", "device.ll")
        build.retarget(self.module)
        with (folder / "retargeted.ll").open("a", encoding="utf-8") as code:
            code.write(_POSITION_INDEPENDENT)
        build.link([*RETARGETED, "-x", "none", "host.o", "-r", "-nostdlib", "-o", _OBJECT], "link it")
        for large in ("device.ll", "retargeted.ll", "host.o"):
            (folder / large).unlink()


def trouble(failed: Ended) -> str:
    if failed.output.strip():
        return f"the compiler says:\n{failed.output.rstrip()}"
    if isinstance(failed.outcome, NoVerdict):
        return failed.outcome.reason
    return f"the emulator has no model of {failed.outcome['message']}"


def _has_kernels(host_object: Path) -> bool:
    return b"__hipRegisterFunction" in host_object.read_bytes()


def _quoted(argument: str) -> bytes:
    return b'"%s"' % re.sub(rb'["\\]', rb"\\\g<0>", argument.encode(errors="surrogateescape"))


@cache
def _digest_of_steps() -> str:
    modules = [Path(__file__), *sorted(Path(emulator.__file__).parent.glob("*.py"))]
    return digest_of_texts(map(digest_of_file, modules))
