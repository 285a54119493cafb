#include <array>
#include <map>
#include <utility>

#include "formats/kernels/readers.hpp"
#include "formats/kernels/yaml.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

struct RemarkKind {
  // In lower case.
  std::string_view label;
  MaybeNumber Kernel::* figure;
  // A compiler prints them in this order, and the optional ones only for some GPUs or in some versions.
  std::size_t order;
  bool optional = false;
};

constexpr std::size_t lds_order = 9;
constexpr auto remark_kinds = std::to_array<RemarkKind>({{"function name:", nullptr, 0},
                                                         {"totalsgprs:", &Kernel::sgprs, 1},
                                                         {"sgprs:", &Kernel::sgprs, 1},
                                                         {"vgprs:", &Kernel::vgprs, 2},
                                                         {"agprs:", &Kernel::agprs, 3, true},
                                                         {"scratchsize [bytes/lane]:", &Kernel::scratch, 4},
                                                         {"scratchsize [bytes/thread]:", &Kernel::scratch, 4},
                                                         {"dynamic stack:", &Kernel::dynamic_stack, 5, true},
                                                         {"occupancy [waves/simd]:", &Kernel::printed_waves, 6},
                                                         {"sgprs spill:", &Kernel::sgpr_spills, 7},
                                                         {"vgprs spill:", &Kernel::vgpr_spills, 8},
                                                         {"lds size [bytes/block]:", &Kernel::lds, lds_order}});
constexpr std::string_view clang_suffix = "[-rpass-analysis=kernel-resource-usage]";

// Ties each figure to its kernel. A parallel build mixes its jobs' lines, so each goes to the latest kernel at its
// place, and must be the next that this kernel lacks.
class RemarkLedger {
 public:
  void fault(std::size_t line, std::string_view why) {
    if (found_.faults.size() < 1000) found_.faults.push_back(fmt::format("line {}: {}", line, why));
  }

  [[nodiscard]] bool has_place(std::string_view place) const { return latest_.contains(place); }

  void add(std::string_view place, const RemarkKind& kind, std::string_view value, bool has_suffix, std::size_t line) {
    if (kind.figure == nullptr) {
      latest_[std::string{place}] = blocks_.size();
      blocks_.push_back({.has_suffix = has_suffix});
      found_.add_kernel().name = value;
      if (value.empty() || contains(value, ": ") || value.ends_with(':'))
        spoil(blocks_.back(), line, "the name of a kernel is glued to another line");
      return;
    }
    const auto owner = latest_.find(place);
    if (owner == latest_.end()) {
      fault(line, "a figure belongs to no kernel; the line with its name was lost");
      return;
    }
    Block& block = blocks_[owner->second];
    const bool skips = std::ranges::any_of(remark_kinds, [&](const RemarkKind& other) {
      return !other.optional && other.order > block.last && other.order < kind.order;
    });
    if (kind.order <= block.last || skips) {
      spoil(block, line,
            "the remarks of two kernels are mixed, or a line was lost; build with one job, or with make -O");
      return;
    }
    block.last = kind.order;
    MaybeNumber& figure = found_.kernels[owner->second].*kind.figure;
    figure = kind.figure == &Kernel::dynamic_stack ? MaybeNumber{equal_folded(value, "false") ? 0U : 1U}
                                                   : parse_integer(value);
    // An expression stands where the count depends on a callee.
    const bool is_expression =
        contains_any(value, {".", "("}) && !contains(value, ":") && (!is_digit(value.front()) || contains(value, "+"));
    if ((!figure && !is_expression) || has_suffix != block.has_suffix)
      spoil(block, line, "a remark is cut short, or glued to another line");
  }

  Findings finish() {
    Kernels all = std::exchange(found_.kernels, {});
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (blocks_[i].spoiled) continue;
      if (blocks_[i].last == lds_order) {
        found_.kernels.push_back(std::move(all[i]));
      } else if (blocks_[i].last == lds_order - 1 && all[i].printed_waves == 0U) {
        Findings::add_once(found_.skipped, "it has remarks on functions that are no kernels");
      } else {
        found_.faults.push_back(fmt::format("the remarks of '{}' are cut short, or mixed with another's", all[i].name));
      }
    }
    return std::move(found_);
  }

 private:
  struct Block {
    std::size_t last = 0;
    bool has_suffix = false;
    bool spoiled = false;
  };

  void spoil(Block& block, std::size_t line, std::string_view why) {
    if (!std::exchange(block.spoiled, true)) fault(line, why);
  }

  Findings found_;
  std::vector<Block> blocks_;
  std::map<std::string, std::size_t, std::less<>> latest_;
};

