"""Reads the row fields that every op has: targets, dtypes, the bounds of `when`, and waivers."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import Field

from tileconf._base import readers
from tileconf._base.boxes import UNBOUNDED, Bounds
from tileconf._base.diagnostics import listing, quoted
from tileconf._base.model import Model
from tileconf._base.readers import Invalid, Reader
from tileconf._base.vocabulary import ELEMENT_BYTES, DataType
from tileconf._ck.families import lacks_dtype
from tileconf._ck.hardware import FAMILIES, GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._ops.registry import OP_NAMES, find_op

_TARGET_NAMES = {**{target.value: (target,) for target in GpuTarget}, **FAMILIES}
_TARGET_FEATURE = re.compile(r"(sramecc|xnack)[+-]")
_DTYPE_SYNONYMS = {
    DataType.FP32: "f32 float float32 single",
    DataType.FP16: "f16 float16 half fp16_t half_t",
    DataType.BF16: "bfloat16 bhalf bf16_t",
    DataType.FP8: "f8 float8 e4m3 fp8_e4m3 float8_e4m3 fp8_t",
    DataType.BF8: "bfloat8 e5m2 fp8_e5m2 float8_e5m2 bf8_t",
    DataType.I8: "i8 int8_t",
    DataType.I32: "i32 int32_t",
    DataType.FP4: "f4 float4 e2m1 fp4_e2m1 float4_e2m1 mxfp4 pk_fp4 pk_fp4_t",
    DataType.FP6: "f6 float6 e2m3 fp6_e2m3 float6_e2m3 mxfp6 pk_fp6 pk_fp6x16_t",
    DataType.BF6: "bfloat6 e3m2 fp6_e3m2 float6_e3m2 mxbf6 pk_bf6 pk_bf6x16_t",
    DataType.I4: "i4 pk_i4 pk_i4_t pk_int4 pk_int4_t",
}


When = Mapping[str, Bounds]


def _read_target(value: object) -> tuple[GpuTarget, ...]:
    name, *features = readers.as_text(value, "a target such as gfx942").lower().split(":")
    if name == "gfx1250-strict":
        message = (
            f"CK has the target {quoted(name)}, gfx1250's first silicon, but tileconf has no rules for it"
        )
        raise Invalid(message, "unknown-target")
    if name not in _TARGET_NAMES:
        raise Invalid(readers.unknown("target", name, _TARGET_NAMES), "unknown-target")
    for feature in features:
        if not _TARGET_FEATURE.fullmatch(feature):
            message = f"unknown target feature {quoted(feature)}; expected sramecc or xnack, then + or -"
            raise Invalid(message, "unknown-target")
    return _TARGET_NAMES[name]


def _target_schema() -> readers.Schema:
    pattern = f"^({readers.any_case(_TARGET_NAMES)})(:({readers.any_case(['sramecc', 'xnack'])})[+-])*$"
    return {"anyOf": [{"enum": list(_TARGET_NAMES)}, {"type": "string", "pattern": pattern}]}


def _read_targets(value: object) -> tuple[GpuTarget, ...]:
    return tuple(dict.fromkeys(target for group in _TARGET_GROUPS.read(value) for target in group))


def dtype_reader(
    dtypes: Collection[DataType], more_words: Mapping[str, DataType] | None = None
) -> Reader[DataType]:
    words = {word: dtype for dtype in dtypes for word in _DTYPE_SYNONYMS[dtype].split()}
    return readers.member("dtype", dtypes, {**words, **(more_words or {})}, lacks_dtype)


def _read_whole_byte_dtype(value: object) -> DataType:
    try:
        return _WHOLE_BYTE_DTYPE.read(value)
    except Invalid as unknown:
        try:
            dtype = SCALED_DTYPE.read(value)
        except Invalid:
            raise unknown from None
    if dtype == DataType.I4:
        raise Invalid("tileconf has rules for int4 only as the B of a plain GEMM, as in {a: fp16, b: int4}")
    ops = listing(f"`op: {name}`" for name in OP_NAMES if find_op(name).has_block_scales)
    name = f"mx{dtype}" if dtype in ELEMENT_BYTES else dtype
    raise Invalid(f"tileconf has rules for {name} only in a block-scaled GEMM; use {ops}, or another dtype")


def _read_dtype_or_int4(value: object) -> DataType:
    try:
        return _WHOLE_BYTE_OR_INT4.read(value)
    except Invalid:
        return _read_whole_byte_dtype(value)  # which says why


def rule_code(spelling: str) -> str:
    return spelling.lower().replace("_", "-")


def _read_waivers(value: object) -> dict[str, str]:
    def read_reason(reason: object) -> str:
        if not isinstance(reason, str) or not reason.strip():
            raise readers.unexpected(reason, "the reason for the waiver")
        return reason

    if not isinstance(value, dict):
        raise readers.unexpected(value, "{rule-code: reason}")
    reasons = readers.read_all((code, read_reason, reason) for code, reason in value.items())
    return {rule_code(code): reason for code, reason in zip(value, reasons, strict=True)}


def _make_bounds(value: int | dict[str, int]) -> Bounds:
    if isinstance(value, int):
        return Bounds(value, value)
    if value in ({}, {"min": 0}):
        return Bounds()
    # From 1, so that an unknown CU count, which is 0, matches no bound.
    bounds = Bounds(max(value.get("min", 1), 1), value.get("max", UNBOUNDED))
    if bounds.min > bounds.max:
        raise Invalid(f"min {bounds.min} is above max {bounds.max}, so nothing matches")
    return bounds


_TARGET_GROUPS = readers.one_or_more(Reader(_read_target, _target_schema))
_WHOLE_BYTE_DTYPE = dtype_reader(ELEMENT_BYTES)
_WHOLE_BYTE_OR_INT4 = dtype_reader([*ELEMENT_BYTES, DataType.I4])
_EXTENT = readers.integer(1, UNBOUNDED)
_EXACTLY = readers.integer(1, UNBOUNDED, "a size, or {min: 1, max: 256}")

TARGETS = Reader(_read_targets, _TARGET_GROUPS.schema).about(
    "GPU targets, or the families gfx9, gfx11, gfx12."
)
CK = readers.member("CK revision", CkRevision)
DTYPE = Reader(_read_whole_byte_dtype, _WHOLE_BYTE_DTYPE.schema)
SCALED_DTYPE = dtype_reader(list(DataType), {"mxfp8": DataType.FP8, "mxbf8": DataType.BF8})
DTYPE_OR_INT4 = Reader(_read_dtype_or_int4, _WHOLE_BYTE_OR_INT4.schema)
BOUNDS = readers.either(
    _EXACTLY, dict, readers.mapping({"min": readers.integer(0, UNBOUNDED), "max": _EXTENT}), _make_bounds
)
WAIVERS = Reader(_read_waivers, lambda: {"type": "object", "additionalProperties": {"type": "string"}})


class Fields(Model):
    """One layer of a row: the row itself, or `defaults`. So nothing is required, and `None` is unset."""

    targets: Annotated[tuple[GpuTarget, ...], TARGETS] = ()
    allow: Annotated[
        Mapping[str, str], WAIVERS.about("Rules waived for this row, as {rule-code: reason}.")
    ] = Field({})

    def written(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set}
