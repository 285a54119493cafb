// The JSON protocol.
#pragma once

#include "render/json.hpp"

namespace regbudget::tool {

// The answer to one request of `regbudget query`.
Json answer(const Json& request);

Json occupancy_answer(const Target& target, const Usage& usage, bool with_residency);
Json budget_answer(const Target& target, const Attributes& attributes);

}  // namespace regbudget::tool
