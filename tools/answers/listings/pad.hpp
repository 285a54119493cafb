// What does it take to put wait states before every instruction?
#pragma once

#include "answers/listings/mir_input.hpp"

namespace regbudget::tool {

struct PadRequest {
  ListingRequest input;
  WaitStates wait_states;
  bool with_rewrite = false;
};

struct PadAnswer {
  std::uint64_t instructions = 0;
  std::uint64_t code_bytes = 0;
  // The whole file with the padding, if asked for.
  std::string rewritten;
  std::vector<std::string> notes;
};

PadAnswer answer(const PadRequest& request);

}  // namespace regbudget::tool
