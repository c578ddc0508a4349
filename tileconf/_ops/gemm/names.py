"""Spells and parses the names of GEMM kernels: Tile Engine's, with endings for what those leave out."""

from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._ck.families import family_of
from tileconf._ck.gemm_types import NATIVE
from tileconf._ops import tile_engine_names
from tileconf._ops.fields import DTYPE_OR_INT4, When
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, Ring, is_stream_k
from tileconf._ops.gemm.vectors import fixed_widths

_FORM = "gemm_DTYPE_LAYOUT_PIPELINE_EPILOGUE_SCHEDULER_PADM_PADN_PADK_PERSISTENT_TILE_WARPS_WARPTILE"


def kernel_name(c: GemmConfig, when: When) -> str:
    endings = []
    if c.vector != NATIVE and (widths := fixed_widths(c)) != NATIVE:
        endings.append(f"vec{widths.a}_{widths.b}_{widths.c}")
    if c.ring != Ring():
        endings.append(f"s{c.ring.slots}l{c.ring.lag}")
    if is_stream_k(c):
        endings.append("streamk" if c.stream_k == GemmStreamK.atomic else f"streamk_{c.stream_k}")
    return tile_engine_names.spell_name("gemm", c, c.persistent, endings)


def read_name(name: str) -> Spelled | None:
    fields = tile_engine_names.read_name(name, DTYPE_OR_INT4)
    if not fields and name.startswith("gemm_") and not family_of(name):
        raise Invalid(f"not a GEMM kernel's whole name, which is {_FORM}")
    return fields
