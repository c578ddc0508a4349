"""Builds kernel files into a program for the host, and runs it.

Only the compiler's front end sees the GPU.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tileconf._ck.hardware import GpuTarget
from tileconf._verify.cache import default_folder
from tileconf._verify.compile_job import SEARCH_FLAGS, CompileJob, cause_of, failure_of, run_compiler
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.emulator import records
from tileconf._verify.emulator.retarget import retarget
from tileconf._verify.emulator.workshop import Workshop
from tileconf._verify.job import Ended, NoVerdict, Outcome
from tileconf._verify.process import Finished, TimedOut, Watch, run_program
from tileconf._verify.toolchain import Toolchain

_CPP = Path(__file__).parent / "cpp"
_HIP_FLAGS = ("-std=c++20", *SEARCH_FLAGS)
_DEVICE_FLAGS = ("--cuda-device-only", "--no-gpu-bundle-output", "-O0", "-Xclang", "-disable-llvm-passes")
# With no file for its GPU code, a host object would leave a symbol undefined.
_HOST_FLAGS = ("--cuda-host-only", "-O0", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null")
_AS_IR = ("-S", "-emit-llvm")
# CK's index arithmetic is thousands of tiny functions. Inlining them makes a run many times faster, and the
# rest of -O1 costs more than it saves. Only lld, which HIP needs anyway, takes a list of passes.
_PASSES = "cgscc(inline,function(sroa,early-cse,simplifycfg,loop-unroll-full,sroa))"
_LINKER_OPTIONS = (
    f"--lto-newpm-passes={_PASSES}",
    "--lto-CGO0",
    "--disable-verify",
    "-mllvm=-inline-threshold=100",
)
_LINK_FLAGS = ("-O0", "-flto", "-fuse-ld=lld", "-Wl,@linker.txt", "-no-hip-rt", "-lstdc++", "-lm")
_PRELUDE = re.compile(r"(?:^#(?:define|include) .*\n)+", re.M)
_UNDEFINED_HIP_CALL = re.compile(r"undefined (?:reference to `|symbol: )(_*hip\w+)")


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
        self._toolchain = toolchain
        self._folder = folder
        self._watch = watch
        self._workshop = Workshop(recipe.cache_folder or default_folder(), toolchain, folder, watch)
        recipe.kernel.lay_out("kernel.hip", toolchain, folder)
        self._compile_kernel("device", _DEVICE_FLAGS, [*_AS_IR, "-o", "device.ll"])
        self._symbols = self._retarget()
        self._compile_kernel("host", _HOST_FLAGS, ["-c", "-o", "host.o"])
        self._link()

    def run(self, place: int, kernel_id: str, problems: Sequence[str], watch: Watch) -> Outcome:
        """`place` counts the kernels in the order of the source."""
        folder = self._folder
        records.discard_report(folder)
        try:
            finished = run_program([str(folder / "program"), str(place), *problems], str(folder), watch)
        except TimedOut:
            return records.timed_out(folder, watch.timeout)
        return records.read_report(folder, finished, [each for each in self._symbols if kernel_id in each])

    def _retarget(self) -> list[str]:
        """Gives the kernels' symbols."""
        device_ir = (self._folder / "device.ll").read_text(encoding="utf-8", errors="replace")
        try:
            code = retarget(device_ir, self._recipe.target)
        except ValueError as error:
            raise Ended(NoVerdict(f"cannot read the compiler's IR: {error}")) from None
        if code.unmodelled:
            raise Ended(records.unmodelled(code.unmodelled))
        (self._folder / "retargeted.ll").write_text(code.text, encoding="utf-8")
        return code.kernels

    def _compile_kernel(self, side: str, flags: Sequence[str], output: Sequence[str]) -> None:
        flags = [*_HIP_FLAGS, *flags, *self._recipe.kernel.flags]
        command = [*flags, "kernel.hip", *output]
        finished = self._compiler([*self._precompiled(side, flags), *command], self._folder)
        if finished.exit_code != 0 and re.search(r"error: .*(precompiled|PCH|AST file)", finished.output):
            finished = self._compiler(command, self._folder)
        if finished.exit_code != 0:
            raise failure_of(finished)

    def _precompiled(self, side: str, flags: Sequence[str]) -> list[str]:
        """The flags that bring in the kernel file's includes, already parsed."""
        kernel = self._recipe.kernel
        prelude = kernel._replace(source=prelude_of(kernel.source), flags=tuple(flags))
        if not self._recipe.precompile and not self._workshop.has(prelude.digest()):
            return []

        def make(folder: Path) -> None:
            prelude.lay_out("prelude.hip", self._toolchain, folder)
            as_header = [*_AS_IR, "-Xclang", "-emit-pch", "-fpch-instantiate-templates"]
            if self._compiler([*flags, *as_header, "prelude.hip", "-o", "prelude.pch"], folder).exit_code:
                (folder / "prelude.pch").unlink(missing_ok=True)  # The kernel's own compile will say why.

        header = self._shared(side, prelude.digest(), make) / "prelude.pch"
        return ["-Xclang", "-include-pch", "-Xclang", str(header)] if (self._folder / header).exists() else []

    def _link(self) -> None:
        runtime = self._shared("runtime", digest_of_texts(_runtime_files().values()), self._make_runtime)
        driver = self._shared("driver", _digest_of_driver(self._recipe.driver), self._make_driver)
        built = (path for each in (runtime, driver) for path in sorted((self._folder / each).glob("*.o")))
        objects = [str(path.relative_to(self._folder)) for path in built]
        # In a file, as hipcc's shell would trip over the brackets.
        (self._folder / "linker.txt").write_text("\n".join(_LINKER_OPTIONS), encoding="utf-8")
        inputs = ["-x", "ir", "retargeted.ll", "-x", "none", "host.o", *objects]
        finished = self._compiler([*inputs, *_LINK_FLAGS, "-o", "program"], self._folder)
        if missing := _UNDEFINED_HIP_CALL.findall(finished.output):
            raise Ended(records.unmodelled(sorted(set(missing))))
        _require(finished, "build the kernel for the host")

    def _make_runtime(self, folder: Path) -> None:
        _write_runtime(folder)
        plain = [name for name in _runtime_files() if name.endswith(".cpp")]
        _require(
            self._compiler(["-std=c++20", "-O2", "-c", "-x", "c++", *plain], folder), "build the runtime"
        )
        self._compile_for_host("hip_runtime.hip", folder)

    def _make_driver(self, folder: Path) -> None:
        _write_runtime(folder)
        self._recipe.driver.lay_out("op.hip", self._toolchain, folder)
        self._compile_for_host("op.hip", folder)

    def _compile_for_host(self, name: str, folder: Path) -> None:
        # The compiler wants a target even for host code, and any would do.
        flags = [*_HIP_FLAGS, "--cuda-host-only", f"--offload-arch={self._recipe.target}", "-O2", "-c"]
        _require(self._compiler([*flags, name, "-o", f"{name}.o"], folder), "build the runtime")

    def _shared(self, name: str, digest: str, make: Callable[[Path], None]) -> Path:
        """Linked into the job's folder: hipcc hands its arguments to a shell, so they name no other path."""
        (self._folder / name).symlink_to(self._workshop.made(digest, make))
        return Path(name)

    def _compiler(self, arguments: Sequence[str], folder: Path) -> Finished:
        return run_compiler(arguments, self._toolchain, folder, self._watch)


def prelude_of(source: str) -> str:
    found = _PRELUDE.search(source)
    return found[0] if found else ""


def _require(finished: Finished, purpose: str) -> None:
    if finished.exit_code != 0:
        raise Ended(NoVerdict(f"cannot {purpose}: {cause_of(failure_of(finished).outcome)}"))


@cache
def _runtime_files() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(_CPP.glob("*.*"))}


def _write_runtime(folder: Path) -> None:
    for name, text in _runtime_files().items():
        (folder / name).write_text(text, encoding="utf-8")


@cache
def _digest_of_driver(driver: CompileJob) -> str:
    return digest_of_texts([driver.digest(), *_runtime_files().values()])
