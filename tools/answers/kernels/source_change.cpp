#include "answers/kernels/source_change.hpp"

#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// An edit moves lines, so a group finds its old self by the surest sign that it has.
std::vector<std::uint32_t> held_before(std::vector<HeldByLine> olds, const std::vector<HeldByLine>& news) {
  using Sign = bool (*)(const HeldByLine&, const HeldByLine&);
  constexpr std::array<Sign, 4> surest_first{
      [](const HeldByLine& a, const HeldByLine& b) {
        return a.opcode == b.opcode && a.source.text && a.source.text == b.source.text;
      },
      [](const HeldByLine& a, const HeldByLine& b) { return a.opcode == b.opcode && a.registers == b.registers; },
      [](const HeldByLine& a, const HeldByLine& b) {
        return a.source.line == b.source.line && file_name(a.source.file) == file_name(b.source.file);
      },
      [](const HeldByLine& a, const HeldByLine& b) { return a.opcode == b.opcode; }};
  std::vector<std::uint32_t> before(news.size());
  for (const Sign sign : surest_first) {
    for (std::size_t i = 0; i < news.size(); ++i) {
      const auto old = std::ranges::find_if(olds, [&](const HeldByLine& one) { return sign(one, news[i]); });
      if (before[i] != 0 || old == olds.end()) continue;
      before[i] = old->registers;
      olds.erase(old);
    }
  }
  return before;
}

std::vector<LineGain> line_gains(const std::vector<HeldByLine>& olds, const std::vector<HeldByLine>& news) {
  constexpr std::size_t shown = 5;
  const std::vector<std::uint32_t> before = held_before(olds, news);
  std::map<std::pair<std::string_view, std::uint32_t>, LineGain> by_line;
  for (std::size_t i = 0; i < news.size(); ++i) {
    const SourceLine& source = news[i].source;
    LineGain& gain = by_line.try_emplace({source.file, source.line}, LineGain{source}).first->second;
    gain.before += before[i];
    gain.after += news[i].registers;
  }
  std::vector<LineGain> gains;
  for (auto& [place, gain] : by_line) {
    if (gain.after > gain.before) gains.push_back(std::move(gain));
  }
  std::ranges::stable_sort(gains, std::greater{}, [](const LineGain& gain) { return gain.after - gain.before; });
  gains.resize(std::min(gains.size(), shown));
  return gains;
}

}  // namespace

SourceChange source_change(const KernelCode& before, const KernelCode& after) {
  SourceChange change;
  if (before.failure.empty()) change.loops_before = before.in_loops;
  if (after.failure.empty()) change.loops_after = after.in_loops;
  if (!before.failure.empty()) {
    change.obstacle = "The old code is unknown: " + before.failure;
  } else if (!after.failure.empty()) {
    change.obstacle = "The new code is unknown: " + after.failure;
  } else if (before.held.empty() || after.held.empty()) {
    change.obstacle = "Source lines need -g in both builds";
  } else {
    change.gains = line_gains(before.held, after.held);
  }
  return change;
}

}  // namespace regbudget::tool
