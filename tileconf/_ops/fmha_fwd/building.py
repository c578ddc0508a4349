"""The flags of FMHA forward kernels, and what the variants of one tile share when they compile together."""

from tileconf._ck.flags import FAST_EXP2, FLUSH_DENORMALS, ROUND_TO_BF16, Flags, kernel_flags
from tileconf._ops.building import Building, Layer
from tileconf._ops.fmha_fwd.config import FwdConfig, block_size
from tileconf._ops.fmha_fwd.pads import pads_of

_FLAGS = kernel_flags(FLUSH_DENORMALS, ROUND_TO_BF16, FAST_EXP2)


class FmhaFwdBuilding(Building[FwdConfig]):
    has_ck_api = True

    def flags(self, config: FwdConfig, /) -> Flags:
        return _FLAGS

    def layers(self, c: FwdConfig, /) -> tuple[Layer, ...]:
        """The tile decides the GEMMs and LDS layouts, and the padding decides the loads and stores.

        A variant instantiates its own code for each element of S and O that a lane holds.
        """
        tile = (str(value) for name, value in c._asdict().items() if name not in ("features", "ck"))
        elements = c.bm0 * (c.bn0 + c.bn1) / max(1, block_size(c))
        return (
            Layer("", 450),
            Layer(" ".join(tile), 110 + elements),
            Layer(str(pads_of(c.features)), 40),
            Layer(str(c.features.dropout), 40),
            Layer("", 10 + (0.33 if c.features.dropout else 0.25) * elements),
        )


BUILDING = FmhaFwdBuilding()
