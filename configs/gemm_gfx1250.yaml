# A small dispatch table, drawn from gemm_candidates_gfx1250.yaml.
# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: gemm
targets: gfx1250
defaults: {dtype: [fp16, bf16], layout: [rcr, crr], warps: 2x2x1, warp_tile: 16x16x32}
rows:
  - {tile: 128x128x64, pipeline: comp_tdm_v2, epilogue: tdm, when: {m: {min: 128}, n: {min: 128}}}
  - {tile: 64x64x32, pad: true}