// Without colour codes, also as terminals, editors and CI pages show their escape character.
std::string without_colour(std::string_view line) {
  static constexpr auto escapes = std::to_array<std::string_view>(
      {"\x1b", "^[", "ESC", "\\e", "\\033", "\\x1b", "\\u001b", "\xE2\x90\x9B", "\xEF\xBF\xBD"});
  std::string plain;
  for (std::size_t bracket = line.find('['); bracket != std::string_view::npos; bracket = line.find('[')) {
    plain += line.substr(0, bracket);
    const std::size_t end = line.find_first_not_of("0123456789;", bracket + 1);
    const char last = end == std::string_view::npos ? ' ' : line[end];
    const auto* const escape =
        std::ranges::find_if(escapes, [&](std::string_view form) { return plain.ends_with(form); });
    const bool is_code = escape != escapes.end() ? last == 'm' || last == 'K' : last == 'm' && end > bracket + 1;
    if (is_code && escape != escapes.end()) plain.resize(plain.size() - escape->size());
    if (!is_code) plain += '[';
    line.remove_prefix((is_code ? end : bracket) + 1);
  }
  return plain.append(line);
}

// The first label of `line`, which is in lower case, and where it starts.
std::pair<const RemarkKind*, std::size_t> first_label(std::string_view line) {
  for (std::size_t colon = line.find(':'); colon != std::string_view::npos; colon = line.find(':', colon + 1)) {
    for (const RemarkKind& kind : remark_kinds) {
      const std::size_t start = colon + 1 - kind.label.size();
      if (line.substr(0, colon + 1).ends_with(kind.label) && (start == 0 || is_blank(line[start - 1])))
        return {&kind, start};
    }
  }
  return {nullptr, line.size()};
}

// Clang puts the location before "remark:" and llc after it, and the linker writes only the location.
Maybe<std::string_view> location_in(std::string_view head) {
  head = trim(head);
  const bool says_remark = head.ends_with("remark:");
  if (says_remark) head = trim(head.substr(0, head.size() - 7));
  const std::string_view word = head.substr(head.find_last_of(" \t\r") + 1);
  const bool has_line =
      word.size() > 3 && word.ends_with(':') && (is_digit(word[word.size() - 2]) || word.ends_with("):"));
  return has_line || says_remark ? word : Maybe<std::string_view>{};
}

void read_log_line(std::string_view raw, std::size_t number, RemarkLedger& ledger) {
  const std::string plain = without_colour(raw);
  const std::string folded = lowered(plain);
  // Lines may be glued, so each remark ends at clang's suffix.
  for (std::size_t start = 0; start < folded.size();) {
    const std::size_t end = std::min(folded.find(clang_suffix, start), folded.size());
    const bool has_suffix = end != folded.size();
    const std::string_view part = std::string_view{folded}.substr(start, end - start);
    const auto [kind, at] = first_label(part);
    const Maybe<std::string_view> location = location_in(part.substr(0, at));
    const bool stands_alone =
        kind != nullptr && trim(part.substr(0, at)).empty() && (kind->order == 0 || ledger.has_place(""));
    if (kind != nullptr && (location || has_suffix || stands_alone || kind->label.ends_with("]:"))) {
      const std::size_t value = start + at + kind->label.size();
      ledger.add(location.value_or(""), *kind, trim(std::string_view{plain}.substr(value, end - value)), has_suffix,
                 number);
    } else if (has_suffix) {
      ledger.fault(number, "a remark is garbled; build with one job, or with make -O");
    }
    start = end + clang_suffix.size();
  }
}

// One remark as YAML. Its arguments are its label, and its value under a key of its own.
void read_record(std::string_view document, std::size_t line, RemarkLedger& ledger) {
  std::string key;
  std::string function;
  std::string label;
  std::string value;
  try {
    read_yaml(document, [&](YamlEvent event, std::string_view text) {
      if (event == YamlEvent::key) key = text;
      if (event != YamlEvent::value) return;
      if (key == "Function") function = text;
      if (!label.empty() && value.empty()) value = text;
      if (key == "String" && label.empty()) label = lowered(text);
    });
  } catch (const BadInput& error) {
    ledger.fault(line, fmt::format("a remark is {}", error.what()));
    return;
  }
  const RemarkKind* kind = first_label(label).first;
  if (kind == nullptr || !contains(document, "\n...") || contains(after(document, "Args:"), "Args:")) {
    ledger.fault(line, "a remark is cut short, or has lost a line");
    return;
  }
  ledger.add(function, *kind, value, false, line);
}

}  // namespace

Findings read_remarks(std::string_view text) {
  if (!file_contains_any(text, {"kernel-resource-usage", "KERNEL-RESOURCE-USAGE", "[waves/", "[WAVES/", "[bytes/",
                                ": Function Name: ", "GPRs Spill: "}))
    return {};
  RemarkLedger ledger;
  for (std::size_t number = 1; !text.empty(); ++number) {
    if (text.starts_with("--- !")) {
      const std::size_t end = std::min(text.find("\n--- !"), text.size() - 1) + 1;
      const std::string_view document = text.substr(0, std::min(text.substr(0, end).find("\n..."), end - 4) + 4);
      if (contains_any(document, {"kernel-resource-usage", "[waves/SIMD]", "GPRs Spill"}))
        read_record(document, number, ledger);
      number += static_cast<std::size_t>(std::ranges::count(document, '\n'));
      text.remove_prefix(document.size());
    }
    if (const std::string_view line = take_line(text); contains_any(line, {":", "]"}))
      read_log_line(line, number, ledger);
  }
  return ledger.finish();
}

}  // namespace regbudget::tool
