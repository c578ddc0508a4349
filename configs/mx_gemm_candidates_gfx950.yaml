# A larger tile from the instances of CK's DeviceGemmMX_Xdl_CShuffleV3. It was not tuned here.
# Its accumulators alone take half of a wave's registers: `tileconf verify` says whether it spills.
tileconf: 1
op: mx_gemm
name: mx_gemm_candidates
usage: candidates
targets: gfx950
rows:
  - {dtype: fp4, layout: rcr, tile: 256x256x256, warps: 2x2x1, warp_tile: 16x16x128}
