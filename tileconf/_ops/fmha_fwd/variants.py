"""Says which launches a variant of a forward tile serves. `serves` is translated to C++."""

from typing import NamedTuple

from tileconf._ck.fmha_types import FmhaBiasType, FmhaMode
from tileconf._ck.fmha_variants import scores_lack
from tileconf._ops.fmha_fwd.config import FwdConfig, is_trload, q_columns
from tileconf._ops.fmha_fwd.shapes import FmhaFwdProblem
from tileconf._rules.rule import Fault


class FmhaFwdNeeds(NamedTuple):
    """What a launch asks of a kernel's features, besides the problem's mode, mask and sizes."""

    left_window: bool = False  # The mask also hides keys before the diagonal.
    bias: FmhaBiasType = FmhaBiasType.NONE
    logits: bool = False
    lse: bool = False
    dropout: bool = False
    key_lengths: bool = False  # The sequences of a batch have their own numbers of keys.


def seqlen_q_step(c: FwdConfig) -> int:
    """trload runs any length, padded or not."""
    return 1 if c.features.pad_seqlen_q or is_trload(c) else c.bm0


def seqlen_k_step(c: FwdConfig) -> int:
    return 1 if c.features.pad_seqlen_k or is_trload(c) else c.bn0


def pad_lack(c: FwdConfig, needs: FmhaFwdNeeds, p: FmhaFwdProblem) -> Fault | None:
    if p.seqlen_q % seqlen_q_step(c) != 0:
        return Fault("features", f"a padded seqlen_q of {p.seqlen_q}")
    if seqlen_k_step(c) > 1 and needs.key_lengths:
        return Fault("features", "key lengths")
    if seqlen_k_step(c) > 1 and (p.seqlen_k == 0 or p.seqlen_k % c.bn0 != 0):
        return Fault("features", f"a padded seqlen_k of {p.seqlen_k}")
    if not c.features.pad_hdim_q and p.hdim_q != q_columns(c.bk0max):
        return Fault("features", f"a padded hdim_q of {p.hdim_q}")
    if not c.features.pad_hdim_v and p.hdim_v != c.bn1:
        return Fault("features", f"a padded hdim_v of {p.hdim_v}")
    return None


def lack(c: FwdConfig, needs: FmhaFwdNeeds, mode: FmhaMode, masked: bool, p: FmhaFwdProblem) -> Fault | None:
    """A kernel with dropout also serves a launch that asks for none."""
    if scores_lack(c.features, needs, mode, masked):
        return scores_lack(c.features, needs, mode, masked)
    if needs.logits != c.features.logits:
        return Fault("features", "a soft cap" if needs.logits else "no soft cap")
    if needs.lse != c.features.lse:
        return Fault("features", "lse" if needs.lse else "no lse")
    if needs.dropout and not c.features.dropout:
        return Fault("features", "dropout")
    return pad_lack(c, needs, p)


def serves(c: FwdConfig, needs: FmhaFwdNeeds, mode: FmhaMode, masked: bool, p: FmhaFwdProblem) -> bool:
    return lack(c, needs, mode, masked, p) is None
