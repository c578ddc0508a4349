"""Named kernels to the rows of a tuner's pool."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from tileconf._base.products import as_products
from tileconf._base.readers import MAX_ALTERNATIVES
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.importing import fmha_rows, grouped_gemm_names, mx_gemm_names
from tileconf._exchange.importing.entry import Entry, Row, Spelled
from tileconf._exchange.importing.fmha_names import PLAIN_FEATURES
from tileconf._exchange.importing.judge import Judge, shortened
from tileconf._exchange.importing.ledger import Fate, Ledger
from tileconf._exchange.importing.merging import merged
from tileconf._exchange.importing.source import Place

_OPTIONAL = {"grouped_gemm": grouped_gemm_names.OPTIONAL, "mx_gemm": mx_gemm_names.OPTIONAL}


def pool_rows(entries: Iterable[Entry], judge: Judge, ledger: Ledger) -> list[Row]:
    kept = _legal(entries, judge, ledger)
    if judge.op.name == "fmha_bwd":
        kept = _with_variants_joined(kept)
    return merged((target, [Row(fields)]) for target, fields in kept)


def _legal(entries: Iterable[Entry], judge: Judge, ledger: Ledger) -> Iterator[tuple[GpuTarget, Spelled]]:
    seen: dict[Hashable, Place] = {}
    for entry in entries:
        for target in entry.targets:
            fields = _on_target(entry, target, judge)
            verdict = judge.verdict(fields, target)
            if verdict.fault:
                ledger.record(entry.place, Fate.ILLEGAL, verdict.fault)
                continue
            first = seen.setdefault((verdict.kernel, repr(fields.get("when"))), entry.place)
            if first is entry.place:
                ledger.record(entry.place, Fate.KEPT)
                yield target, fields
            else:
                ledger.record(entry.place, Fate.REPEAT, f"repeats {first.seen_from(entry.place)}")


def _on_target(entry: Entry, target: GpuTarget, judge: Judge) -> Spelled:
    if entry.op == "fmha_bwd":
        return fmha_rows.on_target(entry.fields, target)
    if entry.op in _OPTIONAL:
        return shortened(judge.op, entry.fields, target, _OPTIONAL[entry.op])
    return entry.fields


def _with_variants_joined(kept: Iterable[tuple[GpuTarget, Spelled]]) -> Iterator[tuple[GpuTarget, Spelled]]:
    tiles: dict[tuple[GpuTarget, str], tuple[Spelled, list[tuple[Any, ...]]]] = {}
    for target, fields in kept:
        tile = {name: value for name, value in fields.items() if name != "features"}
        features = {**fields["features"], "pad": tuple(fields["features"]["pad"].values())}
        tiles.setdefault((target, repr(tile)), (tile, []))[1].append(tuple(features.values()))
    for (target, _), (whole, variants) in tiles.items():
        short = fmha_rows.without_derived(whole, target)
        sets = [_feature_set(each) for each in as_products(variants, reversed(range(len(PLAIN_FEATURES))))]
        for start in range(0, len(sets), MAX_ALTERNATIVES):
            some = sets[start : start + MAX_ALTERNATIVES]
            yield target, short if some == [{}] else {**short, "features": some if len(some) > 1 else some[0]}


def _feature_set(product: Iterable[tuple[Any, ...]]) -> dict[str, Any]:
    features = {}
    for (name, plain), values in zip(PLAIN_FEATURES.items(), product, strict=True):
        if values != (plain,):
            if name == "pad":
                # As text, since three integers would be written as a shape.
                values = tuple(str(q) if q == v else {"q": q, "v": v} for q, v in values)
            features[name] = values if len(values) > 1 else values[0]
    return features
