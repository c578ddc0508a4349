"""Compiles one source file to GPU assembly, and reads each kernel's resources from it."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tileconf._verify.assembly import Resources, read_kernels
from tileconf._verify.compiler_output import Failure, read_failure
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.job import Ended, Kinship, NoVerdict, Outcome, Record
from tileconf._verify.process import Finished, TimedOut, Watch, run_program
from tileconf._verify.toolchain import CK_FOLDERS, Toolchain

Headers = tuple[tuple[str, str], ...]  # each one's name and text

_CODE_FLAGS = ("-std=c++20", "--cuda-device-only", "-S")
# With -ferror-limit=1, clang would go on instantiating until it met a second error.
_MESSAGE_FLAGS = ("-w", "-Wfatal-errors", "-fno-caret-diagnostics", "-fno-color-diagnostics")
# Only our own relative paths: hipcc hands its arguments to a shell.
SEARCH_FLAGS = ("-Iinclude", "-idirafterfallback")


class CompileJob(NamedTuple):
    label: str
    source: str
    headers: Headers
    flags: tuple[str, ...]
    kinship: Kinship = Kinship()

    def digest(self) -> str:
        """With the class's name, as each subclass makes another record of the same compile."""
        headers = _digest_of_headers(self.headers)
        return digest_of_texts([type(self).__name__, self.source, headers, *_CODE_FLAGS, *self.flags])

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        self.lay_out("kernel.hip", toolchain, folder)
        files = [*SEARCH_FLAGS, "kernel.hip", "-o", "kernel.s"]
        finished = run_compiler([*_CODE_FLAGS, *self.flags, *files], toolchain, folder, watch)
        if finished.exit_code != 0:
            raise failure_of(finished)
        try:
            return self.read_assembly((folder / "kernel.s").read_text(encoding="utf-8", errors="replace"))
        except FileNotFoundError:
            return NoVerdict("the compiler reported success but wrote no assembly")
        except ValueError as error:
            return NoVerdict(f"cannot read the compiler's assembly: {error}")

    def perform_all(
        self, jobs: Sequence["CompileJob"], toolchain: Toolchain, folder: Path, watch: Watch
    ) -> list[Outcome]:
        together = self._replace(source="".join(job.source for job in jobs))
        outcome = together.perform(toolchain, folder, watch.for_jobs(len(jobs)))
        if isinstance(outcome, NoVerdict):
            raise Ended(outcome)
        symbols = outcome["kernels"]
        return [
            {"kernels": {symbol: used for symbol, used in symbols.items() if job.kinship.kernel_id in symbol}}
            for job in jobs
        ]

    def read_assembly(self, assembly: str) -> Outcome:
        return {"kernels": {symbol: used._asdict() for symbol, used in read_kernels(assembly).items()}}

    def lay_out(self, file_name: str, toolchain: Toolchain, folder: Path) -> None:
        """Writes the source and its headers, for a compiler that runs in `folder` with SEARCH_FLAGS."""
        files = {f"include/{name}": text for name, text in self.headers} | {file_name: self.source}
        files["fallback/ck/config.h"] = ""  # CK's CMake generates this header, so a plain checkout lacks it.
        (folder / "include").mkdir()
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        for name in CK_FOLDERS:
            (folder / "include" / name).symlink_to(Path(toolchain.ck_include, name))


def run_compiler(arguments: Sequence[str], toolchain: Toolchain, folder: Path, watch: Watch) -> Finished:
    try:
        return run_program([toolchain.compiler, *_MESSAGE_FLAGS, *arguments], str(folder), watch)
    except TimedOut:
        reason = f"the compiler did not finish in {watch.timeout:g} s; --timeout allows more"
        raise Ended(NoVerdict(reason)) from None


def failure_of(finished: Finished) -> Ended:
    failure = read_failure(finished)
    return Ended(
        failure if isinstance(failure, NoVerdict) else {"failure": failure._asdict()}, finished.output
    )


def cause_of(failed: Outcome) -> str:
    return failed.reason if isinstance(failed, NoVerdict) else str(read_record(failed))


def read_record(record: Record) -> Failure | dict[str, Resources]:
    if "failure" in record:
        return Failure(**record["failure"])
    return {symbol: Resources(**fields) for symbol, fields in record["kernels"].items()}


@cache
def _digest_of_headers(headers: Headers) -> str:
    return digest_of_texts(chain.from_iterable(headers))
