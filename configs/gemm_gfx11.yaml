# A small dispatch table, drawn from gemm_candidates_gfx11.yaml.
# The row is a placeholder: nothing here was benchmarked.
tileconf: 1
op: gemm
targets: gfx11
defaults: {dtype: [fp16, bf16], layout: [rcr, rrr], warp_tile: 16x16x16, pad: true}
rows:
  - {tile: 64x64x32, warps: 2x2x1}
