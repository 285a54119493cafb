// Descriptors for baseline-1.1.json: both modes, metadata that understates, and the padding of a maximum of 9 waves.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.amdhsa_kernel in_wgp
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_workgroup_processor_mode 1
.end_amdhsa_kernel
.amdhsa_kernel in_cu
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_workgroup_processor_mode 0
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - {.name: in_wgp, .group_segment_fixed_size: 40000, .max_flat_workgroup_size: 256, .wavefront_size: 32}
  - {.name: in_cu, .group_segment_fixed_size: 40000, .max_flat_workgroup_size: 256, .wavefront_size: 32}
.end_amdgpu_metadata

.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.amdhsa_kernel understated
  .amdhsa_next_free_vgpr 200
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.amdhsa_kernel padded
  .amdhsa_next_free_vgpr 25
  .amdhsa_next_free_sgpr 61
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - {.name: understated, .vgpr_count: 40, .sgpr_count: 16, .max_flat_workgroup_size: 64, .wavefront_size: 64}
  - {.name: padded, .vgpr_count: 4, .sgpr_count: 16, .max_flat_workgroup_size: 64, .wavefront_size: 64}
.end_amdgpu_metadata
