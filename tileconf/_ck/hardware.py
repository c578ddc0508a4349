"""The GPUs. Rules see a target only through HARDWARE, so equal records get equal verdicts."""

from typing import NamedTuple

from tileconf._base.vocabulary import Word, ceil_div


class GpuTarget(Word):
    """New targets go at the end, so that the values in C++ stay."""

    gfx908 = "gfx908"
    gfx90a = "gfx90a"
    gfx942 = "gfx942"
    gfx950 = "gfx950"
    gfx1100 = "gfx1100"
    gfx1101 = "gfx1101"
    gfx1102 = "gfx1102"
    gfx1103 = "gfx1103"
    gfx1150 = "gfx1150"
    gfx1151 = "gfx1151"
    gfx1152 = "gfx1152"
    gfx1153 = "gfx1153"
    gfx1200 = "gfx1200"
    gfx1201 = "gfx1201"
    gfx1250 = "gfx1250"


class Isa(Word):
    """Targets with the same matrix instructions."""

    gfx908 = "gfx908"
    gfx90a = "gfx90a"
    gfx942 = "gfx942"
    gfx950 = "gfx950"
    gfx11 = "gfx11"
    gfx12 = "gfx12"
    gfx1250 = "gfx1250"


class Hardware(NamedTuple):
    isa: Isa
    wave_size: int
    lds_bytes: int  # per workgroup
    wave_registers: int  # the most that one wave can address, accumulator registers included
    simd_registers: int  # per lane, shared by the waves on one SIMD
    ocp_fp8: bool  # else FNUZ
    in_every_ck: bool = True  # else a fact of each revision says whether it knows the target


MAX_BLOCK_THREADS = 1024
SIMDS_PER_WORKGROUP = 4

_GFX11_LARGE = Hardware(Isa.gfx11, 32, 65536, 256, 1536, ocp_fp8=False)
_GFX11_SMALL = _GFX11_LARGE._replace(simd_registers=1024)
_GFX12 = Hardware(Isa.gfx12, 32, 65536, 256, 1536, ocp_fp8=True)

HARDWARE = {
    GpuTarget.gfx908: Hardware(Isa.gfx908, 64, 65536, 512, 512, ocp_fp8=False),
    GpuTarget.gfx90a: Hardware(Isa.gfx90a, 64, 65536, 512, 512, ocp_fp8=False),
    GpuTarget.gfx942: Hardware(Isa.gfx942, 64, 65536, 512, 512, ocp_fp8=False),
    GpuTarget.gfx950: Hardware(Isa.gfx950, 64, 163840, 512, 512, ocp_fp8=True),
    GpuTarget.gfx1100: _GFX11_LARGE,
    GpuTarget.gfx1101: _GFX11_LARGE,
    GpuTarget.gfx1102: _GFX11_SMALL,
    GpuTarget.gfx1103: _GFX11_SMALL,
    GpuTarget.gfx1150: _GFX11_SMALL,
    GpuTarget.gfx1151: _GFX11_LARGE,
    GpuTarget.gfx1152: _GFX11_SMALL,
    GpuTarget.gfx1153: _GFX11_SMALL._replace(in_every_ck=False),
    GpuTarget.gfx1200: _GFX12,
    GpuTarget.gfx1201: _GFX12,
    GpuTarget.gfx1250: Hardware(Isa.gfx1250, 32, 327680, 1024, 1024, ocp_fp8=True, in_every_ck=False),
}

FAMILIES = {
    "gfx9": (GpuTarget.gfx90a, GpuTarget.gfx942),
    "gfx11": (
        GpuTarget.gfx1100,
        GpuTarget.gfx1101,
        GpuTarget.gfx1102,
        GpuTarget.gfx1103,
        GpuTarget.gfx1150,
        GpuTarget.gfx1151,
        GpuTarget.gfx1152,
    ),
    "gfx12": (GpuTarget.gfx1200, GpuTarget.gfx1201),
}


def isa(target: GpuTarget) -> Isa:
    return HARDWARE[target].isa


def wave_size(target: GpuTarget) -> int:
    return HARDWARE[target].wave_size


def has_mfma(target: GpuTarget) -> bool:
    """CDNA. The others multiply with WMMA."""
    return HARDWARE[target].wave_size == 64


def registers_per_wave(target: GpuTarget, waves: int) -> int:
    """What each wave of a workgroup can use before it spills."""
    hardware = HARDWARE[target]
    return min(hardware.wave_registers, hardware.simd_registers // ceil_div(waves, SIMDS_PER_WORKGROUP))
