# The GEMM configs that Composable Kernel ships or tests for gfx9, as of November 2026. None was tuned here.
tileconf: 1
op: gemm
name: gemm_candidates
usage: candidates
targets: gfx9
defaults: {dtype: fp16, layout: [rcr, rrr, crr, ccr], warps: 2x2x1}
rows:
  # example/ck_tile/03_gemm/gemm_utils.hpp
  - {tile: 128x32x64, warps: 4x1x1, warp_tile: 32x32x8, pipeline: mem}
  - {tile: 128x32x64, warps: 4x1x1, warp_tile: 32x32x8, pipeline: mem, scheduler: interwave}
  - {tile: 16x64x128, warps: 1x4x1, warp_tile: 16x16x32}
  - {tile: 128x128x64, warp_tile: 16x16x32, blocks_per_cu: 2}

  # test/ck_tile/gemm/test_gemm_pipeline_kernel_types.hpp
  - &tested {targets: gfx942, dtype: [fp16, fp8], tile: 256x256x64, warp_tile: 32x32x16, pad: true}
  - {<<: *tested, pipeline: mem}
  - {<<: *tested, pipeline: mem, scheduler: interwave}
  - {<<: *tested, pipeline: compv6}
  - {<<: *tested, pipeline: compv4, dtype: [fp16, bf16, fp8, int8], tile: 256x256x32}

  # The tested tile for more types and targets.
  - {<<: *tested, dtype: bf16, layout: [rcr, rrr]}
  - {targets: gfx90a, dtype: [fp16, bf16], layout: [rcr, rrr], tile: 256x256x64, warp_tile: 32x32x16, pad: true}
