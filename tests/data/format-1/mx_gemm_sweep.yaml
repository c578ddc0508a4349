# A block-scaled GEMM sweep in format 1. This file never changes.
tileconf: 1
op: mx_gemm
name: mx_gemm_pool
targets: gfx950
sweeps:
  - {dtype: [fp4, fp8], layout: rcr, tile: {m: [64, 96], n: 64, k: 256}, warps: 2x2x1, warp_tile: 16x16x128}
