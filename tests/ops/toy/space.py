"""The toy's axes in the report."""

from tileconf._ops.space import Space

from ops.toy.config import ToyConfig
from ops.toy.op import OP


class ToySpace(Space[ToyConfig]):
    key_field = key_title = "reduction"
    tile_axes = ("height", "width")


SPACE = ToySpace(OP)
