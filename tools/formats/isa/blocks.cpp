#include "formats/isa/blocks.hpp"

#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

enum class Cut : std::uint8_t { none, piece, block };

std::vector<Cut> find_cuts(const Code& code, const MaskedJumps& masked) {
  std::vector<Cut> cuts(code.steps.size() + 1, Cut::none);
  for (const auto& [from, to] : masked.jumps) cuts[from] = cuts[to] = Cut::piece;
  for (std::uint32_t i = 0; i < code.steps.size(); ++i) {
    const Step& step = code.steps[i];
    if (step.block_number != none) cuts[i] = Cut::block;
    if (step.target != none) cuts[step.target] = Cut::block;
    if (step.control == Control::branch || !falls_through(step.control)) cuts[i + 1] = Cut::block;
  }
  // What stands for the entry and the end belongs to the blocks beside it.
  cuts[0] = Cut::block;
  for (const std::size_t step : {std::size_t{1}, code.steps.size() - 1}) cuts[step] = std::min(cuts[step], Cut::piece);
  return cuts;
}

}  // namespace

Blocks find_blocks(const Code& code) {
  const std::uint32_t count = size_of(code.steps);
  MaskedJumps masked;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Step& step = code.steps[i];
    masked.add(i, step.mask, !falls_through(step.control) && !step.is_linkage);
  }
  const std::vector<Cut> cuts = find_cuts(code, masked);
  const bool is_numbered = std::ranges::any_of(code.steps, [](const Step& step) { return step.block_number != none; });

  Blocks blocks;
  std::vector<BlockId> homes(count);
  std::uint32_t number = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (code.steps[i].block_number != none) number = code.steps[i].block_number;
    if (!is_numbered && i > 0 && cuts[i] == Cut::block) ++number;
    if (cuts[i] != Cut::none) {
      blocks.starts.push_back(i);
      blocks.listed.push_back({number, ""});
    }
    homes[i] = {size_of(blocks.starts) - 1};
  }
  if (blocks.starts.size() > limit::blocks)
    throw LineError{code.legend.line, fmt::format("more than {} blocks", limit::blocks)};
  blocks.starts.push_back(count);

  for (std::uint32_t i = 0; i + 1 < count; ++i) {
    const Step& step = code.steps[i];
    if (cuts[i + 1] != Cut::none && falls_through(step.control)) blocks.edges.push_back({homes[i], homes[i + 1]});
    if (step.target != none) blocks.edges.push_back({homes[i], homes[step.target]});
  }
  for (const auto& [from, to] : masked.jumps) blocks.edges.push_back({homes[from - 1], homes[to]});
  return blocks;
}

}  // namespace regbudget::tool::isa
