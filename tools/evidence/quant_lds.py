"""Asks CK for the LDS size of each kernel of a quant_gemm table, and fails if `check` predicted another.

    python tools/evidence/quant_lds.py TABLE .toolchain/bin/hipcxx .toolchain/ck/include [REVISION]

It instantiates the device op, its gridwise GEMM and its pipeline, but no kernel. So it is far faster than
`tileconf verify`, and misses the assertions in the kernels' bodies.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import tileconf
from tileconf._base.grouping import grouped

_ASSERTION = """
using Grid_{id} = ::tileconf::detail::bridge::classic::quant_gemm_main_grid<{id}>;
__device__ void probe_{id}()
{{
    constexpr int buffers = 1 + ::tileconf::detail::quant_gemm_rules::has_two_buffers({id}::config);
    static_assert(sizeof(Grid_{id}::BlockwiseGemmPipe) > 0);
    static_assert(buffers * Grid_{id}::GetSharedMemoryNumberOfByte() == {lds_bytes});
}}
}}
#endif
"""


def main(table: str, compiler: str, include: str, revision: str = "2025.11") -> None:
    with tempfile.TemporaryDirectory() as folder:
        kernels = tileconf.build(table, folder, ck=revision).report.kernels
        for target, some in grouped(
            {each.id: each for each in kernels}.values(), lambda each: each.target
        ).items():
            source = "".join(
                Path(folder, f"kernels/{target}/{each.id}.hip").read_text().partition("hipError_t launch_")[0]
                + _ASSERTION.format(id=each.id, lds_bytes=each.lds_bytes)
                for each in some
            )
            Path(folder, "probe.hip").write_text(source)
            flags = ["-std=c++20", f"--offload-arch={target}", "--offload-device-only", "-fsyntax-only"]
            flags += [f"-I{folder}/include", "-isystem", include, f"{folder}/probe.hip"]
            if subprocess.run([compiler, *flags], check=False).returncode:
                sys.exit(1)
            print(f"{target}: {len(some)} kernels agree", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
