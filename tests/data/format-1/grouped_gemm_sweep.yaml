# A grouped GEMM sweep in format 1. This file never changes.
tileconf: 1
op: grouped_gemm
name: grouped_gemm_pool
targets: gfx90a
sweeps:
  - {dtype: fp16, layout: rcr, tile: [128x128x32, 96x128x32], warps: 2x2x1, warp_tile: 32x32x8, k1: [4, 8], pipeline: [v1, v2]}
