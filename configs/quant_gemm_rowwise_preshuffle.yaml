# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: quant_gemm
targets: [gfx942, gfx950]
defaults: {dtype: {a: fp8, b: fp8, c: bf16}, scale: rowwise, preshuffle: true, warps: 1x4x1, warp_tile: 16x16x32}
rows:
  - {tile: 32x64x128, split_k: 2, when: {m: {max: 32}, n: {max: 2048}}}
  - {tile: 32x64x128}
