# A dispatch table with two faults: one row needs too much LDS, and on gfx950 fp8 has no general row.
tileconf: 1
op: gemm
name: dense
targets: [gfx942, gfx950]
defaults: {dtype: [fp16, bf16], layout: [rcr, rrr], warps: 2x2x1, warp_tile: 32x32x16}
rows:
  - {targets: gfx942, tile: 16x64x128, warps: 1x4x1, warp_tile: 16x16x32, when: {m: {max: 16}}}
  - {targets: gfx942, layout: rcr, tile: 256x256x128, when: {m: {min: 4096}}}
  - {tile: 128x128x64, pad: true}
  - {targets: gfx950, dtype: fp8, layout: rcr, tile: 128x128x128, warp_tile: 32x32x64}
  - {targets: gfx12, layout: rcr, tile: 128x128x32, warps: 4x2x1, warp_tile: 16x16x16, pad: true, blocks_per_cu: 2}
