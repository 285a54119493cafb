#include "answers/listings/analysis.hpp"

#include <ranges>

#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// The compiler gives no line to much of what it adds, such as copies and spills.
void fill_positions(Legend& legend, const Function& function) {
  if (legend.positions.empty()) return;
  std::vector<bool> has_line;
  has_line.reserve(legend.positions.size());
  for (const SourcePosition& position : legend.positions) {
    has_line.push_back((position.line != 0 && position.file != none) ||
                       (position.caller != none && has_line[position.caller]));
  }
  const auto lend = [&](std::uint32_t from, std::uint32_t to) {
    const auto is_placed = [&](std::uint32_t i) {
      return legend.instructions[i].position != none && has_line[legend.instructions[i].position];
    };
    if (is_placed(to) || !is_placed(from)) return;
    legend.instructions[to].position = legend.instructions[from].position;
    legend.instructions[to].is_near = true;
  };
  // What is added mostly prepares the next instruction. Neighbours in the same block come first.
  const auto fill = [&](Region region) {
    for (std::uint32_t i = region.last.index; i > region.first.index + 1; --i) lend(i - 1, i - 2);
    for (std::uint32_t i = region.first.index + 1; i < region.last.index; ++i) lend(i - 1, i);
  };
  for (const BlockId block : function.blocks()) fill(function.instructions(block));
  fill(function.instructions());
}

// Clang inlines an OpenCL kernel into a stub, so all its lines would count as the one line of that call. The stub has
// only the kernel's first line and its last, around all that it inlines.
void leave_out_stub(std::vector<SourcePosition>& positions) {
  const auto is_in_stub = [&](const SourcePosition& at) {
    return at.caller != none && positions[at.caller].caller == none;
  };
  const auto first = std::ranges::find_if(positions, is_in_stub);
  if (first == positions.end()) return;
  const std::uint32_t call = first->caller;
  const SourcePosition stub = positions[call];
  std::uint32_t last_line = 0;
  for (const SourcePosition& at : positions) {
    if (!is_in_stub(at) || at.line == 0) continue;
    if (at.caller != call || at.file != stub.file || at.line < stub.line) return;
    last_line = std::max(last_line, at.line);
  }
  if (std::ranges::any_of(positions, [&](const SourcePosition& at) {
        return at.caller == none && at.line != 0 && at.line != stub.line && at.line < last_line;
      }))
    return;
  // A caller comes before its callees.
  for (SourcePosition& at : std::views::reverse(positions)) {
    if (is_in_stub(at)) at.caller = none;
  }
}

}  // namespace

std::vector<std::pair<BlockId, Region>> Analysis::listed_blocks() const {
  std::vector<std::pair<BlockId, Region>> blocks;
  for (const BlockId block : liveness.function().blocks()) {
    const Region region = liveness.function().instructions(block);
    if (blocks.empty() || legend.blocks[blocks.back().first.index].number != legend.blocks[block.index].number)
      blocks.emplace_back(block, region);
    auto& [deepest, whole] = blocks.back();
    whole.last = region.last;
    if (liveness.loops().depth(block) > liveness.loops().depth(deepest)) deepest = block;
  }
  return blocks;
}

Expected Analysis::expected_of(const Liveness& code, const Budget& allowed) const {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(legend.values.size());
  for (const ListedValue& value : legend.values)
    numbers.push_back(leading_number(std::string_view{value.name}.substr(1)).value_or(none));
  return expected(target, allowed, code, numbers);
}

Usage Analysis::as_launched(Usage usage) const {
  usage.workgroup = workgroup.value_or(usage.workgroup);
  usage.dynamic_lds = dynamic_lds.value_or({});
  return usage;
}

Target target_of(const Compilation& compilation, const std::string& function, const TargetChoice& choice) {
  const std::string& id = choice.id.empty() ? compilation.target : choice.id;
  if (id.empty()) refuse("it names no GPU for '{}'; give --target", function);
  const Gpu gpu = choose_target(id, {}).gpu();
  // For another GPU, the file's wave size carries over only from one on which it was a choice.
  const Result<Target> own = find_target(compilation.target);
  Mode mode{.rules = compilation.rules.value_or(Mode{}.rules), .cu_mode = compilation.cu_mode};
  if (gpu.has_wave64 && compilation.wave64 && (!own || own->gpu().has_wave32)) mode.wave_size = 64;
  if (gpu.has_dynamic_vgprs) mode.dynamic_vgpr_block = compilation.dynamic_vgpr_block;
  return choose_target(id, choice.mode(mode));
}

Analysis analyze_listing(Listing listing, const TargetChoice& choice) {
  const Compilation& compilation = listing.compilation;
  Result<Liveness> liveness = analyze(std::move(listing.function));
  if (!liveness) throw LineError{listing.legend.line, std::string{describe(liveness.error().code)}};
  const Target target = target_of(compilation, listing.legend.name, choice);
  if (validate(target, liveness->max_pressure(liveness->function().instructions()))) {
    throw LineError{listing.legend.line,
                    fmt::format("'{}' uses AGPRs, and {} has none", listing.legend.name, target.name())};
  }
  leave_out_stub(listing.legend.positions);
  fill_positions(listing.legend, liveness->function());
  Attributes attributes;
  if (compilation.is_graphics) attributes.workgroup = Range<Threads>{Threads{1}, Threads{target.wave_size()}};
  for (const auto& [key, value] : compilation.attributes) {
    if (const auto error = set_attribute(attributes, key, value))
      refuse("{}: {} '{}'", key, describe(error->code), value);
  }
  Budget allowed = budget(target, attributes);
  allowed.lds = std::max(allowed.lds, compilation.lds);
  return {.legend = std::move(listing.legend),
          .liveness = *std::move(liveness),
          .target = with_attributes(target, attributes),
          .budget = allowed,
          .budget_assumed = !compilation.has_attributes};
}

}  // namespace regbudget::tool
