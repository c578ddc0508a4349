"""Real bundles of several tables and targets link into one program, and each kernel starts as itself."""

import json

import pytest

import tileconf

from support.helpers import FMHA_ROW, GEMM_ROW, write_table
from support.kernel_bench import HOST_OBJECT, Output, run_on_stand_in, succeeded

pytestmark = pytest.mark.hip

SHARES_THE_POLICY = """
using Step = tileconf::detail::bridge::DqDkDv<tileconf::a::kernels::{}>;
using Unshared = ck_tile::BlockFmhaBwdDQDKDVPipeline<Step::Problem>;
static_assert(!std::is_same_v<Step::Kernel::FmhaPipeline, Unshared>);
"""


def test_each_launch_function_starts_its_own_kernel_and_variants_share_companions(tmp_path, toolchain):
    fmha = FMHA_ROW | {"features": {"mask": ["none", "simplified"], "dropout": ["none", "dropout"]}}
    gemms = [GEMM_ROW | {"tile": "64x64x64", "pipeline": name} for name in ("compv3", "compv4", "mem")]
    top = {"usage": "candidates", "ck": "2025.11"}
    write_table(tmp_path / "tables/a.yaml", "fmha_bwd", [fmha], name="a", **top)
    write_table(tmp_path / "tables/b.yaml", "fmha_bwd", [fmha | {"targets": "gfx90a"}], name="b", **top)
    write_table(tmp_path / "tables/c.yaml", "gemm", gemms, name="c", **top)
    tileconf.build(tmp_path / "tables", tmp_path / "out")
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    out = Output(tmp_path / "out", {}, toolchain)

    assert [len(each["kernels"]) for each in manifest["bundles"]] == [4, 4, 3]
    first = manifest["bundles"][0]
    with (out.folder / first["file"]).open("a") as source:
        source.write(SHARES_THE_POLICY.format(first["kernels"][0]))
    for each in manifest["bundles"]:
        flags = [*each["flags"], "-Qunused-arguments", f"--offload-arch={each['target']}", *HOST_OBJECT]
        succeeded(out.compile(each["file"], *flags, "-o", f"{each['table']}.o"))
    calls = [
        f"report({each['function']}({each['id'].partition('_gfx')[0]}_args(), stream));"
        for each in manifest["kernels"]
    ]
    headers = [f"tileconf/kernels/{table}.hpp" for table in "abc"]
    outcomes = run_on_stand_in(out, ["a.o", "b.o", "c.o"], headers, calls)

    companions = set()
    for kernel, (result, events) in zip(manifest["kernels"], outcomes, strict=True):
        started = [event["kernel"] for event in events if "kernel" in event]
        (main,) = [name for name in started if "DqDkDv" in name or "gemm_kernel" in name]
        assert result == "success" and kernel["id"] in main
        companions |= set(started) - {main}
    assert len(companions) == 2
