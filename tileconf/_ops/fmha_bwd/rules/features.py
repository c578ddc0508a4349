"""Rules for the feature variants that CK cannot build, or gets wrong."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.fmha_types import FmhaBiasType, FmhaDropout, FmhaMaskKind
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.rules.pipeline import DECODE_ROW, TRLOAD_ROW
from tileconf._ops.fmha_bwd.rules.sources import DECODE_PIPELINE
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[FmhaConfig] = RuleSet()


@RULES.rule(
    Kind.COMPILE,
    example={"features": {"pad": 4}},
    repair={"features": {"pad": 8}},
    evidence=compiled("2025.11", "the static_asserts in tile_fmha_traits.hpp"),
    after=("ck-revision",),
)
def pad_value(c: FmhaConfig) -> Fault | None:
    """The padding of a head dimension must be 0, 1 or 8.

    0 runs only the tile's own head dimension, 8 any smaller multiple of 8, and 1 any smaller size.
    """
    if c.features.pad_hdim_q not in (0, 1, 8):
        return Fault("features", f"pad_hdim_q must be 0, 1, or 8, not {c.features.pad_hdim_q}")
    if c.features.pad_hdim_v not in (0, 1, 8):
        return Fault("features", f"pad_hdim_v must be 0, 1, or 8, not {c.features.pad_hdim_v}")
    return None


@RULES.rule(
    Kind.COMPILE,
    example={**TRLOAD_ROW, "features": {"pad": 1}},
    repair={"features": {"pad": 8}},
    evidence=compiled("2025.11", "a static_assert in amd_buffer_addressing_builtins.hpp")
    + reported("the generator leaves these variants out on gfx1250 too"),
    after=("pad-value", "trload-dtype"),
)
def trload_pad(c: FmhaConfig) -> Fault | None:
    """trload cannot pad a head dimension to any size.

    Pad 1 loads single elements, and a load straight into LDS moves at least four bytes.
    """
    if c.trload and (c.features.pad_hdim_q == 1 or c.features.pad_hdim_v == 1):
        return Fault(
            "features trload", "trload cannot have pad 1; use pad 0 or 8, and a plain row for the rest"
        )
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"features": {"dbias": True}},
    repair={"features": {"bias": "elementwise", "dbias": True}},
    evidence=reported("codegen/ops/fmha_bwd.py leaves these variants out, and rocm_ck refuses them"),
    after=("ck-revision",),
)
def dbias_needs_bias(c: FmhaConfig) -> Fault | None:
    """A bias gradient requires an elementwise bias.

    dbias is the gradient of the bias tensor. Without a bias, or with ALiBi's slopes, there is none.
    """
    if not c.features.dbias or c.features.bias == FmhaBiasType.ELEMENTWISE:
        return None
    return Fault("features", f"dbias needs bias elementwise, not {c.features.bias}")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**DECODE_ROW, "features": {"bias": "elementwise"}},
    repair={"features": {"bias": "alibi"}},
    evidence=run("2025.11", DECODE_PIPELINE) + read("2026.11", "the same header"),
    after=("trload-dtype",),
)
def decode_bias(c: FmhaConfig) -> Fault | None:
    """A decode row cannot have an elementwise bias.

    The decode pipeline walks along the keys, but steps its bias and dbias windows along the queries. It
    is right only while all keys fit in one tile.
    """
    if c.max_seq_q == 0 or c.features.bias != FmhaBiasType.ELEMENTWISE:
        return None
    return Fault(
        "features max_seq_q",
        f"a decode row ignores the bias after the first {c.bn0} keys; leave that variant to the other rows",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**DECODE_ROW, "ck": "2025.11", "features": {"mask": "simplified"}},
    repair={"ck": "2026.11"},
    evidence=run("2025.11", DECODE_PIPELINE) + read("2026.11", "the same header corrects both"),
    after=("trload-dtype",),
)
def decode_features(c: FmhaConfig) -> Fault | None:
    """In CK 2025.11 a decode row cannot have a mask or store its random values.

    Under a mask, the pipeline leaves dK and dV unwritten for the keys behind the last visible tile. It
    steps the window of random values along the queries, though it walks along the keys.
    """
    if c.max_seq_q == 0:
        return None
    if c.features.mask != FmhaMaskKind.NONE and facts(c.ck).decode_skips_masked_keys:
        return Fault(
            "features max_seq_q ck",
            f"in CK {c.ck} a masked decode row leaves part of dK and dV unwritten; "
            "leave masks to the other rows, or use CK 2026.11",
        )
    if c.features.dropout == FmhaDropout.STORE_RANDVAL and facts(c.ck).decode_skips_masked_keys:
        return Fault(
            "features max_seq_q ck",
            f"in CK {c.ck} a decode row stores the random values of only the first {c.bn0} keys; "
            "leave store_randval to the other rows, or use CK 2026.11",
        )
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"ck": "2025.07", "warps0": "1x2x1", "bn0": 64, "features": {"dropout": True}},
    repair={"warps0": "1x4x1"},
    evidence=read("2025.07", "BlockDropoutBwd::Run in block_dropout.hpp"),
    after=("bm0-multiple", "bn0-multiple"),
)
def dropout_tiling(c: FmhaConfig) -> Fault | None:
    """In CK 2025.07, dropout on 16x16 warp tiles needs four warps, and a bm0 of 16 or a multiple of 32.

    CK draws random values for 32x32 scores at a time, shares each draw between two warps, and steps along
    the keys by two draws. Other tilings drop other scores than the forward pass did. Any even number of warps
    will do if each has one tile of keys, as there is then no step.
    """
    if c.features.dropout == FmhaDropout.NONE or c.wm0 != 16 or not facts(c.ck).dropout_assumes_4_waves:
        return None
    if c.bm0 != 16 and c.bm0 % 32 != 0:
        return Fault("bm0 features ck", f"dropout in CK {c.ck} needs a bm0 of 16 or a multiple of 32")
    if c.rn0 == 4 or (c.rn0 % 2 == 0 and c.bn0 == c.rn0 * c.wn0):
        return None
    return Fault(
        "warps0 bn0 features ck",
        f"with {c.rn0} warps, dropout in CK {c.ck} drops other scores than the forward pass; use 1x4x1",
    )
