#include "formats/baseline.hpp"

#include "formats/baseline_migration.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "support/typed_values.hpp"

namespace regbudget::tool {
namespace {

void read_counts(ObjectReader& object, Kernel& kernel) {
  kernel.target.clear();
  object.optional("target", kernel.target);
  for (const auto& [key, figure] : shown_counts) {
    if (!object.optional(key, kernel.*figure)) kernel.*figure = {};
  }
}

void read_stated(const Json& json, Kernel& kernel) {
  ObjectReader stated{json};
  for (const auto& [key, figure] : stated_figures) stated.optional(key, kernel.*figure);
  for (const auto& [key, figure] : code_figures) stated.optional(key, kernel.*figure);
  stated.visit("counts", [&](const Json& counts) {
    ObjectReader own{counts};
    read_counts(own, kernel);
  });
  if (Allocation descriptor; stated.optional("descriptor_vgprs", descriptor.total_vgprs)) {
    stated.optional("descriptor_sgprs", descriptor.sgprs);
    kernel.allocation = descriptor;
  }
  stated.optional("halved", kernel.halved);
  stated.optional("has_launch_lds", kernel.has_launch_lds);
  stated.optional("wgp_mode", kernel.wgp_mode);
  if (std::string rules; stated.optional("rules", rules)) kernel.rules = parse_rules(rules);
  std::string word;
  for (const Dialect dialect : {Dialect::triton, Dialect::none}) {
    if (stated.optional("dialect", word) && word == name(dialect)) kernel.dialect = dialect;
  }
  for (const Driver driver : {Driver::radv, Driver::radeonsi}) {
    if (stated.optional("driver", word) && word == driver_names[static_cast<std::size_t>(driver)])
      kernel.driver = driver;
  }
}

// Keys that it does not need are let through, since releases add some.
StoredKernel read_stored_kernel(const Json& json, bool has_drivers) {
  ObjectReader object{json};
  StoredKernel stored;
  auto& [kernel, source, is_migrated] = stored;
  kernel.name = object.required<std::string>("name");
  read_counts(object, kernel);
  object.optional("scratch", kernel.scratch);
  object.optional("vgpr_spills", kernel.vgpr_spills);
  object.optional("sgpr_spills", kernel.sgpr_spills);
  if (bool grows = false; object.optional("dynamic_stack", grows)) kernel.dynamic_stack = grows ? 1U : 0U;
  if (Dispatches seen; object.optional("dispatches", seen.count)) {
    object.optional("time_ns", seen.time_ns);
    object.optional("grid", seen.grid);
    kernel.dispatches = std::make_shared<Dispatches>(std::move(seen));
  }
  object.optional("file", source.file);
  object.optional("member", source.member);
  object.optional("configuration", source.configuration);
  object.optional("specialization", source.specialization);
  is_migrated = !object.visit("stated", [&](const Json& stated) { read_stated(stated, stored.kernel); });
  if (is_migrated) migrate_kernel(object, has_drivers, kernel);
  return stored;
}

}  // namespace

bool is_baseline(const InputFile& file) {
  const std::string head = file.head();
  return trim(head).starts_with('{') && contains_any(head, {"\"kernels\"", "\"format\""});
}

Collection read_baseline(std::string_view text) {
  const SplitJson json = split_json_array(text, "kernels");
  ObjectReader document{json.rest};
  if (const auto format = document.required<std::uint32_t>("format"); format != json_format) {
    refuse("this release reads baselines of format {}, not {}", json_format, format);
  }
  Collection baseline;
  if (std::vector<std::string> errors; document.optional("errors", errors) && !errors.empty())
    baseline.notes.push_back("the baseline was written by a run that could not read everything: " + errors.front());
  document.visit("kernels", [](const Json& kernels) { expect_json(kernels.is_array(), "an array", kernels); });
  std::vector<std::string> notes;
  document.optional("notes", notes);
  const bool has_drivers =
      std::ranges::any_of(notes, [](const std::string& note) { return note.starts_with("Mesa "); });
  std::vector<StoredKernel> stored = parallel_map(json.items.size(), [&](std::size_t i) {
    return at_place(fmt::format("kernel {}", i + 1),
                    [&] { return read_stored_kernel(parse_json(json.items[i]), has_drivers); });
  });
  migrate_profiles(stored);
  for (auto& [kernel, source, is_migrated] : stored) {
    if (baseline.sources.empty() || baseline.sources.back() != source) baseline.sources.push_back(std::move(source));
    kernel.source = baseline.sources.size() - 1;
    baseline.kernels.push_back(std::move(kernel));
  }
  if (baseline.kernels.empty()) refuse("it lists no kernels; a baseline is the output of 'regbudget inspect --json'");
  return baseline;
}

}  // namespace regbudget::tool
