// The GPU and mode that a request names.
#pragma once

#include <regbudget/cards.hpp>
#include <regbudget/regbudget.hpp>
#include <string>
#include <string_view>

namespace regbudget::tool {

// Suggests a name for an unknown GPU, if one is near.
Target choose_target(std::string_view id, const Mode& mode);

// What is left empty, 0 or false comes from the file, if there is one, and otherwise from the GPU's defaults.
struct TargetChoice {
  std::string id;
  Maybe<Rules> rules;
  std::uint32_t wave_size = 0;
  bool cu_mode = false;
  std::uint32_t dynamic_vgpr_block = 0;
  bool trap_handler = true;

  // The mode that a file implies, with whatever this overrides.
  [[nodiscard]] Mode mode(Mode implied = {}) const;
  [[nodiscard]] Target target() const { return choose_target(id, mode()); }
  [[nodiscard]] Maybe<ComputeUnits> compute_units() const { return find_card(id).value_or({}).compute_units; }
};

}  // namespace regbudget::tool
