#include "support/text.hpp"

#include <fmt/ranges.h>

#include "render/tuning/tuning.hpp"
#include "support/shell_words.hpp"

namespace regbudget::tool {
namespace {

std::string attribute_words(const std::string& key, const std::string& value, Language language) {
  if (key == waves_attribute) return fmt::format("amdgpu_waves_per_eu({})", value);
  return fmt::format(
      fmt::runtime(language == Language::hip ? "__launch_bounds__({})" : "amdgpu_flat_work_group_size(1, {})"),
      after(value, ","));
}

std::string attributes_to_paste(const ForcedAttributes& attributes, Language language) {
  std::string text;
  for (const auto& [key, value] : attributes) {
    const std::string words = attribute_words(key, value, language);
    text += (text.empty() ? "" : " ") + (words.starts_with("__") ? words : "__attribute__((" + words + "))");
  }
  return text;
}

std::string variant_table(const KernelTuning& kernel, Language language) {
  Table table{{"", ">Resident", ">Waves", ">VGPRs", ">Spills", ">Loop spills", ">SGPR spills", ">Scratch",
               ">Instructions", ">Time", ">Spread", "Recipe", "Kept as"}};
  std::vector<const Variant*> shown;
  for (const Variant& variant : kernel.variants) {
    if (variant.built && (variant.is_worth_having || &variant == kernel.variants.data())) shown.push_back(&variant);
  }
  std::ranges::stable_sort(shown, {}, [&](const Variant* variant) {
    return std::pair{variant != kernel.variants.data(), variant->built->attempt.resident.value()};
  });
  const bool spills_sgprs =
      std::ranges::any_of(shown, [](const Variant* variant) { return variant->built->attempt.sgpr_spills != Sgprs{}; });
  for (const Variant* variant : shown) {
    const auto measured = [&](double Timing::* figure) {
      return variant->measured ? fmt::format("{:.4g}", (*variant->measured).*figure) : "";
    };
    const BuiltKernel& built = *variant->built;
    const Attempt& attempt = built.attempt;
    table.add(variant == &kernel.variants[kernel.best] ? "best" : "", attempt.resident, built.waves,
              attempt.total_vgprs, attempt.vgpr_spills,
              built.knows_loop_spills ? std::to_string(attempt.loop_spills) : "?",
              spills_sgprs ? std::to_string(attempt.sgpr_spills.value()) : "", attempt.scratch, attempt.instructions,
              measured(&Timing::median), measured(&Timing::spread),
              recipe_words(variant->recipe, language) +
                  (adds_arrays(attempt, shown.front()->built->attempt) ? " (it puts arrays in scratch)" : ""),
              printable(variant->kept));
  }
  std::string text = table.without_empty_columns().text("  ");
  for (const Variant& variant : kernel.variants) {
    if (const std::string why = variant.error + variant.run_error; !why.empty())
      text += fmt::format("  Failed, {}: {}\n", recipe_words(variant.recipe, language), printable(why));
  }
  return text;
}

// Goes on from a subject such as "They change", and lists the harmed kernels first.
std::string effect_lines(const std::vector<SideEffect>& effects, std::string_view noun) {
  constexpr std::size_t shown = 10;
  std::vector<const SideEffect*> moved;
  for (const SideEffect& one : effects) {
    if (!is_harmless(one.before, one.after) || !is_harmless(one.after, one.before)) moved.push_back(&one);
  }
  std::ranges::stable_partition(moved, [](const SideEffect* one) { return !is_harmless(one->after, one->before); });
  std::string text =
      fmt::format(" the waves or spills of {} of its {}{}\n", moved.empty() ? "none" : std::to_string(moved.size()),
                  counted(effects.size(), noun), moved.empty() ? "." : ":");
  for (const SideEffect* one : std::span{moved}.first(std::min(shown, moved.size()))) {
    std::vector<std::string> parts;
    const auto add = [&](std::string_view what, auto figure) {
      if (one->before.*figure != one->after.*figure)
        parts.push_back(fmt::format("{} {} -> {}", what, one->before.*figure, one->after.*figure));
    };
    add("resident waves", &Attempt::resident);
    add("spills", &Attempt::vgpr_spills);
    add("loop spills", &Attempt::loop_spills);
    add("SGPR spills", &Attempt::sgpr_spills);
    add("scratch", &Attempt::scratch);
    text += fmt::format("    {}: {}\n", kernel_words(one->name), fmt::join(parts, ", "));
  }
  return moved.size() <= shown ? text
                               : text + fmt::format("    and {} more, which --json lists.\n", moved.size() - shown);
}

std::string attribute_advice(const KernelTuning& kernel, const ForcedAttributes& attributes, Language language) {
  std::string text =
      fmt::format("  On the kernel, in place of any such request: {}\n", attributes_to_paste(attributes, language));
  if (const auto waves = attributes.find(waves_attribute); waves != attributes.end() && language == Language::hip) {
    text += fmt::format(
        "  If it has __launch_bounds__, make {} the second argument of that instead, which would win over the "
        "attribute.\n",
        waves->second);
  }
  if (!kernel.instances.empty())
    text += "  Pasted on the template, that changes" + effect_lines(kernel.instances, "other instance");
  if (kernel.unknown_instances != 0) {
    text += fmt::format("  It would also reach {} of the template, with an unknown effect.\n",
                        counted(kernel.unknown_instances, "more instance"));
  }
  for (const auto& [name, others] : kernel.together_with) {
    text += fmt::format("  On {}, if it calls the same functions: {}\n", kernel_words(name),
                        attributes_to_paste(others, language));
  }
  return text;
}

std::string fusion_warning(const Recipe& recipe) {
  return std::ranges::count(recipe.flags, "-fno-slp-vectorize") == 0
             ? ""
             : "  -fno-slp-vectorize changes which products are fused, so results can differ in their last bits.\n";
}

std::string recipe_lines(const KernelTuning& kernel, const TuneAnswer& answer) {
  const Recipe& recipe = kernel.variants[kernel.best].recipe;
  std::string text;
  if (kernel.needs_smaller_bound) {
    text += fmt::format(
        "  Its launch bound of {} threads caps its registers. If it is launched with fewer, give --workgroup, and a "
        "smaller bound is tried.\n",
        kernel.variants.front().built->bound());
  }
  if (kernel.best == 0) {
    return text + (answer.is_measured ? "  No variant beats the original by more than the spread.\n"
                                      : "  Nothing that was tried beats the original.\n");
  }
  if (answer.language == Language::triton)
    return fmt::format("  For the best, set: {}\n", recipe_words(recipe, answer.language));
  if (!recipe.attributes.empty()) text += attribute_advice(kernel, recipe.attributes, answer.language);
  if (!recipe.arguments().empty())
    text += fmt::format("  In the command: {}\n", printable(join_words(recipe.arguments())));
  text += fusion_warning(recipe);
  if (!kernel.side_effects.empty())
    text += "  The flags act on the whole file. They change" + effect_lines(kernel.side_effects, "other kernel");
  return text;
}

std::string file_recipe_lines(const FileRecipe& recipe, bool is_measured, Style style) {
  std::vector<std::string> parts;
  if (!recipe.common.arguments().empty()) parts.push_back(printable(join_words(recipe.common.arguments())));
  if (!recipe.attributes.empty()) parts.push_back("attributes for " + counted(recipe.attributes.size(), "kernel"));
  const std::string title = "\n" + style.headline("The whole file on " + printable(recipe.target)) + "\n";
  if (parts.empty()) {
    return title + (is_measured ? "  No recipe was clearly faster.\n"
                                : "  No recipe helps a kernel without a cost to it or to another.\n");
  }
  return fmt::format("{}  Its recipe is {}.\n{}  That changes{}", title, fmt::join(parts, ", with "),
                     fusion_warning(recipe.common), effect_lines(recipe.kernels, "kernel"));
}

std::string output_line(const TuneAnswer& answer) {
  std::vector<std::string> gpus;
  for (const FileRecipe& recipe : answer.recipes) {
    if (recipe.common != Recipe{} || !recipe.attributes.empty()) gpus.push_back(printable(recipe.target));
  }
  if (gpus.empty())
    return answer.output.empty() ? "" : printable(answer.output) + " is written, and changes nothing.\n";
  if (answer.output.empty()) return "--output FILE writes that for the compiler, and the source stays as it is.\n";
  return fmt::format(
      "Add {} to the compiler's command. It changes the code for {} alone, and neither the host's nor another GPU's.\n",
      printable(join_words({"@" + answer.output})), listed(gpus));
}

}  // namespace

std::string recipe_words(const Recipe& recipe, Language language) {
  std::string text;
  for (const auto& [key, value] : recipe.attributes) text += attribute_words(key, value, language) + " ";
  for (const auto& [key, value] : recipe.options) text += fmt::format("{}{}={}", text.empty() ? "" : ", ", key, value);
  text += printable(join_words(recipe.arguments()));
  return text.empty() ? "as given" : std::string{trim(text)};
}

std::string text_report(const TuneAnswer& answer, Style style) {
  const std::string_view time = answer.times_builds ? "Time is the seconds of the whole script, with its build."
                                                    : "Time is the median of what the script printed.";
  std::string text = fmt::format("{}. Resident counts the waves of a CU or WGP. {}\n", counted(answer.builds, "build"),
                                 answer.is_measured ? time : "Only a run on a GPU shows which variant is the fastest.");
  std::vector<std::string> settled;
  for (const KernelTuning& kernel : answer.kernels) {
    const std::string title = kernel_words(kernel.name) + " on " + printable(kernel.target);
    // The table of a kernel that was asked for alone still shows what more waves would cost.
    if (kernel.has_gain || kernel.best != 0 || (answer.kernels.size() == 1 && kernel.variants.size() > 1)) {
      text += fmt::format("\n{}\n{}{}", style.headline(title), variant_table(kernel, answer.language),
                          recipe_lines(kernel, answer));
    } else {
      settled.push_back(title);
    }
  }
  if (!settled.empty()) {
    text +=
        fmt::format("\nThere is no spill to end and no wave to gain for free in {}.\n", first_of(settled, "kernel"));
  }
  const bool has_several =
      std::ranges::any_of(answer.recipes, [](const FileRecipe& recipe) { return recipe.kernels.size() > 1; });
  if (answer.output.empty() && (!has_several || settled.size() == answer.kernels.size())) return text;
  for (const FileRecipe& recipe : answer.recipes) text += file_recipe_lines(recipe, answer.is_measured, style);
  return text + output_line(answer);
}

}  // namespace regbudget::tool
