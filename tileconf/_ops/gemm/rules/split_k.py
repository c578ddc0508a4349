"""Refuses a row's `split_k` where its kernel cannot split K."""

from tileconf._base.diagnostics import Kind
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.shapes import can_split_k, no_split_cause
from tileconf._rules.rule import Fault, RuleSet, read

RULES: RuleSet[GemmConfig] = RuleSet()


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"split_k": 4, "stream_k": "linear"},
    repair={"stream_k": "none"},
    evidence=read("2025.11", "IsSupportedArgument in ops/gemm/kernel/universal_gemm_kernel.hpp"),
    after=("vector-epilogue", "store-distribution"),
)
def split_k(c: GemmConfig) -> Fault | None:
    """A row with `split_k` needs a kernel that can split K.

    The parts are summed with atomic adds. A TDM store cannot add, 16-bit values are added only in pairs, and
    Stream-K divides K by itself. CK 2025.11 would start each part of an int4 B twice too far along. Such a
    row could take no problem with its split.
    """
    if c.split_k == 1 or can_split_k(c):
        return None
    return Fault("split_k", f"{no_split_cause(c)}; leave split_k out")
