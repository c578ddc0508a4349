"""The FMHA backward rules at the edges that upstream documents."""

from typing import Any

import pytest

from tileconf._base.vocabulary import DataType
from tileconf._ck.fmha_types import FmhaBiasType, FmhaDropout, FmhaMaskKind, FmhaMode
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._ops.fmha_bwd.config import FmhaBwdFeatures, FmhaConfig, revision_has
from tileconf._ops.fmha_bwd.resources import lds_bytes
from tileconf._ops.fmha_bwd.rules import RULES
from tileconf._ops.fmha_bwd.warp_tiles import legal_warp_tiles

from support.labels import read_labels

Row = dict[str, Any]


PLAIN: Row = {
    "target": "gfx942",
    "dtype": "fp16",
    "hdim": 64,
    "bm0": 32,
    "bn0": 128,
    "bk4": 32,
    "warps0": [1, 4, 1],
    "warps1": [4, 1, 1],
    "warps2": [1, 4, 1],
    "warp_tile0": [16, 16, 32],
    "warp_tile1": [16, 16, 16],
}
ONE_WARP: Row = {"warps0": [1, 1, 1], "warps1": [1, 1, 1], "warps2": [1, 1, 1]}
RDNA = PLAIN | {"target": "gfx1201", "bn0": 64, "warp_tile0": [16, 16, 16], "occupancy": -1}
TRLOAD = PLAIN | {"target": "gfx950", "trload": True}
DECODE = TRLOAD | ONE_WARP | {"bn0": 16, "bk4": 16, "max_seq_q": 32}
GFX1250 = PLAIN | {"target": "gfx1250", "warp_tile1": [16, 16, 32]}
TDM = GFX1250 | {"hdim": 128, "bm0": 64, "tdm_kr_ktr": True}
TDM_DECODE = GFX1250 | ONE_WARP | {"bn0": 32, "max_seq_q": 32, "trload": True, "tdm_decode": True}


def config(base: Row, **changes: Any) -> FmhaConfig:
    row = base | changes
    hdim_q, hdim_v = (row.get(key) or row["hdim"] for key in ("hdim_q", "hdim_v"))
    bm0, chosen = row["bm0"], row.get("features", {})
    return FmhaConfig(
        *(hdim_q, hdim_v, bm0, row["bn0"]),
        *(row.get("bk0", hdim_q), row.get("bk1", bm0), hdim_v, bm0, row["bk4"]),
        *(*row["warps0"], *row["warp_tile0"], *row["warps1"], *row["warp_tile1"], *row["warps2"]),
        occupancy=row.get("occupancy", 1),
        max_seq_q=row.get("max_seq_q", 0),
        trload=row.get("trload", False),
        tdm_kr_ktr=row.get("tdm_kr_ktr", False),
        tdm_decode=row.get("tdm_decode", False),
        qdo_slots=row.get("qdo_slots", 0),
        dtype=DataType(row["dtype"]),
        target=GpuTarget(row["target"]),
        features=FmhaBwdFeatures(
            mode=FmhaMode(chosen.get("mode", "batch")),
            mask=FmhaMaskKind(chosen.get("mask", "none")),
            bias=FmhaBiasType(chosen.get("bias", "none")),
            dbias=chosen.get("dbias", False),
            dropout=FmhaDropout(chosen.get("dropout", "none")),
            deterministic=chosen.get("deterministic", False),
            pad_hdim_q=chosen.get("pad", 0),
            pad_hdim_v=chosen.get("pad", 0),
        ),
        ck=CkRevision(row.get("ck", "2026.11")),
    )


def codes(base: Row, **changes: Any) -> list[str]:
    return [rule.code for rule, _ in RULES.faults(config(base, **changes))]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (PLAIN | {"hdim": 128, "bm0": 16}, 65536),
        (PLAIN | {"hdim": 256, "bm0": 16, "bn0": 64}, 65536),
        (TRLOAD | {"hdim": 128, "bm0": 16, "bn0": 192}, 98304),
        (TDM, 157072),
        (TDM | {"qdo_slots": 2}, 121776),
        (TDM | {"qdo_slots": 4, "features": {"mask": "causal"}}, 121776),
        (TDM | {"features": {"mask": "causal", "dropout": "store_randval"}}, 86480),
        (TDM | {"bm0": 32, "bn0": 64, "qdo_slots": 2}, 90528),
        (TDM_DECODE, 20928),
    ],
)
def test_lds_of_upstream_rows(row: Row, expected: int) -> None:
    assert (codes(row), lds_bytes(config(row))) == ([], expected)


