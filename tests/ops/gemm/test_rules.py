"""The GEMM rules at the edges that upstream documents."""

import re
from itertools import product
from typing import Any

import pytest

from tileconf._base.vocabulary import DataType, Mnk, usual_c_type
from tileconf._ck.copies import vector_a, vector_b, vector_c
from tileconf._ck.gemm_types import GemmTypes, Pad
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Epilogue, Pipeline, Scheduler
from tileconf._ck.revisions import DEFAULT_REVISIONS, CkRevision
from tileconf._ops.gemm.config import EXAMPLE_ROW, GemmConfig, Ring
from tileconf._ops.gemm.resources import lds_bytes
from tileconf._ops.gemm.rules import RULES
from tileconf._ops.gemm.support import revision_has
from tileconf._ops.gemm.warp_tiles import legal_warp_tiles

OLD = {"ck": "2025.11"}
GFX1250 = {"target": "gfx1250", "warp_tile": "16x16x32"}
TDM = {**GFX1250, "pipeline": "comp_tdm", "epilogue": "tdm"}
TDM_V3 = {**GFX1250, "pipeline": "comp_tdm_v3"}
TDM_PC = {**TDM, "pipeline": "comp_tdm_pc"}
ASYNC = {**GFX1250, "pipeline": "comp_async", "pad": True}
FP32 = {"dtype": "fp32", "tile": "64x64x16", "warp_tile": "16x16x4"}
FP8_BF8 = {"dtype": {"a": "fp8", "b": "bf8", "c": "fp16"}}
LAYOUTS = "rcr rrr crr ccr"


def shape(value: str | list[int]) -> Mnk:
    return Mnk(*map(int, value.split("x") if isinstance(value, str) else value))


def config(base: dict[str, Any], **changes: Any) -> GemmConfig:
    row = {**EXAMPLE_ROW, **base, **changes}
    dtype, pad = row["dtype"], row.get("pad", False)
    if isinstance(dtype, str):
        dtype = {"a": dtype, "b": dtype, "c": usual_c_type(DataType(dtype))}
    pipeline, *ring = re.split(r"_s(\d+)l(\d+)$", row.get("pipeline", "compv3"))
    return GemmConfig(
        target=GpuTarget(row.get("target", row["targets"])),
        dtype=GemmTypes(*(DataType(dtype[operand]) for operand in "abc")),
        layout=Layout(row["layout"]),
        tile=shape(row["tile"]),
        warps=shape(row["warps"]),
        warp_tile=shape(row["warp_tile"]),
        pipeline=Pipeline(pipeline),
        scheduler=Scheduler(row.get("scheduler", "intrawave")),
        epilogue=Epilogue(row.get("epilogue", "cshuffle")),
        pad=Pad(*pad) if isinstance(pad, list) else Pad(pad, pad, pad),
        persistent=row.get("persistent", False),
        blocks_per_cu=row.get("blocks_per_cu", 1),
        ring=Ring(*map(int, ring[:2])),
        ck=CkRevision(row.get("ck", "2026.11")),
    )


def codes(c: GemmConfig) -> list[str]:
    return [rule.code for rule, _ in RULES.faults(c)]


def errors(c: GemmConfig) -> list[str]:
    return [code for code in codes(c) if not RULES.rules[code].warning]


