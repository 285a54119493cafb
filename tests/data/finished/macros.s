// A kernel as people write them. Its peak is v0, the 4 registers of the copy and the 12 sums: 17.
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.set sums, 8
.set count, 12

.macro .copy first
  global_load_dwordx4 v[\first:\first+3], v0, s[0:1]
  global_store_dwordx4 v0, v[\first:\first+3], s[2:3]
.endm

.text
.globl macros
.p2align 8
.type macros,@function
macros:
.set i, sums
.rept count
  v_mov_b32 v[i], 0
  .set i, i+1
.endr
.if count > 100
  v_mov_b32 v0, v99
.else
  .copy 4
.endif
.set i, sums
.rept count
  global_store_dword v0, v[i], s[2:3]
  .set i, i+1
.endr
  .long 0xbf810000 // s_endpgm

.rodata
.p2align 6
.amdhsa_kernel macros
  .amdhsa_next_free_vgpr sums + count
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
