#include "answers/what_if/allocation_ops.hpp"

#include <regbudget/analysis/allocate.hpp>
#include <regbudget/analysis/check_allocation.hpp>

#include "answers/what_if/function_request.hpp"
#include "answers/what_if/protocol.hpp"

namespace regbudget::tool {
namespace {

struct AllocationRequest {
  explicit AllocationRequest(ObjectReader& request) : within(read_allowance(request)) {
    FunctionRequest asked = read_function_for(request, within.target);
    program = take_program(asked);
    reserved = read_ranges(request, "reserved");
    clobbered = read_ranges(request, "clobbered");
    request.optional("allows_scratch", allows_scratch);
    effort = read_effort(request, AllocateOptions{}.effort);
  }

  [[nodiscard]] AllocateOptions options() const { return {reserved, clobbered, allows_scratch, effort}; }

  Allowance within;
  Program program;
  std::vector<Reserved> reserved;
  std::vector<Reserved> clobbered;
  bool allows_scratch = true;
  std::uint32_t effort = 0;
};

MachinePlace read_machine_place(const Json& given) {
  using enum PlaceKind;
  ObjectReader object{given};
  MachinePlace place{parse_name("kind", object.required<std::string>("kind"), {sgpr, vgpr, agpr, scratch, lane}),
                     object.required<std::uint32_t>("first")};
  if (place.kind == lane) place.lane = object.required<std::uint32_t>("lane");
  object.finish();
  return place;
}

MachinePlace read_machine_place(ObjectReader& object, std::string_view key) {
  MachinePlace place;
  if (!object.visit(key, [&](const Json& given) { place = read_machine_place(given); }))
    refuse("missing key '{}'", key);
  return place;
}

MachineStep read_machine_step(ObjectReader& object) {
  MachineStep step;
  std::vector<MachinePlace> places;
  const auto add_place = [&](const Json& given) { places.push_back(read_machine_place(given)); };
  const auto read_move = [&](const Json& given) {
    ObjectReader ends{given};
    step = {.kind = StepKind::move, .from = read_machine_place(ends, "from"), .to = read_machine_place(ends, "to")};
    ends.finish();
  };
  if (object.visit("move", read_move)) return step;
  if (each_item(object, "swap", "item", add_place)) {
    if (places.size() != 2) refuse("swap: expected two places");
    return {.kind = StepKind::swap, .from = places[0], .to = places[1]};
  }
  step.origin = {object.required<std::uint32_t>("origin")};
  each_item(object, "defs", "item", add_place);
  each_item(object, "uses", "item", add_place);
  step.operands = std::move(places);
  return step;
}

// It may be a whole answer of `allocate`, so other keys are no error.
MachineCode read_machine_code(const Json& given) {
  MachineCode code;
  ObjectReader object{given};
  each_object(object, "arguments", "item", [&](ObjectReader& argument) {
    code.arguments.push_back({{argument.required<std::uint32_t>("value")}, read_machine_place(argument, "place")});
  });
  const auto read_block = [&](ObjectReader& described) {
    MachineBlock& block = code.blocks.emplace_back();
    each_item(described, "successors", "item",
              [&](const Json& to) { read_json(to, block.successors.emplace_back().index); });
    each_object(described, "instructions", "item",
                [&](ObjectReader& step) { block.steps.push_back(read_machine_step(step)); });
  };
  if (!each_object(object, "blocks", "block", read_block)) refuse("missing key 'blocks'");
  return code;
}

}  // namespace

AllocateAnswer answer_allocate(ObjectReader& request) {
  const AllocationRequest asked{request};
  // A mistyped key should not have to wait for the search.
  request.finish();
  return {asked.program,
          require_in_function(allocate(asked.within.target, asked.within.budget, asked.program, asked.options()))};
}

CodeFaultAnswer answer_check_allocation(ObjectReader& request) {
  const AllocationRequest asked{request};
  MachineCode code;
  if (!request.visit("code", [&](const Json& given) { code = read_machine_code(given); })) refuse("missing key 'code'");
  return {check_allocation(asked.within.target, asked.within.budget, asked.program, code, asked.options())};
}

}  // namespace regbudget::tool
