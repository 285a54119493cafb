#include "formats/baseline.hpp"

#include "formats/json.hpp"

namespace regbudget::tool {
namespace {

// Keys that it does not compare are let through, since releases add some.
void add_kernel(const Json& json, Baseline& baseline) {
  ObjectReader kernel{json};
  KernelKey key{kernel.required<std::string>("name"), ""};
  kernel.optional("target", key.second);
  Figures figures;
  if (Range<Waves> waves; kernel.optional("waves", waves)) figures[0] = waves.max.value();
  kernel.visit("resident",
               [&](const Json& resident) { ObjectReader{resident}.optional(guarded_figures[1].key, figures[1]); });
  for (std::size_t i = 2; i < figures.size(); ++i) kernel.optional(guarded_figures[i].key, figures[i]);
  baseline[key].push_back(figures);
}

}  // namespace

Baseline read_baseline(std::string_view text) {
  const Json json = parse_json(text);
  ObjectReader document{json};
  if (const auto format = document.required<std::uint32_t>("format"); format != json_format) {
    refuse("this release reads baselines of format {}, not {}", json_format, format);
  }
  Baseline baseline;
  document.visit("kernels", [&](const Json& kernels) {
    expect_json(kernels.is_array(), "an array", kernels);
    for (const Json& kernel : kernels) add_kernel(kernel, baseline);
  });
  if (baseline.empty()) refuse("it lists no kernels; a baseline is the output of 'regbudget inspect --json'");
  return baseline;
}

}  // namespace regbudget::tool
