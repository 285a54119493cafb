// What each opcode reads and writes, against LLVM's descriptions of its instructions.
#include <regex>
#include <set>

#include "formats/isa/operation.hpp"
#include "support/shell.hpp"
#include "support/test.hpp"
#include "support/text.hpp"

namespace {

namespace isa = regbudget::tool::isa;
namespace text = regbudget::tool;

struct Registers {
  std::set<isa::Register> reads;
  std::set<isa::Register> writes;

  friend bool operator==(const Registers&, const Registers&) = default;
};

// LLVM names a tuple VGPR4_VGPR5, and a half VGPR4_LO16.
std::set<isa::Register> in_llvms_list(std::string_view list) {
  std::set<isa::Register> found;
  while (!list.empty()) {
    for (const isa::Register number : isa::llvm_registers("$" + text::lowered(text::take_until(list, '_'))))
      found.insert(number);
  }
  return found;
}

// As LLVM sees it, a result of which a half is kept is read, unless the operand names that half.
Registers by_our_table(std::string_view code, const isa::Operation& operation) {
  Registers ours;
  for (const isa::Touch& touch : operation.touches) {
    const bool keeps_half = touch.writes != 0 && touch.writes != isa::both_halves &&
                            !text::contains_any(text::before_any(code, ","), {".l", ".h"});
    if (touch.reads != 0 || keeps_half) ours.reads.insert(touch.number);
    if (touch.writes != 0) ours.writes.insert(touch.number);
  }
  return ours;
}

enum class Difference : std::uint8_t { reads_of_results, any_reads, any };

struct Exception {
  std::regex pattern;
  Difference allowed;
  std::string_view reason;
};

const std::vector<Exception>& exceptions() {
  static const std::vector<Exception> all{
      {std::regex{"_dpp |dpp8"}, Difference::reads_of_results,
       "LLVM ties every DPP result, also where each lane is written"},
      {std::regex{"d16|^s_bitset|^s_cmov|UNUSED_PRESERVE|^v_pk_fmac|pkaccum|^v_interp_p2_f32_e64|sr_pk_fp4"},
       Difference::reads_of_results, "the result keeps old bits, which the assembler's description leaves out"},
      {std::regex{"^exp(ort)? "}, Difference::any_reads, "the encoding has registers for the channels that are off"},
      {std::regex{"^v_movrels?d.*(dpp|sdwa)"}, Difference::any,
       "M0 chooses the result, so the function is marked as approximate"},
      {std::regex{"TH_ATOMIC_CASCADE"}, Difference::any,
       "LLVM prints this hint alike whether or not the atomic returns"},
      {std::regex{"^image_atomic"}, Difference::any, "LLVM gives an atomic a result even if it returns nothing"},
      {std::regex{"^image_(bvh8|bvh_dual)"}, Difference::any, "these also update the ray in place"}};
  return all;
}

bool is_excused(Difference allowed, Registers ours, Registers llvms) {
  if (allowed == Difference::any) return true;
  for (Registers* side : {&ours, &llvms}) side->reads.insert(side->writes.begin(), side->writes.end());
  return allowed == Difference::any_reads ? ours.writes == llvms.writes : ours == llvms;
}

}  // namespace

TEST_CASE("reads and writes equal LLVM's for every opcode") {
  const std::array<std::string, 9> sampled{"gfx900",  "gfx908",  "gfx90a",  "gfx942", "gfx950",
                                           "gfx1030", "gfx1100", "gfx1201", "gfx1250"};
  std::map<std::string_view, int> excused;
  int samples = 0;
  for (const std::string& gpu : sampled) {
    const std::string all = support::read_file(std::filesystem::path{REGBUDGET_CORPUS_DIR} / "isa" / (gpu + ".tsv"));
    std::set<std::string> mnemonics;
    isa::Operation operation;
    for (std::string_view rest = all; !rest.empty(); ++samples) {
      std::string_view line = text::take_line(rest);
      const std::string code{text::take_until(line, '\t')};
      const Registers llvms{in_llvms_list(text::take_until(line, '\t')), in_llvms_list(line)};
      isa::parse_operation(code, {}, 1, operation);
      mnemonics.insert(operation.mnemonic);
      if (!operation.family.is_known) FAIL_CHECK(gpu << " unknown: " << code);
      const Registers ours = by_our_table(code, operation);
      if (ours == llvms) continue;
      const auto exception = std::ranges::find_if(exceptions(), [&](const Exception& one) {
        return std::regex_search(code, one.pattern) && is_excused(one.allowed, ours, llvms);
      });
      if (exception == exceptions().end()) {
        FAIL_CHECK(gpu << ": " << code);
      } else {
        ++excused[exception->reason];
      }
    }
    CHECK(mnemonics.size() > 1000);
  }
  for (const auto& [reason, count] : excused) WARN(count << " of " << samples << " samples differ: " << reason);
  CHECK(excused.size() == exceptions().size());
}
