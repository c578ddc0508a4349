"""Writes dispatch tables as AITER's tuned CSVs, one file for each of its four families of kernels."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import ClassVar, NamedTuple

from tileconf._base.boxes import UNBOUNDED, Bounds
from tileconf._base.diagnostics import UsageError, counted, listing
from tileconf._base.grouping import grouped
from tileconf._base.vocabulary import ELEMENT_BITS, DataType, is_power_of_two
from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ck.gpus import cu_counts
from tileconf._ck.hardware import HARDWARE, GpuTarget
from tileconf._ops.exporter import Export, Exporter, Key, Request
from tileconf._ops.fields import When
from tileconf._ops.quant_gemm.config import AITER_STRIP, GemmQuantConfig, has_block_scales, kind_of
from tileconf._ops.quant_gemm.instances import read_instances
from tileconf._ops.quant_gemm.names import PREFIXES
from tileconf._ops.quant_gemm.op import OP

# The values to which AITER rounds an M that its file lacks. It has none below 16.
_ROUNDED_MS = (
    *(*range(1, 16), *range(16, 256, 16), *range(256, 1024, 32), *range(1024, 4096, 64)),
    *(*range(4096, 8192, 128), *(1 << shift for shift in range(13, 31))),
)
_NO_ID = -1
_Row = tuple[GemmQuantConfig, When]


class _Shape(NamedTuple):
    """The key of a row of AITER's."""

    target: GpuTarget
    cu_count: int
    m: int
    n: int
    k: int
    operands: DataType


class QuantGemmExporter(Exporter[GemmQuantConfig]):
    consumer = "AITER's tuned CSV"
    suffixes: ClassVar = {"csv": ".csv"}
    takes_pools = False

    def obstacle(self, config: GemmQuantConfig, form: str) -> str:
        return _unstated(config)

    def has_dtype(self, config: GemmQuantConfig, asked: Collection[str]) -> bool:
        """As in `import`, an 8-bit type is that of the operands, and any other is C's."""
        operands = {each for each in asked if ELEMENT_BITS[DataType(each)] == 8}
        results = {*asked} - operands
        return (not operands or config.dtype.a in operands) and (not results or config.dtype.c in results)

    def dispatch_obstacle(self, config: GemmQuantConfig, when: When) -> str:
        if not _has_shapes(when):
            return "AITER's CSV needs one N, one K and a largest M in `when`"
        if next(_shapes(config, when), None) is None:
            return f"no known {config.target} has a `cu_count` in that range; give an exact one"
        return ""

    def export(self, configs: Mapping[Key, list[GemmQuantConfig]], request: Request) -> Export:
        lists = dict(map(read_instances, request.instances))
        by_prefix = grouped(request.rows, lambda row: PREFIXES[row[0].scale, row[0].preshuffle])
        notes: list[str] = []
        families = {
            prefix: listed
            for prefix, rows in by_prefix.items()
            if (listed := _listed(prefix, _winners(rows, notes), lists.get(prefix), notes))
        }
        if not families:
            raise UsageError("; ".join(["no shape is left for AITER's CSV, so nothing was written", *notes]))
        if request.is_file and len(families) > 1:
            raise UsageError(f"-o {request.out}: AITER keeps {listing(families, 'and')} apart; name a folder")
        files = {
            request.out if request.is_file else request.out / _file_name(prefix): (
                _csv_text(list(_records(winners, lists.get(prefix, {})))),
                f"{counted(len(winners), 'shape')} of {prefix}",
            )
            for prefix, winners in families.items()
        }
        earlier = () if request.is_file else (request.out / _file_name(each) for each in PREFIXES.values())
        if others := [path.name for path in earlier if path.exists() and path not in files]:
            notes.append(f"{listing(others, 'and')} stayed as it was, as the tables have no such kernel")
        return Export(files, [], "\n".join(dict.fromkeys(notes)))


def _file_name(prefix: str) -> str:
    return f"{prefix.removesuffix('_rowwise')}_tuned_gemm.csv"


def _has_shapes(when: When) -> bool:
    m, n, k = (when.get(axis, Bounds()) for axis in "mnk")
    return m.max < UNBOUNDED and n.min == n.max and k.min == k.max


@lru_cache(maxsize=4096)
def _unstated(config: GemmQuantConfig) -> str:
    """AITER builds each name with and without a pad, so that field need not be stated."""
    if not is_power_of_two(config.split_k):
        return "AITER's splitK is an exponent of 2"
    if kind_of(config).preshuffle_n != AITER_STRIP:
        return f"AITER preshuffles B for warp tiles of {AITER_STRIP} columns"
    own = OP.canonical(config)
    values = {**OP.importer.read(OP.read_name(OP.kernel_name(own, {})) or {}), "dtype": [own.dtype]}
    named = OP.canonical(next(OP.configs(values, own.target)))
    fields = [
        each for each in ("warps", "k1", "vector", "lds_pad") if getattr(own, each) != getattr(named, each)
    ]
    return f"AITER's name would stand for another {listing(fields, 'and')}" if fields else ""


