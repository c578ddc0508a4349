"""Draw FMHA forward rows near the rules' edges.

A walk changes one field of a legal row at a time. A step that breaks just one rule gives a refused row, and
the row that it left is an accepted one beside it. --accepted gives only varied rows that can run.
"""

import argparse
import json
import random
from itertools import cycle, islice

from tileconf._ck.revisions import CkRevision
from tileconf._ops.registry import find_op

from support.covering import covering

OP = find_op("fmha_fwd")
MOST_STEPS = 100
AXES = {
    "targets": ["gfx90a", "gfx942", "gfx950", "gfx1201"],
    "dtype": ["fp16", "bf16"],
    "pipeline": ["qr", "qr_async", "qr_async_trload"],
    "bk0max": [16, 32, 48, 64, 96, 112, 128, 160, 192, 256],
    "bn1": [16, 32, 48, 64, 96, 128, 160, 192, 256],
    "warps": [1, 2, 3, 4, 8],
    "rows_per_warp": [16, 24, 32, 48, 64],
    "bn0": [16, 32, 48, 64, 96, 128],
    "bk0": [8, 16, 24, 32, 48, 64, 128],
    "bk1": [8, 16, 24, 32, 48, 64],
    "warp_tiles": [(m, k0, k1) for m, ks in ((16, (16, 32)), (32, (8, 16))) for k0 in ks for k1 in ks],
    "occupancy": [-1, 0, 1, 2],
    "mode": ["batch", "group"],
    "mask": ["none", "simplified", "causal", "generic"],
    "bias": ["none", "elementwise", "alibi"],
    "logits": [False, True],
    "lse": [False, True],
    "dropout": [False, True],
    "pad": ["none", "all", "pssk", "psddv", "pddv", "psk", "pdv"],
}
FEATURES = ("mode", "mask", "bias", "logits", "lse", "dropout", "pad")
START = {name: values[0] for name, values in AXES.items()} | {
    **{"bk0max": 64, "bn1": 64, "rows_per_warp": 32, "bn0": 64, "bk0": 32, "bk1": 32, "pad": "all"},
    "warp_tiles": (32, 16, 16),
}
STARTS = [
    START | {"targets": "gfx942"},
    START | {"targets": "gfx942", "pipeline": "qr_async", "warps": 2},
    START | {"targets": "gfx950", "pipeline": "qr_async", "warps": 4},
    START | {"targets": "gfx950", "pipeline": "qr_async_trload", "warps": 4},
    START | {"targets": "gfx950", "pipeline": "qr_async_trload"},
    START | {"targets": "gfx1201", "warps": 4, "rows_per_warp": 16, "warp_tiles": (16, 16, 16)},
]


def row_of(point):
    m, k0, k1 = point["warp_tiles"]
    return {
        **{name: point[name] for name in ("targets", "dtype", "pipeline")},
        **{"hdim_q": point["bk0max"], "hdim_v": point["bn1"], "bm0": point["warps"] * point["rows_per_warp"]},
        **{name: point[name] for name in ("bn0", "bk0", "bn1", "bk1", "bk0max", "occupancy")},
        **{"warps0": f"{point['warps']}x1x1", "warp_tile0": f"{m}x{m}x{k0}", "warp_tile1": f"{m}x{m}x{k1}"},
        "features": {name: point[name] for name in FEATURES if point[name] != AXES[name][0] or name == "pad"},
    }


def config_of(point, ck):
    values = OP.fields.read(row_of(point)).written()
    (config,) = OP.configs(values, values["targets"][0])
    return config._replace(ck=ck)


def refusals(point, ck):
    return [rule.code for rule, _ in OP.rules.faults(config_of(point, ck)) if not rule.warning]


def edges(rng, ck):
    """Endless pairs of a legal point and a refused neighbour. Each walk gives its last."""
    for start in cycle([each for each in STARTS if not refusals(each, ck)]):
        point, edge = start, None
        for _ in range(rng.randrange(10, MOST_STEPS)):
            axis = rng.choice(list(AXES))
            step = point | {axis: rng.choice(AXES[axis])}
            if not (codes := refusals(step, ck)):
                point = step
            elif len(codes) == 1:
                edge = point, step
        if edge:
            yield edge


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--accepted", action="store_true")
    parser.add_argument("--ck", type=CkRevision, default=CkRevision.v2025_11)
    arguments = parser.parse_args()
    pairs = edges(random.Random(arguments.seed), arguments.ck)
    points = (point for pair in pairs for point in pair)
    if arguments.accepted:
        runnable = (legal for legal, _ in pairs if any(OP.proof.problems(config_of(legal, arguments.ck))))
        points = covering(runnable, lambda point: point)
    print(f'tileconf: 1\nop: fmha_fwd\nusage: candidates\nck: "{arguments.ck}"\nrows:')
    for point in islice(points, max(arguments.count, 0)):
        print("  - " + json.dumps(row_of(point)).replace('"', ""))


if __name__ == "__main__":
    main()
