"""C++ enums and plain structs are generated from Python, and must keep their released values and layout."""

from support.helpers import compile_cxx

ENUMS = {
    "GpuTarget": "gfx908 gfx90a gfx942 gfx950 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 "
    "gfx1153 gfx1200 gfx1201 gfx1250",
    "GemmMxScale": "e8m0 e5m3 e4m3",
    "Layout": "rcr rrr crr ccr rcc rrc crc ccc",
    "Pipeline": "mem compv3 compv4 compv5 compv6 comp_async comp_tdm comp_tdm_v2 comp_tdm_v3 comp_tdm_pc "
    "preshufflev2 preshuffle_tdm",
    "Scheduler": "intrawave interwave default_",
    "Epilogue": "cshuffle default_ tdm tdmstaged",
    "GemmStreamK": "none atomic linear tree",
    "GemmGroupedOp": "auto_ wmma xdl",
    "GemmGroupedPipeline": "v1 v2 v3",
    "FmhaMode": "BATCH GROUP",
    "FmhaBiasType": "NONE ELEMENTWISE ALIBI",
    "FmhaMaskKind": "NONE SIMPLIFIED CAUSAL GENERIC",
    "FmhaDropout": "NONE ON STORE_RANDVAL",
}
# Each member with its default, in order.
STRUCTS = {
    "Mnk": "m=0 n=0 k=0",
    "Pad": "m=false n=false k=false",
    "Ring": "slots=4 lag=0",
    "GemmVectors": "a=0 b=0 c=0",
    "GemmGroupedK1": "a=0 b=0",
    "GemmGroupedLdsPad": "a=true b=true",
    "GemmGroupedCluster": "k0=0 mn=0 k1=0",
    "GemmGroupedMn": "m=0 n=0",
    "GemmMxScales": "block=32 a=GemmMxScale::e8m0 b=GemmMxScale::e8m0",
    "FmhaBwdFeatures": "mode=FmhaMode::BATCH mask=FmhaMaskKind::NONE bias=FmhaBiasType::NONE dbias=false "
    "dropout=FmhaDropout::NONE deterministic=false pad_hdim_q=0 pad_hdim_v=0",
}


def program():
    lines = [f"#include <tileconf/{op}/table.hpp>" for op in ("gemm", "grouped_gemm", "mx_gemm", "fmha_bwd")]
    lines += ["#include <type_traits>", "using namespace tileconf;"]
    for name, members in ENUMS.items():
        lines.append(f"static_assert(std::is_same_v<std::underlying_type_t<{name}>, std::uint8_t>);")
        lines += [f"static_assert(int({name}::{each}) == {at});" for at, each in enumerate(members.split())]
    for name, members in STRUCTS.items():
        # Designators must come in the order of the members.
        lines.append(f"static_assert({name}{{.{members.replace(' ', ', .')}}} == {name}{{}});")
        for member, default in (each.split("=") for each in members.split()):
            lines.append(f"static_assert(std::is_same_v<decltype({name}::{member}), decltype({default})>);")
    return "\n".join(lines)


def test_enumerators_and_members_keep_their_values_and_order(shipped_output):
    compiled = compile_cxx("g++", program(), "-fsyntax-only", "-I", shipped_output / "include")
    assert compiled.returncode == 0, compiled.stderr


def test_a_revision_keeps_its_value_and_is_still_a_key(shipped_output):
    source = """
        #include <tileconf/types.hpp>
        #include <map>
        #include <unordered_map>
        using enum tileconf::CkRevision;
        static_assert(int(unspecified) == 0 && int(v2025_11) == 1 && int(v2026_11) == 2);
        static_assert(tileconf::CkRevision{std::uint8_t{2}} == v2026_11);
        int hashed = std::unordered_map<tileconf::CkRevision, int>{{v2025_11, 1}}.at(v2025_11);
        int ordered = std::map<tileconf::CkRevision, int>{{v2025_11, 1}}.at(v2025_11);
    """
    compiled = compile_cxx("g++", source, "-fsyntax-only", "-I", shipped_output / "include")
    assert compiled.returncode == 0, compiled.stderr
