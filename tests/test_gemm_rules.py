"""The GEMM rules against compiler-labelled configs, and at the edges that upstream documents."""

import json
import re
from pathlib import Path
from typing import Any

import pytest

from tileconf._hardware import GpuTarget
from tileconf._ops.gemm.config import (
    EXAMPLE_ROW,
    Epilogue,
    GemmConfig,
    GemmTypes,
    Layout,
    Pad,
    Pipeline,
    Ring,
    Scheduler,
    usual_c_type,
)
from tileconf._ops.gemm.resources import lds_bytes
from tileconf._ops.gemm.rules import RULES
from tileconf._ops.gemm.support import revision_has
from tileconf._rules.rule import Kind
from tileconf._vocabulary import CkRevision, DataType, Mnk

LABELS = {
    f"{path.stem}:{number}": json.loads(line)
    for path in sorted((Path(__file__).parent / "data" / "labels").glob("gemm*.jsonl"))
    for number, line in enumerate(path.read_text().splitlines(), start=1)
}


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


def disagreement(label: dict[str, Any]) -> str | None:
    c = config(label, ck="2025.11")
    kinds = {RULES.rules[code].kind for code in errors(c)}
    if label["verdict"] != "ok" and not kinds:
        return "false accept"
    if label["verdict"] != "error" and kinds - {Kind.WRONG_RESULT}:
        return "false reject"
    if label["verdict"] == "ok" and "warp-tile-target" in errors(c):
        return "has a matrix instruction"
    if label.get("lds_bytes", lds_bytes(c)) != lds_bytes(c):
        return f"predicted {lds_bytes(c)} bytes of LDS"
    if label.get("vgpr_spills") == 0 and "register-spill" in codes(c):
        return "does not spill"
    return None


@pytest.mark.parametrize("name", LABELS)
def test_rules_agree_with_the_compiler(name: str) -> None:
    assert disagreement(LABELS[name]) is None


def test_ck_2025_lacks_gfx1250() -> None:
    assert not revision_has(config({}, target="gfx1250", ck="2025.11"))
