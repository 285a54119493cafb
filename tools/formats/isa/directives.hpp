// Which directives can be read or passed over, and which only an assembler can carry out.
#pragma once

#include <cstdint>
#include <string>

#include "formats/isa/statements.hpp"

namespace regbudget::tool::isa {

enum class Directive : std::uint8_t {
  // It adds no code but padding, and changes none. What is no directive at all counts as this too.
  inert,
  // It is code if it stands among code.
  data,
  // It defines, repeats, chooses or includes lines.
  expanding,
  unknown
};

Directive directive_of(const Statement& statement);

// The target ID that .amdgcn_target gives, or the metadata that `statement` opens. Otherwise empty.
std::string stated_target(const Statement& statement);

}  // namespace regbudget::tool::isa
