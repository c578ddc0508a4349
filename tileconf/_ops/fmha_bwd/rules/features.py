"""Feature variants that CK cannot build, or gets wrong, for a tile."""

from tileconf._hardware import wave_size
from tileconf._ops.fmha_bwd.config import FmhaBiasType, FmhaConfig, FmhaDropout, FmhaMaskKind
from tileconf._ops.fmha_bwd.rules.pipeline import DECODE_ROW, TRLOAD_ROW
from tileconf._ops.fmha_bwd.rules.staging import bias_lanes
from tileconf._ops.fmha_bwd.rules.trload import uses_line_loads
from tileconf._rules.rule import Fault, Kind, RuleSet

RULES: RuleSet[FmhaConfig] = RuleSet()


@RULES.rule(
    "pad-value",
    Kind.COMPILE,
    example={"features": {"pad": 4}},
    repair={"features": {"pad": 8}},
    evidence="The static_asserts in tile_fmha_traits.hpp, confirmed by the compiler.",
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
    "trload-pad",
    Kind.COMPILE,
    example={**TRLOAD_ROW, "features": {"pad": 1}},
    repair={"features": {"pad": 8}},
    evidence="A static_assert on loads into LDS in amd_buffer_addressing_builtins.hpp, confirmed by the "
    "compiler. Upstream's generator leaves these variants out on gfx1250 too.",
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
    "dbias-needs-bias",
    Kind.UNSUPPORTED,
    example={"features": {"dbias": True}},
    repair={"features": {"bias": "elementwise", "dbias": True}},
    evidence="Upstream's generator, codegen/ops/fmha_bwd.py, leaves these variants out, and rocm_ck refuses "
    "a bias gradient without a bias. Read from source.",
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
    "bias-shuffle",
    Kind.COMPILE,
    example={"features": {"bias": "elementwise"}},
    repair={"features": {"bias": "none"}},
    evidence="MakeShuffledBiasTileDistribution in block_fmha_bwd_pipeline_default_policy.hpp, and a "
    "static_assert in shuffle_tile.hpp. Confirmed by the compiler.",
    after=("bias-layout",),
)
def bias_shuffle(c: FmhaConfig) -> Fault | None:
    """An elementwise bias needs rows that divide a wave.

    CK derives the layout of the transposed bias tile as if no lane were idle, and it must match the layout
    in which the tile was loaded.
    """
    if c.features.bias != FmhaBiasType.ELEMENTWISE:
        return None
    lanes = bias_lanes(c, c.bn0)
    if lanes != 0 and wave_size(c.target) % lanes == 0:
        return None
    return Fault(
        "features bn0 bm0",
        f"a row of the {c.bm0}x{c.bn0} bias tile takes {lanes} lanes, which do not divide a wave; "
        "make bn0 a power of two",
    )


@RULES.rule(
    "decode-features",
    Kind.WRONG_RESULT,
    example={**DECODE_ROW, "features": {"mask": "simplified"}},
    repair={"features": {"mask": "none"}},
    evidence="block_fmha_bwd_dq_dk_dv_pipeline_trload_qr_qtr_dor.hpp. Confirmed by running the compiled "
    "kernel on the CPU.",
    after=("trload-dtype",),
)
def decode_features(c: FmhaConfig) -> Fault | None:
    """A decode row cannot have a mask, an elementwise bias or stored random values.

    The decode pipeline walks along the keys, but steps its bias and random-value windows along the
    queries. Under a mask it does not write dK and dV for the keys behind the last visible tile.
    """
    if c.max_seq_q == 0 or not uses_line_loads(c):
        return None
    if c.features.mask != FmhaMaskKind.NONE:
        return Fault("features max_seq_q", "with a mask, a decode row leaves part of dK and dV unwritten")
    if c.features.bias == FmhaBiasType.ELEMENTWISE:
        return Fault("features max_seq_q", f"a decode row reads the wrong bias after the first {c.bn0} keys")
    if c.features.dropout == FmhaDropout.STORE_RANDVAL:
        return Fault("features max_seq_q", f"a decode row stores the random values of only {c.bn0} keys")
    return None