# Each row is legal, and the change that follows it breaks only the rule named.
EDGES = [
    ({"warps": "4x4x1"}, {"tile": "256x128x64", "warps": "8x4x1"}, "block-size"),
    ({**TDM_PC, "tile": "256x256x32", "warps": "8x2x1"}, {"warps": "8x4x1"}, "block-size"),
    (GFX1250, OLD, "ck-revision"),
    ({"target": "gfx1153", "tile": "64x64x32", "warp_tile": "16x16x16"}, OLD, "ck-revision"),
    (OLD, {"pipeline": "comp_tdm", "scheduler": "interwave", "tile": "100x100x100"}, "ck-revision"),
    (FP8_BF8, OLD, "mixed-operands"),
    ({**FP32, "warp_tile": "32x32x8"}, OLD, "warp-tile"),
    ({}, {"warp_tile": "48x48x48"}, "warp-tile"),
    (GFX1250, {"warp_tile": "16x16x16"}, "warp-tile-target"),
    ({**GFX1250, "dtype": "int8", "warp_tile": "16x16x64"}, {"warp_tile": "16x16x32"}, "warp-tile-target"),
    ({**GFX1250, "dtype": "fp8", "warp_tile": "16x16x64"}, {"warp_tile": "32x32x32"}, "warp-tile-target"),
    (
        {"target": "gfx950", "dtype": "fp8", "tile": "128x128x128", "warp_tile": "16x16x128"},
        {"target": "gfx942"},
        "warp-tile-target",
    ),
    ({"target": "gfx950", "dtype": "fp8", "layout": "crr", "warp_tile": "32x32x32"}, OLD, "transposed-read"),
    ({**FP32, "target": "gfx950", "layout": "crr"}, OLD, "transposed-read"),
    ({**GFX1250, "pipeline": "mem", "scheduler": "interwave"}, {"pipeline": "compv3"}, "scheduler"),
    ({"tile": "128x128x128"}, {"tile": "130x128x128"}, "tile-divisibility"),
    ({"target": "gfx950", "tile": "128x256x128"}, {"target": "gfx942"}, "lds-capacity"),
    ({"target": "gfx950", "tile": "128x256x128"}, {"pipeline": "compv4"}, "lds-capacity"),
    ({**TDM_PC, "tile": "128x128x128"}, {"pipeline": "comp_tdm_pc_s5l0"}, "lds-capacity"),
    (
        {**TDM, "tile": "384x256x32", "warps": "4x2x1"},
        {"dtype": {"a": "fp16", "b": "fp16", "c": "fp32"}},
        "lds-capacity",
    ),
    (
        {"tile": "16x16x1024", "warps": "1x1x1", "warp_tile": "16x16x16", "pipeline": "mem"},
        OLD,
        "load-distribution",
    ),
    (TDM, {"warps": "1x2x2"}, "k-waves"),
    ({"layout": "crr", "tile": "128x128x48"}, OLD, "lds-swizzle"),
    ({**OLD, "layout": "crr", "tile": "128x128x48", "target": "gfx950"}, {"target": "gfx942"}, "lds-swizzle"),
    (
        {**OLD, "tile": "12x64x16", "warps": "1x1x1", "warp_tile": "4x64x16", "epilogue": "default"},
        {"target": "gfx950"},
        "lds-swizzle",
    ),
    ({"layout": "ccr"}, {"layout": "rcc"}, "c-layout"),
    ({**OLD, "tile": "192x128x64"}, {"ck": "2026.11"}, "cshuffle-repeat"),
    ({"tile": "96x64x64", "warp_tile": "16x16x16"}, OLD, "cshuffle-repeat"),
    ({"tile": "192x128x64", "epilogue": "default"}, {"epilogue": "cshuffle"}, "cshuffle-repeat"),
    ({**OLD, "tile": "64x192x64", "pipeline": "compv4"}, {"ck": "2026.11"}, "cshuffle-odd-repeat"),
    (TDM, {"target": "gfx1201", "warp_tile": "16x16x16"}, "tdm-target"),
    ({**TDM_PC, "epilogue": "cshuffle"}, {"pipeline": "comp_tdm_v2"}, "pipeline-epilogue"),
    (TDM_V3, {"epilogue": "tdmstaged"}, "pipeline-epilogue"),
    (GFX1250, {"epilogue": "tdmstaged"}, "pipeline-epilogue"),
    (ASYNC, {"epilogue": "default"}, "pipeline-epilogue"),
    (ASYNC, {"layout": "ccr"}, "async-layout"),
    (ASYNC, {"pad": [True, True, False]}, "async-pad"),
    ({**ASYNC, "dtype": "int8", "warp_tile": "16x16x64"}, {"dtype": "bf8"}, "async-fp8-depth"),
    (TDM, {"pad": [False, False, True]}, "tdm-pad"),
    ({**TDM, **FP32}, {"layout": "crr"}, "tdm-fp32-layout"),
    (TDM, {"layout": "rcc"}, "tdm-c-layout"),
    (TDM, {"layout": "rcc", "epilogue": "tdmstaged"}, "c-layout"),
    ({**TDM, "warps": "4x2x1"}, {"pipeline": "comp_tdm_v2"}, "tdm-waves"),
    (TDM_V3, {"warps": "4x2x1"}, "tdm-waves"),
    (TDM_PC, {"warps": "1x2x2"}, "tdm-waves"),
    ({**TDM_V3, "layout": "crr"}, {"dtype": "fp8", "warp_tile": "16x16x64"}, "tdm-v3-layout"),
    ({**TDM_V3, "tile": "128x128x96", "warps": "4x1x1"}, {"warps": "4x4x1"}, "tdm-v3-support"),
    (
        {**TDM_V3, "dtype": "fp8", "tile": "256x256x256", "warps": "4x4x1", "warp_tile": "32x32x128"},
        {"tile": "512x256x128"},
        "tdm-v3-registers",
    ),
    ({**TDM_PC, "pipeline": "comp_tdm_pc_s5l4"}, {"pipeline": "comp_tdm_pc_s5l5"}, "tdm-pc-ring"),
    ({**TDM_PC, "pipeline": "comp_tdm_pc_s2l0"}, {"pipeline": "comp_tdm_pc_s1l0"}, "tdm-pc-ring"),
    ({**TDM, "warps": "4x4x1"}, {"pipeline": "comp_tdm_pc"}, "tdm-pc-hang"),
    ({**TDM_PC, "tile": "256x128x64"}, {"tile": "256x160x64"}, "tdm-pc-accumulators"),
    ({**GFX1250, **FP32, "tile": "256x224x16"}, {"tile": "256x256x16"}, "fp32-accumulators"),
]


