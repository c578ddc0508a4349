; clang 22's output for one kernel file on gfx942, with most instructions and directives cut.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.type	_ZN7ck_tileL11flush_cacheEv,@function
_ZN7ck_tileL11flush_cacheEv:
	s_endpgm
; Kernel info:
; NumVgprs: 0
; NumAgprs: 0
; TotalNumVgprs: 0
; ScratchSize: 0
; Occupancy: 8
	.type	_ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb1ELi1ELb0EEEvNS1_12GemmOperandsE,@function
_ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb1ELi1ELb0EEEvNS1_12GemmOperandsE:
	v_mfma_f32_32x32x8_f16 v[2:17], v[52:53], v[56:57], v[2:17]
	s_endpgm
; Kernel info:
; NumVgprs: 76
; NumAgprs: 0
; TotalNumVgprs: 76
; ScratchSize: 0
; Occupancy: 4
	.type	_ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb0ELi2ELb0EEEvNS1_12GemmOperandsE,@function
_ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb0ELi2ELb0EEEvNS1_12GemmOperandsE:
	v_mfma_f32_32x32x8_f16 v[0:15], v[40:41], v[48:49], 0
	s_endpgm
; Kernel info:
; NumVgprs: 60
; NumAgprs: 0
; TotalNumVgprs: 60
; ScratchSize: 0
; Occupancy: 4
	.type	_ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb0ELi1ELb0EEEvNS1_12GemmOperandsE,@function
_ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb0ELi1ELb0EEEvNS1_12GemmOperandsE:
	v_mfma_f32_32x32x8_f16 v[0:15], v[22:23], v[26:27], 0
	s_endpgm
; Kernel info:
; NumVgprs: 38
; NumAgprs: 0
; TotalNumVgprs: 38
; ScratchSize: 0
; Occupancy: 4
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .args:           []
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 4
    .kernarg_segment_size: 0
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 1024
    .name:           _ZN7ck_tileL11flush_cacheEv
    .private_segment_fixed_size: 0
    .sgpr_count:     6
    .sgpr_spill_count: 0
    .symbol:         _ZN7ck_tileL11flush_cacheEv.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     0
    .vgpr_spill_count: 0
    .wavefront_size: 64
  - .agpr_count:     0
    .args:
      - .offset:         0
        .size:           56
        .value_kind:     by_value
    .group_segment_fixed_size: 4096
    .kernarg_segment_align: 8
    .kernarg_segment_size: 56
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           _ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb1ELi1ELb0EEEvNS1_12GemmOperandsE
    .private_segment_fixed_size: 0
    .sgpr_count:     32
    .sgpr_spill_count: 0
    .symbol:         _ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb1ELi1ELb0EEEvNS1_12GemmOperandsE.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     76
    .vgpr_spill_count: 0
    .wavefront_size: 64
  - .agpr_count:     0
    .args:
      - .offset:         0
        .size:           56
        .value_kind:     by_value
    .group_segment_fixed_size: 4096
    .kernarg_segment_align: 8
    .kernarg_segment_size: 56
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           _ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb0ELi2ELb0EEEvNS1_12GemmOperandsE
    .private_segment_fixed_size: 0
    .sgpr_count:     32
    .sgpr_spill_count: 0
    .symbol:         _ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb0ELi2ELb0EEEvNS1_12GemmOperandsE.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     60
    .vgpr_spill_count: 0
    .wavefront_size: 64
  - .agpr_count:     0
    .args:
      - .offset:         0
        .size:           56
        .value_kind:     by_value
    .group_segment_fixed_size: 4096
    .kernarg_segment_align: 8
    .kernarg_segment_size: 56
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           _ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb0ELi1ELb0EEEvNS1_12GemmOperandsE
    .private_segment_fixed_size: 0
    .sgpr_count:     32
    .sgpr_spill_count: 0
    .symbol:         _ZN8tileconf6detail6bridge11gemm_kernelINS_4gemm7kernels24gemm_gfx942_86673a928e29ELb0ELi1ELb0EEEvNS1_12GemmOperandsE.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     38
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
