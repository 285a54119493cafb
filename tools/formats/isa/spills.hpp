// Which instructions of a finished function move values out of their registers and back.
#pragma once

#include <bitset>
#include <set>

#include "formats/isa/code.hpp"
#include "formats/isa/saves.hpp"

namespace regbudget::tool::isa {

class SpillFinder {
 public:
  explicit SpillFinder(const KernelFacts& kernel);

  void add(const Operation& operation, std::string_view comment, std::uint32_t step);
  // Marks the steps. Some can be told only once the whole function is known, with its calls.
  void finish(Code& code) const;

 private:
  struct Candidate {
    Transfer transfer;
    SpillKind kind;
    // It counts only if this register turns out to hold the descriptor of scratch.
    Register needs = register_count;
  };

  struct Clause {
    Maybe<SpillKind> mark;
    std::uint32_t end = 0;
  };

  void add_lane(const Operation& operation, std::uint32_t step);
  void add_memory(const Operation& operation, std::string_view comment, std::uint32_t step);
  void follow_private_pointers(const Operation& operation, std::uint32_t step);
  void push(std::uint32_t step, SpillKind kind, Register needs = register_count);
  [[nodiscard]] bool counts(const Candidate& candidate) const;

  KernelFacts kernel_;
  Clause clause_;
  // Code that has these never reaches scratch through a buffer.
  bool has_scratch_instructions_ = false;
  bool is_whole_wave_ = false;
  std::vector<Candidate> candidates_;
  std::bitset<register_count + 1> proven_;
  // The lanes that SGPRs are written to, and those that are read.
  std::set<std::uint32_t> written_lanes_;
  std::set<std::uint32_t> read_lanes_;
  // The same without their VGPRs.
  std::bitset<64> written_in_any_;
  std::bitset<64> read_in_any_;
  // The registers that hold a part of a flat pointer into scratch.
  std::bitset<register_count> private_pointers_;
  bool has_private_pointers_ = false;
};

}  // namespace regbudget::tool::isa
