// A save puts away what a register held on entry, where that cannot be an argument. Its restore is the last use of that
// register before a return. Compilers set the two at the ends of a function, so the order of the text is enough.
#include "formats/isa/saves.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <set>

namespace regbudget::tool::isa {
namespace {

using RegisterBits = std::bitset<register_count>;

// The calling convention passes arguments in s0 to s29 and in v0 to v31.
bool may_be_argument(Register number) { return number < 30 || (number >= first_vgpr && number < first_vgpr + 32); }

// The vector registers that a step reads, or those that it writes.
RegisterBits vectors_of(std::span<const Touch> touches, std::uint8_t Touch::* access) {
  RegisterBits bits;
  for (const Touch& touch : touches) {
    if (touch.number >= first_vgpr && touch.*access != 0) bits[touch.number] = true;
  }
  return bits;
}

class SaveMarker {
 public:
  SaveMarker(Code& code, const std::vector<Transfer>& transfers) : code_(&code) {
    for (const Transfer& transfer : transfers) transfers_.emplace(transfer.step, transfer);
  }

  void mark() {
    find_saves();
    const RegisterBits restored = mark_restores();
    for (const auto& [step, registers] : saves_) {
      if ((registers & ~restored).none()) code_->steps[step].listed.spill = SpillKind::save;
    }
  }

 private:
  void find_saves() {
    // What holds a value from the entry: any at all, and one that is the caller's own.
    RegisterBits unwritten = ~RegisterBits{};
    RegisterBits callers;
    for (Register number = 0; number < register_count; ++number) callers[number] = !may_be_argument(number);
    for (std::uint32_t step = 0; step < code_->steps.size(); ++step) {
      if (code_->steps[step].writes_on_demand) continue;
      const std::span<const Touch> touches = code_->touches_of(step);
      const bool reads_callers_sgpr = std::ranges::any_of(touches, [&](const Touch& touch) {
        return touch.reads != 0 && touch.number < first_vgpr && callers[touch.number];
      });
      if (const auto found = transfers_.find(step); found != transfers_.end()) {
        const Transfer& transfer = found->second;
        transfer.lane == none ? add_store(step, transfer.is_whole_wave ? unwritten : callers)
                              : mark_lane(transfer, reads_callers_sgpr);
      }
      // The frame pointer goes to its lane through another SGPR.
      const bool is_copy = reads_callers_sgpr && code_->steps[step].listed.opcode == "s_mov_b32";
      for (const Touch& touch : touches) {
        if (touch.writes == 0) continue;
        unwritten[touch.number] = false;
        callers[touch.number] = is_copy;
      }
    }
  }

  void add_store(std::uint32_t step, const RegisterBits& from_entry) {
    const RegisterBits read = vectors_of(code_->touches_of(step), &Touch::reads);
    if (read.none() || (read & ~from_entry).any()) return;
    saves_.emplace_back(step, read);
    saved_ |= read;
  }

  void mark_lane(const Transfer& transfer, bool reads_callers_sgpr) {
    Maybe<SpillKind>& kind = code_->steps[transfer.step].listed.spill;
    if (kind == SpillKind::lane_write && reads_callers_sgpr) {
      kind = SpillKind::save;
      saved_lanes_.insert(transfer.lane);
    } else if (kind == SpillKind::lane_read && saved_lanes_.contains(transfer.lane)) {
      kind = SpillKind::restore;
    }
  }

  RegisterBits mark_restores() {
    RegisterBits restored;
    // The saved registers that nothing touches from here to a return.
    RegisterBits awaited;
    for (std::uint32_t step = size_of(code_->steps); step-- > 0;) {
      if (const Control control = code_->steps[step].control; control != Control::next && control != Control::get_pc)
        awaited = control == Control::set_pc ? saved_ : RegisterBits{};
      const std::span<const Touch> touches = code_->touches_of(step);
      if (const auto found = transfers_.find(step); found != transfers_.end() && found->second.lane == none) {
        if (const RegisterBits written = vectors_of(touches, &Touch::writes);
            written.any() && (written & ~awaited).none()) {
          code_->steps[step].listed.spill = SpillKind::restore;
          restored |= written;
        }
      }
      for (const Touch& touch : touches) awaited[touch.number] = false;
    }
    return restored;
  }

  Code* code_;
  std::map<std::uint32_t, Transfer> transfers_;
  std::vector<std::pair<std::uint32_t, RegisterBits>> saves_;
  RegisterBits saved_;
  std::set<std::uint32_t> saved_lanes_;
};

}  // namespace

void mark_saves(Code& code, const std::vector<Transfer>& transfers) {
  if (!transfers.empty()) SaveMarker{code, transfers}.mark();
}

}  // namespace regbudget::tool::isa
