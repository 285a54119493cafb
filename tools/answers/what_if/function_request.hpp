// A host's function as a request of the JSON protocol describes it, in `values` and `blocks`.
#pragma once

#include <regbudget/analysis/ir/program.hpp>

#include "formats/json.hpp"

namespace regbudget::tool {

// An instruction's operands are its `defs`, then its `uses`.
struct FunctionRequest {
  Liveness liveness;
  std::vector<InstructionTraits> traits;
  std::vector<Maybe<double>> frequencies;
  std::vector<Dependence> dependences;
};

FunctionRequest read_function(ObjectReader& request);

// One of `sgpr`, `vgpr` and `agpr`.
RegisterKind parse_bank(std::string_view text);
RegisterKind parse_register_kind(std::string_view text);

// Refuses with the block, the instruction and the value that `error` names.
[[noreturn]] void refuse_in_function(const Error& error);

template <class T>
T require_in_function(Result<T> result) {
  if (!result) refuse_in_function(result.error());
  return *std::move(result);
}

// Calls `use` on each item of the list under `key`, with `noun` and its index in front of whatever that refuses.
template <class Use>
bool each_item(ObjectReader& object, std::string_view key, std::string_view noun, Use use) {
  return object.visit(key, [&](const Json& list) {
    expect_json(list.is_array(), "an array", list);
    for (std::size_t i = 0; i < list.size(); ++i) at_place(fmt::format("{} {}", noun, i), [&] { use(list[i]); });
  });
}

// The same for a list of objects, of which `read` must ask for every key.
template <class Read>
bool each_object(ObjectReader& object, std::string_view key, std::string_view noun, Read read) {
  return each_item(object, key, noun, [&](const Json& item) {
    ObjectReader reader{item};
    read(reader);
    reader.finish();
  });
}

// Calls `each` with the key and a reference for every member of an instruction's traits.
template <class Traits, class Each>
void each_trait(Traits& traits, Each each) {
  each("recomputable", traits.recomputable);
  each("cost", traits.cost);
  each("reads_state", traits.reads_state);
  each("writes_state", traits.writes_state);
  each("attached", traits.attached);
  each("fixed_operands", traits.fixed_operands);
  each("masked_by", traits.masked_by);
  each("reads_own_lane", traits.reads_own_lane);
  each("boundary", traits.boundary);
  each("latency", traits.latency);
}

// The operand number of an instruction's first use.
std::uint32_t first_use(const Function& function, InstructionId id);

}  // namespace regbudget::tool
