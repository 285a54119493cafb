// Figures that people cut out of longer output, and that come without a block around them.
#include <map>
#include <utility>

#include "formats/kernels/metadata.hpp"
#include "formats/kernels/readers.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// A line that grep took from the metadata, perhaps after a file's name and a line's number.
struct GreppedLine {
  std::string_view file;
  std::string_view key;
  std::string_view entry;
  std::size_t column = 0;
};

Maybe<GreppedLine> grepped_line(std::string_view line) {
  GreppedLine found;
  if (!starts_with_any(trim(line), {".", "- "}) || starts_with_any(line, {"./", "../"})) {
    const std::string_view first = take_until(line, ':');
    if (first.empty() || first.find_first_of(" \t;#") != std::string_view::npos) return {};
    if (!leading_number(first) || contains(first, ".")) found.file = first;
    if (std::string_view rest = line; take_number(rest) && consume(rest, ":")) line = rest;
  }
  found.column = std::min(line.find_first_not_of(" \t-"), line.size());
  found.entry = trim(line.substr(found.column));
  found.key = before_any(found.entry, ":");
  const bool has_value = found.key.size() + 1 < found.entry.size();
  return has_value && is_metadata_key(lowered(found.key)) ? found : Maybe<GreppedLine>{};
}

// A figure after its `label`, in a line of several.
MaybeNumber figure_after(std::string_view folded_line, std::string_view label) {
  return leading_number(trim(after(folded_line, label)));
}

// "Shader Stats: SGPRS: 48 VGPRS: 84 Code Size: 900 LDS: 0 Scratch: 0 Max Waves: 3 Spilled SGPRs: 0 ... (CS, W64)"
void add_radeonsi_line(std::string_view line, Findings& found) {
  Kernel& kernel = found.add_kernel();
  kernel.name = fmt::format("shader {}", found.kernels.size());
  kernel.driver = Driver::radeonsi;
  kernel.dialect = Dialect::none;
  kernel.sgprs = figure_after(line, "sgprs:");
  kernel.total_vgprs = figure_after(line, "vgprs:");
  kernel.scratch = figure_after(line, "scratch:");
  kernel.printed_waves = figure_after(line, "max waves:");
  kernel.sgpr_spills = figure_after(line, "spilled sgprs:");
  kernel.vgpr_spills = figure_after(line, "spilled vgprs:");
  kernel.wave_size = figure_after(line, ", w");
  // Older releases count LDS in blocks, of which there are fewer than a block has bytes.
  if (const MaybeNumber lds = figure_after(line, "lds:"); lds == 0U || lds.value_or(0) >= 256) kernel.lds = lds;
  if (!kernel.total_vgprs || !kernel.vgpr_spills || contains(line, "shader stats:"))
    refuse("it is cut short, or glued to another line");
  Findings::add_once(found.notes, std::string{mesa_note});
}

// "DEVID: 0 SGN:2 ... teamsXthrds:( 440X 256) ... lds_usage:4B scratch:0B sgpr_count:22 vgpr_count:12 ... n:NAME"
class OpenmpTrace {
 public:
  void add(std::string_view line, std::string_view folded, Findings& found) {
    Kernel kernel;
    kernel.name = before_any(trim(line.substr(std::min(folded.find(" n:"), line.size() - 3) + 3)), " \t");
    const MaybeNumber teams = figure_after(folded, "teamsxthrds:(");
    kernel.required_workgroup = figure_after(after(folded, "teamsxthrds:("), "x");
    if (kernel.name.empty() || !teams || !kernel.required_workgroup ||
        contains(after(folded, "teamsxthrds:("), "teamsxthrds:("))
      refuse("it is cut short, or glued to another line");
    std::string key = fmt::format("{} {} {}", kernel.name, *teams, *kernel.required_workgroup);
    for (const auto& [label, figure] : {std::pair{"lds_usage:", &kernel.lds},
                                        {"scratch:", &kernel.scratch},
                                        {"sgpr_count:", &kernel.sgprs},
                                        {"vgpr_count:", &kernel.total_vgprs},
                                        {"agpr_count:", &kernel.agprs},
                                        {"sgpr_spill_count:", &kernel.sgpr_spills},
                                        {"vgpr_spill_count:", &kernel.vgpr_spills}}) {
      *figure = figure_after(folded, label);
      key += fmt::format(" {}", figure->value_or(none));
    }
    std::shared_ptr<Dispatches>& seen = launches_[key];
    if (!seen) {
      kernel.dispatches = seen = std::make_shared<Dispatches>(Dispatches{0, {}, Workgroups{*teams}, "", {}});
      found.add_kernel() = std::move(kernel);
    }
    ++seen->count;
  }

 private:
  std::map<std::string, std::shared_ptr<Dispatches>> launches_;
};

}  // namespace

Findings read_grepped_metadata(std::string_view text) {
  if (!file_contains_any(text, {".vgpr_count", ".VGPR_COUNT"})) return {};
  std::vector<GreppedLine> lines;
  while (!text.empty()) {
    if (const Maybe<GreppedLine> line = grepped_line(take_line(text))) lines.push_back(*line);
  }
  const auto count =
      std::ranges::find_if(lines, [](const GreppedLine& line) { return equal_folded(line.key, ".vgpr_count"); });
  if (count == lines.end()) return {};
  // Arguments have names too, further in.
  std::erase_if(lines, [column = count->column](const GreppedLine& line) {
    return line.column > column + 1 && equal_folded(line.key, ".name");
  });
  // The keys of a kernel are in the order of the alphabet, so one that goes back begins the next.
  Findings found;
  std::map<std::string, std::string_view> entries;
  const auto finish_kernel = [&] {
    entries.try_emplace(".name", "");
    std::string yaml = "amdhsa.kernels:\n-\n";
    for (const auto& [key, value] : std::exchange(entries, {})) {
      yaml +=
          fmt::format("  {}: {}\n", key, value.empty() ? fmt::format("kernel {}", found.kernels.size() + 1) : value);
    }
    for (Kernel& kernel : read_yaml_metadata(yaml)) found.add_kernel() = std::move(kernel);
  };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string key = lowered(lines[i].key);
    if (i > 0 && (key <= lowered(lines[i - 1].key) || lines[i].file != lines[i - 1].file)) finish_kernel();
    entries[key] = trim(after(lines[i].entry, ":"));
  }
  finish_kernel();
  return found;
}

Findings read_one_line_statistics(std::string_view text) {
  Findings found;
  if (!file_contains_any(
          text, {"Shader Stats:", "SHADER STATS:", "shader stats:", "teamsXthrds:", "TEAMSXTHRDS:", "teamsxthrds:"}))
    return found;
  OpenmpTrace trace;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    const std::string folded = lowered(line);
    // The source of a driver or a runtime has these words before a format.
    at_place(fmt::format("line {}", number), [&] {
      if (figure_after(folded, "shader stats: sgprs:")) add_radeonsi_line(after(folded, "shader stats:"), found);
      if (figure_after(folded, "teamsxthrds:(")) trace.add(line, folded, found);
    });
  }
  return found;
}

}  // namespace regbudget::tool
