# The GEMM configs that Composable Kernel ships or tests for gfx950, as of November 2026. None was tuned here.
tileconf: 1
op: gemm
name: gemm_candidates
usage: candidates
targets: gfx950
defaults: {dtype: fp16, layout: [rcr, rrr, crr, ccr], warps: 2x2x1}
rows:
  # example/ck_tile/03_gemm/gemm_utils.hpp
  - {tile: 256x256x64, warp_tile: 32x32x16, pipeline: compv4}
  - {dtype: fp8, tile: 256x256x128, warp_tile: 32x32x64}

  # test/ck_tile/gemm/test_gemm_pipeline_kernel_types.hpp
  - &tested {dtype: [fp16, fp8], tile: 256x256x64, warp_tile: 32x32x16, pad: true}
  - {<<: *tested, pipeline: mem}
  - {<<: *tested, pipeline: mem, scheduler: interwave}
  - {<<: *tested, pipeline: compv6}
  - {<<: *tested, pipeline: compv4, dtype: [fp16, bf16, fp8, int8], tile: 256x256x32}
  - {<<: *tested, pipeline: comp_async}
  - {dtype: fp8, layout: rcr, tile: 64x64x128, warp_tile: 16x16x128, pipeline: comp_async, pad: true}

  # Two of those tiles for bf16.
  - {dtype: bf16, layout: [rcr, rrr], tile: 256x256x64, warp_tile: 32x32x16, pipeline: compv4}
  - {<<: *tested, dtype: bf16, layout: [rcr, rrr]}
