# Every key of format 1 for grouped GEMM. This file never changes.
tileconf: 1
op: grouped_gemm
name: experts
targets: gfx942
defaults: {dtype: fp16, layout: rcr, warp_tile: 32x32x16}
rows:
  - tile: 32x128x64
    warps: 1x2x1
    pad: true
    when: {m: {max: 64}, n: {min: 128}, k: {max: 8192}, groups: {max: 8}}
  - tile: 128x128x64
    warps: 2x2x1
    device_op: xdl
    pipeline: v1
    scheduler: default
    prefetch: 2
    vector: [8, 8, 4]
    k1: {a: 8, b: 8}
    cluster_a: 8x32x1
    cluster_b: 8x32x1
    cluster_c: 16x16
    lds_pad: {a: true, b: false}
    shuffle: 1x1
    when: {cu_count: 304}
  - {tile: 128x128x64, warps: 2x2x1, pad: true}
  - {dtype: {a: bf16, b: int8}, tile: 128x128x64, warps: 2x2x1, pad: true}
  - {targets: gfx12, tile: 128x128x32, warps: 4x2x1, warp_tile: 16x16x16, pad: true, device_op: wmma}