def test_the_lds_message_has_both_numbers() -> None:
    [(_, fault)] = RULES.faults(config(PLAIN, hdim=128, bn0=256))
    assert fault.message == "needs 131072 bytes of LDS; gfx942 has 65536"
    assert fault.fields.split()[0] == "bn0"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (RDNA, []),
        (RDNA | {"max_seq_q": -1}, ["max-seq-q"]),  # ROCm/rocm-libraries#7823
        (RDNA | {"target": "gfx1100"}, []),
        (RDNA | {"target": "gfx1100", "warp_tile0": [16, 16, 32]}, ["warp-tile-target"]),
        (GFX1250, []),
        (GFX1250 | {"warp_tile1": [16, 16, 16]}, ["warp-tile-target"]),
        (GFX1250 | {"dtype": "fp32"}, ["dtype-target"]),
        (GFX1250 | {"bk4": 16}, ["bk4-multiple"]),
        (TDM | {"hdim": 32, "warps2": [4, 1, 1]}, []),
        (TDM | {"hdim": 32, "warps2": [2, 2, 1]}, ["tdm-dq-pairs"]),
        (TDM | {"hdim": 64, "warps2": [2, 2, 1]}, []),
        (TDM | {"hdim": 64}, ["tdm-dq-pairs"]),
        (TDM | {"hdim": 96, "warps2": [4, 1, 1]}, ["tdm-hdim"]),
        (TDM | {"hdim": 256, "bm0": 32, "bn0": 64}, []),
        (TDM | {"qdo_slots": 7}, []),
        (TDM | {"qdo_slots": 8}, ["lds-capacity"]),
        (TDM | {"trload": True}, ["tdm-pipeline"]),
        (TDM | {"target": "gfx950", "warp_tile1": [16, 16, 16]}, ["tdm-target"]),
        (GFX1250 | {"qdo_slots": 2}, ["qdo-slots"]),
        (TDM_DECODE | {"hdim": 32}, []),
        (TDM_DECODE | {"tdm_decode": False}, ["trload-target"]),
        (TDM_DECODE | {"bm0": 64, "max_seq_q": 64}, ["trload-bm0"]),
        (TDM_DECODE | {"bn0": 64}, []),
        (TDM_DECODE | {"bn0": 128}, ["decode-bn0"]),
        (TDM_DECODE | {"features": {"mask": "simplified", "dropout": "store_randval"}}, []),
        (TDM_DECODE | {"features": {"bias": "elementwise"}}, ["decode-bias"]),
        (DECODE | {"features": {"mask": "simplified", "mode": "group"}}, []),
    ],
)
def test_edges_of_ck_2026_11(row: Row, expected: list[str]) -> None:
    assert codes(row) == expected


@pytest.mark.parametrize("row", [TDM, TDM_DECODE, GFX1250, RDNA | {"target": "gfx1153"}])
def test_what_2025_11_lacks_gives_one_fault(row: Row) -> None:
    assert revision_has(config(row))
    assert not revision_has(config(row, ck="2025.11"))
    assert codes(row, ck="2025.11", bm0=24, occupancy=0, features={"pad": 4}) == ["ck-revision"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"bm0": 24}, ["bm0-multiple"]),
        ({"bn0": 1000}, ["bn0-multiple"]),
        ({"hdim": 100}, ["hdim-multiple"]),
        ({"hdim_q": 256, "hdim_v": 24}, ["hdim-symmetry"]),
        ({"warp_tile0": [16, 32, 7]}, ["warp-tile"]),
        ({"warps0": [2, 2, 1]}, ["warp-grid"]),
        ({"bk4": 24}, ["bk4-multiple"]),
        ({"dtype": "int8"}, ["dtype"]),
        ({"bm0": 24, "bn0": 96}, ["bm0-multiple", "bn0-multiple"]),
        ({"bm0": 24, "bk4": 96}, ["bm0-multiple", "bk4-divides-bn0"]),
        ({"bn0": 512, "features": {"pad": 2}}, ["lds-capacity", "pad-value"]),
        ({"hdim_v": 32, "bm0": 24}, ["hdim-symmetry", "bm0-multiple"]),
    ],
)
def test_each_mistake_gives_one_fault(changes: Row, expected: list[str]) -> None:
    assert codes(PLAIN | changes) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "16x16x16 16x16x32 32x32x8 32x32x16"),
        ({"dtype": "fp32"}, "16x16x4 16x16x16"),
        ({"target": "gfx1201"}, "16x16x16"),
        ({"target": "gfx1201", "dtype": "fp32"}, ""),
        ({"target": "gfx1250"}, "16x16x32"),
    ],
)
def test_legal_warp_tiles(changes: Row, expected: str) -> None:
    assert [str(tile) for tile in legal_warp_tiles(config(PLAIN | changes))] == expected.split()


def test_labels_with_k_extents_that_differ_from_the_tile() -> None:
    fails_to_compile, computes_wrongly = read_labels("fmha_bwd", "k_extents")
    assert (codes(fails_to_compile), codes(computes_wrongly)) == (["k-extents"], ["k-extents-cover"])
