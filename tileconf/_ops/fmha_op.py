"""What the ops of both passes of attention share. A row is a tile, with a kernel for each of its variants."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod
from typing import Any, TypeVar

from tileconf._base.boxes import Extent
from tileconf._ops.op import Op, Values
from tileconf._rules.rule import Config

EITHER = Extent(0, 1)

Features = TypeVar("Features")


class FmhaOp(Op[Config]):
    shorthands = {"hdim": ("hdim_q", "hdim_v")}  # noqa: RUF012
    has_variants = True

    def most_configs(self, values: Values) -> int:
        count = sum(prod(len(axis) for _, axis in each) for each in values.get("features", [()]))
        return len(values["dtype"]) * count

    def lookup_entry(self, config: Any) -> Any:
        return config._replace(features=config._field_defaults["features"])

    def describe_hole(self, problem: Sequence[int]) -> str:
        seqlen_q, seqlen_k, grid, masked, *_ = problem
        mask = "with a mask" if masked else "with no mask"
        return f"seqlen_q={seqlen_q}, seqlen_k={seqlen_k}, grid={grid} {mask}; end with a general row"


def variants_of(
    values: Values, make: Callable[[dict[str, Any]], Features], is_meaningful: Callable[[Features], bool]
) -> Iterable[Features]:
    """`make` gets one value of each feature that the row lists."""
    variants: list[Features] = []
    for feature_set in values.get("features", [()]):
        axes = dict(feature_set)
        combinations = [make(dict(zip(axes, chosen, strict=True))) for chosen in product(*axes.values())]
        # A product has corners that mean nothing. If that is all it has, the rules say why.
        variants += list(filter(is_meaningful, combinations)) or combinations
    return dict.fromkeys(variants)
