#include "formats/mir/source_blocks.hpp"

#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool::mir {
namespace {

std::vector<IrBlock> machine_blocks(const Legend& machine, const ControlFlow& flow) {
  std::vector<IrBlock> blocks;
  for (const BlockId block : flow.blocks()) {
    blocks.push_back({machine.blocks[block.index].source_name, {}});
    for (const Edge& edge : flow.edges_from(block))
      blocks.back().successors.push_back(machine.blocks[edge.to.index].source_name);
  }
  return blocks;
}

}  // namespace

MappedProfile map_profile(const FunctionProfile& counts, std::vector<IrBlock> blocks, const Legend& machine,
                          const ControlFlow& flow) {
  if (blocks.empty()) blocks = machine_blocks(machine, flow);
  // An entry without a label has a number that only the machine block spells out.
  if (!blocks.empty() && blocks.front().name.empty() && !machine.blocks.empty())
    blocks.front().name = machine.blocks.front().source_name;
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
  MappedProfile mapped{
      {*make_control_flow(size_of(blocks), edges), counts.entry_waves}, {}, std::vector<std::string>(blocks.size())};
  mapped.profile.waves.resize(blocks.size());
  for (const ListedBlock& block : machine.blocks) mapped.sources.push_back(find(block.source_name));
  for (const auto& [written, waves] : counts.waves) {
    std::string_view bare = written;
    if (!consume(bare, "%ir-block.")) consume(bare, "%");
    Maybe<BlockId> id = find(bare.starts_with('"') ? take_ir_name(bare) : std::string{bare});
    if (!id && written == "entry" && !blocks.empty()) id = BlockId{0};
    if (!id) refuse("it has no source block '{}'", written);
    if (mapped.profile.waves[id->index]) refuse("'{}' and '{}' are one block", mapped.names[id->index], written);
    mapped.profile.waves[id->index] = waves;
    mapped.names[id->index] = written;
  }
  return mapped;
}

}  // namespace regbudget::tool::mir
