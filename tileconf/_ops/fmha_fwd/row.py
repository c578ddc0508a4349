"""The fields of an FMHA forward row."""

from typing import Annotated, Any

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import BOOLEAN, MNK, SIGNED, SIZE, Reader, member
from tileconf._base.vocabulary import Mnk
from tileconf._ck.families import lacks_forward_pipeline
from tileconf._ck.fmha_types import FmhaDropout
from tileconf._ops import fmha_fields
from tileconf._ops.fields import BOUNDS, When
from tileconf._ops.fmha_fields import DROPOUT, FmhaFields, features_reader
from tileconf._ops.fmha_fwd.config import FmhaFwdPipeline
from tileconf._ops.fmha_fwd.pads import PAD

# For tiles of this many queries: the workgroups for each thousand compute units.
CU_LOADS = {"cu_load64": 64, "cu_load128": 128}
CONDITIONS = {**fmha_fields.CONDITIONS, **dict.fromkeys(CU_LOADS, BOUNDS)}

# Every kernel with dropout can store its random values.
_DROPS = Reader(lambda value: DROPOUT.read(value) != FmhaDropout.NONE, DROPOUT.schema)
# As CK's generators spell them.
_LACKED = (
    "sink",
    "skip",
    "skip_min_seqlen_q",
    "squant",
    "qscale",
    "vlayout",
    "pagedkv",
    "splitkv",
    "appendkv",
)
_FEATURES = features_reader({"logits": BOOLEAN, "lse": BOOLEAN, "dropout": _DROPS, "pad": PAD}, _LACKED)
_PIPELINE = member("pipeline", FmhaFwdPipeline, None, lacks_forward_pipeline).about(
    "How K and V reach LDS. Derived."
)
_WHEN = readers.mapping(CONDITIONS)


class FmhaFwdFields(FmhaFields):
    lacked_keys = _LACKED

    hdim_v: Annotated[int, SIZE.about("The head dimension of V.")] = 0
    pipeline: Annotated[FmhaFwdPipeline | None, _PIPELINE] = None
    bm0: Annotated[int, SIZE.about("Query rows per tile.")] = 0
    bn0: Annotated[int, SIZE.about("Key rows per tile.")] = 0
    bk0: Annotated[int, SIZE.about("Columns of Q and K per step of the S GEMM. Derived.")] = 0
    bn1: Annotated[int, SIZE.about("Columns of V and O per tile. Derived from hdim_v.")] = 0
    bk1: Annotated[int, SIZE.about("Key rows per step of the O GEMM. Derived.")] = 0
    bk0max: Annotated[int, SIZE.about("Columns of Q and K that S sums over. Derived from hdim_q.")] = 0
    warps0: Annotated[Mnk | None, MNK.about("Warp grid of the S GEMM. Derived.")] = None
    warps1: Annotated[Mnk | None, MNK.about("Warp grid of the O GEMM. Derived.")] = None
    warp_tile0: Annotated[Mnk | None, MNK.about("Warp tile of the S GEMM. Derived.")] = None
    warp_tile1: Annotated[Mnk | None, MNK.about("Warp tile of the O GEMM. Derived.")] = None
    occupancy: Annotated[int, SIGNED.about("Blocks per CU to compile for. Default: -1, CK's choice.")] = 0
    features: Annotated[tuple[Any, ...], _FEATURES] = ()
    when: Annotated[When, _WHEN.about("Inclusive bounds on the problems that this row takes.")] = Field({})
