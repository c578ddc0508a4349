"""One compile of one source, device pass only."""

from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tileconf._verify.assembly import Resources, read_kernels
from tileconf._verify.compiler_output import Failure, read_failure
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.job import NoVerdict, Outcome, Record
from tileconf._verify.process import TimedOut, Watch, run_program
from tileconf._verify.toolchain import CK_FOLDERS, Toolchain

Headers = tuple[tuple[str, str], ...]  # each one's name and text

_CODE_FLAGS = ("-std=c++20", "-O3", "--cuda-device-only", "-S")
MESSAGE_FLAGS = ("-w", "-ferror-limit=1", "-fno-caret-diagnostics", "-fno-color-diagnostics")
# Only our own relative paths: hipcc hands its arguments to a shell.
SEARCH_FLAGS = ("-Iinclude", "-idirafterfallback")


class CompileJob(NamedTuple):
    label: str
    source: str
    headers: Headers
    flags: tuple[str, ...]

    def digest(self) -> str:
        return digest_of_texts([self.source, _digest_of_headers(self.headers), *_CODE_FLAGS, *self.flags])

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        lay_out_headers(self.headers, toolchain, folder)
        (folder / "kernel.hip").write_text(self.source, encoding="utf-8")
        files = [*SEARCH_FLAGS, "kernel.hip", "-o", "kernel.s"]
        command = [toolchain.compiler, *_CODE_FLAGS, *MESSAGE_FLAGS, *self.flags, *files]
        try:
            finished = run_program(command, str(folder), watch)
        except TimedOut:
            return NoVerdict(f"the compiler did not finish in {watch.timeout:g} s; --timeout allows more")
        if finished.exit_code != 0:
            failure = read_failure(finished)
            return failure if isinstance(failure, NoVerdict) else {"failure": failure._asdict()}
        try:
            kernels = read_kernels((folder / "kernel.s").read_text(encoding="utf-8", errors="replace"))
        except FileNotFoundError:
            return NoVerdict("the compiler reported success but wrote no assembly")
        except ValueError as error:
            return NoVerdict(f"cannot read the compiler's assembly: {error}")
        return {"kernels": {symbol: resources._asdict() for symbol, resources in kernels.items()}}


def lay_out_headers(headers: Headers, toolchain: Toolchain, folder: Path) -> None:
    """For a compiler that runs in `folder` with SEARCH_FLAGS."""
    include = folder / "include"
    include.mkdir()
    for name, text in headers:
        (include / name).parent.mkdir(parents=True, exist_ok=True)
        (include / name).write_text(text, encoding="utf-8")
    for name in CK_FOLDERS:
        (include / name).symlink_to(Path(toolchain.ck_include, name))
    # CK's CMake generates this header, so a plain checkout lacks it.
    (folder / "fallback" / "ck").mkdir(parents=True)
    (folder / "fallback" / "ck" / "config.h").touch()


def read_record(record: Record) -> Failure | dict[str, Resources]:
    if "failure" in record:
        return Failure(**record["failure"])
    return {symbol: Resources(**fields) for symbol, fields in record["kernels"].items()}


@cache
def _digest_of_headers(headers: Headers) -> str:
    return digest_of_texts(chain.from_iterable(headers))
