// Which instructions of a finished function move values out of their registers and back.
#pragma once

#include <bitset>

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

class SpillFinder {
 public:
  explicit SpillFinder(const KernelFacts& kernel);

  void add(const Operation& operation, std::string_view comment, std::uint32_t step);
  // Marks the steps. Some can be told only once the whole function is known.
  void finish(Code& code) const;

 private:
  struct Candidate {
    std::uint32_t step;
    SpillKind kind;
    // It counts only if this register turns out to hold spilled SGPRs, or the descriptor of scratch.
    Register needs = register_count;
  };

  struct Clause {
    Maybe<SpillKind> mark;
    std::uint32_t end = 0;
  };

  KernelFacts kernel_;
  Clause clause_;
  // Code that has these never reaches scratch through a buffer.
  bool has_scratch_instructions_ = false;
  std::vector<Candidate> candidates_;
  std::bitset<register_count + 1> proven_;
};

}  // namespace regbudget::tool::isa
