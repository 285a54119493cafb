// `tune` for a compiler's command, and the verdicts for the variants that Python has Triton build.
#include "render/tuning/tuning.hpp"

#include <nanobind/stl/tuple.h>

#include "answers/tuning/tune.hpp"
#include "formats/json.hpp"
#include "interruptible.hpp"
#include "project.hpp"

namespace regbudget::python {
namespace {

using namespace regbudget::tool;

// The JSON, the report for people, and the chart.
std::tuple<std::string, std::string, std::string> renderings(const TuneAnswer& result) {
  std::string json;
  write_json(result, [&](std::string_view piece) { json += piece; });
  return {json, text_report(result, {}), tuning_chart(result)};
}

auto tune(std::string_view text) {
  const Json tree = parse_json(text);
  ObjectReader options{tree};
  TuneRequest request;
  options.optional("command", request.command);
  options.optional("build", request.build);
  options.optional("define", request.defines);
  options.optional("name", request.name);
  options.optional("workgroup", request.workgroup);
  options.optional("dynamic_lds", request.dynamic_lds);
  options.optional("keep", request.keep);
  options.optional("jobs", request.jobs);
  options.optional("timeout", request.timeout);
  options.optional("output", request.output);
  options.optional("run", request.script);
  options.optional("repeat", request.repeats);
  options.optional("plugin", request.plugin);
  request.project = project_of(options);
  options.finish();
  return interruptible([request](const ProgressSink& progress) {
    TuneRequest watched = request;
    watched.progress = progress;
    return renderings(answer(watched));
  });
}

BuiltKernel kernel_at(const std::string& path) { return built_kernels({.paths = {{path}}}).front(); }

std::vector<std::uint32_t> waves_for(const std::string& path) {
  std::vector<std::uint32_t> values;
  const BuiltKernel kernel = kernel_at(path);
  for (const Waves waves : waves_to_try(kernel, kernel.bound())) values.push_back(waves.value());
  return values;
}

// Each variant has its `options`, and the `path` of its code or an `error`.
auto judge(std::string_view text) {
  KernelTuning kernel;
  const Json tree = parse_json(text);
  for (const Json& item : tree.at("variants")) {
    ObjectReader object{item};
    Variant& variant = kernel.variants.emplace_back();
    object.visit("options", [&](const Json& options) {
      for (const auto& option : options.items()) read_json(option.value(), variant.recipe.options[option.key()]);
    });
    if (!object.optional("error", variant.error)) variant.built = kernel_at(object.required<std::string>("path"));
  }
  kernel.name = kernel.variants.at(0).built->name;
  kernel.target = kernel.variants.at(0).built->target_id;
  judge_variants(kernel);
  const std::size_t builds = kernel.variants.size();
  return renderings({{std::move(kernel)}, Language::triton, builds});
}

}  // namespace

void add_tuning(nb::module_& module) {
  module.def("tune", tune);
  module.def("waves_to_try", waves_for);
  module.def("judge_variants", judge);
}

}  // namespace regbudget::python
