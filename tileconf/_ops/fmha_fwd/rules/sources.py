"""The headers of CK that the rules cite."""

KERNEL = "fmha_fwd_kernel.hpp"
SHAPE = "tile_fmha_shape.hpp"
QR = "block_fmha_pipeline_qr_ks_vs.hpp"
ASYNC = "block_fmha_pipeline_qr_ks_vs_async.hpp"
TRLOAD = "block_fmha_pipeline_qr_ks_vs_async_trload.hpp"
POLICY = "block_fmha_pipeline_qx_ks_vs_custom_policy.hpp"
TRLOAD_POLICY = "block_fmha_pipeline_qr_ks_vs_async_trload_policy.hpp"
