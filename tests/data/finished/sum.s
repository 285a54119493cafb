// Written by hand, in the compiler's layout. v2 and v3 are held across the loop and not used in it.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.file	0 "/nowhere" "sum.hip"
	.file	1 "/nowhere" "twice.h"
	.type	sum,@function
sum:
; %bb.0:
	.loc	0 2 1
	global_load_dwordx2 v[2:3], v0, s[0:1]
	;DEBUG_VALUE: sum:bias <- $vgpr2_vgpr3
	v_mov_b32_e32 v1, 0
	scratch_store_dword off, v0, off ; 4-byte Folded Spill
	v_writelane_b32 v6, s0, 0
.LBB0_1:
	.loc	0 0 0
	scratch_load_dword v4, off, off ; 4-byte Folded Reload
	.loc	1 1 1 ; twice.h:1:1 @[ sum.hip:4:3 ]
	v_add_f32_e32 v5, v4, v4
	v_fmac_f32_e32 v1, v4, v5
	v_accvgpr_write_b32 a0, v1
	.loc	0 3 1
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	.loc	0 5 1
	v_readlane_b32 s0, v6, 0
	v_readlane_b32 s2, v1, 3
	v_accvgpr_read_b32 v1, a0
	scratch_load_dword v4, v1, off
	global_store_dwordx2 v4, v[2:3], s[0:1]
	s_endpgm
	.section	.rodata,"a",@progbits
	.amdhsa_kernel sum
		.amdhsa_next_free_vgpr 72
		.amdhsa_next_free_sgpr 10
		.amdhsa_accum_offset 68
		.amdhsa_private_segment_fixed_size 8
	.end_amdhsa_kernel
