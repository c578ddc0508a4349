; clang 22's output for one kernel file on gfx942, with most instructions and directives cut.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.type	_ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_6DotDoOINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE,@function
_ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_6DotDoOINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE:
	s_endpgm
; Kernel info:
; NumVgprs: 60
; NumAgprs: 0
; TotalNumVgprs: 60
; ScratchSize: 0
; Occupancy: 8
	.type	_ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_6DqDkDvINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE,@function
_ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_6DqDkDvINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE:
	v_mfma_f32_16x16x16_f16 v[174:177], a[92:93], a[28:29], 0
	s_endpgm
; Kernel info:
; NumVgprs: 256
; NumAgprs: 132
; TotalNumVgprs: 388
; ScratchSize: 0
; Occupancy: 1
	.type	_ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_9ConvertDqINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE,@function
_ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_9ConvertDqINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE:
	s_endpgm
; Kernel info:
; NumVgprs: 42
; NumAgprs: 0
; TotalNumVgprs: 42
; ScratchSize: 0
; Occupancy: 8
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .args:
      - .offset:         0
        .size:           72
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 72
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           _ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_6DotDoOINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE
    .private_segment_fixed_size: 0
    .sgpr_count:     30
    .sgpr_spill_count: 0
    .symbol:         _ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_6DotDoOINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     60
    .vgpr_spill_count: 0
    .wavefront_size: 64
  - .agpr_count:     132
    .args:
      - .offset:         0
        .size:           200
        .value_kind:     by_value
    .group_segment_fixed_size: 65536
    .kernarg_segment_align: 8
    .kernarg_segment_size: 200
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           _ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_6DqDkDvINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE
    .private_segment_fixed_size: 0
    .sgpr_count:     70
    .sgpr_spill_count: 0
    .symbol:         _ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_6DqDkDvINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     388
    .vgpr_spill_count: 0
    .wavefront_size: 64
  - .agpr_count:     0
    .args:
      - .offset:         0
        .size:           56
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 56
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           _ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_9ConvertDqINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE
    .private_segment_fixed_size: 0
    .sgpr_count:     30
    .sgpr_spill_count: 0
    .symbol:         _ZN8tileconf6detail6bridge15fmha_bwd_kernelINS1_9ConvertDqINS_8fmha_bwd7kernels28fmha_bwd_gfx942_a8ac919e5e9fEEEEEvNS1_8StepArgsIT_EE.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     42
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
