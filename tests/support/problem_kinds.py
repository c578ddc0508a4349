"""For each op: legal rows for gfx950, problems near their edges, and the key that `select` looks under."""

from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ops.fmha_bwd.shapes import FmhaBwdProblem
from tileconf._ops.grouped_gemm.shapes import GemmGroupedProblem, group_sizes

from support.helpers import FMHA_ROW, GEMM_ROW

SIZES = (1, 2, 8, 12, 16, 24, 63, 64, 65, 96, 128, 129, 192, 256, 384, 512)


class Gemm:
    op = "gemm"
    tunings = tuple(
        {**GEMM_ROW, "tile": tile, "pad": pad, **other}
        for tile in ("64x64x32", "128x128x64", "64x128x64")
        for pad in (False, True, [True, True, False])
        for other in ({}, {}, {"epilogue": "default"}, {"stream_k": "tree"}, {"vector_fallback": pad is True})
    )

    def draw(self, draw):
        sizes = {name: draw.choice(SIZES) for name in "mnk"}
        return sizes | {"cu_count": draw.choice([0, 64, 80, 304]), "split_k": draw.choice([1, 1, 2])}

    def problem(self, values):
        return GemmProblem(**values)

    def key(self, keys, values):
        return next(iter(keys), None)


class GroupedGemm(Gemm):
    op = "grouped_gemm"
    tunings = tuple(
        {**GEMM_ROW, "tile": tile, "pad": pad, **other}
        for tile in ("64x64x32", "128x128x64", "64x128x64")
        for pad in (False, True)
        for other in ({}, {"pipeline": "v2"})
    )

    def draw(self, draw):
        group_m = [draw.choice([1, 64, 128]), *draw.choices([0, 63, 64, 127, 128], k=draw.randrange(4))]
        m = group_sizes(group_m)
        groups = {"m": m.total, "groups": m.groups, "common_factor": m.common_factor, "group_m": group_m}
        return super().draw(draw) | {"n": draw.choice(SIZES[-7:]), "k": draw.choice(SIZES[-7:])} | groups

    def problem(self, values):
        m = group_sizes(values["group_m"])
        assert (m.total, m.groups, m.common_factor) == (
            values["m"],
            values["groups"],
            values["common_factor"],
        )
        return GemmGroupedProblem(m, values["n"], values["k"], split_k=values.get("split_k", 1))


class MxGemm(Gemm):
    op = "mx_gemm"
    tunings = tuple(
        {"dtype": "fp4", "layout": "rcr", "tile": tile, "warps": "2x2x1", "warp_tile": "16x16x128"}
        for tile in ("64x64x256", "128x128x256", "64x64x512")
    )

    def draw(self, draw):
        return super().draw(draw) | {"n": draw.choice(SIZES[-7:]), "k": draw.choice([128, 256, 512, 768])}


class FmhaBwd:
    op = "fmha_bwd"
    tunings = tuple(
        {**FMHA_ROW, **tile}
        for tile in (
            *({"hdim": 32, "bk4": 64}, {"hdim": 96}, {"hdim": 128, "bm0": 16}, {}, {"trload": True}),
            {"trload": True, "bn0": 16, "bk4": 16, "max_seq_q": 32},
            {"hdim": 128, "trload": True, "features": {"mask": ["none", "causal"]}},
        )
    )

    def draw(self, draw):
        hdims = {
            name: draw.choice([8, 31, 32, 33, 64, 65, 96, 100, 128, 136]) for name in ("hdim_q", "hdim_v")
        }
        sizes = {name: draw.choice([32, 33, *SIZES]) for name in ("seqlen_q", "seqlen_k", "grid")}
        return hdims | sizes | {"mask": draw.random() < 0.5}

    def problem(self, values):
        return FmhaBwdProblem(*(values[name] for name in FmhaBwdProblem._fields))

    def key(self, keys, values):
        needed = max(values["hdim_q"], values["hdim_v"])
        return min(((target, key) for target, key in keys if key[1] >= needed), default=None)


KINDS = {kind.op: kind for kind in (Gemm(), GroupedGemm(), MxGemm(), FmhaBwd())}
