"""Compiles a program's units, and links them with the emulator."""

import tempfile
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError
from tileconf._ck.hardware import HARDWARE
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.render import render
from tileconf._verify.compile_job import CompileJob
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.emulator.host_build import LIBRARIES, HostBuild, runtime_files
from tileconf._verify.job import Ended, NoVerdict, Outcome, Pool, Record, Task
from tileconf._verify.process import Watch
from tileconf._verify.progress import Progress
from tileconf._verify.sources import headers_of
from tileconf._verify.standalone.plan import Wishes, left_out, only_target, units_of
from tileconf._verify.standalone.units import Site, trouble
from tileconf._verify.toolchain import Toolchain

_HOST_CALLS = Path(__file__).with_name("host_calls.hip")
# These hold the main of `verify --run`, and write its report.
_ONLY_FOR_VERIFY = ("runtime/driver.o", "runtime/report.o")
_PROGRAM = "program"


def build_executable(
    tables: Sequence[Table], wishes: Wishes, cache_folder: str | None, pool: Pool, progress: Progress
) -> bytes:
    with tempfile.TemporaryDirectory(prefix="tileconf-", ignore_cleanup_errors=True) as folder:
        site = Site(only_target(tables), cache_folder, Path(folder).absolute())
        units = units_of(tables, wishes, site)
        progress.begin("compiling", len(units) + 1)
        try:
            records = _perform([(unit.job.label, unit) for unit in units], pool, progress)
            modules = [unit.module for unit, each in zip(units, records, strict=True) if each["has_kernels"]]
            link = _Link(site, _contents(site, modules, left_out(tables, wishes.only)))
            _perform([("the program", link)], pool, progress)
        finally:
            progress.clear()
        return (site.folder / _PROGRAM).read_bytes()


def _perform(tasks: Sequence[tuple[str, Task]], pool: Pool, progress: Progress) -> list[Record]:
    """Each task comes with its label. The first failure ends them all."""
    waiting = deque(enumerate(tasks))
    records: dict[int, Record] = {}
    while len(records) < len(tasks):
        while waiting and pool.has_room():
            place, (_, task) = waiting.popleft()
            pool.submit(str(place), task)
        progress.refresh()
        if finished := pool.take_finished():
            place, outcome = int(finished[0]), finished[1]
            if isinstance(outcome, NoVerdict):
                raise UsageError(f"cannot build {tasks[place][0]}: {outcome.reason}")
            records[place] = outcome
            progress.advance(tasks[place][0])
    return [records[place] for place in range(len(tasks))]


def _contents(site: Site, modules: Sequence[str], stubbed: Mapping[Kernel, Table]) -> CompileJob:
    values = {"target": site.target, "hardware": HARDWARE[site.target], "modules": modules}
    ops = sorted({kernel.op for kernel in stubbed})
    source = render("emulated_program.hip", ops=ops, stubbed=stubbed, **values)
    return CompileJob("contents", source, headers_of(source), ())


class _Link(NamedTuple):
    site: Site
    contents: CompileJob

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        build = HostBuild(self.site.target, self.site.cache_folder, toolchain, folder, watch)
        host_calls = _HOST_CALLS.read_text(encoding="utf-8")

        def make_host_calls(place: Path) -> None:
            (place / _HOST_CALLS.name).write_text(host_calls, encoding="utf-8")
            build.compile_for_host(_HOST_CALLS.name, place)

        (folder / "units").symlink_to(self.site.folder)
        self.contents.lay_out("contents.hip", toolchain, folder)
        try:
            build.compile_for_host("contents.hip", folder)
            objects = [each for each in build.runtime_objects() if each not in _ONLY_FOR_VERIFY]
            digest = digest_of_texts([host_calls, *runtime_files().values()])
            objects += build.shared_objects("host_calls", digest, make_host_calls)
            objects += [f"units/{path.name}" for path in sorted(self.site.folder.glob("*.o"))]
            inputs = ["-x", "none", "contents.hip.o", *objects, *LIBRARIES, "-pthread"]
            build.link([*inputs, "-o", f"units/{_PROGRAM}"], "link it")
        except Ended as failed:
            return NoVerdict(trouble(failed))
        return {}
