"""Finds the HIP compiler, and hashes it and the CK headers, whatever their folders are called."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError
from tileconf._verify.digest import digest_of_file, digest_of_texts
from tileconf._verify.process import TimedOut, Watch, run_program

# The compiler is shown these folders of CK and no others, so what it reads is what was hashed.
CK_FOLDERS = ("ck_tile", "ck")

_DEFAULT_ROCM = "/opt/rocm"
_IN_ROCM = ("bin/amdclang++", "llvm/bin/clang++", "bin/hipcc")
_ON_PATH = ("amdclang++", "hipcc")
_VARIABLES_THAT_ADD_FLAGS = ("HIPCC_COMPILE_FLAGS_APPEND", "CCC_OVERRIDE_OPTIONS")
_LEAST_SECONDS_FOR_VERSION = 10
_VERSION_LINES_WITH_FOLDERS = ("InstalledDir:", "Configuration file:")


class Identity(NamedTuple):
    """A digest of each thing besides the job that a result depends on."""

    compiler: str
    ck: str
    tileconf: str


class Toolchain(NamedTuple):
    compiler: str
    ck_include: str
    version: str
    identity: Identity
    stamp: str  # of sizes and times

    def is_unchanged(self) -> bool:
        """A run can take hours, and someone may update CK meanwhile."""
        return self.stamp == _stamp(self.compiler, self.ck_include)


def find_compiler(named: str | None) -> str:
    """Links are kept, as clang goes by the name that it is called by."""
    if named is not None:
        if found := shutil.which(named):
            return os.path.abspath(found)
        raise UsageError(f"--compiler {named}: no such program")
    roots = filter(None, (os.environ.get("ROCM_PATH"), _DEFAULT_ROCM))
    for candidate in (*(os.path.join(root, each) for root in roots for each in _IN_ROCM), *_ON_PATH):
        if found := shutil.which(candidate):
            return os.path.abspath(found)
    raise UsageError(
        "found no HIP compiler (amdclang++ or hipcc) in ROCM_PATH, /opt/rocm or PATH; "
        "name one with --compiler"
    )


def inspect_toolchain(compiler: str, ck_include: str, timeout: float) -> Toolchain:
    ck_include = os.path.abspath(ck_include)
    try:
        stamp = _stamp(compiler, ck_include)
        version = _version_lines(compiler, max(timeout, _LEAST_SECONDS_FOR_VERSION))
        added_flags = (os.environ.get(name, "") for name in _VARIABLES_THAT_ADD_FLAGS)
        identity = Identity(
            compiler=digest_of_texts([*version, digest_of_file(compiler), *added_flags]),
            ck=digest_of_texts(
                f"{os.path.relpath(path, ck_include)} {digest_of_file(path)}"
                for path in _ck_files(ck_include)
            ),
            # The code that a job runs. A run's job carries its C++, or hashes it.
            tileconf=digest_of_texts(map(digest_of_file, sorted(Path(__file__).parent.rglob("*.py")))),
        )
    except OSError as error:
        raise UsageError(f"cannot use {error.filename or compiler}: {error.strerror}") from None
    headline = next((line for line in version if "clang version" in line), version[0] if version else "")
    return Toolchain(compiler, ck_include, headline, identity, stamp)


def _version_lines(compiler: str, timeout: float) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="tileconf-") as folder:
        try:
            finished = run_program([compiler, "--version"], folder, Watch(timeout))
        except TimedOut:
            raise UsageError(f"`{compiler} --version` did not finish in {timeout:g} s") from None
    lines = finished.output.strip().splitlines()
    if finished.exit_code != 0:
        raise UsageError(f"`{compiler} --version` failed: {lines[0] if lines else 'it printed nothing'}")
    return [line for line in lines if not line.startswith(_VERSION_LINES_WITH_FOLDERS)]


def _ck_files(ck_include: str) -> Iterator[str]:
    for top in CK_FOLDERS:
        for folder, subfolders, names in os.walk(os.path.join(ck_include, top), followlinks=True):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            paths = (os.path.join(folder, name) for name in sorted(names) if not name.startswith("."))
            yield from filter(os.path.isfile, paths)


def _stamp(compiler: str, ck_include: str) -> str:
    states = map(os.stat, [compiler, *_ck_files(ck_include)])
    return digest_of_texts(f"{state.st_size} {state.st_mtime_ns}" for state in states)
