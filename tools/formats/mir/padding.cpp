#include "formats/mir/padding.hpp"

#include <ranges>

namespace regbudget::tool::mir {
namespace {

// Calls `visit` on every line from the last to the first, with whether it gets padding and the location of that.
template <class Visit>
void each_site(const MachineFunction& machine, Visit visit) {
  std::string_view location;
  for (const BodyLine& line : std::views::reverse(machine.lines)) {
    const bool is_site = line.is_instruction() && !line.bundled;
    // As in LLVM, the nops before a debug instruction take the location of the next real one in its block.
    if (line.sort == BodyLine::Sort::block || (is_site && !line.family.is(Fact::debug))) location = line.debug_location;
    visit(line, is_site, location);
  }
}

std::string nop_line(const BodyLine& line, std::uint32_t immediate, std::string_view location) {
  return fmt::format("{}S_NOP {}{}{}", line.indent(), immediate, location.empty() ? "" : ", debug-location ", location);
}

}  // namespace

PaddingSize padding_size(const MachineFunction& machine, const Nops& padding) {
  PaddingSize size;
  if (padding.size() == 0) return size;
  each_site(machine, [&](const BodyLine& line, bool is_site, std::string_view location) {
    if (!is_site) return;
    ++size.sites;
    size.text += (nop_line(line, padding.immediate(0), location).size() + machine.line_end().size()) * padding.size();
  });
  return size;
}

void pad(MachineFunction& machine, const Nops& padding) {
  if (padding.size() == 0) return;
  std::vector<BodyLine> backwards;
  each_site(machine, [&](const BodyLine& line, bool is_site, std::string_view location) {
    backwards.push_back(line);
    if (!is_site) return;
    std::string text;
    for (std::uint32_t i = 0; i < padding.size(); ++i)
      text.append(i == 0 ? "" : machine.line_end()).append(nop_line(line, padding.immediate(i), location));
    backwards.push_back({machine.keep(std::move(text))});
  });
  machine.lines.assign(backwards.rbegin(), backwards.rend());
}

}  // namespace regbudget::tool::mir
