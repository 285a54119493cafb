// tests/conformance/isa_test.cpp holds these tables against every opcode of LLVM's disassembler.
#include "formats/opcodes.hpp"

#include <fnmatch.h>

#include <array>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// A row has patterns in lower case, in which * stands for any text, and ! marks an exception.
template <class Meaning>
using OpcodeRow = std::pair<std::string_view, Meaning>;

// In this table and the next two, the first row that matches counts.
constexpr auto shapes = std::to_array<OpcodeRow<Shape>>({
    {"*_store* ds_write* !*_rtn*", Shape::no_result},
    {"ds_bvh_stack*", Shape::stack},
    {"*_d16_hi *_d16_hi_x *_d16_hi_format_x *_d16_hi_[bui]* v_*_mixhi_*", Shape::high_half},
    {"*_d16 *_d16_x *_d16_format_x *_d16_[bui]* v_*_mixlo_*", Shape::low_half},
    {"ds_atomic_*_rtn* v_cvt_sr_pk_*", Shape::result},
    {"flat_atomic_* global_atomic_*", Shape::atomic},
    {"*_atomic_*", Shape::atomic_in_place},
    {"ds_*_rtn* ds_read* ds_*load* ds_*permute* ds_swizzle* ds_append ds_consume ds_ordered_count", Shape::result},
    {"ds_* exp export tensor_* *_lds_* *prefetch* v_mfma_ld_scale* v_*_ld_scale* v_movreld* v_movrelsd*",
     Shape::no_result},
    {"s_cmp* s_bitcmp* s_cbranch* s_setpc* s_set_pc* s_add_pc* s_rfe* s_setvskip s_set_gpr_idx* s_waitcnt* s_barrier_* "
     "s_dcache* s_atc_probe* s_alloc_vgpr s_movreld* s_subvector* s_sleep_var s_wakeup*",
     Shape::no_result},
    {"v_cmp*", Shape::compare},
    {"v_*_co_* v_addc_* v_subb*", Shape::carry},
    {"v_div_scale* v_mad_[ui]64_*", Shape::two_results},
    {"v_swap* v_permlane*_swap*", Shape::swap},
    {"*_fmac_* *_mac_* v_*dot[248]c_* v_*dot2acc* v_smfmac* v_swmmac* v_writelane* v_permlane16* v_permlanex16* "
     "s_addk* s_mulk* s_cmov* s_bitset* v_cvt_pkaccum* v_cvt_pk_[bf][fp]8_f32* v_cvt_sr_* "
     "v_cvt_scalef32_f16_[bf][fp]8* v_cvt_scalef32_pk_[bf][fp][48]_* v_cvt_scalef32_sr_[bf][fp]8_* "
     "v_cvt_scalef32_sr_pk_fp4_* v_interp_p2_f32*",
     Shape::accumulator},
});

constexpr auto controls = std::to_array<OpcodeRow<Control>>({
    {"s_cbranch_g_fork s_cbranch_join s_setpc* s_set_pc* s_add_pc*", Control::set_pc},
    {"s_cbranch* s_subvector_loop*", Control::branch},
    {"s_branch* si_br_undef", Control::jump},
    {"s_endpgm* s_rfe* si_return* si_whole_wave_func_return si_tcreturn* si_cs_chain_tc*", Control::end},
    {"s_getpc* s_get_pc*", Control::get_pc},
    {"s_swappc* s_swap_pc* s_call* si_call*", Control::call},
});

constexpr auto works = std::to_array<OpcodeRow<Work>>({
    {"v_mfma* v_smfmac* v_wmma* v_swmmac*", Work::matrix},
    // The two halves of a dual instruction share one purpose, and the one that can hold an addend says the most.
    {"v_fma* v_ma[cd]* v_dot* v_dual_* v_pk_fma* v_pk_ma[cd]*", Work::multiply_add},
    {"v_add* v_sub* v_mul* v_min* v_max* v_pk_add* v_pk_sub* v_pk_mul* v_pk_min* v_pk_max*", Work::fold},
    {"v_mov_* v_pk_mov_* v_accvgpr_* v_cndmask* copy phi reg_sequence insert_subreg", Work::copy},
    {"s_load* s_buffer_load*", Work::load},
    {"* !global_* !flat_* !scratch_* !buffer_* !tbuffer_* !image_* !ds_* !cluster_*", Work::other},
    {"ds_swizzle*", Work::other},
    {"*_load* *_read* *_sample* *_gather* *_prefetch*", Work::load},
    {"*", Work::store},
});

