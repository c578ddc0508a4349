"""Rules for the features of a variant."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.fmha_types import FmhaBiasType, FmhaMode
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_fwd.config import FwdConfig, is_async, is_trload, warp_tile0
from tileconf._ops.fmha_fwd.resources import buffer_bytes, lds_bytes
from tileconf._ops.fmha_fwd.rules.sources import ASYNC, POLICY, QR, TRLOAD
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[FwdConfig] = RuleSet()

_ONE_WARP = {
    "hdim": 32,
    "bn0": 32,
    "warps0": "1x1x1",
    "warp_tile0": "16x16x16",
    "features": {"dropout": True},
}


@RULES.rule(
    Kind.COMPILE,
    example={"features": {"pad": "none"}},
    repair={"features": {"pad": "psddv"}},
    evidence=compiled("2025.11", f"an assertion in {ASYNC}") + compiled("2025.07"),
    after=("async-target",),
)
def async_padding(c: FwdConfig) -> Fault | None:
    """A variant of qr_async must pad the queries and both heads.

    Those pads cost it nothing, as it keeps or drops whole vectors. Only the pad of the keys is a choice.
    """
    features = c.features
    if not is_async(c) or (features.pad_seqlen_q and features.pad_hdim_q and features.pad_hdim_v):
        return None
    return Fault("features pipeline", "qr_async takes only `pad: psddv` and `pad: all`")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"features": {"mode": "group", "pad": "psddv"}},
    repair={"features": {"mode": "group"}},
    evidence=read("2025.11", "get_fwd_blobs in the generator leaves these variants out"),
    after=("async-padding",),
)
def group_padding(c: FwdConfig) -> Fault | None:
    """A variant for group mode must pad both sequences.

    Their lengths are only known on the device, so no launch could show that they are whole tiles.
    """
    features = c.features
    if features.mode == FmhaMode.BATCH or (features.pad_seqlen_q and features.pad_seqlen_k):
        return None
    return Fault("features", "group mode needs a pad for both sequences, such as `pad: pssk` or `pad: all`")


@RULES.rule(
    Kind.COMPILE,
    example={"features": {"logits": True, "bias": "alibi"}},
    repair={"features": {"logits": True}},
    evidence=compiled("2025.11", f"an assertion in {QR}, and in each other pipeline") + compiled("2025.07"),
    after=("ck-revision",),
)
def logits_bias(c: FwdConfig) -> Fault | None:
    """A variant cannot have both a soft cap and a bias.

    The pipelines have one branch for each, and none for both.
    """
    if not c.features.logits or c.features.bias == FmhaBiasType.NONE:
        return None
    return Fault("features", f"logits cannot go with bias {c.features.bias}")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={
        "targets": "gfx950",
        "pipeline": "qr_async_trload",
        "bm0": 32,
        "bn0": 32,
        "features": {"bias": "alibi"},
    },
    repair={"features": {"bias": "none"}},
    evidence=run("2025.11", f"{TRLOAD} ignores its bias and its position encoding, and takes no dropout"),
    after=("trload-target", "logits-bias"),
)
def trload_features(c: FwdConfig) -> Fault | None:
    """qr_async_trload has no bias, soft cap or dropout.

    CK builds such a variant, and leaves the feature out. With a bias or a soft cap it also drops the scale.
    """
    features = c.features
    if not is_trload(c) or not (features.bias != FmhaBiasType.NONE or features.logits or features.dropout):
        return None
    name = "dropout" if features.dropout else "logits" if features.logits else "a bias"
    return Fault(
        "features pipeline", f"qr_async_trload ignores {name}; give those variants to a row of qr_async"
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"ck": "2025.07", "bm0": 64, "features": {"dropout": True}},
    repair={"bm0": 128},
    evidence=run("2025.07", "MakeRandValTileDistribution in block_dropout.hpp"),
    after=("p-layout", "trload-features"),
)
def dropout_warp_tile(c: FwdConfig) -> Fault | None:
    """In CK 2025.07, dropout needs a warp tile of 32x32.

    There a warp always draws 32x32 random values. With a smaller warp tile the kernel builds, but it drops
    other scores than the backward pass does, so the gradients are wrong. The values also overrun their buffer
    in LDS, unless qr's buffer of K and V has room for them.
    """
    if not c.features.dropout or c.wm0 == 32 or facts(c.ck).fmha_has_small_tiles:
        return None
    return Fault(
        "warp_tile0 bm0 features", f"dropout in CK {c.ck} is wrong with the warp tile {warp_tile0(c)}"
    )


def dropout_rows_at_once(c: FwdConfig) -> int:
    """A warp of 16 rows takes two warp tiles at once, if it has more than one."""
    rows = c.rm0 * c.wm0
    return 2 * rows if c.wm0 != 32 and c.bm0 > rows else rows


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_ONE_WARP, "pipeline": "qr", "bm0": 48},
    repair={"bm0": 32},
    evidence=run("2025.11", "MIterPerWarp in block_dropout.hpp"),
    after=("bm0-multiple", "dropout-warp-tile"),
)
def dropout_rows(c: FwdConfig) -> Fault | None:
    """With dropout and 16x16 warp tiles, a warp must have one of them or an even number.

    CK draws the random values for two at once, and leaves the queries of a last odd one without dropout.
    """
    if not c.features.dropout or c.bm0 % dropout_rows_at_once(c) == 0:
        return None
    return Fault(
        "bm0 warps0 warps1 warp_tile0",
        f"dropout takes {dropout_rows_at_once(c)} queries at once, which does not divide bm0 {c.bm0}",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_ONE_WARP, "bm0": 32, "bn0": 64},
    repair={"pipeline": "qr"},
    evidence=run("2025.11", f"GetSmemSizeDropout in {POLICY}, against block_dropout.hpp"),
    after=("dropout-rows",),
)
def dropout_buffer(c: FwdConfig) -> Fault | None:
    """Dropout's random values must fit in the LDS that CK reserves for them.

    It reserves room for one warp tile of each warp, even where it draws for two. qr can also use the buffer
    of K and V, but qr_async then writes past the end of LDS.
    """
    needed = (dropout_rows_at_once(c) + 1) * c.wn0 - 8
    room = lds_bytes(c) - buffer_bytes(c) if is_async(c) else lds_bytes(c)
    if not c.features.dropout or is_trload(c) or needed <= room:
        return None
    return Fault(
        "bm0 warps0 warps1 warp_tile0 pipeline", f"dropout needs {needed} bytes of LDS, and gets {room}"
    )
