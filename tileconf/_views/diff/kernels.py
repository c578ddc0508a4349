"""Finds the kernels that a change adds and removes, and pairs those that are edits of each other."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tileconf._base.grouping import grouped
from tileconf._compiler.check.kernel import Kernel, Survivor


class KernelChange(NamedTuple):
    old: Kernel | None
    new: Kernel | None

    @property
    def kernel(self) -> Kernel:
        kernel = self.new or self.old
        assert kernel is not None
        return kernel

    @property
    def kind(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def fields(self) -> dict[str, tuple[Any, Any]]:
        """The values that differ, before and after."""
        if self.old is None or self.new is None:
            return {}
        old, new = _config(self.old), _config(self.new)
        triples = zip(old._fields, old, new, strict=True)
        return {name: (before, after) for name, before, after in triples if before != after}


class _Loner(NamedTuple):
    """A kernel that only one side has."""

    config: Any
    purpose: Hashable  # its target, key and variant: an edit keeps these
    when: Hashable
    place: Hashable  # the last kernel before it, in its key, that both sides have


def kernel_changes(old: Sequence[Kernel], new: Sequence[Kernel]) -> list[KernelChange]:
    """Rows have no names, so a kernel is taken for an edit of another by its key, `when` and place."""
    before, after = _distinct(old), _distinct(new)
    changes = [
        KernelChange(before[config], kernel)
        for config, kernel in after.items()
        if config in before and _verdict_differs(before[config], kernel)
    ]
    gone, come = _loners(before, after), _loners(after, before)

    def pair(signature: Callable[[_Loner], Hashable], *, evenly: bool = False) -> None:
        candidates = grouped(come, lambda each: (come[each].purpose, signature(come[each])))
        for mark, removed in grouped(gone, lambda each: (gone[each].purpose, signature(gone[each]))).items():
            added = candidates.get(mark, [])
            if isinstance(removed[0], Survivor):  # A sweep's points have no order that would tell.
                is_clear = len(removed) == len(added) == 1
            else:
                is_clear = not evenly or len(removed) == len(added)
            if is_clear:
                for one, other in zip(removed, added, strict=False):
                    changes.append(KernelChange(one, other))
                    del gone[one], come[other]

    fields = range(len(next(iter(before), ())))
    for field in fields:
        pair(partial(_in_place_but_for, field))
    pair(lambda each: (each.when, each.place), evenly=True)
    for field in fields:
        pair(partial(_but_for, field))
    pair(lambda each: each.place, evenly=True)
    changes += (KernelChange(kernel, None) for kernel in gone)
    changes += (KernelChange(None, kernel) for kernel in come)
    return sorted(changes, key=lambda change: (change.kernel.file, change.kernel.row))


def _config(kernel: Kernel) -> Any:
    return kernel._op.canonical(kernel._op.compiled(kernel._config))


def _distinct(kernels: Sequence[Kernel]) -> dict[Any, Kernel]:
    """Rows that differ only in `when` share one kernel. It is refused if any of them is."""
    found: dict[Any, Kernel] = {}
    for kernel in kernels:
        if found.setdefault(config := _config(kernel), kernel).legal and not kernel.legal:
            found[config] = kernel
    return found


def _verdict_differs(old: Kernel, new: Kernel) -> bool:
    return old.legal != new.legal or (old._ck != new._ck and old.lds_bytes != new.lds_bytes)


def _loners(own: dict[Any, Kernel], other: dict[Any, Kernel]) -> dict[Kernel, _Loner]:
    loners = {}
    last_shared: dict[Hashable, Hashable] = {}
    for config, kernel in own.items():
        key = (config.target, kernel._op.key(config))
        if config in other:
            last_shared[key] = config
        else:
            purpose = (key, *_variant(kernel))
            loners[kernel] = _Loner(config, purpose, frozenset(kernel._when.items()), last_shared.get(key))
    return loners


def _variant(kernel: Kernel) -> Iterator[Hashable]:
    plain = kernel._op.lookup_entry(kernel._config)
    return (own for own, shared in zip(kernel._config, plain, strict=True) if own != shared)


def _but_for(field: int, loner: _Loner) -> Hashable:
    return loner.when, loner.config[:field], loner.config[field + 1 :]


def _in_place_but_for(field: int, loner: _Loner) -> Hashable:
    return loner.place, _but_for(field, loner)
