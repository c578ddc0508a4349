"""The warp tile of a GEMM kernel, for `verify` to probe."""

from collections.abc import Iterable

from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.proof import Product, Proof


class GemmProof(Proof[GemmConfig]):
    def products(self, config: GemmConfig) -> Iterable[Product]:
        return [Product(config.dtype.a, config.dtype.b, config.warp_tile)]


PROOF = GemmProof()
