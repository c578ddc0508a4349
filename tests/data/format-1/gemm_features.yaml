# Stream-K, vector widths, fallbacks and anchors in format 1. This file never changes.
tileconf: 1
op: gemm
name: ragged
targets: gfx942
defaults: {dtype: fp16, layout: rcr, warps: 2x2x1, warp_tile: 16x16x16}
rows:
  - &long {tile: 64x64x32, pad: true, stream_k: linear, when: {k: {min: 8192}}}
  - {<<: *long, stream_k: atomic, when: {k: {min: 4096}}}
  - {tile: 64x64x32, epilogue: default, vector_fallback: true}
  - {dtype: bfloat16, layout: RRR, tile: 64 x 64 x 32, pad: true, vector: [2, 0, 1]}
  - {targets: gfx1201, dtype: int8, tile: 64x64x64, pad: true}
