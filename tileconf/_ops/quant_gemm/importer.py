"""Imports AITER's kernel names and tuned CSVs, which leave out the types, the pad and sometimes the GPU."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import ClassVar

from tileconf._base.diagnostics import listing
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.spelling import Spelled
from tileconf._base.vocabulary import DataType
from tileconf._ck.gpus import cu_counts
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.instructions import FLOAT16_TYPES
from tileconf._ops.gemm_importer import GemmImporter
from tileconf._ops.importer import Entry, Options
from tileconf._ops.quant_gemm.config import GemmQuantScale
from tileconf._ops.quant_gemm.op import OP
from tileconf._ops.tile_engine_names import Types

_TARGET_OF = {count: target for target in (GpuTarget.gfx942, GpuTarget.gfx950) for count in cu_counts(target)}
_OPERANDS = (DataType.FP8, DataType.I8)


class QuantGemmImporter(GemmImporter):
    unwritten: ClassVar = {"preshuffle": False, "pipeline": "v1", "scheduler": "intrawave", "pad": False}
    widenings = ({}, {"pipeline": "v1"}, {"pad": True}, {"pad": True, "pipeline": "v1"})

    def completed(self, entry: Entry, options: Options, ledger: Ledger) -> Iterator[Entry]:
        shape = dict(entry.timing.shape) if entry.timing else {}
        said = entry.targets or _guessed_target(entry, shape, options, ledger)
        if not said and not options.targets and "cu_count" in shape:
            message = (
                f"the file names no GPU, and none is known to have {shape['cu_count']} CUs; give --targets"
            )
            ledger.record(entry.place, Fate.UNREADABLE, message)
            return
        targets = options.complete(self.op, entry.place, ledger, targets=said)["targets"]
        fields = {**entry.fields, "pad": _needs_pad(entry.fields, shape)}
        if options.layout and "rcr" not in options.layout:
            ledger.warn(entry.place, "unused-flag", "AITER's kernels are rcr, which holds over --layout")
        for dtype in _types(entry, options, ledger):
            yield entry._replace(fields={**fields, "dtype": dtype}, targets=targets)

    def leading_rows(self, best_first: Sequence[Spelled]) -> Sequence[Spelled]:
        """Only v1 takes every K, and it is seldom the kernel that wins most."""
        return best_first[:1]


def _guessed_target(
    entry: Entry, shape: Mapping[str, int], options: Options, ledger: Ledger
) -> tuple[GpuTarget, ...]:
    """Files from before 2026 give only the number of compute units."""
    target = _TARGET_OF.get(count := shape.get("cu_count", 0))
    if target is None or (options.targets and target not in options.targets):
        return ()
    if not options.targets:
        message = f"the file names no GPU, so {count} CUs are taken for {target}; --targets overrides that"
        ledger.note(entry.place._replace(line=1), "guessed-target", message)
    return (target,)


def _needs_pad(fields: Spelled, shape: Mapping[str, int]) -> bool:
    """AITER has each kernel with and without a pad. Only a ragged K needs it."""
    parts = fields.get("split_k", 1) if fields["scale"] == GemmQuantScale.rowwise else 1
    return shape.get("k", 0) % (int(fields["tile"].rpartition("x")[2]) * parts) != 0


def _types(entry: Entry, options: Options, ledger: Ledger) -> Iterator[Types]:
    """Those that the columns say; else those of --dtype; else all that AITER builds the kernel for."""
    said: Mapping[str, DataType] = entry.fields["dtype"]
    plain = said.get("dtype")  # A column of that name may be about the operands or about C.
    is_of_c = plain in FLOAT16_TYPES
    a = said.get("a") or said.get("b") or (None if is_of_c else plain)
    c = said.get("c") or (plain if is_of_c else None)
    has_int8 = entry.fields["scale"] == GemmQuantScale.rowwise and not entry.fields["preshuffle"]
    asked = [DataType(each) for each in options.dtype]
    choices = []
    for named, wanted, usual in (
        (a, [each for each in asked if each not in FLOAT16_TYPES], _OPERANDS if has_int8 else _OPERANDS[:1]),
        (c, [each for each in asked if each in FLOAT16_TYPES], FLOAT16_TYPES),
    ):
        if named and wanted and named not in wanted:
            ledger.record(entry.place, Fate.NOT_ASKED, f"for {named}, and --dtype asks for {listing(wanted)}")
            return
        choices.append([named] if named else wanted or usual)
    for operand, result in product(*choices):
        yield Types(a=operand, b=said.get("b", operand), c=result)


IMPORTER = QuantGemmImporter(OP)
