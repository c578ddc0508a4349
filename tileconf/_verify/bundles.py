"""Compiles several kernels in one file, as `build` bundles them, and splits a bundle that fails."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tileconf._compiler.emit.bundles import bundles_of
from tileconf._verify.job import Ended, Job, NoVerdict, Outcome
from tileconf._verify.process import Watch
from tileconf._verify.toolchain import Toolchain


class Bundle(NamedTuple):
    """Its record has the `outcomes` of its jobs, or else the `trouble` and the `blamed` jobs."""

    jobs: dict[str, Job]
    is_retry: bool = False

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        jobs = list(self.jobs.values())
        try:
            if len(jobs) == 1:
                return {"outcomes": [jobs[0].perform(toolchain, folder, watch)]}
            return {"outcomes": jobs[0].perform_all(jobs, toolchain, folder, watch)}
        except Ended as early:
            if len(jobs) == 1:
                return {"outcomes": [early.outcome]}
            blamed = [key for key, job in self.jobs.items() if job.kinship.kernel_id in early.output]
            return {"trouble": early.outcome, "blamed": blamed}

    def parts(self, blamed: Sequence[str]) -> list["Bundle"]:
        """What to compile after it failed. The jobs that no error named get one more try together."""
        alone = blamed if blamed and not self.is_retry else self.jobs
        rest = {key: job for key, job in self.jobs.items() if key not in alone}
        return [Bundle({key: self.jobs[key]}) for key in alone] + [Bundle(rest, is_retry=True)] * bool(rest)

    def describe(self, trouble: Outcome) -> str:
        cause = trouble.reason if isinstance(trouble, NoVerdict) else "they compile only apart"
        return "\n".join(
            [
                f"tileconf: a bundle of {len(self.jobs)} kernels failed: {cause}",
                *(f"    {job.label}" for job in self.jobs.values()),
                f"    `verify` tries them apart. For smaller bundles give it, and `build`, --bundle-size "
                f"{len(self.jobs) // 2}, or --single-files",
            ]
        )


def bundle(jobs: Mapping[str, Job], size: int) -> Iterator[Bundle]:
    alike: dict[Hashable, dict[str, str]] = {}
    for key, job in jobs.items():
        kin = alike.setdefault(job.kinship.setup, {})
        # One kernel under two sets of waivers has two jobs, which cannot both define it in one file.
        if size > 1 and job.kinship.layers and job.kinship.kernel_id not in kin:
            kin[job.kinship.kernel_id] = key
        else:
            yield Bundle({key: job})
    for kin in alike.values():
        for keys in bundles_of(kin, lambda key: jobs[key].kinship.layers, size):
            yield Bundle({key: jobs[key] for key in keys})
