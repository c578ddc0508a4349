"""Rows and problems of quantised GEMM, for the contract suite."""

from itertools import product
from typing import ClassVar

from tileconf._ck.gemm_problems import GemmProblem

from support.samples import EXTENTS, SMALL_SIZES, GemmSamples

ROW = {"dtype": "fp8", "scale": "rowwise", "tile": "64x64x128", "warps": "1x4x1", "warp_tile": "16x16x32"}
FAMILIES = [
    {"scale": scale, "preshuffle": preshuffle}
    for scale in ("rowwise", "1x128x128")
    for preshuffle in (False, True)
]
ROWWISE, ROWWISE_PRESHUFFLED, BLOCKS, BLOCKS_PRESHUFFLED = FAMILIES


class QuantGemm(GemmSamples):
    fix_choices: ClassVar = {
        "targets": ["gfx942", "gfx950", ["gfx942", "gfx950"]],
        "dtype": ["fp8", {"a": "fp8", "b": "fp8", "c": "bf16"}],
        "scale": ["rowwise", "1x128x128"],
        "preshuffle": [False, True],
        "tile": [list(tile) for tile in product((16, 48, 128, 512), (32, 96, 256), (32, 64, 128, 384))],
        "warps": ["2x2x1", "1x4x1", "1x4x1", "4x2x1", "3x1x1", "1x2x2"],
        "warp_tile": ["32x32x16", "16x16x32", "16x16x32", "16x16x16"],
        "pipeline": ["v1", "v1", "v2", "v3", "v3", "v4"],
        "scheduler": ["intrawave", "intrawave", "interwave"],
        "k1": ["auto", "auto", [8, 16], 16],
        "vector": ["native", "native", [16, 16, 8]],
        "cluster_a": ["auto", "auto", "8x32x1"],
        "cluster_c": ["auto", "auto", "32x8"],
        "shuffle": ["auto", "auto", "2x2"],
    }
    key_fields = ("dtype", "layout", "scale", "preshuffle")
    obvious_fixes = (
        (ROW | BLOCKS | {"targets": "gfx942", "pad": True, "tile": "64x64x64"}, {"tile": [64, 64, 128]}),
        (ROW | ROWWISE_PRESHUFFLED | {"targets": "gfx950", "k1": [8, 16]}, {"k1": "auto"}),
    )
    tunings = tuple(
        ROW | {"tile": tile, "pad": pad, **other}
        for tile in ("64x64x64", "64x64x128")
        for pad in (False, True)
        for other in ({}, {"pipeline": "v3"}, {"split_k": 3})
    )
    dispatch_rows = (
        *(ROW | family | change for family in FAMILIES for change in ({}, {"pad": True, "split_k": 2})),
        *(ROW | family | {"pipeline": "v3", "tile": "64x128x128"} for family in FAMILIES),
        ROW | {"pipeline": "v2", "tile": "16x64x64", "vector": [4, 4, 1]},
        ROW | {"split_k": 3},
    )
    read_arguments = """
        GemmQuantArgs args{.kind = {one_of({GemmQuantScale::rowwise, GemmQuantScale::block}), next() != 0}};
        args.m = next(), args.n = next(), args.k = next();
        args.stride_b = next(), args.stride_c = next(), args.split_k = next(), args.cu_count = next();
        const auto* row = t::select(args.problem(), args.dtype, args.layout, target, args.kind);
    """

    def draw_problem(self, draw):
        return GemmProblem(*draw.choices(EXTENTS, k=3), **self.draw_options(draw))

    def draw_values(self, draw):
        return super().draw_values(draw) | {name: draw.choice(SMALL_SIZES[-7:]) for name in "nk"}

    def problem_of(self, values):
        return GemmProblem(**values)

    def draw_question(self, draw):
        family = draw.randrange(len(FAMILIES))
        sizes = {"m": draw.choice([0, 1, 17, 64, 100, 256, 1024, 2**21])}
        sizes["n"] = draw.choice([7, 8, 64, 96, 128, 128, 256, 1024, 4096])
        sizes["k"] = draw.choice([16, 100, 128, 256, 384, 768, 1024, 1024, 4096])
        sizes |= {f"stride_{name}": draw.choice([0] * 8 + [4096, 4097, 64]) for name in "bc"}
        sizes |= {"split_k": draw.choice([1, 1, 1, 2, 3]), "cu_count": draw.choice([0, 256])}
        return "gfx950", {"dtype": "fp8", **FAMILIES[family], **sizes}, [*divmod(family, 2), *sizes.values()]


SAMPLES = QuantGemm()
