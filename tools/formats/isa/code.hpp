// The instructions of one finished function in order, before they are cut into blocks.
#pragma once

#include <span>

#include "formats/isa/document.hpp"
#include "formats/isa/exec_mask.hpp"
#include "model/listing.hpp"

namespace regbudget::tool::isa {

struct Step {
  ListedInstruction listed;
  // Its touches run up to those of the next step.
  std::uint32_t first_touch = 0;
  Control control = Control::next;
  // The step that a branch goes to, or none.
  std::uint32_t target = none;
  // The N of the compiler's bb.N that starts here, or none.
  std::uint32_t block_number = none;
  MaskChange mask{};
  // It stands for registers that are filled elsewhere, so one that nothing reads does not count.
  bool writes_on_demand = false;
  // The step whose address this leaves in its result, or none.
  std::uint32_t address_taken = none;
  // Of a call: an index into the targets of `CallSites`, or none if it goes through a pointer.
  std::uint32_t callee = none;
  // It jumps to an address in a register, and that is no return to the function's caller.
  bool is_indirect = false;
  // It enters or leaves a subroutine, which keeps the EXEC mask of its caller.
  bool is_linkage = false;
  // The bits of s_set_vgpr_msb: those that LLVM printed its VGPRs with, and those that it sets.
  std::uint8_t printed_msb = 0;
  Maybe<std::uint8_t> sets_msb{};

  void link_to(std::uint32_t step, Control how) {
    target = step;
    control = how;
    is_indirect = false;
    is_linkage = true;
  }
};

// The compiler says that a variable is in a register before a step.
struct Naming {
  std::uint32_t step;
  Register number;
  std::string_view variable;
};

struct Code {
  // The first and the last stand for the function's entry and end.
  std::vector<Step> steps;
  std::vector<Touch> touches;
  std::vector<Naming> namings;
  // Without its blocks, instructions and values.
  Legend legend;

  [[nodiscard]] std::span<Touch> touches_of(std::uint32_t step) {
    const std::uint32_t end = step + 1 < steps.size() ? steps[step + 1].first_touch : size_of(touches);
    return std::span{touches}.subspan(steps[step].first_touch, end - steps[step].first_touch);
  }
};

// What the metadata says of a function that is a kernel.
struct KernelFacts {
  // The hardware starts it, and fills only its first few registers.
  bool is_started_by_hardware = false;
  // It has scratch, and its GPU reaches that through a buffer.
  Maybe<bool> has_scratch_buffer{};
  Maybe<bool> spills_sgprs{};
};

Code read_code(const FunctionText& text, const Document& document, const KernelFacts& kernel);

}  // namespace regbudget::tool::isa
