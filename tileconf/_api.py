"""The public Python API. The command line is built on it."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tileconf._base.diagnostics import Diagnostic as Diagnostic
from tileconf._base.diagnostics import UsageError as UsageError
from tileconf._base.readers import Invalid, Reader
from tileconf._ck.revisions import DECLARED, CkRevision
from tileconf._compiler.check.kernel import Kernel as Kernel
from tileconf._compiler.check.tables import Report as Report
from tileconf._compiler.check.tables import check_files
from tileconf._compiler.load.discover import DEFAULT_FOLDER, load_files
from tileconf._compiler.load.table_file import TableFile
from tileconf._ops import fields

PathName = str | os.PathLike[str]
T = TypeVar("T")


class Tables:
    """Table files, read but not yet judged. `load` makes one."""

    def __init__(self, files: Sequence[TableFile]) -> None:
        self._files = files

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(file.path for file in self._files)


class Build:
    """What `build` did, or with `check_only` would do. Paths are relative to the output folder."""

    def __init__(self, report: Report, written: tuple[str, ...] = (), removed: tuple[str, ...] = ()) -> None:
        self.report = report
        self.written = written
        self.removed = removed


class TableError(Exception):
    """The tables have errors, so `build` wrote nothing."""

    def __init__(self, report: Report) -> None:
        super().__init__("\n".join(str(each) for each in report.diagnostics if each.severity == "error"))
        self.report = report


Source = Tables | PathName | Iterable[PathName]


def load(paths: PathName | Iterable[PathName] = DEFAULT_FOLDER) -> Tables:
    """Reads files, and the YAML files in folders. Their faults are told by `check`.

    Raises UsageError for a path that cannot be read.
    """
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Tables(load_files(os.fspath(path) for path in several))


def check(
    source: Source = DEFAULT_FOLDER,
    *,
    ck: PathName | None = None,
    ck_facts: PathName | None = None,
    targets: Iterable[str] | None = None,
) -> Report:
    """Judges tables. `ck` is a revision or a CK folder, and overrides the files'; `targets` narrows them.

    `ck_facts` is a file from `tileconf calibrate`, alone or beside the folder that it was made for.
    """
    revision = revision_from(ck, ck_facts)
    if targets is not None:
        targets = _argument(fields.TARGETS, targets if isinstance(targets, str) else ",".join(targets))
    tables = source if isinstance(source, Tables) else load(source)
    return check_files(tables._files, revision, targets)


def build(
    source: Source,
    out: PathName,
    *,
    ck: PathName | None = None,
    ck_facts: PathName | None = None,
    targets: Iterable[str] | None = None,
    check_only: bool = False,
    bundle_size: int | None = None,
    inline_all: bool = False,
    ck_api: bool = False,
) -> Build:
    """Checks tables, then brings the folder `out` up to date; with `check_only`, only compares.

    `bundle_size` is the most kernels in a bundle; 0 writes single files only. `inline_all` adds CK's
    two inlining flags to each file's. `ck_api` also writes the files that replace the API files of CK's
    generate.py.

    Raises TableError if the tables have errors, and UsageError if `out` cannot be written. Either way it
    stays as it was.
    """
    if bundle_size is not None and (type(bundle_size) is not int or bundle_size < 0):
        raise UsageError(f"bundle_size is {bundle_size!r}, and must be a whole number from 0 up")
    report = check(source, ck=ck, ck_facts=ck_facts, targets=targets)
    if not report.ok:
        raise TableError(report)
    return write_outputs(
        report, out, check_only=check_only, bundle_size=bundle_size, inline_all=inline_all, ck_api=ck_api
    )


def revision_from(ck: PathName | None, ck_facts: PathName | None) -> CkRevision | None:
    if isinstance(ck, CkRevision):
        return ck
    if ck_facts is None and (ck is None or str(ck) in DECLARED):
        return None if ck is None else CkRevision(str(ck))
    from tileconf._compiler.load.ck_choice import choose_ck

    texts = (
        os.fspath(each) if isinstance(each, os.PathLike) else each and str(each) for each in (ck, ck_facts)
    )
    return choose_ck(*texts).revision


def write_outputs(
    report: Report,
    out: PathName,
    *,
    check_only: bool,
    bundle_size: int | None = None,
    inline_all: bool = False,
    ck_api: bool = False,
) -> Build:
    from pathlib import Path

    from tileconf._compiler.emit.kernel_files import BuildOptions
    from tileconf._compiler.emit.outputs import outputs
    from tileconf._compiler.emit.writer import update

    options = BuildOptions.asked(bundle_size, inline_all)._replace(ck_api=ck_api)
    return Build(report, *update(Path(out).resolve(), outputs(report._tables, options), dry_run=check_only))


def _argument(reader: Reader[T], text: str) -> T:
    try:
        return reader.read(text)
    except Invalid as error:
        raise UsageError("; ".join(map(str, error.each()))) from None
