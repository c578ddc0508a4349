# Takes every size: what the first row cannot run goes to its fallbacks, the widest first.
# The tile is one of upstream's tests. Nothing here was benchmarked.
tileconf: 1
op: gemm
name: gemm_unaligned
targets: gfx1201
rows:
  - {dtype: fp16, layout: rcr, tile: 64x64x32, warps: 2x2x1, warp_tile: 16x16x16, epilogue: default, vector_fallback: true}
