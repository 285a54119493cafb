#include "render/json.hpp"

#include "render/tuning/tuning.hpp"

namespace regbudget::tool {
namespace {

Json attempt_json(const Attempt& attempt) {
  return {{"resident_waves", attempt.resident.value()}, {"total_vgprs", attempt.total_vgprs},
          {"vgpr_spills", attempt.vgpr_spills},         {"sgpr_spills", attempt.sgpr_spills},
          {"loop_spills", attempt.loop_spills},         {"scratch", attempt.scratch},
          {"instructions", attempt.instructions}};
}

Json variant_json(const Variant& variant, Language language) {
  Json json = attempt_json(variant.built ? variant.built->attempt : Attempt{});
  for (Json& figure : json) {
    if (!variant.built) figure = nullptr;
  }
  if (variant.built && !variant.built->knows_loop_spills) json["loop_spills"] = nullptr;
  json.update({{"attributes", variant.recipe.attributes},
               {"flags", variant.recipe.arguments()},
               {"waves", variant.built ? Json(variant.built->waves) : Json()},
               {"worth_having", variant.is_worth_having},
               {"measured", variant.measured ? Json(variant.measured->median) : Json()},
               {"spread", variant.measured ? Json(variant.measured->spread) : Json()},
               {"run_error", text_or_null(variant.run_error)},
               {"kept", text_or_null(variant.kept)},
               {"error", text_or_null(variant.error)}});
  if (language == Language::triton) json["options"] = variant.recipe.options;
  return json;
}

Json effects_json(const std::vector<SideEffect>& effects) {
  Json json = Json::array();
  for (const auto& [name, before, after] : effects)
    json.push_back({{"name", name}, {"before", attempt_json(before)}, {"after", attempt_json(after)}});
  return json;
}

Json recipes_json(const std::vector<FileRecipe>& recipes) {
  Json json = Json::array();
  for (const FileRecipe& recipe : recipes) {
    json.push_back({{"target", recipe.target},
                    {"flags", recipe.common.arguments()},
                    {"attributes", recipe.attributes},
                    {"kernels", effects_json(recipe.kernels)}});
  }
  return json;
}

}  // namespace

void write_json(const TuneAnswer& answer, const Sink& sink) {
  const auto write_kernel = [&](std::size_t i, JsonStream& out) {
    const KernelTuning& kernel = answer.kernels[i];
    Json json{{"name", kernel.name},
              {"target", kernel.target},
              {"best", kernel.best},
              {"needs_smaller_bound", kernel.needs_smaller_bound},
              {"side_effects", effects_json(kernel.side_effects)},
              {"instances", effects_json(kernel.instances)},
              {"together_with", kernel.together_with}};
    for (const Variant& variant : kernel.variants) json["variants"].push_back(variant_json(variant, answer.language));
    out.object([&] { out.members(json); });
  };
  const auto milliseconds = [](double seconds) { return static_cast<std::uint64_t>(seconds * 1000); };
  write_document({{"builds", answer.builds},
                  {"compiler_ms", milliseconds(answer.compiler_seconds)},
                  {"own_ms", milliseconds(answer.own_seconds)},
                  {"recipes", recipes_json(answer.recipes)},
                  {"notes", answer.notes},
                  {"errors", Json::array()}},
                 {{"kernels", answer.kernels.size(), write_kernel}}, sink);
}

}  // namespace regbudget::tool
