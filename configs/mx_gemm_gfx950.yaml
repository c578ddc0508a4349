# Tiles from the instances of CK's DeviceGemmMX_Xdl_CShuffleV3.
# Nothing here was benchmarked. mx_gemm_candidates_gfx950.yaml has a larger tile to try.
tileconf: 1
op: mx_gemm
targets: gfx950
defaults: {layout: rcr, warps: 2x2x1, warp_tile: 16x16x128}
rows:
  - {dtype: [fp4, fp6, fp8], tile: 128x128x256}
