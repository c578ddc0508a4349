"""The problems that an FMHA backward tile can run, given the right variant. Translated to C++."""

from typing import NamedTuple

from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._vocabulary import LARGEST_EXTENT

TRLOAD_HDIM_STEP = 8


class FmhaBwdProblem(NamedTuple):
    hdim_q: int
    hdim_v: int
    seqlen_q: int
    seqlen_k: int


def longest_seqlen_q(c: FmhaConfig) -> int:
    return c.max_seq_q if c.max_seq_q > 0 else LARGEST_EXTENT


def can_run(c: FmhaConfig, p: FmhaBwdProblem) -> bool:
    if not (1 <= p.hdim_q <= c.hdim_q and 1 <= p.hdim_v <= c.hdim_v):
        return False
    if c.trload and (p.hdim_q % TRLOAD_HDIM_STEP != 0 or p.hdim_v % TRLOAD_HDIM_STEP != 0):
        return False
    return 0 <= p.seqlen_q <= longest_seqlen_q(c) and 0 <= p.seqlen_k <= LARGEST_EXTENT
