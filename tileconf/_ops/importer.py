"""`Op.importer`: turns the kernels that `tileconf import` has read, in any format, into rows of a table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import ValidationError

from tileconf._base.diagnostics import UsageError, listing
from tileconf._base.importing.ledger import Ledger
from tileconf._base.importing.source import Place, Source
from tileconf._base.products import as_products
from tileconf._base.readers import ALTERNATIVES
from tileconf._base.spelling import Spelled
from tileconf._ck.gpus import Product
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._ops.op import Op, Values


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
    as_ranges: bool = False
    decimal_mark: str = ""
    ignored_columns: tuple[str, ...] = ()

    def complete(
        self, op: Op[Any], place: Place, ledger: Ledger, **said: tuple[Any, ...]
    ) -> dict[str, tuple[Any, ...]]:
        """What the file says, and the flags for the rest. A flag can also choose among the file's values."""
        if missing := [key for key, values in said.items() if not values and not getattr(self, key)]:
            flags = " ".join(f"--{key} {op.example_row[key]}" for key in missing)
            file = f"{place.file}, which is for {op.name}," if op.has_block_scales else place.file
            raise UsageError(f"{file} does not say its {listing(missing, 'and')}; add {flags}, for example")
        chosen = {}
        for key, values in said.items():
            asked = getattr(self, key)
            chosen[key] = tuple(value for value in values if value in asked) or values or asked
            if asked and chosen[key][0] not in asked:
                ledger.warn(
                    place, "unused-flag", f"the file says {listing(values, 'and')}, which holds over --{key}"
                )
        return chosen


class Timing(NamedTuple):
    shape: tuple[tuple[str, int], ...]  # as `when` bounds it
    tflops: float
    slowness: tuple[float, float]  # what the runs of one shape are ranked by
    budget_percent: int = 100  # of Stream-K's workgroups
    failure: str = ""
    product: Product | None = None  # the GPU, if the file names more than its target
    # The file lists one kernel for each shape. Only then may `tflops` be 0, for untimed.
    is_winner: bool = False


class Entry(NamedTuple):
    """One kernel, with one dtype and layout and every field given; or one sweep."""

    place: Place
    op: str
    fields: Spelled
    targets: tuple[GpuTarget, ...] = ()
    timing: Timing | None = None
    kind: Literal["name", "sweep", "run", "tier"] = "name"  # tiers are tried in their order
    script: Any = None  # the reader of a tier's file, for `Importer.paired`


class Row(NamedTuple):
    """A row or sweep of the table to write. `targets`, `dtype` and `layout` are tuples."""

    fields: Spelled
    remark: str = ""
    starts_group: bool = False


OnTarget = tuple[GpuTarget, Spelled]
Run = tuple[GpuTarget, Sequence[Row]]  # rows of one dtype and layout, which stay together in their order


class Importer:
    """An op that only has kernel names needs no subclass."""

    unwritten: ClassVar[Spelled] = {}  # what a row means by leaving a field out, where that is fixed
    script: ClassVar[str] = ""  # the file that `read_script` reads, as messages call it
    ranks_timings: ClassVar[bool] = False

    def __init__(self, op: Op[Any]) -> None:
        self.op = op

    def read_script(self, source: Source, options: Options, ledger: Ledger) -> list[Entry] | None:
        """The tiles of upstream's generator, in the order tried. None if the file is not this op's."""
        return None

    def read_sweep(self, document: Any, options: Options, ledger: Ledger) -> list[Entry] | None:
        """None if the JSON document is no sweep of this op."""
        return None

    def completed(self, entry: Entry, options: Options, ledger: Ledger) -> Iterable[Entry]:
        """The kernels that an entry stands for, with what its file left to the flags."""
        said = {key: (entry.fields[key],) for key in ("dtype", "layout") if key in entry.fields}
        chosen = options.complete(self.op, entry.place, ledger, targets=entry.targets, **said)
        return [entry._replace(targets=chosen["targets"])]

    def paired(self, entries: Sequence[Entry], ledger: Ledger) -> list[Entry]:
        """A script's tiers and any names, each completed from the other. May raise BadSource."""
        return list(entries)

    def on_target(self, fields: Spelled, target: GpuTarget) -> Spelled:
        """The row that an entry stands for on one target."""
        return self.shortened(fields, target) if self.op.derived else fields

    def joined(self, kernels: Iterable[OnTarget]) -> Iterable[OnTarget]:
        """Joins kernels that are variants of one row."""
        return kernels

    def arranged(self, runs: Sequence[Run]) -> Iterable[Row]:
        """Lays out a dispatch table, from the rows of each target and key."""
        return merged(runs)

    def problem(self, shape: Mapping[str, int]) -> Values:
        """A timed shape, as the op's lookup takes it."""
        return shape

    def general_rows(self, best_first: Sequence[Spelled], best: Any) -> Iterable[Spelled]:
        """Candidates for the row that takes the shapes that were not timed. `best` is the first's config."""
        return best_first

    def leading_rows(self, best_first: Sequence[Spelled]) -> Iterable[Spelled]:
        """Faster kernels to try before that row, on the shapes that they can run."""
        return ()

    def read(self, fields: Spelled) -> Values:
        return self.op.expand_shorthands(self.op.fields.read(as_loaded(fields)).written())

    def shortened(self, fields: Spelled, target: GpuTarget) -> Spelled:
        """The same kernel, less the fields that the table would work out alike."""

        def meant(some: Spelled) -> list[Any]:
            return list(map(self.op.canonical, self.op.configs(self.read(some), target)))

        try:
            whole = meant(fields)
        except ValidationError:  # The verdict says why.
            return fields
        for name in self.op.derived:
            shorter = {key: value for key, value in fields.items() if key != name and value != {}}
            if meant(shorter) == whole:
                fields = shorter
        return fields


def merged(runs: Iterable[Run]) -> list[Row]:
    """Lets one row stand for all the targets, dtypes and layouts that share it."""
    bodies: dict[str, list[Row]] = {}
    points = []
    for target, run in runs:
        body = [
            row._replace(fields={key: row.fields[key] for key in sorted(row.fields.keys() - ALTERNATIVES)})
            for row in run
        ]
        bodies.setdefault(text := repr(body), body)
        points.append((target, run[0].fields["dtype"], run[0].fields.get("layout"), text))
    rows = []
    for *lists, (text,) in as_products(points, (1, 2, 0)):
        shared = {key: values for key, values in zip(ALTERNATIVES, lists, strict=True) if values != (None,)}
        rows += [row._replace(fields={**shared, **row.fields}) for row in bodies[text]]
    return rows
