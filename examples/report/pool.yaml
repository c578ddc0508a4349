tileconf: 1
op: gemm
name: pool
usage: candidates
targets: gfx942
defaults: {dtype: fp16, layout: rcr, warps: [2x2x1, 1x4x1], warp_tile: 16x16x32}
sweeps:
  - tile: {m: {min: 32, max: 384, step: 32}, n: {min: 32, max: 384, step: 32}, k: 64}
    pipeline: [compv3, compv4]
