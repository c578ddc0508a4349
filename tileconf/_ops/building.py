"""`Op.building`: the flags that an op's kernels compile with, and the templates that they have in common."""

from typing import ClassVar, Generic, NamedTuple

from tileconf._ck.flags import EVERY_KERNEL, Flags
from tileconf._rules.rule import Config


class Layer(NamedTuple):
    """Templates that a compile instantiates once for all kernels with this key and the same outer layers."""

    key: str
    megabytes: float  # an estimate of what they add to the compiler's peak memory


class Building(Generic[Config]):
    """The defaults take each kernel for a heavy one that shares only CK's headers."""

    # Whether the op has templates/ck_api.cpp.j2, which defines the function that CK's example declares.
    has_ck_api: ClassVar[bool] = False

    def flags(self, config: Config, /) -> Flags:
        return EVERY_KERNEL

    def layers(self, config: Config, /) -> tuple[Layer, ...]:
        """From the outermost, which most kernels share. The last is the kernel's own, and needs no key."""
        return Layer("", 900), Layer("", 200)
