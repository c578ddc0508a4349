"""How CK Tile's GEMM epilogues stage C in LDS."""

from tileconf._base.vocabulary import Mnk
from tileconf._ck.copies import Transfer, vector_c
from tileconf._ck.gemm_types import WHOLE_BYTES, TileGemm
from tileconf._ck.hardware import Isa, has_mfma, isa, wave_size
from tileconf._ck.lds import rows_per_lds_line
from tileconf._ck.pipelines import ONE_BUFFER_PIPELINES, Epilogue, is_tdm_epilogue
from tileconf._ck.revisions import facts
from tileconf._ck.tiling import m_repeat


def shuffle_group(c: TileGemm) -> int:
    """How many of its warp tiles along M a wave hands to one pass of the cshuffle epilogue."""
    per_lane = max(1, c.warp_tile.m * c.warp_tile.n // wave_size(c.target))
    wanted = vector_c(c) // per_lane if facts(c.ck).cshuffle_groups_small else 1
    is_exempt = c.pipeline not in ONE_BUFFER_PIPELINES and facts(c.ck).cshuffle_knows_buffers
    if facts(c.ck).cshuffle_groups_large and not is_exempt:
        wanted = max(wanted, per_lane // vector_c(c))
    return max(1, min(wanted, m_repeat(c))) if wanted > 1 else 1


def shuffles_whole_rows(c: TileGemm) -> bool:
    """Whether cshuffle takes all of a wave's warp tiles along N in one pass, as if they lay side by side."""
    return c.warps.m * c.warps.n == 8 and has_mfma(c.target) and facts(c.ck).has_eight_wave_paths


def shuffle_tile(c: TileGemm) -> Mnk:
    """The part of C that one pass of the cshuffle epilogue moves through LDS."""
    group = shuffle_group(c)
    if group > 1 and m_repeat(c) % group != 0:
        group = 1
    rows = min(c.tile.m, group * c.warps.m * c.warp_tile.m)
    return Mnk(rows, c.tile.n if shuffles_whole_rows(c) else min(c.tile.n, c.warps.n * c.warp_tile.n), 1)


def shuffle_transfer(c: TileGemm) -> Transfer:
    part = shuffle_tile(c)
    return Transfer(part.m, part.n, vector_c(c), c.warps.m * c.warps.n)


def is_odd_repeat(repeat: int, warp_tile_mn: int) -> bool:
    return warp_tile_mn == 32 and repeat > 1 and repeat % 2 == 1


def epilogue_lds_bytes(c: TileGemm) -> int:
    size = WHOLE_BYTES[c.dtype.c]
    if c.epilogue != Epilogue.cshuffle:
        # Upstream budgets the whole C tile for tdmstaged too, which needs less.
        return c.tile.m * c.tile.n * size if is_tdm_epilogue(c.epilogue) else 0
    part = shuffle_tile(c)
    plain = part.m * part.n * size
    if isa(c.target) != Isa.gfx950 or not facts(c.ck).cshuffle_pads_lds:
        return plain
    lines = part.m // rows_per_lds_line(c, part.n * size)
    return plain + 4 * max(0, lines - 1)
