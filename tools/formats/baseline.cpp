#include "formats/baseline.hpp"

#include "formats/json.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "support/typed_values.hpp"

namespace regbudget::tool {
namespace {

StoredVerdicts read_verdicts(ObjectReader& object) {
  StoredVerdicts stored;
  object.optional("waves", stored.waves);
  object.optional("unpadded_waves", stored.unpadded_waves);
  object.visit("resident", [&](const Json& json) {
    ObjectReader members{json};
    Residency resident;
    members.optional("waves", resident.waves);
    std::vector<std::string> limiters;
    members.optional("limited_by", limiters);
    for (const Resource resource : resources) {
      if (std::ranges::count(limiters, name(resource)) != 0) resident.limited_by.insert(resource);
    }
    if (members.optional("workgroups", resident.workgroups)) stored.resident = resident;
  });
  return stored;
}

// Keys that it does not need are let through, since releases add some.
std::pair<Kernel, Source> read_stored_kernel(const Json& json) {
  ObjectReader object{json};
  Kernel kernel;
  kernel.name = object.required<std::string>("name");
  object.optional("target", kernel.target);
  for (const auto& [key, figure] : {std::pair{"total_vgprs", &kernel.total_vgprs},
                                    {"agprs", &kernel.agprs},
                                    {"sgprs", &kernel.sgprs},
                                    {"lds", &kernel.lds},
                                    {"dynamic_lds", &kernel.dynamic_lds},
                                    {"scratch", &kernel.scratch},
                                    {"vgpr_spills", &kernel.vgpr_spills},
                                    {"sgpr_spills", &kernel.sgpr_spills},
                                    {"wave_size", &kernel.wave_size}}) {
    object.optional(key, *figure);
  }
  bool assumed = false;
  object.optional("workgroup_assumed", assumed);
  object.optional("workgroup", assumed ? kernel.max_workgroup : kernel.required_workgroup);
  bool rules_assumed = false;
  object.optional("rules_assumed", rules_assumed);
  if (std::string rules; object.optional("rules", rules) && !rules_assumed) kernel.rules = parse_rules(rules);
  if (Dispatches seen; object.optional("dispatches", seen.count)) {
    object.optional("time_ns", seen.time_ns);
    object.optional("grid", seen.grid);
    kernel.dispatches = std::make_shared<Dispatches>(std::move(seen));
  }
  kernel.stored = std::make_shared<StoredVerdicts>(read_verdicts(object));

  Source source;
  object.optional("file", source.file);
  object.optional("member", source.member);
  object.optional("configuration", source.configuration);
  return {std::move(kernel), std::move(source)};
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
  const auto read_item = [&](std::size_t i) {
    return at_place(fmt::format("kernel {}", i + 1), [&] { return read_stored_kernel(parse_json(json.items[i])); });
  };
  for (auto& [kernel, source] : parallel_map(json.items.size(), read_item)) {
    if (baseline.sources.empty() || baseline.sources.back() != source) baseline.sources.push_back(std::move(source));
    kernel.source = baseline.sources.size() - 1;
    baseline.kernels.push_back(std::move(kernel));
  }
  if (baseline.kernels.empty()) refuse("it lists no kernels; a baseline is the output of 'regbudget inspect --json'");
  return baseline;
}

StoredVerdicts current_verdicts(const Kernel& kernel, const Target& target) {
  StoredVerdicts verdicts = *kernel.stored;
  if (!kernel.total_vgprs || !kernel.lds || kernel.wave_size.value_or(target.wave_size()) != target.wave_size())
    return verdicts;
  const Maybe<Range<Threads>> sizes = sizes_in_file(kernel);
  const Usage others{.sgprs = Sgprs{kernel.sgprs.value_or(0)},
                     .lds = Bytes{*kernel.lds},
                     .dynamic_lds = Bytes{kernel.dynamic_lds.value_or(0)},
                     .workgroup = sizes.value_or(any_workgroup)};
  FinishedKernel finished{{with_total_vgprs(target, others, TotalVgprs{*kernel.total_vgprs}), sizes.has_value()}};
  if (verdicts.unpadded_waves && verdicts.waves) finished.printed_waves = verdicts.waves->max;
  const Assessment today = assess(target, finished);
  if (verdicts.waves && today.waves.max < verdicts.waves->max) verdicts.waves = today.waves;
  if (verdicts.resident && today.resident && today.resident->workgroups < verdicts.resident->workgroups)
    verdicts.resident = today.resident;
  return verdicts;
}

}  // namespace regbudget::tool
