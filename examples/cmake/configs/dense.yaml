tileconf: 1
op: gemm
name: dense
targets: [gfx90a, gfx942]
defaults: {dtype: fp16, layout: rcr}
rows:
  - {tile: 16x64x128, warps: 1x4x1, warp_tile: 16x16x32, when: {m: {max: 16}}}
  - {tile: 128x128x64, warps: 2x2x1, warp_tile: 32x32x16, pad: true}
