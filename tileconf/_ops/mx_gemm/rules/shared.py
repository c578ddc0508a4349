"""Rules whose cause is that of a plain GEMM rule."""

from collections.abc import Callable, Collection, Mapping

from tileconf._ops.gemm.rules import RULES as GEMM_RULES
from tileconf._ops.mx_gemm.config import GemmMxConfig
from tileconf._rules.rule import RuleSet, Test, borrowed

MxTest = Test[GemmMxConfig]


def like_gemm(
    rules: RuleSet[GemmMxConfig],
    code: str,
    *,
    example: Mapping[str, object],
    repair: Mapping[str, object],
    after: Collection[str] = (),
) -> Callable[[MxTest], MxTest]:
    """Registers a test that calls GEMM's, with that rule's kind, reason and evidence."""
    original = GEMM_RULES.rules[code]

    def register(test: MxTest) -> MxTest:
        test.__doc__ = original.test.__doc__
        evidence = borrowed(original.evidence)
        return rules.rule(
            code, original.kind, example=example, repair=repair, evidence=evidence, after=after
        )(test)

    return register
