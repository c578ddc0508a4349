# Every key of format 1 for GEMM. Stored tables must keep opening, so this file never changes.
tileconf: 1
op: gemm
name: dense
namespace: acme::tiles
usage: dispatch
ck: "2026.11"
targets: [gfx9, "gfx950:xnack-"]
defaults: {dtype: [fp16, bf16], layout: rcr, warps: 2x2x1, warp_tile: 32x32x16}
rows:
  - tile: [128, 128, 64]
    pipeline: mem
    scheduler: interwave
    epilogue: default
    pad: [true, false, true]
    persistent: true
    stream_k: none
    vector: native
    blocks_per_cu: 2
    when: {m: {min: 1, max: 256}, n: 4096, k: {min: 64}, cu_count: 304}
  - {tile: 128x192x64, when: {n: 192}, allow: {cshuffle-odd-repeat: checked against a reference}}
  - {tile: 128x128x64, pad: true}
  - {tile: 128x128x64, pad: true, targets: gfx942, pipeline: compv4, dtype: {a: fp8, b: bf8, c: bf16}}
  - {tile: 128x128x64, targets: gfx1250, warp_tile: 16x16x32, pipeline: comp_tdm_pc_s3l1, epilogue: tdm}
