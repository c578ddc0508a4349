"""What the readers of every format hand on."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tileconf._base.diagnostics import UsageError, listing
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._exchange.importing.ledger import Ledger
from tileconf._exchange.importing.source import Place

Spelled = Mapping[str, Any]  # row fields as a table writes them


def as_loaded(fields: Spelled) -> dict[str, Any]:
    """Tuples can be hashed, but the readers of fields take lists."""
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields.items()}


class Options(NamedTuple):
    """The command line. `targets`, `dtype` and `layout` stand in for what a file does not say."""

    targets: tuple[GpuTarget, ...] = ()
    dtype: tuple[str, ...] = ()
    layout: tuple[str, ...] = ()
    op: str = ""
    name: str = ""
    ck: CkRevision | None = None

    def complete(self, place: Place, ledger: Ledger, **said: tuple[Any, ...]) -> dict[str, tuple[Any, ...]]:
        """What the file says, and the flags for the rest. A flag can also choose among the file's values."""
        if missing := [key for key, values in said.items() if not values and not getattr(self, key)]:
            flags = " ".join(f"--{key} {_EXAMPLES[key]}" for key in missing)
            raise UsageError(
                f"{place.file} does not say its {listing(missing, 'and')}; add {flags}, for example"
            )
        chosen = {}
        for key, values in said.items():
            asked = getattr(self, key)
            chosen[key] = tuple(value for value in values if value in asked) or values or asked
            if asked and chosen[key][0] not in asked:
                ledger.warn(
                    place, "unused-flag", f"the file says {listing(values, 'and')}, which holds over --{key}"
                )
        return chosen


_EXAMPLES = {"targets": "gfx942", "dtype": "fp16", "layout": "rcr"}


class Timing(NamedTuple):
    shape: tuple[tuple[str, int], ...]  # as `when` bounds it
    tflops: float
    milliseconds: float
    split_k: int = 1
    budget_percent: int = 100  # of Stream-K's workgroups
    failure: str = ""


class Entry(NamedTuple):
    """One kernel, with one dtype and layout, and every field given."""

    place: Place
    op: str
    fields: Spelled
    targets: tuple[GpuTarget, ...] = ()
    timing: Timing | None = None


class Row(NamedTuple):
    """A row or sweep of the table to write. `targets`, `dtype` and `layout` are tuples."""

    fields: Spelled
    remark: str = ""
    starts_group: bool = False
