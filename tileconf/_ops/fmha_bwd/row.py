"""The fields of an FMHA backward row."""

from typing import Annotated, Any

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import BOOLEAN, MNK, SIGNED, SIZE, Reader
from tileconf._base.vocabulary import Mnk
from tileconf._ops.fields import When
from tileconf._ops.fmha_fields import CONDITIONS, DROPOUT, OFF, ON, FmhaFields, features_reader

_PAD_SWITCH = dict.fromkeys((*OFF, "none"), 0) | dict.fromkeys(ON, 1)
_PAD_WIDTH = Reader(
    lambda value: _PAD_SWITCH[word] if (word := str(value).lower()) in _PAD_SWITCH else SIGNED.read(value),
    lambda: {"enum": [0, 8, 1, False, True]},
)
_PAD = readers.either(
    _PAD_WIDTH,
    dict,
    readers.mapping({"q": _PAD_WIDTH, "v": _PAD_WIDTH}),
    lambda value: (value.get("q", 0), value.get("v", 0)) if isinstance(value, dict) else (value, value),
)
_FEATURES = features_reader({"dbias": BOOLEAN, "dropout": DROPOUT, "deterministic": BOOLEAN, "pad": _PAD})
_WHEN = readers.mapping(CONDITIONS)


class FmhaBwdFields(FmhaFields):
    hdim_v: Annotated[int, SIZE.about("The head dimension of V. Must equal hdim_q.")] = 0
    bm0: Annotated[int, SIZE.about("Query rows per tile.")] = 0
    bn0: Annotated[int, SIZE.about("Key rows per tile.")] = 0
    bk0: Annotated[int, SIZE.about("Columns of Q and K that S sums over. Default: hdim_q.")] = 0
    bk2: Annotated[int, SIZE.about("Columns of dO and V that dP sums over. Default: hdim_v.")] = 0
    bk4: Annotated[int, SIZE.about("Key rows per step of the dQ GEMM.")] = 0
    warps0: Annotated[Mnk | None, MNK.about("Warp grid of the S and dP GEMMs. Derived.")] = None
    warps1: Annotated[Mnk | None, MNK.about("Warp grid of the dV and dK GEMMs. Derived.")] = None
    warps2: Annotated[Mnk | None, MNK.about("Warp grid of the dQ GEMM. Derived.")] = None
    warp_tile0: Annotated[Mnk | None, MNK.about("Warp tile of the S, dP and dQ GEMMs. Derived.")] = None
    warp_tile1: Annotated[Mnk | None, MNK.about("Warp tile of the dV and dK GEMMs. Derived.")] = None
    occupancy: Annotated[int, SIGNED.about("Blocks per CU to compile for; -1 gives no hint. Derived.")] = 0
    max_seq_q: Annotated[int, SIGNED.about("bm0 makes this a decode row. Default: 0.")] = 0
    trload: Annotated[bool, BOOLEAN.about("Use transposed LDS loads. Default: false.")] = False
    tdm_kr_ktr: Annotated[bool, BOOLEAN.about("gfx1250's TDM pipeline. Default: false.")] = False
    tdm_decode: Annotated[bool, BOOLEAN.about("gfx1250's TDM decode pipeline. Default: false.")] = False
    qdo_slots: Annotated[int, SIGNED.about("Q and dO buffers of the TDM pipeline; 0 is CK's 3.")] = 0
    features: Annotated[tuple[Any, ...], _FEATURES] = ()
    when: Annotated[When, _WHEN.about("Inclusive bounds on the problems that this row takes.")] = Field({})