def _shapes(config: GemmQuantConfig, when: When) -> Iterator[_Shape]:
    m, cus = when["m"], when.get("cu_count", Bounds())
    ms = [m.max] if m.min == m.max else [*(each for each in _ROUNDED_MS if m.min <= each < m.max), m.max]
    counts = (
        [cus.min] if cus.min == cus.max else [c for c in cu_counts(config.target) if cus.min <= c <= cus.max]
    )
    for count, each in product(counts, ms):
        yield _Shape(config.target, count, each, when["n"].min, when["k"].min, config.dtype.a)


def _takes(row: _Row, shape: _Shape) -> bool:
    config, when = row
    is_admitted = all(low <= getattr(shape, axis) <= high for axis, (low, high) in when.items())
    return is_admitted and OP.can_run(config, GemmProblem(shape.m, shape.n, shape.k))


def _winners(rows: Sequence[_Row], notes: list[str]) -> dict[_Shape, GemmQuantConfig]:
    """What `select` gives for each shape that a row names. bf16, which AITER tunes, holds over fp16."""
    winners: dict[_Shape, GemmQuantConfig] = {}
    keys = grouped(rows, lambda row: (row[0].target, OP.key(row[0])))
    for of_key in sorted(keys.values(), key=lambda some: some[0][0].dtype.c != DataType.BF16):
        for shape, config in _first_matches(of_key, notes).items():
            if not _unstated(config) and _stated(winners.setdefault(shape, config)) != _stated(config):
                notes.append(
                    "AITER's CSV has no type for C, so where fp16 and bf16 differ it has bf16's kernel"
                )
    return winners


def _first_matches(rows: Sequence[_Row], notes: list[str]) -> dict[_Shape, GemmQuantConfig]:
    found: dict[_Shape, GemmQuantConfig] = {}
    wider: dict[tuple[int, int] | None, list[tuple[int, _Row]]] = {}  # rows of several shapes, by N and K
    for place, row in enumerate(rows):
        config, when = row
        line = (when["n"].min, when["k"].min) if _has_shapes(when) else None
        for shape in _shapes(config, when) if line else ():
            rivals = sorted(
                [*wider.get(None, ()), *wider.get(line, ()), (place, row)], key=lambda each: each[0]
            )
            if winner := next((each for _, each in rivals if _takes(each, shape)), None):
                found.setdefault(shape, winner[0])
        is_range = line and when["m"].min < when["m"].max
        if is_range:
            notes.append("a range of M is written as its end, and the sizes in it that AITER rounds M up to")
        if is_range or not line or "cu_count" not in when or when["cu_count"].min < when["cu_count"].max:
            wider.setdefault(line, []).append((place, row))
    return found


def _stated(config: GemmQuantConfig) -> tuple[str, int]:
    return OP.kernel_name(config, {}), config.split_k


def _listed(
    prefix: str, winners: dict[_Shape, GemmQuantConfig], ids: Mapping[str, int] | None, notes: list[str]
) -> dict[_Shape, GemmQuantConfig]:
    """Less the kernels that AITER's build would not have."""
    if ids is None:
        if winners:
            notes.append(
                f"kernelId is {_NO_ID} for {prefix}; --instances takes the ids from AITER's own list"
            )
        return winners
    for name, shapes in grouped(winners, lambda shape: OP.kernel_name(winners[shape], {})).items():
        if name not in ids:
            notes.append(f"left out {counted(len(shapes), 'shape')} of {name}, which AITER's list lacks")
    return {shape: config for shape, config in winners.items() if OP.kernel_name(config, {}) in ids}


def _csv_text(records: Sequence[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def _records(
    winners: Mapping[_Shape, GemmQuantConfig], ids: Mapping[str, int]
) -> Iterator[dict[str, object]]:
    """A table has no timings, so those columns stay empty."""
    for shape in sorted(
        winners, key=lambda each: (each.target, each.cu_count, each.operands, each.n, each.k, each.m)
    ):
        name, parts = _stated(winners[shape])
        yield {
            "gfx": shape.target,
            "cu_num": shape.cu_count,
            "M": shape.m,
            "N": shape.n,
            "K": shape.k,
            **({} if has_block_scales(winners[shape]) else {"q_dtype_w": _torch_type(shape)}),
            "libtype": "ck",
            "kernelId": ids.get(name, _NO_ID),
            "splitK": parts.bit_length() - 1,
            "us": "",
            "kernelName": name,
            "tflops": "",
            "bw": "",
            "errRatio": "",
        }


def _torch_type(shape: _Shape) -> str:
    fp8 = "float8_e4m3fn" if HARDWARE[shape.target].ocp_fp8 else "float8_e4m3fnuz"
    return f"torch.{fp8 if shape.operands == DataType.FP8 else shape.operands}"


EXPORTER = QuantGemmExporter()