@pytest.mark.parametrize(("row", "change", "code"), EDGES, ids=[edge[2] for edge in EDGES])
def test_one_change_breaks_one_rule(row: dict[str, Any], change: dict[str, Any], code: str) -> None:
    assert codes(config(row)) == []
    assert codes(config(row, **change)) == [code]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"scheduler": "interwave", "tile": "96x128x64"}, ["scheduler", "tile-divisibility"]),
        ({"warp_tile": "16x16x8", "tile": "256x256x128"}, ["warp-tile", "lds-capacity"]),
        ({"layout": "rcc", "tile": "128x128x96"}, ["load-distribution", "c-layout"]),
    ],
)
def test_independent_mistakes_are_all_reported(row: dict[str, Any], expected: list[str]) -> None:
    assert codes(config(row)) == expected


# Targets, dtypes, layouts, tile, warps, warp tile, pipelines, and the other fields.
UPSTREAM_CONFIGS = [
    ("gfx90a gfx942", "fp16", LAYOUTS, "128x32x64", "4x1x1", "32x32x8", "mem", {"scheduler": "interwave"}),
    ("gfx90a gfx942", "fp16", LAYOUTS, "16x64x128", "1x4x1", "16x16x32", "compv3", {}),
    ("gfx90a gfx942", "fp16", LAYOUTS, "128x128x64", "2x2x1", "16x16x32", "compv3", {"blocks_per_cu": 2}),
    (
        "gfx942 gfx950",
        "fp16 fp8",
        LAYOUTS,
        "256x256x64",
        "2x2x1",
        "32x32x16",
        "mem compv3 compv6",
        {"pad": True},
    ),
    (
        "gfx942 gfx950",
        "fp16 bf16 fp8 int8",
        LAYOUTS,
        "256x256x32",
        "2x2x1",
        "32x32x16",
        "compv4",
        {"pad": True},
    ),
    ("gfx950", "fp16", LAYOUTS, "256x256x64", "2x2x1", "32x32x16", "compv4", {}),
    ("gfx950", "fp8", LAYOUTS, "256x256x128", "2x2x1", "32x32x64", "compv3", {}),
    ("gfx950", "fp16 fp8", LAYOUTS, "256x256x64", "2x2x1", "32x32x16", "comp_async", {"pad": True}),
    ("gfx950", "fp8", "rcr", "64x64x128", "2x2x1", "16x16x128", "comp_async", {"pad": True}),
    ("gfx1201", "fp16", LAYOUTS, "128x128x32", "4x2x1", "16x16x16", "compv3", {"blocks_per_cu": 2}),
    ("gfx1100 gfx1201", "fp16 bf16 int8", LAYOUTS, "64x64x32", "2x2x1", "16x16x16", "compv3 mem compv4", {}),
    ("gfx1201", "fp8 bf8", LAYOUTS, "64x64x32", "2x2x1", "16x16x16", "compv3", {"pad": True}),
    ("gfx1250", "fp16", LAYOUTS, "64x64x32", "2x2x1", "16x16x32", "compv3 compv4", {"pad": True}),
    (
        "gfx1250",
        "fp16",
        LAYOUTS,
        "64x64x32",
        "2x2x1",
        "16x16x32",
        "comp_tdm comp_tdm_v2",
        {"epilogue": "tdm"},
    ),
    ("gfx1250", "fp8", LAYOUTS, "128x128x64", "2x2x1", "16x16x64", "comp_tdm", {"epilogue": "tdmstaged"}),
    ("gfx1250", "fp16 bf16", "rcr", "128x128x64", "2x2x1", "16x16x32", "comp_async", {"pad": True}),
    ("gfx1250", "bf16", LAYOUTS, "256x256x128", "4x4x1", "16x16x32", "comp_tdm_v3", {}),
    ("gfx1250", "fp8", "rcr", "256x256x256", "4x4x1", "32x32x128", "comp_tdm_v3", {}),
    ("gfx1250", "fp32", LAYOUTS, "64x64x8", "2x2x1", "16x16x4", "compv3", {"pad": True}),
]


