# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: quant_gemm
targets: [gfx942, gfx950]
defaults: {dtype: {a: fp8, b: fp8, c: bf16}, scale: 1x128x128}
rows:
  - {tile: 16x64x256, warps: 1x4x1, warp_tile: 16x16x32, when: {m: {max: 32}}}
  - {tile: 64x64x128, warps: 2x2x1, warp_tile: 32x32x16, pad: true}
