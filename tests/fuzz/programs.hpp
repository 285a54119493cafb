// A fuzzer's bytes as a program to allocate. The checker must accept the code, and a wave must run it rightly.
#pragma once

#include <regbudget/analysis/allocate.hpp>
#include <regbudget/analysis/check_allocation.hpp>
#include <string>

#include "library/analysis/wave.hpp"
#include "library/analysis/wild_program.hpp"

namespace fuzz {

struct Allocated {
  regbudget::Target target;
  regbudget::Budget budget;
  support::StructuredProgram made;
  regbudget::Result<regbudget::MachineCode> code = regbudget::Error{};

  // A wild program has a tiny budget, and may not fit it.
  Allocated(support::Random& random, const char* gpu, bool is_wild)
      : target(*regbudget::find_target(gpu)),
        budget(regbudget::budget(target, regbudget::Waves{random.pick({1U, 4U, 8U, 8U})})),
        made(is_wild ? support::WildMaker{random, target}.finish()
                     : support::ProgramMaker{random, target, random.pick({6U, 20U, 60U})}.finish()) {
    if (random.chance(50)) budget.sgprs = regbudget::Sgprs{is_wild ? 12U : 44U};
    if (random.chance(50)) budget.total_vgprs = regbudget::TotalVgprs{is_wild ? 12U : 40U};
    code = allocate(target, budget, made.program, {made.reserved, made.clobbered, true, random.pick({1U, 12U})});
  }

  [[nodiscard]] regbudget::Maybe<regbudget::CodeFault> check(const regbudget::MachineCode& given) const {
    return check_allocation(target, budget, made.program, given, {made.reserved, made.clobbered});
  }

  // Empty if all is well.
  [[nodiscard]] std::string fault() const {
    if (!code || !code->fits) return {};
    if (const auto found = check(*code)) return std::string{name(found->code)};
    return made.control.empty() ? "" : support::wave::first_difference(target, made, *code, 1);
  }
};

inline std::string program_fault(std::string_view bytes) {
  support::Random random{bytes};
  const char* const gpu = random.pick({"gfx803", "gfx900", "gfx908", "gfx942", "gfx1100"});
  const bool is_wild = random.chance(80);
  return Allocated{random, gpu, is_wild}.fault();
}

}  // namespace fuzz
