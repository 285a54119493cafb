// s_set_vgpr_msb makes the second v1 into v257, so that v1, v257 and v2 are live at the first sum: 3.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
.text
.globl upper
.p2align 8
.type upper,@function
upper:
  v_mov_b32 v1, 1
  s_set_vgpr_msb 0x40
  v_mov_b32 v1, 2
  s_set_vgpr_msb 0
  v_mov_b32 v2, 3
  v_add_f32 v2, v1, v2
  s_set_vgpr_msb 1
  v_add_f32 v2, v1, v2
  s_set_vgpr_msb 0
  ds_store_b32 v2, v2
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel upper
  .amdhsa_next_free_vgpr 258
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
