"""Gets each job's outcome: from the cache, else from a pool."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tileconf._base.vocabulary import ceil_div
from tileconf._compiler.emit.kernel_files import BuildOptions
from tileconf._verify.bundles import Bundle, bundle
from tileconf._verify.cache import Cache
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.job import Job, NoVerdict, Outcome, Pool
from tileconf._verify.progress import Progress
from tileconf._verify.toolchain import Toolchain


class Answer(NamedTuple):
    outcome: Outcome
    cached: bool


class Runner:
    def __init__(
        self, toolchain: Toolchain, pool: Pool, cache: Cache, progress: Progress, options: BuildOptions
    ) -> None:
        self.toolchain = toolchain
        self.options = options
        self._pool = pool
        self._cache = cache
        self._progress = progress
        self._cache_works = True

    def answers(self, jobs: Sequence[Job], activity: str) -> list[Answer]:
        """In the order of the jobs. Equal jobs run once."""
        keys = [digest_of_texts([*self.toolchain.identity, job.digest()]) for job in jobs]
        answers: dict[str, Answer] = {}
        missing: dict[str, Job] = {}
        for key, job in dict(zip(keys, jobs, strict=True)).items():
            if (record := self._cache.get(key)) is not None:
                answers[key] = Answer(record, cached=True)
            else:
                missing[key] = job
        self._progress.begin(activity, len(missing))
        try:
            for key, outcome in self._perform_bundled(missing):
                answers[key] = Answer(outcome, cached=False)
                self._keep(key, outcome)
                self._progress.advance(missing[key].label)
        finally:
            self._progress.clear()
        return [answers[key] for key in keys]

    def _perform_bundled(self, jobs: Mapping[str, Job]) -> Iterator[tuple[str, Outcome]]:
        waiting = deque(bundle(jobs, min(self.options.bundle_size, ceil_div(len(jobs), self._pool.width()))))
        refused: list[tuple[Bundle, Outcome]] = []
        built = set()
        for done, record in self._perform(waiting):
            if isinstance(record, NoVerdict):
                yield from ((key, record) for key in done.jobs)
            elif "trouble" in record:
                waiting.extend(done.parts(record["blamed"]))
                if isinstance(record["trouble"], NoVerdict):
                    self._progress.note(done.describe(record["trouble"]))
                else:
                    refused.append((done, record["trouble"]))
            else:
                for key, outcome in zip(done.jobs, record["outcomes"], strict=True):
                    if not isinstance(outcome, NoVerdict) and "kernels" in outcome:
                        built.add(key)
                    yield key, outcome
        # No kernel's result tells of these, and a user's build would fail all the same.
        for done, trouble in refused:
            if built.issuperset(done.jobs):
                self._progress.note(done.describe(trouble))

    def _perform(self, waiting: deque[Bundle]) -> Iterator[tuple[Bundle, Outcome]]:
        """The caller may add to `waiting` meanwhile."""
        running: dict[str, Bundle] = {}
        while waiting or running:
            while waiting and self._pool.has_room():
                name = digest_of_texts(waiting[0].jobs)
                running[name] = waiting.popleft()
                self._pool.submit(name, running[name])
            self._progress.refresh()
            if finished := self._pool.take_finished():
                name, outcome = finished
                yield running.pop(name), outcome

    def _keep(self, key: str, outcome: Outcome) -> None:
        if isinstance(outcome, NoVerdict):
            return
        try:
            self._cache.put(key, outcome)
        except OSError as error:
            if self._cache_works:
                folder = self._cache.folder
                self._progress.note(f"tileconf: cannot write to the cache in {folder}: {error.strerror}")
            self._cache_works = False
