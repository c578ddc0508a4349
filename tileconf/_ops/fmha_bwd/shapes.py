"""The problems that an FMHA backward tile can run, given the right variant. Translated to C++."""

from typing import NamedTuple

from tileconf._base.vocabulary import LARGEST_EXTENT
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._rules.rule import Fault

TRLOAD_HDIM_STEP = 8


class FmhaBwdProblem(NamedTuple):
    hdim_q: int
    hdim_v: int
    seqlen_q: int
    seqlen_k: int


def longest_seqlen_q(c: FmhaConfig) -> int:
    return c.max_seq_q if c.max_seq_q > 0 else LARGEST_EXTENT


def obstacle(c: FmhaConfig, p: FmhaBwdProblem) -> Fault | None:
    """Why no variant of the tile can run the problem."""
    if not (1 <= p.hdim_q <= min(c.hdim_q, c.bk0) and 1 <= p.hdim_v <= min(c.hdim_v, c.bk2)):
        return Fault("hdim_q hdim_v", f"the head dimensions must lie between 1 and {min(c.bk0, c.bk2)}")
    if c.trload and (p.hdim_q % TRLOAD_HDIM_STEP != 0 or p.hdim_v % TRLOAD_HDIM_STEP != 0):
        return Fault(
            "hdim_q hdim_v", f"trload needs head dimensions that are multiples of {TRLOAD_HDIM_STEP}"
        )
    if not 0 <= p.seqlen_q <= longest_seqlen_q(c):
        return Fault("seqlen_q", f"seqlen_q={p.seqlen_q} is past the {longest_seqlen_q(c)} that it can run")
    if not 0 <= p.seqlen_k <= LARGEST_EXTENT:
        return Fault("seqlen_k", f"seqlen_k={p.seqlen_k} is past the {LARGEST_EXTENT} that it can run")
    return None
