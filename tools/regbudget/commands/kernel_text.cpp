#include <algorithm>
#include <map>
#include <span>

#include "commands/kernel_report.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

std::string cell(const Figure& figure) { return figure ? std::to_string(*figure) : "?"; }

// The printed occupancy cannot see this limit, and it is the one that counts.
bool held_by_dynamic_lds(const Assessment& row) {
  return row.dynamic_lds.value_or(0) != 0 && row.resident && row.resident->limited_by.contains(Resource::lds);
}

std::string limit_words(const Assessment& row) {
  if (held_by_dynamic_lds(row)) return "dynamic LDS";
  if (row.workgroup.value_or(0) > row.kernel->max_workgroup.value_or(UINT32_MAX))
    return fmt::format("its bound of {} threads", *row.kernel->max_workgroup);
  return row.unpadded_waves ? "padding" : limiter_words(row.limited_by);
}

std::string next_words(const Assessment& row) {
  if (held_by_dynamic_lds(row)) {
    return row.lds_for_next_workgroup ? fmt::format("a workgroup at {} LDS", *row.lds_for_next_workgroup) : "";
  }
  if (row.unpadded_waves) return fmt::format("{} unpadded", *row.unpadded_waves);
  if (!row.next) return "";
  std::vector<std::string> limits;
  if (row.next->total_vgprs) limits.push_back(fmt::format("{} VGPRs", *row.next->total_vgprs));
  if (row.next->sgprs) limits.push_back(fmt::format("{} SGPRs", *row.next->sgprs));
  if (row.next->lds) limits.push_back(fmt::format("{} LDS", *row.next->lds));
  return fmt::format("{} at {}", row.next->waves, listed(limits));
}

bool spills(const Assessment& row) {
  return row.kernel->vgpr_spills.value_or(0) != 0 || row.kernel->sgpr_spills.value_or(0) != 0;
}

void print_summary(const std::vector<Assessment>& rows) {
  std::map<std::string_view, std::vector<const Assessment*>> by_target;
  for (const Assessment& row : rows) by_target[row.kernel->target].push_back(&row);
  fmt::print("{}\n",
             headline(fmt::format("{} for {}", counted(rows.size(), "kernel"), counted(by_target.size(), "target"))));
  Table table{{"GPU", ">Kernels", ">All slots filled", ">1 or 2 waves", ">Spill", ">Use scratch",
               ">Within 4 registers of a wave"}};
  for (const auto& entry : by_target) {
    const auto count = [&](auto holds) {
      return std::ranges::count_if(entry.second, [&](const Assessment* row) { return holds(*row); });
    };
    table.add(printable(entry.first), entry.second.size(),
              count([](const Assessment& row) { return row.limited_by.contains(Resource::slots); }),
              count([](const Assessment& row) { return row.waves && row.waves->max <= Waves{2}; }), count(spills),
              count([](const Assessment& row) { return row.kernel->scratch.value_or(0) != 0; }),
              count([](const Assessment& row) { return registers_to_next_wave(row).value_or(UINT32_MAX) <= 4; }));
  }
  table.print();
}

void print_notes(std::span<const Assessment> rows) {
  const auto note = [&](auto applies, std::string_view words) {
    if (std::ranges::any_of(rows, applies)) fmt::print("{}\n", words);
  };
  fmt::print("\nVGPRs include AGPRs. Spills are VGPR/SGPR. Resident is workgroups x threads per CU or WGP.\n");
  note([](const Assessment& row) { return row.resident && row.workgroup_assumed; },
       "* The launch size is an assumption: the largest that the kernel allows. --workgroup sets it.");
  note([](const Assessment& row) { return row.unpadded_waves.has_value(); },
       "Unpadded: padding in the descriptor costs waves. A maximum in amdgpu-waves-per-eu puts it there.");
  note([](const Assessment& row) { return row.dynamic_lds.value_or(0) != 0; },
       "LDS after + is dynamic. It counts for Resident, but not for Waves.");
  note([](const Assessment& row) { return row.resident && row.resident->workgroups == Workgroups{}; },
       alert("A kernel with 0 resident workgroups cannot launch."));
  note([](const Assessment& row) { return !row.workgroup; },
       "The file gives no launch size; give --workgroup for Resident.");
  note([](const Assessment& row) { return !row.kernel->target.empty() && !row.waves; },
       "Waves are unknown where the GPU or a count is.");
}

}  // namespace

Figure registers_to_next_wave(const Assessment& row) {
  if (!row.next || row.next->lds) return {};
  const TotalVgprs vgprs{*row.total_vgprs};
  const Sgprs sgprs{*row.kernel->sgprs};
  return (vgprs - row.next->total_vgprs.value_or(vgprs)).value() + (sgprs - row.next->sgprs.value_or(sgprs)).value();
}

void print_kernel_text(const KernelSet& set, std::size_t shown) {
  if (set.rows.empty()) return;
  const auto rows = std::span{set.rows}.first(std::min(shown, set.rows.size()));
  if (rows.size() < set.rows.size()) {
    print_summary(set.rows);
    fmt::print("\n{} (--all lists every kernel):\n", headline(fmt::format("The top {}", rows.size())));
  }
  Table table{{"GPU", ">VGPRs", ">AGPRs", ">SGPRs", ">LDS", ">Scratch", ">Spills", ">Waves", "Resident", "Limited by",
               "Next", "Kernel"}};
  for (const Assessment& row : rows) {
    const Kernel& kernel = *row.kernel;
    const std::string dynamic = row.dynamic_lds.value_or(0) != 0 ? "+" + cell(row.dynamic_lds) : "";
    const std::string resident = row.resident ? fmt::format("{} x {}{}", row.resident->workgroups, *row.workgroup,
                                                            row.workgroup_assumed ? "*" : "")
                                              : "?";
    table.add(kernel.target.empty() ? "?" : printable(kernel.target), cell(row.total_vgprs),
              kernel.agprs ? cell(kernel.agprs) : "-", cell(kernel.sgprs), cell(kernel.lds) + dynamic,
              cell(kernel.scratch), cell(kernel.vgpr_spills) + "/" + cell(kernel.sgpr_spills),
              row.waves ? fmt::format("{}", row.waves->max) : "?", resident, limit_words(row), next_words(row),
              kernel_words(kernel.name));
  }
  table.print();
  print_notes(rows);
}

}  // namespace regbudget::tool
