"""LDS bytes and registers of the dQ/dK/dV kernel."""

from tileconf._base.vocabulary import ELEMENT_BYTES
from tileconf._ck.fmha_types import FmhaDropout, FmhaMaskKind
from tileconf._ck.hardware import Isa, isa, wave_size
from tileconf._ops.fmha_bwd.config import FmhaConfig, block_size

FLOAT_BYTES = 4
TDM_OPERAND_PAD = 8  # elements after each row
TDM_ACCUMULATOR_PAD = 4
TDM_DEFAULT_SLOTS = 3


def is_empty_kernel(c: FmhaConfig) -> bool:
    """CK compiles the body of a trload kernel only where the transposing loads exist."""
    return c.trload and isa(c.target) != Isa.gfx950 and not (isa(c.target) == Isa.gfx1250 and c.tdm_decode)


def padded_elements(rows: int, columns: int, pad: int) -> int:
    return (rows - 1) * (columns + pad) + columns


def score_bytes(c: FmhaConfig) -> int:
    """The dS tile. An elementwise bias takes turns with it in the same space."""
    return ELEMENT_BYTES[c.dtype] * c.bm0 * c.bn0


def default_lds_bytes(c: FmhaConfig) -> int:
    """K and its transpose, then V, then Q and dO with their transposes, LSE, D and dS."""
    e = ELEMENT_BYTES[c.dtype]
    keys = e * c.bn0 * max(2 * c.hdim_q, c.hdim_v)
    return max(keys, 2 * e * c.bm0 * (c.hdim_q + c.hdim_v) + 2 * FLOAT_BYTES * c.bm0 + score_bytes(c))


def trload_key_bytes(c: FmhaConfig) -> int:
    """K and V."""
    pad = TDM_OPERAND_PAD if c.tdm_decode else 0
    elements = padded_elements(c.bn0, c.hdim_q, pad) + padded_elements(c.bn0, c.hdim_v, pad)
    return ELEMENT_BYTES[c.dtype] * elements


def trload_lds_bytes(c: FmhaConfig) -> int:
    """K and V, then two buffers each of Q, dO, LSE and D, and dS."""
    e = ELEMENT_BYTES[c.dtype]
    pad = TDM_OPERAND_PAD if c.tdm_decode else 0
    # Without TDM, CK sizes the dO buffer by hdim_q.
    do_columns = c.hdim_v if c.tdm_decode else c.hdim_q
    queries = padded_elements(c.bm0, c.hdim_q, pad) + padded_elements(c.bm0, do_columns, pad)
    row_stats = 2 * FLOAT_BYTES * max(wave_size(c.target), c.bm0)
    return max(trload_key_bytes(c), 2 * (e * queries + row_stats) + score_bytes(c))


def tdm_slots(c: FmhaConfig) -> int:
    if c.features.mask != FmhaMaskKind.NONE:
        return 1 if c.features.dropout == FmhaDropout.STORE_RANDVAL else 2
    return c.qdo_slots if c.qdo_slots > 0 else TDM_DEFAULT_SLOTS


def tdm_lds_bytes(c: FmhaConfig) -> int:
    """A region that K shares with dS and the first slot of Q, dO, LSE and D; V; dV; the other slots."""
    e = ELEMENT_BYTES[c.dtype]
    k = e * padded_elements(c.bn0, c.hdim_q, TDM_OPERAND_PAD)
    v = e * padded_elements(c.bn0, c.hdim_v, TDM_OPERAND_PAD)
    q = e * padded_elements(c.bm0, c.hdim_q, TDM_OPERAND_PAD)
    slot = q + e * padded_elements(c.bm0, c.hdim_v, TDM_OPERAND_PAD) + 2 * FLOAT_BYTES * c.bm0
    total = max(max(k, v), slot + score_bytes(c)) + v + (tdm_slots(c) - 1) * slot
    if c.bm0 < (32 if c.hdim_v >= 256 else 64):
        total += FLOAT_BYTES * padded_elements(c.bn0, c.hdim_v, TDM_ACCUMULATOR_PAD)
    return total


def lds_bytes(c: FmhaConfig) -> int:
    """The main kernel's group segment size.

    2026.11 also reserves room to stage dK and dV, e * bn0 * (hdim_q + hdim_v), which no pipeline is below.
    """
    if c.trload:
        return 0 if is_empty_kernel(c) else trload_lds_bytes(c)
    return tdm_lds_bytes(c) if c.tdm_kr_ktr else default_lds_bytes(c)


def resident_registers(c: FmhaConfig) -> int:
    """Registers per lane of the tiles that stay live through the whole main loop: a lower bound on use."""
    e = ELEMENT_BYTES[c.dtype]
    wave = wave_size(c.target)
    threads = block_size(c)
    if c.max_seq_q != 0:
        # dQ, and in every warp all of Q and dO, each in two layouts.
        return c.bm0 * c.hdim_q // threads + 2 * e * c.bm0 * (c.hdim_q + c.hdim_v) // (4 * wave)
    # dK, dV, K and V. The TDM pipeline may keep all but K in LDS.
    own_bytes = c.bn0 * (e * c.hdim_q if c.tdm_kr_ktr else (e + FLOAT_BYTES) * (c.hdim_q + c.hdim_v))
    k_transposed = e * c.bn0 * c.hdim_q // (4 * wave * c.rn2)
    return own_bytes // (4 * threads) + k_transposed
