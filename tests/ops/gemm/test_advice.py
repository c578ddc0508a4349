"""What a rule's message advises is not refused by the next rule."""

import tileconf

from support.helpers import GEMM_ROW, write_table

ROW = GEMM_ROW | {"targets": "gfx1250", "warp_tile": "16x16x32", "pad": False}


def test_the_way_from_a_narrow_c_to_the_tdm_epilogue(tmp_path):
    def check(**changes):
        return tileconf.check(write_table(tmp_path / "t.yaml", "gemm", [ROW | changes], usage="candidates"))

    (refusal,) = check(pipeline="comp_tdm_pc", vector=[0, 0, 2]).diagnostics
    assert "use native. For a C of any alignment, use comp_tdm with the tdm epilogue" in refusal.message
    assert check(pipeline="comp_tdm_pc", vector="native").ok
    assert check(pipeline="comp_tdm", epilogue="tdm", vector="native").ok
