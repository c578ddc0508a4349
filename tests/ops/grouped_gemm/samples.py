"""Rows and problems of grouped GEMM, for the contract suite."""

from itertools import product
from typing import ClassVar

from tileconf._ops.grouped_gemm.shapes import GemmGroupedProblem, group_sizes

from support.helpers import GEMM_ROW
from support.samples import EXTENTS, SMALL_SIZES, GemmSamples

XDL_AND_WMMA = {"targets": ["gfx942", "gfx1201"], "layout": ["rcr", "rrr"], "warp_tile": "16x16x16"}


class GroupedGemm(GemmSamples):
    fix_choices: ClassVar = {
        "targets": ["gfx90a", "gfx950", "gfx1100", "gfx1201", "gfx9", ["gfx942", "gfx1201"]],
        "dtype": ["fp16", "bf16", {"a": "fp16", "b": "int8"}],
        "layout": ["rcr", "rrr", "crr", "rcc", ["rcr", "rrr"]],
        "tile": [list(tile) for tile in product((16, 48, 128, 512), (32, 96, 256), (16, 48, 64, 256))],
        "warps": ["2x2x1", "2x2x1", "1x4x1", "4x2x1", "3x1x1", "1x2x2"],
        "warp_tile": ["32x32x16", "16x16x16", "16x16x16", "16x16x32"],
        "device_op": ["auto", "auto", "xdl", "wmma"],
        "pipeline": ["v1", "v1", "v2", "v3"],
        "pad": [False, True],
        "k1": ["auto", "auto", [8, 2], 16],
        "vector": ["native", "native", [8, 8, 8]],
        "cluster_a": ["auto", "auto", "8x32x1"],
        "cluster_c": ["auto", "auto", "32x8"],
        "lds_pad": [True, True, False],
        "shuffle": ["1x1", "1x1", "2x2"],
    }
    tunings = tuple(
        {**GEMM_ROW, "tile": tile, "pad": pad, **other}
        for tile in ("64x64x32", "128x128x64", "64x128x64")
        for pad in (False, True)
        for other in ({}, {"pipeline": "v2"}, {"split_k": 3})
    )
    dispatch_rows = tuple(
        GEMM_ROW | XDL_AND_WMMA | {"tile": "64x64x32"} | change
        for change in (
            {},
            {"pad": False},
            {"device_op": "xdl", "prefetch": 2},
            {"pad": False, "tile": "32x64x64"},
            {"vector": [2, 2, 2]},
            {"split_k": 3},
        )
    )
    read_arguments = """
        std::vector<GemmGroup> groups(next());
        for (GemmGroup& group : groups) group.m = next();
        GemmGroupedArgs args{.layout = one_of({Layout::rcr, Layout::rrr}), .groups = groups};
        args.n = next(), args.k = next(), args.split_k = next(), args.cu_count = next();
        const auto* row = t::select(args.problem(), args.dtype, args.layout, target);
    """

    def draw_problem(self, draw):
        groups = group_sizes(draw.choices(EXTENTS, k=draw.randint(1, 3)))
        return GemmGroupedProblem(groups, *draw.choices(EXTENTS, k=2), **self.draw_options(draw))

    def draw_values(self, draw):
        group_m = [draw.choice([1, 64, 128]), *draw.choices([0, 63, 64, 127, 128], k=draw.randrange(4))]
        m = group_sizes(group_m)
        groups = {"m": m.total, "groups": m.groups, "common_factor": m.common_factor, "group_m": group_m}
        return super().draw_values(draw) | {name: draw.choice(SMALL_SIZES[-7:]) for name in "nk"} | groups

    def problem_of(self, values):
        m = group_sizes(values["group_m"])
        assert [m.total, m.groups, m.common_factor] == [
            values[name] for name in ("m", "groups", "common_factor")
        ]
        return GemmGroupedProblem(m, values["n"], values["k"], split_k=values.get("split_k", 1))

    def draw_bounds(self, name, draw, sizes):
        return super().draw_bounds(name, draw, [1, 2, 3] if name == "groups" else sizes)

    def draw_question(self, draw):
        def size():
            return draw.randint(0, 9) * draw.choice([1, 2, 8, 32, 64, 64, 64, 2**28])

        layout, ms = draw.randrange(2), [size() for _ in range(draw.randint(1, 3))]
        sizes = {"n": size(), "k": size(), "split_k": draw.choice([1, 1, 2, 3]), "cu_count": size() % 128}
        flags = {
            "dtype": "fp16",
            "layout": ("rcr", "rrr")[layout],
            "group_m": ",".join(map(str, ms)),
            **sizes,
        }
        return draw.choice(["gfx942", "gfx1201"]), flags, [len(ms), *ms, layout, *sizes.values()]


SAMPLES = GroupedGemm()
