# Tiles from the instances of CK's DeviceGemmMX_Xdl_CShuffleV3.
# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: mx_gemm
targets: gfx950
defaults: {layout: rcr, warps: 2x2x1, warp_tile: 16x16x128}
rows:
  - {dtype: fp4, tile: 256x256x256, when: {m: {min: 1024}}}
  - {dtype: [fp4, fp6, fp8], tile: 128x128x256}
