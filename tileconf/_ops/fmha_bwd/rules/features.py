"""Rules for the feature variants that CK cannot build, or gets wrong."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.fmha_types import FmhaBiasType, FmhaDropout, FmhaMaskKind
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.rules.pipeline import DECODE_ROW, TRLOAD_ROW
from tileconf._ops.fmha_bwd.rules.wording import DECODE_PIPELINE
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
