"""The FMHA forward op: its dispatch key, kernel ids, and the problems that each kernel takes."""

from collections.abc import Hashable, Iterator, Sequence

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._base.vocabulary import LARGEST_EXTENT
from tileconf._ck.fmha_types import PLAIN_TYPES
from tileconf._ck.fmha_variants import MASKS_BY_COST
from tileconf._ops.fields import When
from tileconf._ops.fmha_fwd import config as types
from tileconf._ops.fmha_fwd import derive, names, pads, resources, row, shapes, variants
from tileconf._ops.fmha_fwd.config import FmhaFwdPipeline, FwdConfig
from tileconf._ops.fmha_fwd.rules import RULES
from tileconf._ops.fmha_op import EITHER, FmhaOp
from tileconf._ops.op import CppNames, RefusedLookup

_ANY_LOAD = Extent(0, LARGEST_EXTENT)  # 0 if the number of compute units is unknown
# By the head dimensions that they run. Each runs all that those before it do.
_PIPELINES = (FmhaFwdPipeline.qr_async, FmhaFwdPipeline.qr_async_trload, FmhaFwdPipeline.qr)


class FmhaFwd(FmhaOp[FwdConfig]):
    name = "fmha_fwd"
    fields = row.FmhaFwdFields
    required = ("targets", "dtype", "hdim_q", "hdim_v", "bm0", "bn0")
    derived = ("occupancy", *reversed(names.SHAPES), "bk1", "bk0", "pipeline", "bn1", "bk0max")
    conditions = tuple(row.CONDITIONS)
    axes = (*conditions, "odd_hdim")
    example_row = types.EXAMPLE_ROW
    kernel_name = staticmethod(names.kernel_name)
    read_name = staticmethod(names.read_name)
    cpp = CppNames(
        config="FmhaFwdTileConfig",
        problem="FmhaFwdProblem",
        when="FmhaFwdWhen",
        args="FmhaFwdArgs",
        main_kernel="fmha_fwd_kernel",
        unknown_dtype="dtype must be FP16 or BF16",
        types=(FwdConfig, shapes.FmhaFwdProblem),
        plain_types={
            "fmha_common": PLAIN_TYPES,
            name: (FmhaFwdPipeline, types.FmhaFwdFeatures, variants.FmhaFwdNeeds),
        },
        helpers=(variants.serves,),
    )
    rules = RULES
    revision_has = staticmethod(types.revision_has)
    lds_bytes = staticmethod(resources.lds_bytes)
    obstacle = staticmethod(shapes.obstacle)
    block_size = staticmethod(types.block_size)
    configs = staticmethod(derive.configs)

    def identity(self, config: FwdConfig) -> str:
        return f"{self.kernel_name(config, {})} {config.hdim_v}"

    def variant_rank(self, config: FwdConfig) -> tuple[int, ...]:
        features = config.features
        return features.dropout, sum(pads.pads_of(features)), MASKS_BY_COST.index(features.mask)

    def key(self, config: FwdConfig) -> tuple[Hashable, ...]:
        return config.dtype, config.hdim_q, config.hdim_v

    def describe_key(self, config: FwdConfig) -> str:
        c = config
        return f"{c.dtype} hdim {c.hdim_q}" + (f"/{c.hdim_v}" if c.hdim_v != c.hdim_q else "")

    def reach(self, config: FwdConfig, when: When) -> tuple[Extent, ...]:
        *every, _ = self.must_cover(config)
        return *map(Extent.within, every, map(when.get, self.conditions)), Extent(
            0, _PIPELINES.index(config.pipeline)
        )

    def must_cover(self, config: FwdConfig) -> tuple[Extent, ...]:
        return ANY_SIZE, ANY_SIZE, ANY_SIZE, EITHER, _ANY_LOAD, _ANY_LOAD, Extent(0, 0)

    def describe_hole(self, problem: Sequence[int]) -> str:
        loads = zip(row.CU_LOADS, problem[4:], strict=False)
        return "".join(f"{name}={load}, " for name, load in loads if load) + super().describe_hole(problem)

    def refused_lookups(self, configs: Sequence[FwdConfig]) -> Iterator[RefusedLookup]:
        for c in configs[:1]:
            legal = (c.hdim_q, c.hdim_v, c.dtype, c.target)
            too_large = max(each.hdim_q for each in configs) + 1
            yield RefusedLookup(
                "no-hdim", "no tile config for these head dimensions", (too_large, *legal[1:]), legal
            )


OP = FmhaFwd()
