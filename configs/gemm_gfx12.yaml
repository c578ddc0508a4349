# A small dispatch table, drawn from gemm_candidates_gfx12.yaml.
# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: gemm
targets: gfx12
defaults: {dtype: [fp16, bf16], layout: [rcr, rrr], warp_tile: 16x16x16, pad: true}
rows:
  - {tile: 128x128x32, warps: 4x2x1, blocks_per_cu: 2, when: {m: {min: 128}, n: {min: 128}}}
  - {tile: 64x64x32, warps: 2x2x1}
