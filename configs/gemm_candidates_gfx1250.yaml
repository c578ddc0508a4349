# The GEMM configs that Composable Kernel ships or tests for gfx1250, as of November 2026. None was tuned here.
tileconf: 1
op: gemm
name: gemm_candidates
usage: candidates
targets: gfx1250
defaults: {dtype: fp16, layout: [rcr, rrr, crr, ccr], warps: 2x2x1, warp_tile: 16x16x32}
rows:
  # test/ck_tile/gemm/test_gemm_pipeline_kernel_types.hpp
  - {tile: 64x64x32, pad: true}
  - {tile: 64x64x32, pipeline: compv4, pad: true}
  - {tile: 64x64x32, pipeline: comp_tdm, epilogue: tdm, layout: [rcr, crr, ccr]}
  - {tile: 64x64x32, pipeline: comp_tdm_v2, epilogue: tdm, layout: [rcr, crr, ccr]}
  - {dtype: fp32, tile: 64x64x8, warp_tile: 16x16x4, pad: true}

  # tile_engine/ops/gemm/gemm_universal/configs/default_ci_config_gfx1250.json
  - &wide {dtype: [fp16, bf16], layout: [rcr, crr], tile: 128x128x64, pipeline: comp_tdm, epilogue: tdm}
  - {<<: *wide, epilogue: tdmstaged}
  - {<<: *wide, pipeline: comp_tdm_v2}
  - {<<: *wide, pipeline: comp_tdm_v2, epilogue: tdmstaged}
  - &narrow {dtype: [fp8, bf8], layout: rcr, tile: 128x128x64, warp_tile: 16x16x64, pipeline: comp_tdm, epilogue: tdm}
  - {<<: *narrow, epilogue: tdmstaged}
  - {<<: *narrow, pipeline: comp_tdm_v2}
  - {<<: *narrow, pipeline: comp_tdm_v2, epilogue: tdmstaged}
  - {dtype: [fp16, bf16], layout: rcr, tile: 128x128x64, pipeline: comp_async, pad: true}

  # gfx1250_bf16_comp_tdm_v3.json and gfx1250_fp8_comp_tdm_v3.json, in the same folder
  - {dtype: bf16, tile: 256x256x64, warps: 4x4x1, pipeline: comp_tdm_v3}
  - {dtype: bf16, tile: 256x256x128, warps: 4x4x1, pipeline: comp_tdm_v3}
  - {dtype: fp8, layout: rcr, tile: 256x256x256, warps: 4x4x1, warp_tile: 32x32x128, pipeline: comp_tdm_v3}
