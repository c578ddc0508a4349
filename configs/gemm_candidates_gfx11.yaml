# The GEMM configs that Composable Kernel ships or tests for gfx11, as of November 2026. None was tuned here.
tileconf: 1
op: gemm
name: gemm_candidates
usage: candidates
targets: gfx11
defaults: {dtype: fp16, layout: [rcr, rrr, crr, ccr], warps: 2x2x1, warp_tile: 16x16x16, pad: true}
rows:
  # example/ck_tile/03_gemm/gemm_utils.hpp
  - &example {tile: 128x128x32, warps: 4x2x1, blocks_per_cu: 2, allow: {compv3-eight-waves-suspect: upstream ships it}}
  - {<<: *example, dtype: bf16, layout: [rcr, rrr]}

  # test/ck_tile/gemm/test_gemm_pipeline_kernel_types.hpp
  - {tile: 64x64x32, dtype: [fp16, bf16, int8]}
  - {tile: 64x64x32, layout: rcr, persistent: true}
  - {tile: 64x64x32, pipeline: mem, scheduler: interwave}
  - {tile: 64x64x32, pipeline: compv4}
