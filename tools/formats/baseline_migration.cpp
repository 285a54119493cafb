#include "formats/baseline_migration.hpp"

#include <map>
#include <set>
#include <utility>

#include "formats/kernels/reported_counts.hpp"
#include "support/text.hpp"
#include "support/typed_values.hpp"

namespace regbudget::tool {
namespace {

struct OldVerdicts {
  Maybe<Range<Waves>> waves;
  Maybe<Waves> unpadded_waves;
  std::vector<std::string> limited_by;
  Maybe<Workgroups> workgroups;
  // Of a descriptor that disagreed with its metadata.
  Maybe<TotalVgprs> descriptor;

  explicit OldVerdicts(ObjectReader& row) {
    row.optional("waves", waves);
    row.optional("unpadded_waves", unpadded_waves);
    row.optional("limited_by", limited_by);
    row.visit("resident", [&](const Json& json) { ObjectReader{json}.optional("workgroups", workgroups); });
    row.visit("advice", [&](const Json& list) {
      for (const Json& item : list) {
        ObjectReader advice{item};
        if (advice.required<std::string>("code") == "metadata_disagrees") advice.optional("total_vgprs", descriptor);
      }
    });
  }
};

// The descriptor that gave those waves. Where registers were not the limit, the compiler padded both counts up to it.
Allocation descriptor_behind(const Target& target, const OldVerdicts& old, const Kernel& kernel) {
  Allocation given{old.descriptor.value_or(TotalVgprs{*kernel.total_vgprs}), count_of<Sgprs>(kernel.sgprs)};
  const Waves waves = old.waves->max;
  const bool is_padded = old.unpadded_waves || std::ranges::any_of(old.limited_by, [](const std::string& limiter) {
                           return is_one_of(limiter, {"lds", "workgroup"});
                         });
  if (!is_padded || waves >= target.max_waves()) return given;
  const Limits more = limits(target, waves + Waves{1});
  if (old.unpadded_waves) given.total_vgprs = std::max(given.total_vgprs, more.total_vgprs + TotalVgprs{1});
  if (given.sgprs && more.sgprs < target.addressable_sgprs())
    given.sgprs = std::max(*given.sgprs, more.sgprs + Sgprs{1});
  return given;
}

Workgroups resident_in(const Target& target, const Kernel& kernel) {
  const Usage others{.lds = Bytes{kernel.lds.value_or(0)},
                     .dynamic_lds = Bytes{kernel.dynamic_lds.value_or(0)},
                     .workgroup = sizes_in_file(kernel).value_or(any_workgroup)};
  return residency(target, with_total_vgprs(target, others, kernel.allocation->total_vgprs)).workgroups;
}

}  // namespace

void migrate_kernel(ObjectReader& row, bool has_drivers, Kernel& kernel) {
  row.optional("dynamic_lds", kernel.dynamic_lds);
  bool is_assumed = false;
  row.optional("workgroup_assumed", is_assumed);
  row.optional("workgroup", is_assumed ? kernel.max_workgroup : kernel.required_workgroup);
  bool rules_assumed = false;
  row.optional("rules_assumed", rules_assumed);
  if (std::string rules; row.optional("rules", rules) && !rules_assumed) kernel.rules = parse_rules(rules);
  const OldVerdicts old{row};
  if (kernel.dispatches) {
    // Back to the profiler's own two counts, which only a shared file adds up.
    const Result<Target> gpu = find_target(processor_of(kernel.target));
    const std::uint32_t added = gpu && gpu->gpu().agpr_file == AgprFile::shared ? kernel.agprs.value_or(0) : 0;
    if (const MaybeNumber total = std::exchange(kernel.total_vgprs, {}))
      kernel.vgprs = *total - std::min(*total, added);
  }
  if (kernel.dispatches || !old.waves) return;
  // Remarks and drivers give no wave size, and their waves are their own.
  if (!kernel.wave_size) kernel.printed_waves = old.waves->max.value();
  // Only RADV's LDS was read.
  if (!kernel.wave_size && has_drivers && (contains(kernel.name, "Shader") || kernel.name.starts_with("kernel ")))
    kernel.driver = kernel.lds ? Driver::radv : Driver::radeonsi;
  if (kernel.printed_waves || !kernel.total_vgprs) return;
  const Result<Target> target = find_target(processor_of(kernel.target), {.wave_size = *kernel.wave_size});
  if (!target) return;
  kernel.allocation = descriptor_behind(*target, old, kernel);
  // A CU holds fewer workgroups than a WGP, so those that were stored show the mode.
  if (!target->wgp_mode() || !old.workgroups) return;
  const Target on_cu = *make_target(target->gpu(), {.wave_size = target->wave_size(), .cu_mode = true});
  kernel.wgp_mode = resident_in(*target, kernel) == *old.workgroups || resident_in(on_cu, kernel) != *old.workgroups;
}

void migrate_profiles(std::vector<StoredKernel>& rows) {
  const auto is_profile = [](const StoredKernel& row) { return row.is_migrated && row.kernel.dispatches; };
  const auto folder_of = [](const Source& source) {
    const std::string label = source.label();
    return label.substr(0, label.rfind('/') + 1);
  };
  const auto is_summary = [](const Source& source) { return contains(file_name(source.label()), "pmc_perf.csv"); };
  // Each pass of a workload had its own rows.
  std::set<std::string> workloads;
  for (const StoredKernel& row : rows) {
    if (is_profile(row) && is_summary(row.source)) workloads.insert(folder_of(row.source));
  }
  std::erase_if(rows, [&](const StoredKernel& row) {
    return is_profile(row) && !is_summary(row.source) && workloads.contains(folder_of(row.source));
  });
  std::map<std::string, std::vector<Kernel*>> profiles;
  for (StoredKernel& row : rows) {
    if (is_profile(row)) profiles[row.source.label()].push_back(&row.kernel);
  }
  for (const auto& [label, profile] : profiles) {
    Kernels together;
    for (const Kernel* kernel : profile) together.push_back(*kernel);
    find_halving(together);
    for (std::size_t i = 0; i < profile.size(); ++i) profile[i]->halved = together[i].halved;
  }
}

}  // namespace regbudget::tool
