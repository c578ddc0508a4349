"""Gets each job's outcome: from the cache, else from a pool."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tileconf._verify.cache import Cache
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.job import Bundler, Job, NoVerdict, Outcome, Pool, Task
from tileconf._verify.progress import Progress
from tileconf._verify.toolchain import Toolchain


class Answer(NamedTuple):
    outcome: Outcome
    cached: bool


class Runner:
    def __init__(self, toolchain: Toolchain, pool: Pool, cache: Cache, progress: Progress) -> None:
        self.toolchain = toolchain
        self._pool = pool
        self._cache = cache
        self._progress = progress
        self._cache_works = True

    def answers(self, jobs: Sequence[Job], activity: str, bundler: Bundler | None = None) -> list[Answer]:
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
        outcomes = self._perform_bundled(missing, bundler) if bundler else self._perform(missing)
        try:
            for key, outcome in outcomes:
                answers[key] = Answer(outcome, cached=False)
                self._keep(key, outcome)
                self._progress.advance(missing[key].label)
        finally:
            self._progress.clear()
        return [answers[key] for key in keys]

    def _perform_bundled(self, jobs: Mapping[str, Job], bundler: Bundler) -> Iterator[tuple[str, Outcome]]:
        bundles = {each.keys[0]: each for each in bundler(jobs, self._pool.largest_bundle(len(jobs)))}
        for first, outcome in self._perform(bundles):
            for place, key in enumerate(bundles[first].keys):
                yield key, outcome if isinstance(outcome, NoVerdict) else outcome["outcomes"][place]

    def _perform(self, jobs: Mapping[str, Task]) -> Iterator[tuple[str, Outcome]]:
        waiting = list(jobs)[::-1]
        unfinished = len(jobs)
        while unfinished:
            while waiting and self._pool.has_room():
                key = waiting.pop()
                self._pool.submit(key, jobs[key])
            self._progress.refresh()
            if finished := self._pool.take_finished():
                unfinished -= 1
                yield finished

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
