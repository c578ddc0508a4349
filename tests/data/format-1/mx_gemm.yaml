# Every key of format 1 for block-scaled GEMM. This file never changes.
tileconf: 1
op: mx_gemm
name: scaled
targets: gfx950
defaults: {layout: rcr, warps: 2x2x1}
rows:
  - dtype: fp4
    tile: 256x256x256
    warp_tile: 16x16x128
    pipeline: compv3
    scheduler: intrawave
    epilogue: cshuffle
    pad: false
    blocks_per_cu: 1
    when: {m: {min: 1024}}
  - {dtype: [fp4, fp6, fp8], tile: 128x128x256, warp_tile: 16x16x128}
  - {targets: gfx1250, dtype: {a: fp8, b: fp4, c: bf16}, tile: 64x64x128, warp_tile: 32x32x128}
  - {targets: gfx1250, dtype: fp4, scale_block: 16, scale_type: e4m3, tile: 64x64x128, warp_tile: 32x32x128}