// Every row that matches counts.
constexpr auto facts = std::to_array<OpcodeRow<Fact>>({
    {"dbg_*", Fact::debug},
    // LLVM has these only before it leaves SSA form.
    {"phi reg_sequence insert_subreg extract_subreg subreg_to_reg si_if si_else si_loop si_end_cf", Fact::ssa_only},
    {"*_term *_terminator si_if si_else* si_loop* si_waterfall_loop* si_non_uniform_brcond* si_demote*",
     Fact::pseudo_terminator},
    {"si_tcreturn* si_cs_chain_tc*", Fact::tail_call},
    // It may have rules for its registers that no table here has.
    {"si_* !si_pc_add_rel_offset* !si_masked_unreachable", Fact::unmodelled},
    {"si_spill*", Fact::spill},
    {"inlineasm*", Fact::inline_asm},
    // It neither writes SCC or VCC, nor looks at another lane, nor leaves part of its result as it was.
    {"copy s_mov_b32 s_mov_b64 s_mov_b64_imm_pseudo s_movk_i32 s_brev_b32 s_mul_i32 v_mov_b32 v_mov_b64 "
     "v_mov_b64_pseudo "
     "av_mov_b32_imm_pseudo av_mov_b64_imm_pseudo v_accvgpr_write_b32 v_add_u32 v_sub_u32 v_and_b32 v_or_b32 v_xor_b32 "
     "v_lshlrev_b32 v_lshrrev_b32 v_ashrrev_i32 v_bfe_u32 v_lshl_add_u32 v_lshl_add_u64 v_lshl_or_b32",
     Fact::pure},
    // The same, but it reads MODE, and may raise an exception.
    {"v_cvt_f32_i32 v_cvt_f32_u32 v_cvt_f64_i32 v_cvt_i32_f32 v_cvt_u32_f32 v_cvt_i32_f64", Fact::conversion},
    {"s_load_dword*_imm*", Fact::scalar_load},
    // These need not name the state that they write.
    {"*saveexec* *wrexec* v_cmpx*", Fact::writes_exec},
    {"s_denorm_mode s_round_mode", Fact::writes_mode},
    {"*gpr_idx* s_setreg*", Fact::writes_any_state},
    // It chooses registers that no operand names.
    {"*_movrel* v_swaprel* s_set_gpr_idx_on *_indirect*", Fact::indexed},
    // Each lane reads only its own. S_NOP and S_ENDPGM stand for any use in hand-written tests.
    {"v_* global_* flat_* buffer_* tbuffer_* scratch_* ds_* reg_sequence s_nop s_endpgm* !*lane* !*dpp* !*mfma* "
     "!*wmma* "
     "!*interp* !*inactive* !*permute* !*swizzle* !*_tr* !*gws* !*ordered* !*_bvh* !*v_s_* !*indirect* !*movrel* "
     "!v_cvt_scale_pk*",
     Fact::own_lane},
    // MIR ties these results too, beside those whose shape reads them. And it does not tie the next ones.
    {"v_*_dpp* v_*twoaddr* *_d16* v_*_mixlo* v_*_mixhi*", Fact::tied},
    {"v_cmp* *_d16*_t16* v_*_mix*_t16* *_d16*format* *format*_d16* s_cmov* v_cvt_* v_interp*", Fact::untied},
    // LLVM defines these with all of VCC, if they have it at all.
    {"v_* s_cbranch* si_* !si_call* !si_tcreturn* !si_cs_chain_tc*", Fact::uses_vcc},
    // It, or what feeds it, runs in whole quads or waves, so lanes that seem to be off hold values.
    {"*wwm* *wqm* *whole_wave* *set_inactive* image_sample* image_gather*", Fact::inactive_lanes},
    // LLVM's pass for those modes, which runs with the scheduler, replaces the first and surrounds the next with the
    // last.
    {"wqm soft_wqm strict_wwm strict_wqm si_ps_live si_live_mask si_init_exec* si_init_whole_wave si_kill_i1* "
     "si_kill_f32* si_demote*",
     Fact::awaits_mode_pass},
    {"v_set_inactive* lds_param_load lds_direct_load ds_param_load ds_direct_load", Fact::needs_helper_lanes},
    {"image_sample* image_gather4* image_get_lod* !*_l_* !*_lz_* !*_d_* !*_cd_* !*gather4h*", Fact::takes_derivatives},
    {"enter_strict_* s_wqm_*", Fact::enters_wider_mode},
    // The exceptions only use its crossbar, or the global data share.
    {"ds_* !*swizzle* !*permute* !*nop* !*gws* !*ordered* !*gs_reg* !*_load_param*", Fact::accesses_lds},
    // A store has its data before its address.
    {"buffer_* tbuffer_* image_*", Fact::data_first},
    {"scratch_*", Fact::scratch},
    {"v_dual_*", Fact::dual},
    // The position of an operand does not tell which bits of s_set_vgpr_msb it takes.
    {"v_dual_* *fmamk* *_swap* *_scale* *addtid* *_to_lds* *_from_lds* image_*", Fact::irregular_msb},
    // With it the author of a kernel asks for an order.
    {"sched_barrier sched_group_barrier iglp_opt", Fact::orders_region},
});

