"""The warp tiles of an FMHA backward kernel, for `verify` to probe."""

from collections.abc import Iterable

from tileconf._base.vocabulary import Mnk
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.proof import Product, Proof


class FmhaBwdProof(Proof[FmhaConfig]):
    def products(self, config: FmhaConfig) -> Iterable[Product]:
        c = config
        tiles = Mnk(c.wm0, c.wn0, c.wk0), Mnk(c.wm1, c.wn1, c.wk1)
        return [Product(c.dtype, c.dtype, tile) for tile in tiles]


PROOF = FmhaBwdProof()
