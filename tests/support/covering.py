"""Picks, from random candidates, those that bring the most pairs of traits not yet seen together."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import combinations, islice
from typing import TypeVar

Candidate = TypeVar("Candidate")

CANDIDATES_PER_PICK = 25


def covering(
    candidates: Iterator[Candidate], traits: Callable[[Candidate], Mapping[str, Hashable]]
) -> Iterator[Candidate]:
    seen: Counter[Hashable] = Counter()

    def pairs(candidate: Candidate) -> list[Hashable]:
        return list(combinations(traits(candidate).items(), 2))

    def novelty(candidate: Candidate) -> float:
        return sum(1 / (1 + seen[pair]) ** 2 for pair in pairs(candidate))

    while few := list(islice(candidates, CANDIDATES_PER_PICK)):
        best = max(few, key=novelty)
        seen.update(pairs(best))
        yield best
