// A write under a narrowed EXEC leaves the old value in the lanes that are off. So those lanes are taken to jump from
// where the mask is narrowed to where it is restored or inverted. Compilers write that jump only around a long body.
#pragma once

#include <utility>

#include "formats/isa/operation.hpp"

namespace regbudget::tool::isa {

struct MaskChange {
  enum class Sort : std::uint8_t {
    other,
    // A vector instruction, which obeys the mask.
    obeys,
    // s_cbranch_execz and s_cbranch_execnz.
    tests,
    saves,
    narrows,
    restores,
    // Restores or narrows, by whether its source is a saved mask.
    sets,
    // Restores, saves, and narrows to the other lanes.
    inverts,
    fills,
  };

  Sort sort = Sort::other;
  // The SGPRs that it takes a mask from and saves one in.
  Register source = register_count;
  Register saved = register_count;
};

MaskChange mask_change(const Operation& operation);

// Finds the jumps of the lanes that are off, from the instructions of a function in order.
class MaskedJumps {
 public:
  // `leaves` is true for an instruction after which control does not go on.
  void add(std::uint32_t step, const MaskChange& change, bool leaves);

  // From just before one step to just before another.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> jumps;

 private:
  struct Level {
    Register saved;
    bool is_narrow;
    // The first step that the lanes skip.
    Maybe<std::uint32_t> skipped{};
  };

  [[nodiscard]] Maybe<std::size_t> level_saved_in(Register number) const;
  void open(Register saved, bool is_narrow);
  void restore(Register source, std::uint32_t step);
  void close_from(std::size_t level, std::uint32_t step);

  std::vector<Level> levels_;
};

}  // namespace regbudget::tool::isa
