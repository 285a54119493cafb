// Blocks of "label: number" lines that compilers print, and people paste.
#include <array>
#include <span>
#include <utility>

#include "formats/kernels/readers.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

using Label = std::pair<std::string_view, MaybeNumber Kernel::*>;

constexpr auto llvm_labels = std::to_array<Label>({{"TotalNumSgprs", &Kernel::sgprs},
                                                   {"NumSgprs", &Kernel::sgprs},
                                                   {"NumVgprs", &Kernel::vgprs},
                                                   {"NumAgprs", &Kernel::agprs},
                                                   {"TotalNumVgprs", &Kernel::total_vgprs},
                                                   {"ScratchSize", &Kernel::scratch},
                                                   {"LDSByteSize", &Kernel::lds},
                                                   {"Occupancy", &Kernel::printed_waves}});

// "Max Waves" is RadeonSI's name for the last.
constexpr auto mesa_labels = std::to_array<Label>({{"SGPRs", &Kernel::sgprs},
                                                   {"VGPRs", &Kernel::total_vgprs},
                                                   {"Spilled SGPRs", &Kernel::sgpr_spills},
                                                   {"Spilled VGPRs", &Kernel::vgpr_spills},
                                                   {"LDS size", &Kernel::lds},
                                                   {"LDS", &Kernel::lds},
                                                   {"Scratch size", &Kernel::scratch},
                                                   {"Scratch", &Kernel::scratch},
                                                   {"Subgroups per SIMD", &Kernel::printed_waves},
                                                   {"Max Waves", &Kernel::printed_waves}});

class SummaryReader {
 public:
  Findings read(std::string_view text) {
    has_mesa_ = file_contains_any(text, {"*** SHADER STATS ***", "Subgroups per SIMD:", "Spilled VGPRs:"});
    while (!text.empty()) {
      ++number_;
      if (const std::string_view line = trim(take_line(text)); !line.empty()) read_line(line);
    }
    close();
    return std::move(found_);
  }

 private:
  enum class Block : std::uint8_t { none, llvm, mesa, covered };

  void read_heading(std::string_view line) {
    if (line.starts_with(".amdhsa_kernel")) has_descriptor_ = true;
    if (line.starts_with(".amdgcn_target"))
      target_ = target_id(before_any(after(line, "\""), "\"").substr(0, limit::target_id));
    if (line.starts_with(".size") || contains(line, "; -- Begin function"))
      title_ = line.starts_with(".size") ? trim(before_any(line.substr(5), ",")) : after(line, "; -- Begin function ");
  }

  void read_line(std::string_view line) {
    const std::string_view comment = line.starts_with(';') ? trim(line.substr(1)) : std::string_view{};
    if (block_ != Block::mesa && !line.starts_with(';')) close();
    read_heading(line);
    if (equal_folded(comment, "Kernel info:") || equal_folded(comment, "Function info:")) {
      // A descriptor and its metadata say more, and a function is no kernel.
      open(std::exchange(has_descriptor_, false) || lower_case(comment.front()) == 'f' ? Block::covered : Block::llvm);
    } else if (has_mesa_ && contains(line, "*** SHADER STATS ***")) {
      open(Block::mesa);
    } else if (block_ == Block::mesa && line.ends_with("*****")) {
      close();
    } else if (block_ == Block::mesa || block_ == Block::llvm) {
      read_figure(block_ == Block::llvm ? comment : line,
                  block_ == Block::llvm ? std::span<const Label>{llvm_labels} : mesa_labels);
    } else if (block_ == Block::none && !has_descriptor_ &&
               (comment.starts_with("Occupancy:") ||
                (has_mesa_ && contains_any(line, {"Subgroups per SIMD:", "Spilled VGPRs:"})))) {
      found_.faults.push_back(
          fmt::format("line {}: a figure belongs to no kernel; the start of its block was lost", number_));
    }
    if (line.ends_with("Shader:") || (line.ends_with(':') && contains(line, "Shader as")))
      title_ = line.substr(0, line.size() - 1);
  }

  void read_figure(std::string_view line, std::span<const Label> labels) {
    const std::string_view label = trim(take_until(line, ':'));
    for (const auto& [known, member] : labels) {
      // A log may put its own words before the label, but "Pre-Sched VGPRs" is another figure.
      const std::string_view prefix = label.substr(0, label.size() - std::min(label.size(), known.size()));
      if (!equal_folded(label.substr(prefix.size()), known) || !(prefix.empty() || prefix.ends_with("] "))) continue;
      std::string_view value = trim(line);
      const bool is_number = !value.empty() && is_digit(value.front());
      const MaybeNumber figure = take_number(value);
      const bool is_expression = !is_number || starts_with_any(value, {"+", "*"});
      if (found_.kernels.back().*member || (!is_expression && (!figure || !(value.empty() || is_blank(value.front())))))
        found_.faults.push_back(fmt::format("line {}: {} is doubled, or glued to another line", number_, known));
      if (!is_expression && !contains(value, "blocks")) found_.kernels.back().*member = figure;
      // Older releases count LDS in blocks.
      if (figure == 0U && !is_expression) found_.kernels.back().*member = figure;
      if (member == &Kernel::printed_waves) is_complete_ = true;
      if (known == "Max Waves") found_.kernels.back().driver = Driver::radeonsi;
    }
  }

  void open(Block block) {
    close();
    block_ = block;
    is_complete_ = false;
    if (block == Block::covered) return;
    Kernel& kernel = found_.add_kernel();
    kernel.name = title_.empty() ? fmt::format("kernel {}", found_.kernels.size()) : std::exchange(title_, {});
    kernel.target = target_;
    if (block != Block::mesa) return;
    kernel.driver = Driver::radv;
    kernel.dialect = Dialect::none;
    Findings::add_once(found_.notes, std::string{mesa_note});
  }

  void close() {
    const Block ended = std::exchange(block_, Block::none);
    if ((ended == Block::llvm || ended == Block::mesa) && !is_complete_)
      found_.faults.push_back(fmt::format("the figures of '{}' are cut short", found_.kernels.back().name));
  }

  Findings found_;
  Block block_ = Block::none;
  bool is_complete_ = false;
  bool has_descriptor_ = false;
  // Without any of Mesa's words, no line is searched for them.
  bool has_mesa_ = false;
  std::string title_;
  std::string target_;
  std::size_t number_ = 0;
};

}  // namespace

Findings read_summaries(std::string_view text) {
  if (!file_contains_any(text, {"; Kernel info", "; kernel info", "; KERNEL INFO",
                                "; Occupancy:", "*** SHADER STATS ***", "\nSubgroups per SIMD:"}))
    return {};
  return SummaryReader{}.read(text);
}

}  // namespace regbudget::tool