@pytest.mark.parametrize("shipped", UPSTREAM_CONFIGS, ids=lambda shipped: f"{shipped[3]} {shipped[6]}")
def test_what_upstream_ships_is_legal_in_both_revisions(shipped: tuple[Any, ...]) -> None:
    fields = ("target", "dtype", "layout", "tile", "warps", "warp_tile", "pipeline", "ck")
    choices = [*(words.split() for words in shipped[:-1]), DEFAULT_REVISIONS]
    configs = [config(shipped[-1], **dict(zip(fields, values, strict=True))) for values in product(*choices)]
    assert {c: codes(c) for c in configs if revision_has(c) and codes(c)} == {}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({**TDM, "dtype": "bf16", "tile": "256x256x64"}, 2 * 69600),
        ({**TDM, "dtype": "bf16", "tile": "256x256x128"}, 2 * 139232),
        ({**TDM, "dtype": "fp8", "tile": "256x256x256"}, 2 * 139232),
        ({**TDM_PC, "pipeline": "comp_tdm_pc_s3l1", "tile": "256x256x64"}, 3 * 69600),
        ({**TDM, "layout": "crr", "tile": "16x64x64"}, 2 * (2048 + 8192 + 31 * 32)),
        ({**TDM, "tile": "256x256x32"}, 256 * 256 * 2),
        ({**OLD, "pipeline": "compv4", "tile": "64x64x16", "dtype": "int8"}, 2 * 16384),
        ({"pipeline": "compv4", "tile": "64x64x16", "dtype": "int8"}, 16384),
    ],
)
def test_lds_bytes(row: dict[str, Any], expected: int) -> None:
    assert lds_bytes(config(row)) == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({}, (8, 8, 8)),
        ({"tile": "64x32x16"}, (4, 1, 8)),
        ({"dtype": "int8", "tile": "128x64x32"}, (16, 8, 4)),
        ({"dtype": "fp8", "tile": "32x32x32"}, (1, 1, 8)),
        ({"dtype": "fp32", "tile": "64x32x16"}, (4, 2, 4)),
        ({"warps": "2x1x1", "warp_tile": "64x4x16"}, (8, 8, 4)),
        ({"epilogue": "default"}, (8, 8, 1)),
        ({"epilogue": "default", "layout": "rcc"}, (8, 8, 4)),
        ({"epilogue": "default", "layout": "rcc", "target": "gfx1100"}, (8, 8, 1)),
        ({"epilogue": "default", "layout": "rcc", "target": "gfx1201"}, (8, 8, 8)),
        (TDM, (1, 1, 1)),
        ({**TDM_PC, "epilogue": "cshuffle"}, (1, 1, 8)),
    ],
)
def test_native_vector_widths(row: dict[str, Any], expected: tuple[int, int, int]) -> None:
    c = config(row)
    assert (vector_a(c), vector_b(c), vector_c(c)) == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"target": "gfx90a", "dtype": "fp8"}, "32x32x16 32x32x32"),
        ({"target": "gfx90a", "dtype": "int8"}, ""),
        (FP8_BF8, "16x16x32 32x32x16 32x32x32"),
        ({"dtype": {"a": "bf8", "b": "fp8", "c": "fp16"}}, "32x32x16"),
        ({**OLD, "dtype": "fp32"}, "16x16x4 16x16x16"),
        ({"dtype": "fp32"}, "16x16x4 16x16x8 16x16x16 32x32x4 32x32x8"),
        (
            {**OLD, "target": "gfx950", "dtype": "bf8", "layout": "rrr"},
            "16x16x32 16x16x128 32x32x16 32x32x64",
        ),
        ({"target": "gfx1100", "dtype": "fp8"}, ""),
        ({"target": "gfx1201", "dtype": "fp8"}, "16x16x16"),
        ({"target": "gfx1250", "dtype": "fp8"}, "16x16x64 16x16x128 32x32x128"),
        ({"target": "gfx1250", "dtype": "int8"}, "16x16x64"),
        ({"target": "gfx1250", "dtype": "fp32"}, "16x16x4"),
    ],
)
def test_legal_warp_tiles(row: dict[str, Any], expected: str) -> None:
    assert " ".join(map(str, legal_warp_tiles(config(row)))) == expected
