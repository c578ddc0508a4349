; The parts of clang's output that `verify` reads, for a stand-in compiler to write.
	.type	gemm_kernel,@function
gemm_kernel:
	v_mfma_f32_32x32x8_f16 v[0:15], v[16:17], v[18:19], v[0:15]
; NumVgprs: 76
; Occupancy: 4
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .group_segment_fixed_size: 4096
    .name:           gemm_kernel
    .private_segment_fixed_size: 0
    .sgpr_count:     32
    .sgpr_spill_count: 0
    .symbol:         gemm_kernel.kd
    .vgpr_count:     76
    .vgpr_spill_count: 0
...
	.end_amdgpu_metadata
