"""Lists the names of a sweep's legal kernels, without making an object for each."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import compress, filterfalse, product, starmap

from tileconf._compiler.sweep.pruned import PrunedSweep, selectors
from tileconf._compiler.sweep.space import NeededError, Unknown


class _Placeholder(Unknown):
    """May be written into a name, where it leaves a field for `str.format`."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{{{self.values[0]}}}"

    def __format__(self, spec: str) -> str:
        return self._stop() if spec else str(self)


def survivor_names(sweep: PrunedSweep) -> list[str]:
    """One a line, each once, and some lines at a time."""
    if sweep.space.variants == 1:
        try:
            return list(_lines_by_run(sweep))
        except NeededError:
            pass
    when = sweep.row.values.get("when", {})
    names = (sweep.op.kernel_name(config, when) for _, config in sweep.configs_in(sweep.alive))
    return [f"{name}\n" for name in dict.fromkeys(names)]


def _lines_by_run(sweep: PrunedSweep) -> Iterator[str]:
    """The op spells one name for each run of points. The part that varies within runs is spelt only once."""
    space = sweep.space
    levels = [level for level in space.axes if level >= space.first_bit]
    placeholders = [(level, _Placeholder(level, [index])) for index, level in enumerate(levels)]
    when = sweep.row.values.get("when", {})

    @cache
    def spellings(pattern: str) -> list[str]:
        return list(starmap(pattern.format, product(*(space.axes[level].values for level in levels))))

    @cache
    def middles(pattern: str, mask: int) -> dict[str, None]:
        return dict.fromkeys(compress(spellings(pattern), selectors(mask)))

    # Runs share a name where they differ in what names leave out, such as the target.
    done: dict[str, int] = {}
    for upper, mask in sweep.runs(sweep.alive):
        (config,) = space.configs_of(space.point([*upper, *placeholders]))
        name = sweep.op.kernel_name(config, when)
        start, end = max(name.find("{"), 0), name.rfind("}") + 1
        before, pattern, after = name[:start], name[start:end], f"{name[end:]}\n"
        new: Collection[str] = middles(pattern, mask)
        if earlier := done.get(name, 0):
            new = list(filterfalse(middles(pattern, earlier).__contains__, new))
        done[name] = earlier | mask
        if new:
            yield f"{before}{(after + before).join(new)}{after}"
