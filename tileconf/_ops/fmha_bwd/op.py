"""The FMHA backward op: its dispatch key, kernel ids, and the problems that each kernel takes."""

from collections.abc import Hashable, Iterator, Sequence

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._ck.fmha_types import PLAIN_TYPES, FmhaDropout
from tileconf._ck.fmha_variants import MASKS_BY_COST
from tileconf._ops.fields import When
from tileconf._ops.fmha_bwd import config as types
from tileconf._ops.fmha_bwd import derive, names, resources, row, shapes, variants
from tileconf._ops.fmha_bwd.config import FmhaBwdFeatures, FmhaConfig
from tileconf._ops.fmha_bwd.rules import RULES
from tileconf._ops.fmha_fields import CONDITIONS
from tileconf._ops.fmha_op import EITHER, FmhaOp
from tileconf._ops.op import CppNames, RefusedLookup

_PAD_COSTS = {0: 0, 8: 1}  # Any other costs 2.


class FmhaBwd(FmhaOp[FmhaConfig]):
    name = "fmha_bwd"
    fields = row.FmhaBwdFields
    required = ("targets", "dtype", "hdim_q", "hdim_v", "bm0", "bn0", "bk4")
    derived = ("qdo_slots", *names.SWITCHES, "max_seq_q", "occupancy", *reversed(names.SHAPES))
    conditions = tuple(CONDITIONS)
    axes = (*conditions, "odd_hdim")
    example_row = types.EXAMPLE_ROW
    kernel_name = staticmethod(names.kernel_name)
    read_name = staticmethod(names.read_name)
    cpp = CppNames(
        config="FmhaBwdDQDKDVTileConfig",
        problem="FmhaBwdProblem",
        when="FmhaBwdWhen",
        args="FmhaBwdArgs",
        main_kernel="DqDkDv",
        unknown_dtype="dtype must be FP16 or BF16, or FP32",
        types=(FmhaConfig, shapes.FmhaBwdProblem),
        plain_types={"fmha_common": PLAIN_TYPES, name: (FmhaBwdFeatures, variants.FmhaBwdNeeds)},
        helpers=(variants.serves,),
    )
    rules = RULES
    revision_has = staticmethod(types.revision_has)
    lds_bytes = staticmethod(resources.lds_bytes)
    obstacle = staticmethod(shapes.obstacle)
    block_size = staticmethod(types.block_size)
    configs = staticmethod(derive.configs)

    def identity(self, config: FmhaConfig) -> str:
        return f"{self.kernel_name(config, {})} {config.tdm_decode}"

    def variant_rank(self, config: FmhaConfig) -> tuple[int, ...]:
        features = config.features
        return (
            features.deterministic,
            features.dropout != FmhaDropout.NONE,
            _PAD_COSTS.get(features.pad_hdim_q, 2) + _PAD_COSTS.get(features.pad_hdim_v, 2),
            MASKS_BY_COST.index(features.mask),
        )

    def key(self, config: FmhaConfig) -> tuple[Hashable, ...]:
        return config.dtype, config.bk0, config.bk2

    def describe_key(self, config: FmhaConfig) -> str:
        return f"{config.dtype} hdim {config.bk0}"

    def reach(self, config: FmhaConfig, when: When) -> tuple[Extent, ...]:
        return (
            Extent(1, shapes.longest_seqlen_q(config)).within(when.get("seqlen_q")),
            ANY_SIZE.within(when.get("seqlen_k")),
            ANY_SIZE.within(when.get("grid")),
            EITHER.within(when.get("mask")),
            Extent(0, int(not config.trload)),  # 1 stands for a head dimension that trload cannot run
        )

    def must_cover(self, config: FmhaConfig) -> tuple[Extent, ...]:
        return ANY_SIZE, ANY_SIZE, ANY_SIZE, EITHER, Extent(0, 0)

    def refused_lookups(self, configs: Sequence[FmhaConfig]) -> Iterator[RefusedLookup]:
        if configs and all(config.bk0 == config.bk2 for config in configs):
            c, message = configs[0], "requires hdim_q == hdim_v"
            legal = (c.bk0, c.bk2, c.dtype, c.target)
            yield RefusedLookup("hdim-q-larger", message, (2 * c.bk0, *legal[1:]), legal)
            yield RefusedLookup("hdim-v-larger", message, (c.bk0, 2 * c.bk2, *legal[2:]), legal)


OP = FmhaBwd()
