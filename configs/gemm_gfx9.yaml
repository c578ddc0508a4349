# A small dispatch table whose kernels spill no registers. gemm_candidates_gfx9.yaml has larger tiles to try.
# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: gemm
targets: gfx9
defaults: {dtype: [fp16, bf16], layout: [rcr, rrr], warps: 2x2x1}
rows:
  - {tile: 16x64x128, warps: 1x4x1, warp_tile: 16x16x32, when: {m: {max: 16}}}
  - {tile: 128x128x64, warp_tile: 16x16x32, blocks_per_cu: 2}
  - {tile: 128x128x64, warp_tile: 32x32x16, pad: true}