// For each first word of a mnemonic, its second words without their digits.
constexpr auto stems = std::to_array<OpcodeRow<std::string_view>>({
    {"v",
     "accvgpr add addc alignb* and ashr* bcnt bf[eim] bfrev bitop ceil clrexcp cl[sz] cmp* cndmask cos ctz cube* cvt "
     "div "
     "dot* dual exp ffb[hl] floor fma* fract frexp illegal interp ldexp lerp log lsh[lr]* mac mad* max* mbcnt med mfma "
     "min* mov movrel* mqsad msad mul mullit nop not or pack perm permlane* pipeflush pk prng qsad rcp read*lane rndne "
     "rsq s sad sat screen sin smfmac sqrt sub* swap* swmmac tanh trig trunc wmma writelane xad xnor xor"},
    {"s",
     "abs* add add[ck] alloc and andn ashr atc atomic barrier bcnt bf[em] bit* branch brev buffer call cbranch ceil "
     "clause cl[sz] cmov* cmp* code cselect ctz cvt dcache delay denorm endpgm ff flbit floor fma* get* gl icache inst "
     "load lsh[lr] max* mem*time min* monitor mov movk movrel* mul* nand nop nor not or orn pack *perflevel prefetch "
     "quadmask rfe rndne round scratch sendmsg* set* sext sleep store sub* swap* trap trunc ttracedata version wait* "
     "wakeup wqm xnor xor"},
    {"ds",
     "add and append atomic bpermute bvh cmpst* cond* consume dec direct gws inc load max min mskor nop or ordered "
     "param "
     "permute pk read* rsub store* sub swizzle wrap write* wrxchg* xor"},
    {"buffer", "atomic gl inv* load store wb*"},
    {"global", "atomic inv load prefetch store wb*"},
    {"flat", "atomic load prefetch store"},
    {"scratch", "load store"},
    {"tbuffer", "load store"},
    {"image", "atomic bvh gather* get load msaa sample store"},
    {"lds", "direct param"},
    {"cluster", "load"},
    {"tensor", "load save stop store"},
    {"exp", ""},
    {"export", ""},
});

class Patterns {
 public:
  explicit Patterns(std::string_view row) {
    do {
      std::string_view text = take_until(row, ' ');
      std::vector<Pattern>& list = consume(text, "!") ? exceptions_ : patterns_;
      list.push_back({std::string{text}, before_any(text.substr(text.starts_with('*') ? 1 : 0), "*[")});
    } while (!row.empty());
  }

  [[nodiscard]] bool match(const std::string& word) const {
    const auto matches = [&](const Pattern& pattern) {
      // Most fail at their first letters, which is far quicker to see than to call fnmatch.
      const bool may_match =
          pattern.text.starts_with('*') ? contains(word, pattern.letters) : word.starts_with(pattern.letters);
      return may_match && fnmatch(pattern.text.c_str(), word.c_str(), 0) == 0;
    };
    return std::ranges::any_of(patterns_, matches) && std::ranges::none_of(exceptions_, matches);
  }

 private:
  struct Pattern {
    std::string text;
    std::string_view letters;
  };

  std::vector<Pattern> patterns_;
  std::vector<Pattern> exceptions_;
};

// The rows of `Table`, with their patterns taken apart once.
template <const auto& Table>
const auto& prepared() {
  static const std::vector<std::pair<Patterns, decltype(Table[0].second)>> rows(Table.begin(), Table.end());
  return rows;
}

template <const auto& Table>
auto look_up(const std::string& name) {
  const auto found = std::ranges::find_if(prepared<Table>(), [&](const auto& row) { return row.first.match(name); });
  return found == prepared<Table>().end() ? decltype(Table[0].second){} : found->second;
}

bool is_known(std::string_view mnemonic) {
  const std::string_view first = take_until(mnemonic, '_');
  std::string stem{take_until(mnemonic, '_')};
  std::erase_if(stem, is_digit);
  static const std::vector<std::pair<std::string_view, Patterns>> known(stems.begin(), stems.end());
  const auto row = std::ranges::find(known, first, [](const auto& one) { return one.first; });
  return row != known.end() && row->second.match(stem);
}

Family work_out_family(std::string_view opcode) {
  std::string name = lowered(opcode);
  // The encoding changes nothing that is said here.
  if (name.ends_with("_e32") || name.ends_with("_e64")) name.resize(name.size() - 4);
  Family family{look_up<shapes>(name), look_up<controls>(name), look_up<works>(name), is_known(name)};
  for (const auto& [patterns, fact] : prepared<facts>()) {
    if (patterns.match(name)) family.facts |= 1U << static_cast<unsigned>(fact);
  }
  return family;
}

struct AnyTextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

}  // namespace

bool is_mnemonic(std::string_view word) {
  const std::string_view first = word.substr(0, word.find('_'));
  return std::ranges::any_of(stems, [&](const auto& row) {
    return equal_folded(row.first, first) && row.second.empty() == (first.size() == word.size());
  });
}

// A file has few distinct opcodes, and matching one against the tables takes far longer than the rest of its line.
Family family_of(std::string_view opcode) {
  thread_local std::unordered_map<std::string, Family, AnyTextHash, std::equal_to<>> known;
  if (const auto found = known.find(opcode); found != known.end()) return found->second;
  const Family family = work_out_family(opcode);
  if (known.size() < 4096 && opcode.size() < 64) known.emplace(opcode, family);
  return family;
}

}  // namespace regbudget::tool
