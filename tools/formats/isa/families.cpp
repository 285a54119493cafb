// tests/conformance/isa_test.cpp holds these tables against every opcode of LLVM's disassembler.
#include "formats/isa/families.hpp"

#include <fnmatch.h>

#include <array>
#include <utility>

#include "support/text.hpp"

namespace regbudget::tool::isa {
namespace {

// Each row has patterns, in which * stands for any text. The first row that matches counts.
template <class Meaning>
using Row = std::pair<std::string_view, Meaning>;

constexpr auto shapes = std::to_array<Row<Shape>>({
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

constexpr auto controls = std::to_array<Row<Control>>({
    {"s_cbranch_g_fork s_cbranch_join s_setpc* s_set_pc* s_add_pc*", Control::set_pc},
    {"s_cbranch* s_subvector_loop*", Control::branch},
    {"s_branch", Control::jump},
    {"s_endpgm* s_rfe*", Control::end},
    {"s_getpc* s_get_pc*", Control::get_pc},
    {"s_swappc* s_swap_pc* s_call*", Control::call},
});

constexpr std::string_view indexed = "*_movrel* v_swaprel* s_set_gpr_idx_on";

// For each first word of a mnemonic, its second words without their digits.
constexpr auto stems = std::to_array<Row<std::string_view>>({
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

bool matches_any(std::string_view patterns, std::string_view text) {
  const std::string word{text};
  do {
    if (fnmatch(std::string{take_until(patterns, ' ')}.c_str(), word.c_str(), 0) == 0) return true;
  } while (!patterns.empty());
  return false;
}

template <class Meaning, std::size_t Size>
Meaning look_up(const std::array<Row<Meaning>, Size>& table, std::string_view mnemonic) {
  const auto found = std::ranges::find_if(table, [&](const auto& row) { return matches_any(row.first, mnemonic); });
  return found == table.end() ? Meaning{} : found->second;
}

bool is_known(std::string_view mnemonic) {
  const auto* const row = std::ranges::find(stems, take_until(mnemonic, '_'), &Row<std::string_view>::first);
  std::string stem{take_until(mnemonic, '_')};
  std::erase_if(stem, is_digit);
  return row != stems.end() && matches_any(row->second, stem);
}

}  // namespace

bool accesses_lds(std::string_view opcode) {
  // The others only use its crossbar, or the global data share.
  return consume_folded(opcode, "ds_") &&
         !contains_any(lowered(opcode), {"swizzle", "permute", "nop", "gws", "ordered", "gs_reg", "_load_param"});
}

bool is_mnemonic(std::string_view word) {
  const std::string_view first = word.substr(0, word.find('_'));
  return std::ranges::any_of(stems, [&](const auto& row) {
    return equal_folded(row.first, first) && row.second.empty() == (first.size() == word.size());
  });
}

Family family_of(std::string_view mnemonic) {
  const bool stores = matches_any("*_store* ds_write*", mnemonic) && !contains(mnemonic, "_rtn");
  return {stores ? Shape::no_result : look_up(shapes, mnemonic), look_up(controls, mnemonic), is_known(mnemonic),
          matches_any(indexed, mnemonic)};
}

}  // namespace regbudget::tool::isa
