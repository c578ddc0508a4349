"""The steps that turn HIP sources into code for the host. Only the compiler's front end sees the GPU."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from tileconf._ck.hardware import GpuTarget
from tileconf._verify.cache import default_folder
from tileconf._verify.compile_job import SEARCH_FLAGS, cause_of, failure_of, run_compiler
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.emulator import records
from tileconf._verify.emulator.retarget import ONLY_MODULE, retarget
from tileconf._verify.emulator.workshop import Workshop
from tileconf._verify.job import Ended, NoVerdict
from tileconf._verify.process import Finished, Watch
from tileconf._verify.toolchain import Toolchain

_CPP = Path(__file__).parent / "cpp"
HIP_FLAGS = ("-std=c++20", *SEARCH_FLAGS)
DEVICE_FLAGS = ("--cuda-device-only", "--no-gpu-bundle-output", "-O0", "-Xclang", "-disable-llvm-passes")
AS_IR = ("-S", "-emit-llvm")
# CK's index arithmetic is thousands of tiny functions. Inlining them makes a run many times faster, and the
# rest of -O1 costs more than it saves. Only lld, which HIP needs anyway, takes a list of passes.
_PASSES = "cgscc(inline,function(sroa,early-cse,simplifycfg,loop-unroll-full,sroa))"
_LINKER_OPTIONS = (
    f"--lto-newpm-passes={_PASSES}",
    "--lto-CGO0",
    "--disable-verify",
    "-mllvm=-inline-threshold=100",
)
_LINK_FLAGS = ("-O0", "-flto", "-fuse-ld=lld", "-Wl,@linker.txt", "-no-hip-rt")
LIBRARIES = ("-lstdc++", "-lm")
RETARGETED = ("-x", "ir", "retargeted.ll")
_UNDEFINED_HIP_CALL = re.compile(r"undefined (?:reference to `|symbol: )(_*hip\w+)")


def host_flags(gpu_code: str = "/dev/null") -> tuple[str, ...]:
    """With no file for its GPU code, a host object would leave a symbol undefined."""
    return ("--cuda-host-only", "-O0", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", gpu_code)


class HostBuild:
    """It works in `folder`. A step that fails raises Ended."""

    def __init__(
        self, target: GpuTarget, cache_folder: str | None, toolchain: Toolchain, folder: Path, watch: Watch
    ) -> None:
        self.target = target
        self.toolchain = toolchain
        self.folder = folder
        self.watch = watch
        self.workshop = Workshop(cache_folder or default_folder(), toolchain, folder, watch)

    def compiler(self, arguments: Sequence[str], folder: Path | None = None) -> Finished:
        return run_compiler(arguments, self.toolchain, folder or self.folder, self.watch)

    def retarget(self, module: str = ONLY_MODULE) -> list[str]:
        """Makes retargeted.ll from device.ll, and gives the kernels' symbols."""
        device_ir = (self.folder / "device.ll").read_text(encoding="utf-8", errors="replace")
        try:
            code = retarget(device_ir, self.target, module)
        except ValueError as error:
            raise Ended(NoVerdict(f"cannot read the compiler's IR: {error}")) from None
        if code.unmodelled:
            raise Ended(records.unmodelled(code.unmodelled))
        (self.folder / "retargeted.ll").write_text(code.text, encoding="utf-8")
        return code.kernels

    def link(self, arguments: Sequence[str], purpose: str) -> None:
        # In a file, as hipcc's shell would trip over the brackets.
        (self.folder / "linker.txt").write_text("\n".join(_LINKER_OPTIONS), encoding="utf-8")
        finished = self.compiler([*arguments, *_LINK_FLAGS])
        if missing := _UNDEFINED_HIP_CALL.findall(finished.output):
            raise Ended(records.unmodelled(sorted(set(missing))))
        _require(finished, purpose)

    def runtime_objects(self) -> list[str]:
        return self.shared_objects("runtime", digest_of_texts(runtime_files().values()), self._make_runtime)

    def compile_for_host(self, name: str, folder: Path) -> None:
        """Compiles a file that may include the runtime's headers."""
        _write_runtime(folder)
        # The compiler wants a target even for host code, and any would do.
        flags = [*HIP_FLAGS, "--cuda-host-only", f"--offload-arch={self.target}", "-O2", "-c"]
        _require(self.compiler([*flags, name, "-o", f"{name}.o"], folder), "build the runtime")

    def shared(self, name: str, digest: str, make: Callable[[Path], None]) -> Path:
        """Linked into the job's folder: hipcc hands its arguments to a shell, so they name no other path."""
        (self.folder / name).symlink_to(self.workshop.made(digest, make))
        return Path(name)

    def shared_objects(self, name: str, digest: str, make: Callable[[Path], None]) -> list[str]:
        made = self.folder / self.shared(name, digest, make)
        return [f"{name}/{path.name}" for path in sorted(made.glob("*.o"))]

    def _make_runtime(self, folder: Path) -> None:
        self.compile_for_host("hip_runtime.hip", folder)
        plain = [name for name in runtime_files() if name.endswith(".cpp")]
        _require(self.compiler(["-std=c++20", "-O2", "-c", "-x", "c++", *plain], folder), "build the runtime")


def _require(finished: Finished, purpose: str) -> None:
    if finished.exit_code != 0:
        raise Ended(NoVerdict(f"cannot {purpose}: {cause_of(failure_of(finished).outcome)}"), finished.output)


@cache
def runtime_files() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(_CPP.glob("*.*"))}


def _write_runtime(folder: Path) -> None:
    for name, text in runtime_files().items():
        (folder / name).write_text(text, encoding="utf-8")
