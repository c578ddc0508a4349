"""Imports FMHA backward kernels: joins named variants into one row's `features`, and lays out the tiers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from tileconf._base.products import as_products
from tileconf._base.readers import MAX_ALTERNATIVES
from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fmha_bwd.op import OP
from tileconf._ops.fmha_bwd.script import read_script
from tileconf._ops.importer import Importer, OnTarget, Row, Run, merged

_PLAIN_FEATURES = ("batch", "none", "none", False, "none", False, (0, 0))


class FmhaBwdImporter(Importer):
    script = "CK's fmha_bwd.py"
    read_script = read_script

    def on_target(self, fields: Spelled, target: GpuTarget) -> Spelled:
        """Names leave `tdm_decode` out, but gfx1250 has no other decode pipeline."""
        is_decode = fields.get("trload", False) and fields["max_seq_q"] > 0
        return {"tdm_decode": is_decode and target == GpuTarget.gfx1250, **fields}

    def joined(self, kernels: Iterable[OnTarget]) -> Iterator[OnTarget]:
        tiles: dict[tuple[GpuTarget, str], tuple[Spelled, list[tuple[Any, ...]]]] = {}
        for target, fields in kernels:
            tile = {name: value for name, value in fields.items() if name != "features"}
            features = {**fields["features"], "pad": tuple(fields["features"]["pad"].values())}
            tiles.setdefault((target, repr(tile)), (tile, []))[1].append(tuple(features.values()))
        for (target, _), (whole, variants) in tiles.items():
            short = self.shortened(whole, target)
            products = as_products(variants, reversed(range(len(features))))
            sets = [_feature_set(list(features), each) for each in products]
            for start in range(0, len(sets), MAX_ALTERNATIVES):
                some = sets[start : start + MAX_ALTERNATIVES]
                written = {} if some == [{}] else {"features": some if len(some) > 1 else some[0]}
                yield target, {**short, **written}

    def arranged(self, runs: Sequence[Run]) -> Iterator[Row]:
        """Upstream has tiles of its own for fp32, so those come last."""
        for is_fp32 in (False, True):
            some = merged(run for run in runs if (run[1][0].fields["dtype"] == "fp32") == is_fp32)
            # The rows of one key have the same targets and head dimension, so they keep their order.
            for _, (first, *others) in groupby(sorted(some, key=_position), lambda r: r.fields["targets"]):
                yield from (first._replace(starts_group=True), *others)


def _feature_set(features: Iterable[str], product: Iterable[tuple[Any, ...]]) -> dict[str, Any]:
    written = {}
    for name, plain, values in zip(features, _PLAIN_FEATURES, product, strict=True):
        if values != (plain,):
            if name == "pad":
                # As text, since three integers would be written as a shape.
                values = tuple(str(q) if q == v else {"q": q, "v": v} for q, v in values)
            written[name] = values if len(values) > 1 else values[0]
    return written


def _position(row: Row) -> tuple[object, ...]:
    targets = sorted(map(list(GpuTarget).index, row.fields["targets"]))
    return targets[0], -len(targets), targets, row.fields.get("hdim", 0)


IMPORTER = FmhaBwdImporter(OP)
