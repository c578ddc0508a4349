"""How a forward kernel copies K and V, and the LDS and registers that it takes. Elements have two bytes."""

from tileconf._ck.hardware import Isa, isa, wave_size
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_fwd.config import FwdConfig, block_size, is_async, is_trload, num_warps, q_columns

ELEMENT = 2
PACK = 8  # the elements of the widest access, and of the gap that follows a line in LDS
ASYNC_BUFFERS = 3
PREFILL_ROWS = 128  # From this bm0 on, trload keeps two whole tiles each of K and V.


def lds_line(c: FwdConfig) -> int:
    """The elements in one word of each LDS bank."""
    has_64_banks = isa(c.target) in (Isa.gfx950, Isa.gfx1250)
    return 128 if has_64_banks and facts(c.ck).fmha_counts_banks else 64


def async_vector(c: FwdConfig) -> int:
    """The elements that a lane of qr_async copies at once."""
    return PACK if isa(c.target) == Isa.gfx950 and facts(c.ck).fmha_copies_k_wide else 2


def async_issues(c: FwdConfig) -> int:
    """The copies that each lane makes for one step of K, which is bk1 wide whatever bk0 is."""
    return c.bn0 * c.bk1 // (block_size(c) * async_vector(c))


def v_share(c: FwdConfig) -> int:
    """A thread's elements in one step of V."""
    return c.bn1 * c.bk1 // block_size(c)


def v_vector(c: FwdConfig) -> int:
    """A thread loads at least two rows, so that it can transpose them."""
    return min(PACK, v_share(c) // 2)


def v_pack(c: FwdConfig) -> int:
    """The keys that lie side by side in LDS."""
    return min(PACK, v_share(c)) if facts(c.ck).fmha_has_small_tiles else PACK


def keeps_whole_keys(c: FwdConfig) -> bool:
    return is_trload(c) and c.bm0 >= PREFILL_ROWS


def is_head_256_form(c: FwdConfig) -> bool:
    """Later trees give this head one buffer each for K and V, and wait for every copy to finish."""
    return keeps_whole_keys(c) and c.bk0max == 256 and facts(c.ck).has_trload_head_256


def is_prefill(c: FwdConfig) -> bool:
    return keeps_whole_keys(c) and not is_head_256_form(c)


def trload_k_columns(c: FwdConfig) -> int:
    return q_columns(c.bk0max) if keeps_whole_keys(c) else c.bk0


def trload_lds_bytes(c: FwdConfig) -> int:
    """Q passes through the same space first."""
    if isa(c.target) != Isa.gfx950:
        return 0  # The kernel is empty.
    keys_and_values = ELEMENT * c.bn0 * (trload_k_columns(c) + c.bn1)
    if is_prefill(c):
        return 2 * keys_and_values
    scores = 4 * max(0, c.bn0 // 4 * 4 * (c.bm0 + 1) - 4) if c.rn0 > 1 else 0
    if is_head_256_form(c):
        return ELEMENT * (max(c.bm0, c.bn0) * c.bk0max + c.bn0 * c.bn1) + scores
    return max(ELEMENT * c.bm0 * q_columns(c.bk0max), keys_and_values + scores)


def buffer_bytes(c: FwdConfig) -> int:
    """K and V take turns in one buffer, or in three."""
    values = c.bk1 // PACK * (c.bn1 * PACK // lds_line(c)) * (lds_line(c) + PACK)
    if is_async(c):
        keys = async_issues(c) * num_warps(c) * (wave_size(c.target) * async_vector(c) + PACK)
        return ASYNC_BUFFERS * ELEMENT * max(keys, values)
    return ELEMENT * max(c.bk0 // PACK * (c.bn0 + 1) * PACK - PACK, values)


def lds_bytes(c: FwdConfig) -> int:
    """The kernel's group segment size."""
    if is_trload(c):
        return trload_lds_bytes(c)
    random_values = (c.rm0 * c.wm0 + 1) * c.wn0 if c.features.dropout else 0
    return buffer_bytes(c) + random_values if is_async(c) else max(buffer_bytes(c), random_values)


def resident_registers(c: FwdConfig) -> int:
    """Registers per lane of Q, S and O, which are all live in the first GEMM: a lower bound on use."""
    return c.bm0 * (c.bk0max // 2 + c.bn0 + c.bn1) // block_size(c)
