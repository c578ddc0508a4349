# The tile of upstream's scaled TDM tests. Nothing here was benchmarked.
tileconf: 1
op: mx_gemm
targets: gfx1250
defaults: {layout: rcr, tile: 64x64x128, warps: 2x2x1, warp_tile: 32x32x128}
rows:
  - {dtype: [fp4, fp8, {a: fp8, b: fp4}]}
  - {dtype: fp4, scale_block: 16, scale_type: e4m3}
  - {dtype: fp8, scale_block: 16, warp_tile: 16x16x128}
