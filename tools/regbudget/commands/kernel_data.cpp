// `inspect` as JSON and CSV. Rows are formatted directly: a JSON tree for each would take longer than reading the file.
#include <fmt/compile.h>
#include <fmt/ranges.h>

#include "commands/kernel_report.hpp"
#include "parallel.hpp"
#include "render/json.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

std::string number(const Figure& figure, const char* absent = "null") {
  return figure ? std::to_string(*figure) : absent;
}

template <class Kind>
Figure figure(const Maybe<Count<Kind>>& count) {
  return count ? count->value() : Figure{};
}

std::string joined(ResourceSet set, std::string_view quote, std::string_view separator) {
  std::string text;
  for (const Resource resource : resources) {
    if (set.contains(resource))
      text.append(text.empty() ? "" : separator).append(quote).append(name(resource)).append(quote);
  }
  return text;
}

std::string json_row(const Assessment& row, std::string_view quoted_file) {
  const Kernel& kernel = *row.kernel;
  const std::string waves =
      row.waves ? fmt::format(FMT_COMPILE("[{},{}]"), row.waves->min.value(), row.waves->max.value()) : "null";
  const std::string resident = row.resident
                                   ? fmt::format(FMT_COMPILE(R"({{"workgroups":{},"waves":{},"limited_by":[{}]}})"),
                                                 row.resident->workgroups.value(), row.resident->waves.value(),
                                                 joined(row.resident->limited_by, "\"", ","))
                                   : "null";
  return fmt::format(
      R"({{"name":{},"target":{},"file":{},"total_vgprs":{},"agprs":{},"sgprs":{},"lds":{},"dynamic_lds":{},"scratch":{},)"
      R"("vgpr_spills":{},"sgpr_spills":{},"wave_size":{},"workgroup":{},"workgroup_assumed":{},"waves":{},"unpadded_waves":{},)"
      R"("limited_by":[{}],"next":{},"resident":{}}})",
      json_line(kernel.name), kernel.target.empty() ? "null" : json_line(kernel.target), quoted_file,
      number(row.total_vgprs), number(kernel.agprs), number(kernel.sgprs), number(kernel.lds), number(row.dynamic_lds),
      number(kernel.scratch), number(kernel.vgpr_spills), number(kernel.sgpr_spills), number(kernel.wave_size),
      number(row.workgroup), row.workgroup_assumed, waves, number(figure(row.unpadded_waves)),
      joined(row.limited_by, "\"", ","), row.next ? json_line(*row.next) : "null", resident);
}

// A spreadsheet takes a cell that starts with anything but a letter for a formula, a number or a date.
std::string csv_text(std::string_view text) {
  const char first = text.empty() ? 'a' : detail::lower_case(text.front());
  std::string cell = (first >= 'a' && first <= 'z') || first == '_' || first == '/' ? "\"" : "\"'";
  for (const char c : printable(text)) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

void print_kernel_json(const KernelSet& set) {
  std::vector<std::string> items(set.rows.size());
  parallel_for(items.size(),
               [&](std::size_t i) { items[i] = json_row(set.rows[i], json_line(set.file(set.rows[i]))); });
  print_document({{"errors", set.errors()}}, "kernels", items);
}

void print_kernel_csv(const KernelSet& set) {
  fmt::print(
      "name,target,file,total_vgprs,agprs,sgprs,lds,dynamic_lds,scratch,vgpr_spills,sgpr_spills,workgroup,waves,"
      "resident_workgroups,resident_waves,registers_to_next_wave,limited_by,demangled\n");
  for (const Assessment& row : set.rows) {
    const Kernel& kernel = *row.kernel;
    std::vector<std::string> cells{csv_text(kernel.name), csv_text(kernel.target), csv_text(set.file(row))};
    for (const Figure& value :
         {row.total_vgprs, kernel.agprs, kernel.sgprs, kernel.lds, row.dynamic_lds, kernel.scratch, kernel.vgpr_spills,
          kernel.sgpr_spills, row.workgroup, row.waves ? row.waves->max.value() : Figure{},
          row.resident ? row.resident->workgroups.value() : Figure{},
          row.resident ? row.resident->waves.value() : Figure{}, registers_to_next_wave(row)}) {
      cells.push_back(number(value, ""));
    }
    fmt::print("{},{},{}\n", fmt::join(cells, ","), joined(row.limited_by, "", " "), csv_text(demangled(kernel.name)));
  }
}

}  // namespace regbudget::tool
