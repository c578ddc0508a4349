"""The headers of CK that the rules cite."""

POLICY = "block_fmha_bwd_pipeline_default_policy.hpp"
TRLOAD_POLICY = "block_fmha_bwd_pipeline_trload_default_policy.hpp"
DECODE_PIPELINE = "block_fmha_bwd_dq_dk_dv_pipeline_trload_qr_qtr_dor.hpp"
