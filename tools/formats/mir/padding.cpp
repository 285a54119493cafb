#include "formats/mir/padding.hpp"

#include <utility>

#include "support/input_limits.hpp"

namespace regbudget::tool::mir {

void Padder::pad(const FunctionText& function, const Nops& padding) {
  BodyReader{function}.each_line([&](const BodyLine& line) {
    if (line.sort == BodyLine::Sort::block) flush(padding, {});
    if (line.sort != BodyLine::Sort::instruction || line.bundled) return;
    waiting_.push_back(line.indent);
    // As in LLVM, the nops before a debug instruction take the location of the next real one.
    if (!line.instruction.is_debug()) flush(padding, line.instruction.debug_location);
  });
  flush(padding, {});
}

std::string Padder::nop_line(const Site& site, std::uint32_t index) const {
  return fmt::format("{}S_NOP {}{}{}{}", site.indent, site.padding.immediate(index),
                     site.location.empty() ? "" : ", debug-location ", site.location, line_end_);
}

void Padder::flush(const Nops& padding, std::string_view location) {
  for (const std::string_view indent : std::exchange(waiting_, {})) {
    if (padding.size() == 0) continue;
    text_size_ += nop_line(sites_.emplace_back(Site{indent, location, padding}), 0).size() * padding.size();
    if (text_size_ > limit::text_file) refuse("the padding would add more than {} MiB", limit::text_file / limit::mib);
    instructions += padding.size();
    code_bytes += padding.code_bytes();
  }
}

std::vector<Edit> Padder::edits() const {
  std::vector<Edit> all;
  all.reserve(sites_.size());
  for (const Site& site : sites_) {
    std::string text;
    for (std::uint32_t i = 0; i < site.padding.size(); ++i) text += nop_line(site, i);
    all.push_back({site.indent.substr(0, 0), std::move(text)});
  }
  return all;
}

}  // namespace regbudget::tool::mir
