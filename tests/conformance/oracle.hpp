// LLVM 22 behind the JSON protocol, and random requests to put to it.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "llvm_backend.hpp"

namespace oracle {

using nlohmann::json;

// Every processor in each of its modes, as the target keys of a request.
std::vector<json> modes();

const backend::Kernel& kernel_for(const json& request);

// The keys of the answer that LLVM has a figure for.
json answer(const json& request);

// `count` requests of each op that has inputs, on `mode`.
std::vector<json> random_requests(const json& mode, unsigned seed, int count);

}  // namespace oracle
