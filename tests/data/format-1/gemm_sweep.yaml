# Every form of set in a sweep of format 1. This file never changes.
tileconf: 1
op: gemm
name: gemm_pool
defaults: {dtype: fp16, layout: rcr, warps: 2x2x1}
sweeps:
  - targets: gfx942
    tile: {m: {min: 64, max: 256, step: 64, exclude: [192]}, n: 128, k: [64, 128]}
    warp_tile: 32x32x16
    pipeline: [compv3, compv4]
  - targets: {values: gfx12, exclude: gfx1200}
    tile: [64x64x32, 48x64x32]
    warp_tile: [16, 16, 16]
    pad: {m: [false, true], n: false, k: false}
    blocks_per_cu: {min: 1, max: 2}
