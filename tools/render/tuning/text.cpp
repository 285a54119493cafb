#include "support/text.hpp"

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
  Table table{{"", ">Resident", ">Waves", ">VGPRs", ">Loop spills", ">Scratch", ">Instructions", "Recipe", "Kept as"}};
  std::vector<const Variant*> shown;
  for (const Variant& variant : kernel.variants) {
    if (variant.built && (variant.is_worth_having || &variant == kernel.variants.data())) shown.push_back(&variant);
  }
  std::ranges::stable_sort(shown, {}, [&](const Variant* variant) {
    return std::pair{variant != kernel.variants.data(), variant->built->attempt.resident.value()};
  });
  for (const Variant* variant : shown) {
    const BuiltKernel& built = *variant->built;
    const Attempt& attempt = built.attempt;
    table.add(variant == &kernel.variants[kernel.best] ? "best" : "", attempt.resident, built.waves,
              attempt.total_vgprs, built.knows_loop_spills ? std::to_string(attempt.loop_spills) : "?", attempt.scratch,
              attempt.instructions, recipe_words(variant->recipe, language), printable(variant->kept));
  }
  std::string text = table.without_empty_columns().text("  ");
  for (const Variant& variant : kernel.variants) {
    if (!variant.built)
      text += fmt::format("  Failed, {}: {}\n", recipe_words(variant.recipe, language), printable(variant.error));
  }
  return text;
}

std::string side_effect_lines(const KernelTuning& kernel) {
  constexpr std::size_t shown = 10;
  if (kernel.side_effects.empty()) return "";
  std::vector<const SideEffect*> moved;
  for (const SideEffect& other : kernel.side_effects) {
    if (other.before.resident != other.after.resident || !costs_nothing(other.before, other.after) ||
        !costs_nothing(other.after, other.before))
      moved.push_back(&other);
  }
  std::ranges::stable_partition(moved, [](const SideEffect* other) {
    return other->after.resident < other->before.resident || !costs_nothing(other->after, other->before);
  });
  std::string text =
      fmt::format("  The flags act on the whole file. They change the waves or spills of {} of its {}{}\n",
                  moved.empty() ? "none" : std::to_string(moved.size()),
                  counted(kernel.side_effects.size(), "other kernel"), moved.empty() ? "." : ":");
  for (const SideEffect* other : std::span{moved}.first(std::min(shown, moved.size()))) {
    const auto& [name, before, after] = *other;
    text +=
        fmt::format("    {}: resident waves {} -> {}, loop spills {} -> {}, scratch {} -> {}, spilled SGPRs {} -> {}\n",
                    kernel_words(name), before.resident, after.resident, before.loop_spills, after.loop_spills,
                    before.scratch, after.scratch, before.sgpr_spills, after.sgpr_spills);
  }
  return moved.size() <= shown ? text
                               : text + fmt::format("    and {} more, which --json lists.\n", moved.size() - shown);
}

std::string recipe_lines(const KernelTuning& kernel, Language language) {
  const Recipe& recipe = kernel.variants[kernel.best].recipe;
  if (kernel.variants.size() == 1)
    return "  Fewer registers would make no more waves resident, and it does not spill, so nothing was tried.\n";
  if (kernel.best == 0) return "  Nothing that was tried beats the original.\n";
  if (language == Language::triton) return fmt::format("  For the best, set: {}\n", recipe_words(recipe, language));
  std::string text;
  if (!recipe.attributes.empty()) {
    text += fmt::format("  On the kernel, in place of any such request: {}\n",
                        attributes_to_paste(recipe.attributes, language));
  }
  for (const auto& [name, attributes] : kernel.together_with) {
    text += fmt::format("  On {}, if it calls the same functions: {}\n", kernel_words(name),
                        attributes_to_paste(attributes, language));
  }
  if (!recipe.arguments().empty())
    text += fmt::format("  In the command: {}\n", printable(join_words(recipe.arguments())));
  return text + side_effect_lines(kernel);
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
  std::string text = fmt::format(
      "{}. Resident counts the waves of a CU or WGP. Only a run on a GPU shows which variant is the fastest.\n",
      counted(answer.builds, "build"));
  for (const KernelTuning& kernel : answer.kernels) {
    text += fmt::format("\n{}\n{}{}", style.headline(kernel_words(kernel.name) + " on " + printable(kernel.target)),
                        variant_table(kernel, answer.language), recipe_lines(kernel, answer.language));
  }
  return text;
}

}  // namespace regbudget::tool
