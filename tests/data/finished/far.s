// A loop as Tensile closes it, with a far jump forward and one back. v0, v[4:7] and v1 are live at the load: 6.
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
.globl far
.p2align 8
.type far,@function
far:
  v_mov_b32 v1, 0
again:
same_place:
  global_load_dwordx4 v[4:7], v0, s[0:1]
  s_getpc_b64 s[8:9]
  s_add_i32 s10, onward, 4
  s_add_u32 s8, s8, s10
  s_addc_u32 s9, s9, 0
  s_setpc_b64 s[8:9]
finish:
  global_store_dword v0, v1, s[2:3]
  s_endpgm
onward:
  global_store_dwordx4 v0, v[4:7], s[2:3]
  s_cbranch_scc1 finish
  s_getpc_b64 s[8:9]
  s_add_i32 s10, same_place, 4
  s_abs_i32 s10, s10
  s_sub_u32 s8, s8, s10
  s_subb_u32 s9, s9, 0
  s_setpc_b64 s[8:9]

.rodata
.p2align 6
.amdhsa_kernel far
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
