"""The problems that a forward tile can run, given the right variant. Translated to C++."""

from typing import NamedTuple

from tileconf._base.vocabulary import LARGEST_EXTENT
from tileconf._ops.fmha_fwd.config import FmhaFwdPipeline, FwdConfig, is_async, is_trload
from tileconf._rules.rule import Fault


class FmhaFwdProblem(NamedTuple):
    hdim_q: int
    hdim_v: int
    seqlen_q: int
    seqlen_k: int


def hdim_q_step(c: FwdConfig) -> int:
    """Only qr narrows its loads and stores for a padded head. The others keep or drop a whole vector."""
    return 1 if c.pipeline == FmhaFwdPipeline.qr else 8


def hdim_v_step(c: FwdConfig) -> int:
    return 8 if is_async(c) else 4 if is_trload(c) else 1


def obstacle(c: FwdConfig, p: FmhaFwdProblem) -> Fault | None:
    """Why no variant of the tile can run the problem."""
    if not (1 <= p.hdim_q <= c.hdim_q and 1 <= p.hdim_v <= c.hdim_v):
        return Fault("hdim_q hdim_v", f"hdim_q must be from 1 to {c.hdim_q}, and hdim_v from 1 to {c.hdim_v}")
    if p.hdim_q % hdim_q_step(c) != 0:
        return Fault("hdim_q", f"{c.pipeline} needs an hdim_q that is a multiple of {hdim_q_step(c)}")
    if p.hdim_v % hdim_v_step(c) != 0:
        return Fault("hdim_v", f"{c.pipeline} needs an hdim_v that is a multiple of {hdim_v_step(c)}")
    if not (0 <= p.seqlen_q <= LARGEST_EXTENT and 0 <= p.seqlen_k <= LARGEST_EXTENT):
        return Fault("seqlen_q seqlen_k", f"a sequence is past the {LARGEST_EXTENT} rows that it can run")
    return None
