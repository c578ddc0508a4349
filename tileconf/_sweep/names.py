"""The survivors' names, without making a kernel for each."""

from collections.abc import Iterable, Iterator
from itertools import compress, product
from typing import Any

from tileconf._sweep.pruned import PrunedSweep, selectors
from tileconf._sweep.space import NeededError, Unknown


class _Placeholder(Unknown):
    """May be written into a name, where it leaves a field for `str.format`."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{{{self.values[0]}}}"

    def __format__(self, spec: str) -> str:
        return self._stop() if spec else str(self)


def survivor_names(sweep: PrunedSweep) -> Iterable[str]:
    if sweep.space.variants == 1:
        try:
            return [name for run in _names_by_run(sweep) for name in run]
        except NeededError:
            pass
    return (kernel.name for kernel in sweep.kernels)


def _names_by_run(sweep: PrunedSweep) -> Iterator[list[str]]:
    """The op spells one name for each run of points. The part that varies within runs is spelt only once."""
    space = sweep.space
    levels = [level for level in space.axes if level >= space.first_bit]
    placeholders = [(level, _Placeholder(level, [index])) for index, level in enumerate(levels)]
    lower: list[tuple[Any, ...]] = list(product(*(space.axes[level].values for level in levels)))
    spelt: dict[tuple[str, int], list[str]] = {}
    when = sweep.row.values.get("when", {})
    for upper, mask in sweep.runs(sweep.alive):
        (config,) = space.configs_of(space.point([*upper, *placeholders]))
        name = sweep.op.kernel_name(config, when)
        start, end = max(name.find("{"), 0), name.rfind("}") + 1
        before, pattern, after = name[:start], name[start:end], name[end:]
        if (pattern, mask) not in spelt:
            spelt[pattern, mask] = [pattern.format(*values) for values in compress(lower, selectors(mask))]
        yield [f"{before}{middle}{after}" for middle in spelt[pattern, mask]]
