# Tiles of upstream's XDL instances. The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: grouped_gemm
targets: [gfx9, gfx950]
defaults: {dtype: [fp16, bf16], warp_tile: 32x32x16, pad: true}
rows:
  - {dtype: bf16, layout: rcr, tile: 32x128x64, warps: 1x2x1, when: {m: {max: 256}}}
  - {layout: rcr, tile: 128x128x64, warps: 2x2x1}
  - {layout: rrr, tile: 128x128x32, warps: 2x2x1}
