"""The memory layouts of a GEMM's A, B and C."""

from tileconf._base.vocabulary import Word


class Layout(Word):
    """Row- or column-major, for A, B and C."""

    rcr = "rcr"
    rrr = "rrr"
    crr = "crr"
    ccr = "ccr"
    rcc = "rcc"
    rrc = "rrc"
    crc = "crc"
    ccc = "ccc"


# Named once, as looking a member up on its enum is slow before Python 3.12.
_ROW_MAJOR_A = (Layout.rcr, Layout.rrr, Layout.rcc, Layout.rrc)
_ROW_MAJOR_B = (Layout.rrr, Layout.crr, Layout.rrc, Layout.crc)
_ROW_MAJOR_C = (Layout.rcr, Layout.rrr, Layout.crr, Layout.ccr)
K_CONTIGUOUS_LAYOUTS = (Layout.rcr, Layout.rcc)


def a_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_A


def b_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_B


def c_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_C
