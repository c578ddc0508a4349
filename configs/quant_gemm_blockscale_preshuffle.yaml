# The tile is a placeholder: nothing here was benchmarked.
tileconf: 1
op: quant_gemm
targets: [gfx942, gfx950]
defaults: {dtype: {a: fp8, b: fp8, c: bf16}, scale: 1x128x128, preshuffle: true, warps: 1x4x1, warp_tile: 16x16x32}
rows:
  - {tile: 32x64x128}
