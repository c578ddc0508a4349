"""Rows and problems of FMHA forward, for the contract suite."""

from typing import ClassVar

from tileconf._ops.fmha_fwd.shapes import FmhaFwdProblem

from support.samples import EXTENTS, SIZES, SMALL_SIZES, Samples

ROW = {"dtype": "fp16", "hdim": 64, "bm0": 128, "bn0": 64}
TRLOAD = {"pipeline": "qr_async_trload"}
TILES = (
    {"hdim": 32},
    {},
    {"pipeline": "qr", "bm0": 64},
    TRLOAD | {"bm0": 32, "bn0": 32},
    {"hdim_q": 192, "hdim_v": 128, "bn0": 128},
    {"hdim": 128, "pipeline": "qr"},
)
PADS = {"qr": ["none", "pssk", "all"], "qr_async_trload": ["none", "psskd", "pddv"], None: ["psddv", "all"]}
FEATURES = (
    {"mask": ["none", "causal"], "lse": [False, True]},
    {"mode": ["batch", "group"], "mask": True},
    {"mask": True, "dropout": [False, True]},
    {"bias": ["none", "elementwise", "alibi"], "logits": [False, True]},
)
FLAGS = {
    "dtype": ("fp16", "bf16"),
    "mask": ("none", "causal"),
    "left_window": (False, True),
    "mode": ("batch", "group"),
    "bias": ("none", "elementwise", "alibi"),
    "logits": (False, True),
    "lse": (False, True),
    "dropout": ("none", "dropout", "store_randval"),
    "key_lengths": (False, True),
}


class FmhaFwd(Samples):
    fix_choices: ClassVar = {
        "targets": ["gfx942", "gfx950", "gfx1201", "gfx1250"],
        "dtype": ["fp16", "bf16"],
        "hdim": [32, 64, 96, 128, 256],
        "pipeline": ["qr", "qr", "qr_async", "qr_async_trload"],
        "bm0": [16, 48, 64, 128],
        "bn0": [32, 48, 64, 96, 128],
        "bk0": [16, 32, 48, 64],
        "bk1": [16, 32, 48],
        "warps1": ["4x1x1", "2x1x1", "2x2x1"],
    }
    key_fields = ("dtype", "hdim")
    obvious_fixes = (
        (ROW | TRLOAD, {"pipeline": "qr_async"}),
        (ROW | {"bk1": 48}, {"bk1": 64}),
        (ROW | {"hdim": 512}, None),
    )
    tunings = tuple(ROW | tile for tile in (*TILES, {"hdim": 128, "features": {"mask": ["none", "causal"]}}))
    dispatch_rows = tuple(
        ROW | tile | {"dtype": ["fp16", "bf16"], "features": features | {"pad": PADS[tile.get("pipeline")]}}
        for tile in TILES
        for features in FEATURES[: 2 if TRLOAD.items() <= tile.items() else None]
    )
    read_arguments = """
        FmhaFwdArgs args{.dtype = one_of({DataType::FP16, DataType::BF16}), .heads_q = 1};
        args.mask = one_of({FmhaMaskType::NO_MASK, FmhaMaskType::GENERIC});
        args.window_left = one_of({-1, 0});
        args.mode = one_of({FmhaMode::BATCH, FmhaMode::GROUP});
        args.bias_type = one_of({FmhaBiasType::NONE, FmhaBiasType::ELEMENTWISE, FmhaBiasType::ALIBI});
        args.logits_soft_cap = one_of({0.0f, 30.0f});
        args.lse.data = next() ? &device : nullptr;
        const long long dropout = next();
        args.dropout.probability = dropout == 1 ? 0.5f : 0.0f;
        args.randval.data = dropout == 2 ? &device : nullptr;
        const std::int32_t lengths[] = {0};
        args.sequences_k.cumulative_lengths = next() ? lengths : nullptr;
        args.hdim_q = next(), args.hdim_v = next();
        args.seqlen_q = next(), args.seqlen_k = next(), args.batch = next(), args.cu_count = next();
        const auto* row = t::select(args.problem(), args.dtype, target);
    """

    def draw_problem(self, draw):
        return FmhaFwdProblem(*draw.choices(EXTENTS[:12], k=2), *draw.choices(EXTENTS, k=2))

    def draw_values(self, draw):
        hdims = {name: draw.choice([8, 31, 32, 36, 64, 65, 128, 136, 192]) for name in ("hdim_q", "hdim_v")}
        sizes = {name: draw.choice([32, 33, *SMALL_SIZES]) for name in ("seqlen_q", "seqlen_k", "grid")}
        loads = {name: draw.choice([0, *SMALL_SIZES]) for name in ("cu_load64", "cu_load128")}
        return hdims | sizes | loads | {"mask": draw.random() < 0.5}

    def problem_of(self, values):
        return FmhaFwdProblem(*(values[name] for name in FmhaFwdProblem._fields))

    def key(self, keys, values):
        holding = (each for each in keys if each[1][1] >= values["hdim_q"] and each[1][2] >= values["hdim_v"])
        return min(holding, default=None)

    def draw_bounds(self, name, draw, sizes):
        return draw.random() < 0.5 if name == "mask" else super().draw_bounds(name, draw, sizes)

    def draw_question(self, draw):
        places = {name: draw.randrange(len(words)) * (draw.random() < 0.3) for name, words in FLAGS.items()}
        places["mask"] |= places["left_window"]
        sizes = dict(zip(("hdim_q", "hdim_v"), draw.choices([*SIZES[:16], 36, 192], k=2), strict=True))
        sizes |= dict(zip(("seqlen_q", "seqlen_k", "grid"), draw.choices(SIZES, k=3), strict=True))
        sizes["cu_count"] = draw.choice([0, 80, 304])
        flags = {name: FLAGS[name][place] for name, place in places.items()} | sizes
        return draw.choice(["gfx950"] * 9 + ["gfx1250"]), flags, [*places.values(), *sizes.values()]


SAMPLES = FmhaFwd()
