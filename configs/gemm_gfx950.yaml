# A small dispatch table whose kernels spill no registers. gemm_candidates_gfx950.yaml has larger tiles to try.
# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: gemm
targets: gfx950
defaults: {dtype: [fp16, bf16], layout: [rcr, rrr], warps: 2x2x1, warp_tile: 32x32x16}
rows:
  - {tile: 128x128x64, pipeline: compv4}
  - {tile: 128x128x128, warp_tile: 32x32x64, dtype: fp8, layout: rcr}
  - {tile: 128x128x64, pad: true, dtype: [fp16, bf16, fp8]}
