# The Stream-K configs that Composable Kernel tests, as of November 2026. None was tuned here.
# Upstream tests `tree` on every GPU. It is listed only for gfx1250, so that the rest builds with CK 2025.11.
tileconf: 1
op: gemm
name: gemm_stream_k_candidates
usage: candidates
defaults: {dtype: bf16, layout: rcr, warps: 2x2x1, stream_k: linear}
rows:
  # test/ck_tile/gemm_streamk/test_gemm_streamk_types.hpp
  - &cdna {targets: gfx9, dtype: fp16, layout: [rcr, rrr, crr, ccr], tile: 256x256x32, warp_tile: 32x32x16, pad: true}
  - {<<: *cdna, stream_k: atomic}

  # The tested tile for bf16, with and without Stream-K.
  - &bf16 {<<: *cdna, targets: gfx942, dtype: bf16, layout: rcr}
  - {<<: *bf16, stream_k: none}

  # tile_engine/ops/gemm/gemm_streamk/configs/gfx1250_config.json
  - &padded {targets: gfx1250, tile: 128x128x64, warp_tile: 16x16x32, pad: true}
  - {<<: *padded, tile: 128x128x32}
  - {<<: *padded, pipeline: compv4}
  - {<<: *padded, pipeline: compv4, tile: 128x128x32}

  # ROCm/rocm-libraries#15083
  - &tdm {targets: gfx1250, tile: 128x128x64, warp_tile: 16x16x32, pipeline: comp_tdm}
  - {<<: *tdm, stream_k: tree, epilogue: tdm}
  - {<<: *tdm, stream_k: tree, epilogue: tdm, warps: 4x2x1}
  - {<<: *tdm, stream_k: tree, epilogue: tdm, warps: 2x4x1}
  - &tdm_v2 {<<: *tdm, pipeline: comp_tdm_v2}
  - {<<: *tdm_v2, epilogue: tdm}
  - {<<: *tdm_v2, stream_k: tree}
  - {<<: *tdm_v2, stream_k: tree, epilogue: tdm}
  - {<<: *tdm_v2, stream_k: tree, epilogue: tdm, persistent: true}
  - {<<: *tdm_v2, stream_k: atomic, when: {k: {max: 131072}}}
