"""How `verify` tests a WMMA row against a CK that lacks the op."""

from tileconf._ops.grouped_gemm.config import GemmGroupedConfig, is_wmma
from tileconf._ops.proof import Proof, StandIn

_UNGROUPED = StandIn("DeviceGemm_Wmma_CShuffleV3", ("-DTILECONF_STAND_IN",), "kernel_gemm_wmma_cshuffle_v3")


class GroupedGemmProof(Proof[GemmGroupedConfig]):
    def stand_in(self, config: GemmGroupedConfig) -> StandIn | None:
        return _UNGROUPED if is_wmma(config) else None


PROOF = GroupedGemmProof()
