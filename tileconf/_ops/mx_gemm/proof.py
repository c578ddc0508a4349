"""The scaled warp tile of a kernel, for `verify` to probe."""

from collections.abc import Iterable

from tileconf._ops.mx_gemm.config import GemmMxConfig
from tileconf._ops.proof import Product, Proof


class MxGemmProof(Proof[GemmMxConfig]):
    def products(self, config: GemmMxConfig) -> Iterable[Product]:
        return [Product(config.dtype.a, config.dtype.b, config.warp_tile, *config.scales)]


PROOF = MxGemmProof()
