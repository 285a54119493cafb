// One function for each rule of liveness in finished code. Each comment gives the live VGPRs, worked by hand.
.set tile, 4
width = 2 * (tile - 3)

reuse:
  v_mov_b32 v1, 0                                  ; 2
  ds_read_b64 v[tile:tile+width-1], v0             ; 4
  v_fmac_f32 v1, v4, v5                            ; 4
  v_mov_b32 v4, 1.0                                ; 3
  ds_write2_b32 v0, v1, v4 offset1:1               ; 3
  s_endpgm                                         ; 0

// The lanes that are off keep the first v1, so it lives until the second is written.
masked:
  v_mov_b32 v1, 0                                  ; 2
  v_cmp_gt_u32 vcc, 8, v0                          ; 2
  s_and_saveexec_b64 s[2:3], vcc                   ; 2
  v_mov_b32 v1, 1                                  ; 2
  s_or_b64 exec, exec, s[2:3]                      ; 2
  ds_write_b32 v0, v1                              ; 2
  s_endpgm                                         ; 0

unmasked:
  v_mov_b32 v1, 0                                  ; 2
  v_cmp_gt_u32 vcc, 8, v0                          ; 1
  v_mov_b32 v1, 1                                  ; 2
  ds_write_b32 v0, v1                              ; 2
  s_endpgm                                         ; 0

// Two halves replace all of the first v1, and one half does not.
halves:
  v_mov_b32 v1, 0                                  ; 2
  s_nop 0                                          ; 1
  ds_read_u16_d16 v1, v0                           ; 2
  ds_read_u16_d16_hi v1, v0                        ; 2
  v_mov_b32 v2, v1                                 ; 2
  ds_read_u16_d16 v2, v0                           ; 2
  ds_write_b32 v0, v2                              ; 2
  s_endpgm                                         ; 0

// Without the comment, the dead v1 would seem to reach the store.
undefined:
  v_mov_b32 v1, 0                                  ; 2
  s_nop 0                                          ; 1
                                                   ; implicit-def: $vgpr1
  s_cbranch_scc1 skip                              ; 2
  v_mov_b32 v1, 1                                  ; 2
skip:
  ds_write_b32 v0, v1                              ; 2
  s_endpgm                                         ; 0

atomics:
  global_atomic_add v[0:1], v2, off                ; 3
  global_atomic_add v3, v[0:1], v2, off glc        ; 3
  buffer_atomic_add v3, off, s[0:3], 0 glc         ; 1
  s_endpgm                                         ; 0

dual:
  v_dual_mov_b32 v0, v1 :: v_dual_fmac_f32 v3, v0, v2  ; 4
  ds_write_b32 v0, v3                              ; 2
  s_endpgm                                         ; 0

far:
  v_mov_b32 v1, 0                                  ; 2
  s_getpc_b64 s[4:5]                               ; 2
.Lafter:
  s_add_u32 s4, s4, (.Lfar-.Lafter)&4294967295     ; 2
  s_addc_u32 s5, s5, (.Lfar-.Lafter)>>32           ; 2
  s_setpc_b64 s[4:5]                               ; 2
.Lfar:
  ds_write_b32 v0, v1                              ; 2
  s_endpgm                                         ; 0

generated:
  v_mov_b32 v1, 0                                  ; 2
  s_getpc_b64 s[4:5]                               ; 2
  s_add_i32 s6, label_End, 0x4                     ; 2
  s_add_u32 s4, s4, s6                             ; 2
  s_addc_u32 s5, s5, 0                             ; 2
  s_setpc_b64 s[4:5]                               ; 2
label_End:
  ds_write_b32 v0, v1                              ; 2
  s_endpgm                                         ; 0

numbered:
  v_mov_b32 v1, 0                                  ; 2
1:
  ds_write_b32 v0, v1                              ; 2
  s_cbranch_scc0 1f                                ; 2
  s_branch 1b                                      ; 2
1:
  s_endpgm                                         ; 0

// v0 is the result, and v2 lives through the call.
calling:
  v_mov_b32 v2, 0                                  ; 1
  s_swappc_b64 s[30:31], s[4:5]                    ; 1
  ds_write_b32 v0, v2                              ; 2
  s_endpgm                                         ; 0
