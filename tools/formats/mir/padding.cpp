#include "formats/mir/padding.hpp"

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

void Padder::flush(const Nops& padding, std::string_view location) {
  for (const std::string_view indent : waiting_) {
    std::string text;
    for (std::uint32_t i = 0; i < padding.size(); ++i) {
      text += fmt::format("{}S_NOP {}{}{}{}", indent, padding.immediate(i), location.empty() ? "" : ", debug-location ",
                          location, line_end_);
      if (text_size_ + text.size() > limit::text_file)
        refuse("the padding would add more than {} MiB", limit::text_file / limit::mib);
    }
    text_size_ += text.size();
    instructions += padding.size();
    code_bytes += padding.code_bytes();
    edits.push_back({indent.substr(0, 0), std::move(text)});
  }
  waiting_.clear();
}

}  // namespace regbudget::tool::mir
