#include "commands/mir_input.hpp"
#include "input_limits.hpp"
#include "render/output_file.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

class Padder {
 public:
  explicit Padder(std::string_view text) : line_end_(line_end(text)) {}

  void pad(const mir::FunctionText& function, const Nops& padding) {
    padding_ = padding;
    mir::BodyReader{function}.each_line([&](const mir::BodyLine& line) {
      if (line.sort == mir::BodyLine::Sort::block) flush({});
      if (line.sort != mir::BodyLine::Sort::instruction || line.bundled) return;
      waiting_.push_back(line.indent);
      // As in LLVM, the nops before a debug instruction take the location of the next real one.
      if (!line.instruction.is_debug()) flush(line.instruction.debug_location);
    });
    flush({});
  }

  std::vector<Edit> edits;
  std::uint64_t instructions = 0;
  std::uint64_t code_bytes = 0;

 private:
  void flush(std::string_view location) {
    for (const std::string_view indent : waiting_) {
      std::string text;
      for (std::uint32_t i = 0; i < padding_.size(); ++i) {
        text += fmt::format("{}S_NOP {}{}{}{}", indent, padding_.immediate(i),
                            location.empty() ? "" : ", debug-location ", location, line_end_);
        if (text_size_ + text.size() > limit::text_file)
          refuse("the padding would add more than {} MiB", limit::text_file / limit::mib);
      }
      text_size_ += text.size();
      instructions += padding_.size();
      code_bytes += padding_.code_bytes();
      edits.push_back({indent.substr(0, 0), std::move(text)});
    }
    waiting_.clear();
  }

  std::string_view line_end_;
  Nops padding_;
  std::vector<std::string_view> waiting_;
  std::size_t text_size_ = 0;
};

}  // namespace

int run_pad(const PadOptions& options) {
  if (options.wait_states.value() > limit::wait_states) refuse("--wait-states: more than {}", limit::wait_states);
  require_distinct(options.output, {options.path});
  const MirInput input{options};
  Padder padder{input.text()};
  input.in_file([&] {
    for (const mir::FunctionText* function : input.chosen())
      padder.pad(*function, nops(input.target_of(*function), {}, options.wait_states));
  });
  if (!options.output.empty()) write_file(options.output, apply_edits(input.text(), std::move(padder.edits)));
  if (options.json) {
    print_document({{"instructions", padder.instructions}, {"bytes", padder.code_bytes}});
  } else {
    fmt::print("{} {}, {} of code.\n", options.output.empty() ? "Would add" : "Added",
               counted(padder.instructions, "s_nop instruction"), counted(padder.code_bytes, "byte"));
  }
  return 0;
}

}  // namespace regbudget::tool
