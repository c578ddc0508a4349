"""Finds out which of the optional flags the compiler takes, as CMake does for the library."""

from collections.abc import Iterable
from pathlib import Path

from tileconf._base.diagnostics import UsageError
from tileconf._ck.flags import Flags, setting_of
from tileconf._verify.compile_job import CompileJob
from tileconf._verify.job import Ended, NoVerdict, Outcome
from tileconf._verify.process import Watch
from tileconf._verify.runner import Runner
from tileconf._verify.toolchain import Toolchain


class _FlagsJob(CompileJob):
    """An empty file. The first flag is the target, and the rest are on trial."""

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        try:
            return super().perform(toolchain, folder, watch)
        except Ended as early:
            target, *flags = self.flags
            kept = [flag for flag in flags if setting_of(flag) not in early.output]
            if kept == flags:  # It fails without naming a flag, so it has some other trouble.
                outcome = early.outcome
                return outcome if isinstance(outcome, NoVerdict) else NoVerdict(outcome["failure"]["message"])
        (folder / "again").mkdir()
        return self._replace(flags=(target, *kept)).perform(toolchain, folder / "again", watch)

    def read_assembly(self, assembly: str) -> Outcome:
        return {"taken": list(self.flags[1:])}


def usable_flags(wanted: Iterable[Flags], target: str, runner: Runner) -> dict[Flags, tuple[str, ...]]:
    """For each set, its required flags and the optional ones that the compiler takes."""
    sets = list(dict.fromkeys(wanted))
    jobs = [
        _FlagsJob("optional flags", "", (), (f"--offload-arch={target}", *each.optional)) for each in sets
    ]
    usable = {}
    for flags, (outcome, _) in zip(sets, runner.answers(jobs, "trying flags"), strict=True):
        if isinstance(outcome, NoVerdict):
            raise UsageError(f"cannot tell which flags {runner.toolchain.compiler} takes: {outcome.reason}")
        usable[flags] = (*flags.required, *outcome["taken"])
    return usable
