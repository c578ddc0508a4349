# Stream-K for problems with few tiles and a long K, before a general row.
# gemm_stream_k_candidates.yaml has larger tiles to try.
# The order and the bounds are placeholders: nothing here was benchmarked.
tileconf: 1
op: gemm
name: gemm_stream_k
defaults: {dtype: bf16, layout: rcr, warps: 2x2x1, pad: true}
rows:
  - &long {targets: gfx942, tile: 128x128x64, warp_tile: 32x32x16, stream_k: linear, when: {k: {min: 8192}}}
  - {<<: *long, stream_k: none, when: {}}

  # cshuffle takes only whole tiles of N under TDM, so a ragged N goes on to the tdm epilogue.
  - &tdm {targets: gfx1250, layout: [rcr, crr], tile: 128x128x64, warp_tile: 16x16x32, pad: false,
          pipeline: comp_tdm_v2, stream_k: atomic, when: {k: {min: 8192, max: 131072}}}
  - {<<: *tdm, stream_k: tree, epilogue: tdm, when: {k: {min: 8192}}}
  - {<<: *tdm, stream_k: none, epilogue: tdm, when: {}}
