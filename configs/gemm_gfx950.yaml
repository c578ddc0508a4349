# A small dispatch table, drawn from gemm_candidates_gfx950.yaml.
# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: gemm
targets: gfx950
defaults: {dtype: [fp16, bf16], layout: [rcr, rrr], warps: 2x2x1, warp_tile: 32x32x16}
rows:
  - {tile: 256x256x64, pipeline: compv4}
  - {tile: 256x256x128, warp_tile: 32x32x64, dtype: fp8, layout: rcr}
  - {tile: 256x256x64, pad: true, dtype: [fp16, bf16, fp8]}
