"""Builds several kernels into one program, which spares the compiler the templates that they share."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import NamedTuple

from tileconf._base.vocabulary import ceil_div
from tileconf._verify.emulator.jobs import RunJob
from tileconf._verify.emulator.program import Program, prelude_of
from tileconf._verify.job import Ended, Outcome, attempt
from tileconf._verify.process import Watch
from tileconf._verify.toolchain import Toolchain

# More would save little, and an interrupt loses a whole bundle.
_MOST_KERNELS = 10


class RunBundle(NamedTuple):
    keys: tuple[str, ...]
    jobs: tuple[RunJob, ...]

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        recipe = self.jobs[0].recipe
        source = "".join(job.recipe.kernel.source for job in self.jobs)
        recipe = recipe._replace(kernel=recipe.kernel._replace(source=source))
        patient = watch._replace(timeout=watch.timeout * len(self.jobs))
        try:
            program = Program(recipe, toolchain, folder, patient)
        except Ended as early:  # Only by themselves do several kernels show which is at fault.
            alone = (attempt(job, toolchain, watch) for job in self.jobs)
            return {"outcomes": list(alone) if len(self.jobs) > 1 else [early.outcome]}
        runs = (program.run(place, job.kernel_id, job.problems, watch) for place, job in enumerate(self.jobs))
        return {"outcomes": list(runs)}


def shared_part(job: RunJob) -> Hashable:
    """What the kernel files of one compile must have in common."""
    return prelude_of(job.recipe.kernel.source), job.recipe.kernel.flags


def bundle(jobs: Mapping[str, RunJob], largest: int) -> list[RunBundle]:
    kin: dict[Hashable, list[str]] = defaultdict(list)
    for key, job in jobs.items():
        kin[shared_part(job)].append(key)
    bundles = []
    for keys in kin.values():
        keys.sort(key=lambda key: jobs[key].likeness)
        count = ceil_div(len(keys), min(largest, _MOST_KERNELS))
        for number in range(count):
            own = tuple(keys[len(keys) * number // count : len(keys) * (number + 1) // count])
            bundles.append(RunBundle(own, tuple(jobs[key] for key in own)))
    return bundles
