# Tiles of upstream's WMMA instances, which need CK 2026.11. The order is a placeholder: nothing was benchmarked.
tileconf: 1
op: grouped_gemm
targets: [gfx11, gfx12]
defaults: {dtype: [fp16, bf16], layout: [rcr, rrr], warps: 4x2x1, warp_tile: 16x16x16}
rows:
  - {layout: rcr, tile: 128x128x64, pipeline: v3}
  - {tile: 128x128x32, pad: true}
