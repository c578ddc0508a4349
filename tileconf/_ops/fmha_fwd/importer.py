"""Imports FMHA forward kernels. The generator's tiles have no pipeline, so its kernels give them theirs."""

from collections.abc import Hashable, Iterator, Sequence

from tileconf._base.importing.ledger import Fate, Ledger, LeftOut
from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fmha_fwd import pads
from tileconf._ops.fmha_fwd.derive import usual_pads
from tileconf._ops.fmha_fwd.names import require_pipeline
from tileconf._ops.fmha_fwd.op import OP
from tileconf._ops.fmha_fwd.script import ForwardScript
from tileconf._ops.fmha_importer import FmhaImporter
from tileconf._ops.importer import Entry

_PIPELINES = ("qr_async", "qr", "qr_async_trload")  # as upstream tries those of one tile


class FmhaFwdImporter(FmhaImporter):
    script = "CK's fmha_fwd.py"
    script_reader = ForwardScript

    def plain_features(self, tile: Spelled, target: GpuTarget) -> Sequence[object]:
        (config,) = self.op.configs(self.read(tile), target)
        return "batch", "none", "none", False, False, False, pads.in_table(usual_pads(config))

    def paired(self, entries: Sequence[Entry], ledger: Ledger) -> list[Entry]:
        tiles = [entry for entry in entries if entry.kind == "tier"]
        others = [entry for entry in entries if entry.kind != "tier"] or list(_generated(tiles, ledger))
        listed = {
            (target, _tile_of(name.fields), name.fields["pipeline"])
            for name in others
            for target in name.targets
        }
        keys: dict[Hashable, list[Entry]] = {}
        for tile in tiles:
            fields, (target,) = tile.fields, tile.targets
            ledger.record(tile.place, Fate.UNLISTED)  # unless it is kept
            key = target, fields["dtype"], fields.get("hdim", fields.get("hdim_q")), fields["bn1"]
            keys.setdefault(key, []).extend(
                tile._replace(fields={**fields, "pipeline": pipeline})
                for pipeline in _PIPELINES
                if (target, _tile_of(fields), pipeline) in listed
            )
        tiers = []
        for lineup in keys.values():
            for tier in lineup:
                try:
                    largest_bm0 = max(each.fields["bm0"] for each in lineup)
                    when = tier.script.bounds(tier.fields, largest_bm0, tier.place)
                    tiers.append(tier._replace(fields={**tier.fields, "when": when}))
                except LeftOut as reason:
                    ledger.refuse(tier.place, reason)
        return [*tiers, *others]


def _tile_of(fields: Spelled) -> Hashable:
    return tuple(pair for pair in fields.items() if pair[0] not in ("pipeline", "features", "when"))


def _generated(tiles: Sequence[Entry], ledger: Ledger) -> Iterator[Entry]:
    """Each stands at the place of its tile."""
    places = {(tile.targets, _tile_of(tile.fields)): tile.place for tile in reversed(tiles)}
    for script, targets, dtype in dict.fromkeys(
        (each.script, each.targets, each.fields["dtype"]) for each in tiles
    ):
        for fields in script.generated(*targets, dtype):
            if place := places.get((targets, _tile_of(fields))):
                try:
                    require_pipeline(fields["pipeline"])
                    yield Entry(place, OP.name, fields, targets)
                except LeftOut as reason:
                    ledger.refuse(place, reason)


IMPORTER = FmhaFwdImporter(OP)
