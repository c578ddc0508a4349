"""Rows and problems of block-scaled GEMM, for the contract suite."""

from itertools import product
from typing import ClassVar

from tileconf._ck.gemm_problems import GemmProblem

from support.samples import EXTENTS, SMALL_SIZES, GemmSamples

ROW = {"dtype": "fp4", "layout": "rcr", "tile": "64x64x256", "warps": "2x2x1", "warp_tile": "16x16x128"}
TDM_ROW = ROW | {"targets": "gfx1250", "tile": "64x64x128", "warp_tile": "32x32x128"}
DTYPES, LAYOUTS, BLOCKS, SCALES = ("fp4", "fp6"), ("rcr", "crr"), (32, 16), ("e8m0", "e4m3")


class MxGemm(GemmSamples):
    fix_choices: ClassVar = {
        "targets": ["gfx950", "gfx1250"],
        "dtype": ["fp4", "fp8", "bf8", "fp6", ["fp4", "fp8"], {"a": "fp8", "b": "fp4", "c": "fp32"}],
        "layout": ["rcr"],
        "tile": [list(tile) for tile in product((16, 48, 96, 128, 512), (32, 96, 256), (64, 128, 384, 1024))],
        "warps": ["2x2x1", "1x4x1", "4x2x1", "1x1x1", "3x1x1", "1x2x2"],
        "warp_tile": ["16x16x128", "32x32x64", "32x32x128", "32x16x128"],
        "pipeline": ["compv3", "compv4", "comp_async", "comp_tdm", "comp_tdm_v2", "comp_tdm_v3"],
        "epilogue": ["cshuffle", "tdm"],
        "pad": [False, False, True],
    }
    tunings = tuple(ROW | {"tile": tile} for tile in ("64x64x256", "128x128x256", "64x64x512"))
    dispatch_rows = (
        ROW | {"tile": "128x128x512"},
        ROW | {"tile": "128x128x128", "warp_tile": "32x32x64"},
        ROW | {"tile": "64x128x128", "pipeline": "comp_async"},
        ROW | {"pipeline": "comp_async", "pad": [False, True, False]},
        ROW | {"dtype": DTYPES, "warps": "1x2x1"},
        TDM_ROW | {"tile": "128x128x256", "layout": LAYOUTS},
        TDM_ROW | {"layout": LAYOUTS},
        TDM_ROW | {"scale_block": 16, "scale_type": "e4m3"},
        TDM_ROW | {"dtype": "fp6", "warp_tile": "16x16x128"},
        ROW | {"layout": "crr", "pipeline": "comp_async", "tile": "128x128x256", "warp_tile": "32x32x64"},
    )
    read_arguments = """
        GemmMxArgs args{.dtype = one_of({DataType::FP4, DataType::FP6})};
        args.layout = one_of({Layout::rcr, Layout::crr});
        args.scales.block = one_of({32, 16});
        args.scales.a = args.scales.b = one_of({GemmMxScale::e8m0, GemmMxScale::e4m3});
        args.m = next(), args.n = next(), args.k = next();
        args.stride_a = next(), args.stride_b = next(), args.stride_c = next(), args.cu_count = next();
        const auto* row = t::select(args.problem(), args.dtype, args.layout, target, args.scales);
    """

    def draw_problem(self, draw):
        return GemmProblem(*draw.choices(EXTENTS, k=3), **self.draw_options(draw))

    def draw_values(self, draw):
        sizes = {"n": draw.choice(SMALL_SIZES[-7:]), "k": draw.choice([128, 256, 512, 768])}
        return super().draw_values(draw) | sizes

    def problem_of(self, values):
        return GemmProblem(**values)

    def draw_question(self, draw):
        key = draw.choice([(0, 0, 0, 0)] * 3 + [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 1, 1)])
        words = (values[place] for values, place in zip((DTYPES, LAYOUTS, BLOCKS, SCALES), key, strict=True))
        sizes = {name: draw.choice([1, 31, 32, 64, 72, 96, 128, 256, 256, 1024, 2**21]) for name in "mn"}
        sizes["k"] = draw.choice([0, 64, 128, 256, 256, 384, 512, 1024, 2048])
        sizes |= {f"stride_{name}": draw.choice([0] * 8 + [2048, 2050, 2051, 64]) for name in "abc"}
        sizes["cu_count"] = draw.choice([0, 256])
        flags = dict(zip(("dtype", "layout", "scale_block", "scale_type"), words, strict=True)) | sizes
        return draw.choice(["gfx950", "gfx1250"]), flags, [*key, *sizes.values()]


SAMPLES = MxGemm()
