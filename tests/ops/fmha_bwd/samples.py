"""Rows and problems of FMHA backward, for the contract suite."""

from typing import ClassVar

from tileconf._ops.fmha_bwd.shapes import FmhaBwdProblem

from support.helpers import FMHA_ROW
from support.samples import EXTENTS, SIZES, SMALL_SIZES, Samples

DECODE = {"trload": True, "bn0": 16, "bk4": 16, "max_seq_q": 32}
MASKED_DECODE = DECODE | {"allow": {"decode-features": "it is only chosen, and never run"}}
FEATURES = (
    {"mask": ["none", "causal"]},
    {"mask": True, "dropout": [False, True]},
    {"mode": ["batch", "group"], "deterministic": True},
    {"bias": ["none", "elementwise"], "dbias": [False, True], "mask": ["generic", "causal"]},
    {"bias": ["none", "alibi"], "dropout": ["store_randval", "none"], "deterministic": [True, False]},
)
FLAGS = {
    "dtype": ("fp16", "bf16"),
    "mask": ("none", "causal"),
    "left_window": (False, True),
    "mode": ("batch", "group"),
    "bias": ("none", "elementwise", "alibi"),
    "dbias": (False, True),
    "dropout": ("none", "dropout", "store_randval"),
    "deterministic": (False, True),
}


class FmhaBwd(Samples):
    fix_choices: ClassVar = {
        "targets": ["gfx942", "gfx950", "gfx1201", "gfx1250"],
        "dtype": ["fp16", "bf16"],
        "hdim": [32, 64, 128, 256],
        "bm0": [16, 32, 48, 64],
        "bn0": [16, 64, 96, 128, 256],
        "bk4": [8, 16, 32, 48],
        "warps0": ["1x4x1", "1x4x1", "1x2x1", "2x2x1"],
        "warps2": ["1x4x1", "2x2x1"],
        "warp_tile1": ["16x16x16", "16x16x32"],
        "trload": [False, False, True],
    }
    key_fields = ("dtype", "hdim")
    obvious_fixes = (
        (FMHA_ROW | {"trload": True}, {"trload": False}),
        (FMHA_ROW | {"bk4": 48}, {"bk4": 64}),
        (FMHA_ROW | {"hdim_v": 32}, None),
    )
    tunings = tuple(
        FMHA_ROW | tile
        for tile in (
            *({"hdim": 32, "bk4": 64}, {"hdim": 96}, {"hdim": 128, "bm0": 16}, {}, {"trload": True}, DECODE),
            {"hdim": 128, "trload": True, "features": {"mask": ["none", "causal"]}},
        )
    )
    dispatch_rows = tuple(
        FMHA_ROW | tile | {"dtype": ["fp16", "bf16"], "features": features | {"pad": pad}}
        for tile in ({"hdim": 32, "bk4": 64}, {}, {"trload": True}, MASKED_DECODE, {"hdim": 128, "bm0": 16})
        for features in FEATURES
        for pad in ([0, 8], 8 if "trload" in tile else [{"q": 8, "v": 1}, 1])
        if tile is not MASKED_DECODE or features.keys() <= {"mask", "dropout"}
    )
    read_arguments = """
        FmhaBwdArgs args{.dtype = one_of({DataType::FP16, DataType::BF16}), .heads_q = 1};
        args.mask = one_of({FmhaMaskType::NO_MASK, FmhaMaskType::GENERIC});
        args.window_left = one_of({-1, 0});
        args.mode = one_of({FmhaMode::BATCH, FmhaMode::GROUP});
        args.bias_type = one_of({FmhaBiasType::NONE, FmhaBiasType::ELEMENTWISE, FmhaBiasType::ALIBI});
        args.dbias.data = next() ? &device : nullptr;
        const long long dropout = next();
        args.dropout.probability = dropout ? 0.5f : 0.0f;
        args.randval.data = dropout == 2 ? &device : nullptr;
        args.deterministic = next();
        args.hdim_q = next(), args.hdim_v = next();
        args.seqlen_q = next(), args.seqlen_k = next(), args.batch = next();
        const auto* row = t::select(args.problem(), args.dtype, target);
    """

    def draw_problem(self, draw):
        return FmhaBwdProblem(*draw.choices(EXTENTS[:12], k=2), *draw.choices(EXTENTS, k=2))

    def draw_values(self, draw):
        hdims = {
            name: draw.choice([8, 31, 32, 33, 64, 65, 96, 100, 128, 136]) for name in ("hdim_q", "hdim_v")
        }
        sizes = {name: draw.choice([32, 33, *SMALL_SIZES]) for name in ("seqlen_q", "seqlen_k", "grid")}
        return hdims | sizes | {"mask": draw.random() < 0.5}

    def problem_of(self, values):
        return FmhaBwdProblem(*(values[name] for name in FmhaBwdProblem._fields))

    def key(self, keys, values):
        needed = max(values["hdim_q"], values["hdim_v"])
        return min(((target, key) for target, key in keys if key[1] >= needed), default=None)

    def draw_bounds(self, name, draw, sizes):
        return draw.random() < 0.5 if name == "mask" else super().draw_bounds(name, draw, sizes)

    def draw_question(self, draw):
        places = {name: draw.randrange(len(words)) * (draw.random() < 0.4) for name, words in FLAGS.items()}
        places["mask"] |= places["left_window"]
        sizes = dict(zip(("hdim_q", "hdim_v"), draw.choices(SIZES[:16], k=2), strict=True))
        sizes |= dict(zip(("seqlen_q", "seqlen_k", "grid"), draw.choices(SIZES, k=3), strict=True))
        flags = {name: FLAGS[name][place] for name, place in places.items()} | sizes
        return draw.choice(["gfx950"] * 9 + ["gfx1250"]), flags, [*places.values(), *sizes.values()]


SAMPLES = FmhaBwd()
