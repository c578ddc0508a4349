"""The flags of FMHA backward kernels, and what the variants of one tile share when they compile together."""

from tileconf._ck.flags import FLUSH_DENORMALS, ROUND_TO_BF16, Flags, kernel_flags
from tileconf._ops.building import Building, Layer
from tileconf._ops.fmha_bwd.config import FmhaBwdFeatures, FmhaConfig, block_size

_FLAGS = kernel_flags(FLUSH_DENORMALS, ROUND_TO_BF16)


class FmhaBwdBuilding(Building[FmhaConfig]):
    has_ck_api = True

    def flags(self, config: FmhaConfig, /) -> Flags:
        return _FLAGS

    def layers(self, c: FmhaConfig, /) -> tuple[Layer, ...]:
        """The tile decides the GEMMs and LDS layouts, and the padding decides the loads and stores.

        A variant instantiates its own code for each element of S and Q that a lane holds.
        """
        features = c.features
        tile = c._replace(features=FmhaBwdFeatures())
        scores, queries = (c.bm0 * columns / max(1, block_size(c)) for columns in (c.bn0, c.hdim_q))
        return (
            Layer("", 600),
            Layer(" ".join(str(value) for name, value in tile._asdict().items() if name != "ck"), 550),
            Layer(f"{features.pad_hdim_q} {features.pad_hdim_v}", 150),
            Layer(str(features.mode), 20),
            Layer("", 1.8 * max(16, scores, 1.8 * queries)),
        )


BUILDING = FmhaBwdBuilding()
