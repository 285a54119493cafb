// A host's function as a request of the JSON protocol describes it, in `values` and `blocks`.
#pragma once

#include <fmt/ranges.h>

#include <regbudget/analysis/ir/program.hpp>
#include <regbudget/hardware/target.hpp>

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
// The same, for a function that must have only registers that `target` has.
FunctionRequest read_function_for(ObjectReader& request, const Target& target);
// It takes the function and the traits out of `asked`.
Program take_program(FunctionRequest& asked);

Register read_first_register(ObjectReader& object);
std::vector<Reserved> read_ranges(ObjectReader& request, std::string_view key);
std::uint32_t read_effort(ObjectReader& request, std::uint32_t effort);

// The one of `choices` that has `text` as its name.
template <class Enum>
Enum parse_name(std::string_view key, std::string_view text, std::initializer_list<Enum> choices) {
  std::vector<std::string_view> names;
  for (const Enum choice : choices) {
    if (text == name(choice)) return choice;
    names.push_back(name(choice));
  }
  refuse("{}: '{}' is none of {} and {}", key, text, fmt::join(std::span{names}.first(names.size() - 1), ", "),
         names.back());
}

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
  each("call", traits.call);
  each("latency", traits.latency);
}

// The operand number of an instruction's first use.
std::uint32_t first_use(const Function& function, InstructionId id);

}  // namespace regbudget::tool
