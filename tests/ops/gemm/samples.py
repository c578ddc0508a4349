"""Rows and problems of GEMM, for the contract suite."""

from itertools import product
from typing import ClassVar

from tileconf._ck.gemm_problems import GemmProblem

from support.helpers import GEMM_ROW
from support.samples import EXTENTS, SIZES, GemmSamples

TDM = {"targets": "gfx1250", "warp_tile": "16x16x32", "pad": False, "pipeline": "comp_tdm_pc"}


class Gemm(GemmSamples):
    fix_choices: ClassVar = {
        "targets": ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201", "gfx9", "gfx1250"],
        "dtype": ["fp16", "bf16", ["fp16", "bf16"]],
        "layout": ["rcr", "rrr", "crr", "ccr", "rcc", ["rcr", "rrr"]],
        "tile": [
            list(tile) for tile in product((16, 48, 96, 128, 192, 512), (32, 64, 96, 256), (16, 48, 64, 256))
        ],
        "warps": ["2x2x1", "1x4x1", "4x1x1", "4x2x1", "1x1x1", "3x1x1", "1x2x2"],
        "warp_tile": ["32x32x16", "16x16x16", "16x16x32", "16x16x128"],
        "pipeline": ["mem", "compv3", "compv4", "comp_tdm"],
        "scheduler": ["intrawave", "intrawave", "interwave"],
        "epilogue": ["cshuffle", "default"],
        "pad": [False, True],
    }
    obvious_fixes = (
        (GEMM_ROW | {"scheduler": "interwave"}, {"scheduler": "intrawave"}),
        (GEMM_ROW | {"tile": "120x128x64"}, {"tile": [128, 128, 64]}),
        (GEMM_ROW | {"stream_k": "linear", "split_k": 2}, {"split_k": 1}),
        (GEMM_ROW | {"layout": "rcc"}, {"epilogue": "default"}),
        (GEMM_ROW | {"targets": "gfx1201"}, {"warp_tile": [16, 16, 16]}),
        (GEMM_ROW | {"targets": ["gfx942", "gfx1201"]}, {"warp_tile": [16, 16, 16]}),
        (GEMM_ROW | {"targets": "gfx1100", "dtype": "fp8"}, None),
    )
    tunings = tuple(
        {**GEMM_ROW, "tile": tile, "pad": pad, **other}
        for tile in ("64x64x32", "128x128x64", "64x128x64")
        for pad in (False, True, [True, True, False])
        for other in (
            {},
            {},
            {"epilogue": "default"},
            {"stream_k": "tree"},
            {"vector_fallback": pad is True},
            {"split_k": 2},
            {"split_k": 4},
        )
    )
    dispatch_rows = tuple(
        GEMM_ROW | {"dtype": ["fp16", "bf16"], "layout": ["rcr", "crr"]} | change
        for change in (
            {"epilogue": "default", "pad": False, "vector_fallback": True},
            *(
                {"pad": pad, "tile": tile}
                for pad in (False, True, [True, False, True])
                for tile in ("64x64x32", "128x64x64")
            ),
            {"vector": [2, 2, 4]},
            {"split_k": 4, "pad": False},
            {"split_k": 3},
            {"stream_k": "atomic"},
            {"stream_k": "tree", "pad": False},
            TDM,
            TDM | {"epilogue": "tdm", "stream_k": "linear"},
        )
    )
    read_arguments = """
        GemmArgs args{.dtype = one_of({DataType::FP16, DataType::BF16})};
        args.layout = one_of({Layout::rcr, Layout::crr});
        args.m = next(), args.n = next(), args.k = next();
        args.stride_a = next(), args.stride_b = next(), args.stride_c = next();
        args.split_k = next(), args.cu_count = next();
        const auto* row = t::select(args.problem(), args.dtype, args.layout, target);
    """

    def draw_problem(self, draw):
        return GemmProblem(*draw.choices(EXTENTS, k=3), **self.draw_options(draw))

    def problem_of(self, values):
        return GemmProblem(**values)

    def draw_question(self, draw):
        dtype, layout = draw.randrange(2), draw.randrange(2)
        sizes = dict(zip("mnk", draw.choices(SIZES, k=3), strict=True))
        sizes |= {f"stride_{name}": draw.choice([0] * 8 + [4096, 4097]) for name in "abc"}
        sizes |= {"split_k": draw.choice([1] * 6 + [0, 2, 8]), "cu_count": draw.choice(SIZES)}
        flags = {"dtype": ("fp16", "bf16")[dtype], "layout": ("rcr", "crr")[layout], **sizes}
        return draw.choice(["gfx950", "gfx950", "gfx1250"]), flags, [dtype, layout, *sizes.values()]


SAMPLES = Gemm()
