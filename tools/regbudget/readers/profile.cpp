#include "readers/profile.hpp"

#include "readers/json.hpp"

namespace regbudget::tool {
namespace {

constexpr std::uint32_t profile_format = 1;

void require_object(const Json& json) {
  if (!json.is_object()) refuse("expected an object, not {}", json.type_name());
}

FunctionProfile read_function_profile(const Json& json) {
  ObjectReader object{json};
  FunctionProfile counts{object.required<std::uint64_t>("entry_waves"), {}};
  object.visit("blocks", [&](const Json& blocks) {
    require_object(blocks);
    for (const auto& block : blocks.items()) {
      if (!block.value().is_null()) {
        counts.waves[block.key()] =
            at_place(block.key(), [&] { return detail::whole_number(block.value(), UINT64_MAX); });
      }
    }
  });
  object.finish();
  return counts;
}

std::vector<mir::IrBlock> machine_blocks(const mir::Sources& machine, const ControlFlow& flow) {
  std::vector<mir::IrBlock> blocks;
  for (const BlockId block : flow.blocks()) {
    blocks.push_back({machine.blocks[block.index].ir_name, {}});
    for (const Edge& edge : flow.edges_from(block))
      blocks.back().successors.push_back(machine.blocks[edge.to.index].ir_name);
  }
  return blocks;
}

}  // namespace

std::map<std::string, FunctionProfile> read_profile(std::string_view text) {
  const Json json = parse_json(text);
  ObjectReader object{json};
  if (const auto format = object.required<std::uint32_t>("format"); format != profile_format) {
    refuse("this release reads profiles of format {}, not {}", profile_format, format);
  }
  std::map<std::string, FunctionProfile> profiles;
  const bool has_functions = object.visit("functions", [&](const Json& functions) {
    require_object(functions);
    for (const auto& function : functions.items())
      profiles[function.key()] = at_place(function.key(), [&] { return read_function_profile(function.value()); });
  });
  object.finish();
  if (!has_functions) refuse("missing key 'functions'");
  return profiles;
}

MappedProfile map_profile(const FunctionProfile& counts, std::vector<mir::IrBlock> blocks, const mir::Sources& machine,
                          const ControlFlow& flow) {
  if (blocks.empty()) blocks = machine_blocks(machine, flow);
  // An entry without a label has a number that only the machine block spells out.
  if (!blocks.empty() && blocks.front().name.empty() && !machine.blocks.empty())
    blocks.front().name = machine.blocks.front().ir_name;
  std::map<std::string, BlockId> ids;
  for (std::uint32_t i = 0; i < blocks.size(); ++i) {
    if (!blocks[i].name.empty()) ids.try_emplace(blocks[i].name, BlockId{i});
  }
  const auto find = [&](const std::string& name) {
    return ids.contains(name) ? Maybe<BlockId>{ids[name]} : Maybe<BlockId>{};
  };
  std::vector<Edge> edges;
  for (std::uint32_t i = 0; i < blocks.size(); ++i) {
    for (const std::string& successor : blocks[i].successors) {
      if (const Maybe<BlockId> to = find(successor)) edges.push_back({{i}, *to});
    }
  }
  MappedProfile mapped{{*make_control_flow(detail::size_of(blocks), edges), counts.entry_waves},
                       {},
                       std::vector<std::string>(blocks.size())};
  mapped.profile.waves.resize(blocks.size());
  for (const mir::BlockSource& block : machine.blocks) mapped.sources.push_back(find(block.ir_name));
  for (const auto& [written, waves] : counts.waves) {
    std::string_view bare = written;
    if (!consume(bare, "%ir-block.")) consume(bare, "%");
    Maybe<BlockId> id = find(bare.starts_with('"') ? mir::take_ir_name(bare) : std::string{bare});
    if (!id && written == "entry" && !blocks.empty()) id = BlockId{0};
    if (!id) refuse("it has no source block '{}'", written);
    if (mapped.profile.waves[id->index]) refuse("'{}' and '{}' are one block", mapped.names[id->index], written);
    mapped.profile.waves[id->index] = waves;
    mapped.names[id->index] = written;
  }
  return mapped;
}

}  // namespace regbudget::tool
