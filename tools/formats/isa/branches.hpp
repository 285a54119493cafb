// Where the branches of a finished function go.
#pragma once

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

class Branches {
 public:
  explicit Branches(const KernelFacts& kernel) : can_return_(!kernel.is_started_by_hardware) {}

  // All three take the steps in order.
  void add_label(std::string_view label, std::uint32_t step) { labels_[label].push_back(step); }
  void add_address(std::uint64_t address, std::uint32_t step) { addresses_.emplace_back(address, step); }
  void add(const Operation& operation, const Statement& statement, std::uint32_t step);

  // Sets the targets and the addresses that are taken, and marks each branch that cannot be followed.
  void finish(Code& code) const;

 private:
  // With neither, it is indirect.
  struct Destination {
    std::string_view label{};
    Maybe<std::uint64_t> address{};
    // It may be another function.
    bool may_leave = false;
  };

  // A branch beyond 16 bits adds its distance to what s_getpc gave.
  struct FarJump {
    std::uint32_t step = none;
    Register low = register_count;
    Maybe<std::uint64_t> address{};
    Maybe<Destination> destination{};
    // In a disassembly, the SGPR into which a generator has put the distance.
    Register holder = register_count;
    std::int32_t distance = 0;
    // The distance was negative, and is subtracted without its sign.
    bool is_absolute = false;
    // The distance has been added.
    bool is_formed = false;
  };

  void add_named_distance(const Operation& operation, std::string_view code);
  void add_dumped_distance(const Operation& operation, std::string_view code);
  void add_set_pc(const Operation& operation, const Statement& statement, std::uint32_t step);
  [[nodiscard]] std::uint32_t target_of(const Destination& destination, std::uint32_t step) const;

  bool can_return_;
  FarJump far_;
  std::unordered_map<std::string_view, std::vector<std::uint32_t>> labels_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> addresses_;
  std::vector<std::pair<std::uint32_t, Destination>> branches_;
  // The steps that form an address for a later call.
  std::vector<std::pair<std::uint32_t, Destination>> taken_;
};

}  // namespace regbudget::tool::isa
