"""Imports attention kernels: joins named variants into one row's `features`, and lays out the tiers."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar, cast

from tileconf._base.importing.ledger import Ledger
from tileconf._base.importing.source import Source
from tileconf._base.products import Product, as_products
from tileconf._base.readers import MAX_ALTERNATIVES
from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fmha_script import Script
from tileconf._ops.importer import Entry, Importer, OnTarget, Options, Row, Run, merged


class FmhaImporter(Importer, ABC):
    script_reader: ClassVar[type[Script]]

    @abstractmethod
    def plain_features(self, tile: Spelled, target: GpuTarget) -> Sequence[object]:
        """What a row with this tile means by leaving each feature out, in the order of a name's features."""

    def feature_value(self, value: Any) -> Hashable:
        """A mapping becomes its pairs."""
        return cast(Hashable, value)

    def read_script(self, source: Source, options: Options, ledger: Ledger) -> list[Entry] | None:
        return self.script_reader.read(self.op, source, options, ledger)

    def on_target(self, fields: Spelled, target: GpuTarget) -> Spelled:
        """`joined` shortens a row, once for all of its variants."""
        return fields

    def joined(self, kernels: Iterable[OnTarget]) -> Iterator[OnTarget]:
        tiles: dict[tuple[GpuTarget, str], tuple[Spelled, list[tuple[Any, ...]]]] = {}
        for target, fields in kernels:
            tile = {name: value for name, value in fields.items() if name != "features"}
            features = fields["features"]
            variant = tuple(map(self.feature_value, features.values()))
            tiles.setdefault((target, repr(tile)), (tile, []))[1].append(variant)
        for (target, _), (whole, variants) in tiles.items():
            short = self.shortened(whole, target)
            plain = dict(zip(features, self.plain_features(short, target), strict=True))
            sets = [_feature_set(plain, each) for each in as_products(variants, reversed(range(len(plain))))]
            for start in range(0, len(sets), MAX_ALTERNATIVES):
                some = sets[start : start + MAX_ALTERNATIVES]
                written = {} if some == [{}] else {"features": some if len(some) > 1 else some[0]}
                yield target, {**short, **written}

    def arranged(self, runs: Sequence[Run]) -> Iterator[Row]:
        """Upstream has tiles of its own for fp32, so those come last."""
        for is_fp32 in (False, True):
            some = merged(run for run in runs if (run[1][0].fields["dtype"] == "fp32") == is_fp32)
            # The rows of one key have the same targets and head dimensions, so they keep their order.
            for _, (first, *others) in groupby(sorted(some, key=_position), lambda r: r.fields["targets"]):
                yield from (first._replace(starts_group=True), *others)


def _feature_set(plain: Spelled, product: Product) -> dict[str, Any]:
    written = {}
    for name, values in zip(plain, product, strict=True):
        if values != (plain[name],):
            spelled = tuple(dict(each) if isinstance(each, tuple) else each for each in values)
            written[name] = spelled if len(spelled) > 1 else spelled[0]
    return written


def _position(row: Row) -> tuple[object, ...]:
    targets = sorted(map(list(GpuTarget).index, row.fields["targets"]))
    hdims = (row.fields.get(name, row.fields.get("hdim", 0)) for name in ("hdim_q", "hdim_v"))
    return targets[0], -len(targets), targets, *hdims
