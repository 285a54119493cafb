#include <fmt/ranges.h>

#include "render/kernels/kernels.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// A spreadsheet takes a cell that starts with anything but a letter for a formula, a number or a date.
std::string csv_text(std::string_view text) {
  const char first = text.empty() ? 'a' : lower_case(text.front());
  std::string cell = (first >= 'a' && first <= 'z') || first == '_' || first == '/' ? "\"" : "\"'";
  for (const char c : printable(text)) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

void write_csv(const InspectAnswer& answer, const Sink& sink) {
  sink(
      "name,target,file,total_vgprs,agprs,sgprs,lds,dynamic_lds,scratch,vgpr_spills,sgpr_spills,workgroup,waves,"
      "resident_workgroups,resident_waves,registers_to_next_wave,limited_by,demangled,rules,member,configuration,grid,"
      "dispatches,time_ns,dynamic_stack\n");
  for (const KernelRow& row : answer.survey.rows) {
    const Kernel& kernel = *row.kernel;
    std::vector<std::string> cells{csv_text(kernel.name), csv_text(kernel.target),
                                   csv_text(answer.survey.source(row).file)};
    for (const MaybeNumber& value :
         {row.total_vgprs, kernel.agprs, kernel.sgprs, row.lds(), row.dynamic_lds, kernel.scratch, kernel.vgpr_spills,
          kernel.sgpr_spills, row.workgroup, row.waves ? row.waves->max.value() : MaybeNumber{},
          row.resident ? row.resident->workgroups.value() : MaybeNumber{},
          row.resident ? row.resident->waves.value() : MaybeNumber{}, row.registers_to_next_wave()}) {
      cells.push_back(value ? std::to_string(*value) : "");
    }
    std::vector<std::string_view> limiters;
    for (const Resource resource : resources) {
      if (row.limited_by.contains(resource)) limiters.push_back(name(resource));
    }
    const Source& source = answer.survey.source(row);
    const Dispatches seen = kernel.dispatches ? *kernel.dispatches : Dispatches{};
    const auto or_blank = [](const auto& figure) { return figure ? fmt::format("{}", *figure) : ""; };
    sink(fmt::format("{},{},{},{},{},{},{},{},{},{}\n", fmt::join(cells, ","), fmt::join(limiters, " "),
                     csv_text(demangled(kernel.name)), row.target != nullptr ? name(row.target->mode().rules) : "",
                     csv_text(source.member), csv_text(source.configuration), or_blank(seen.grid),
                     kernel.dispatches ? std::to_string(seen.count) : "", or_blank(seen.time_ns),
                     or_blank(kernel.dynamic_stack)));
  }
}

}  // namespace regbudget::tool
