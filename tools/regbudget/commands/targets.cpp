// The two commands that print tables of the model: `targets` and `limits`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "arguments.hpp"
#include "bad_input.hpp"
#include "commands/commands.hpp"
#include "render/json.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

std::vector<std::string_view> products_with(const Gpu& gpu) {
  std::vector<std::string_view> names;
  for (const Product& product : products) {
    if (product.gpu == gpu.name) names.push_back(product.name);
  }
  return names;
}

}  // namespace

int run_targets(const CommonOptions& options) {
  Json list = Json::array();
  Table table{{"GPU", ">Wave size", ">Waves", ">VGPR file", ">Granule", "AGPRs", ">SGPRs", ">LDS", "Products"}};
  for (const Gpu& gpu : gpus) {
    const Result<Target> target = make_target(gpu, options.mode());
    if (!target) continue;
    list.emplace_back(*target)["products"] = products_with(gpu);
    table.add(gpu.name, target->wave_size(), target->max_waves(), target->vgpr_file(), target->vgpr_granule(),
              name(gpu.agpr_file), target->addressable_sgprs(), target->lds_bytes(),
              fmt::format("{}", fmt::join(products_with(gpu), " ")));
  }
  if (list.empty()) refuse("no GPU has that mode");
  if (options.json) {
    print_document({{"targets", list}});
  } else {
    table.print();
  }
  return 0;
}

int run_limits(const LimitsOptions& options) {
  const Target target = choose_target(options.target, options.mode());
  if (options.waves) require_valid(validate(target, *options.waves));
  Json by_waves = Json::array();
  Table registers{{">Waves", ">VGPRs", ">SGPRs"}};
  for (Waves waves = options.waves.value_or(Waves{1}); waves <= options.waves.value_or(target.max_waves());
       waves += Waves{1}) {
    const Limits most = limits(target, waves);
    by_waves.emplace_back(most)["waves"] = waves;
    registers.add(waves, most.total_vgprs, most.sgprs);
  }
  Json by_workgroups = Json::array();
  Table lds{{">Workgroups", ">LDS bytes"}};
  for (Workgroups groups{1}; groups <= target.barriers(); groups += Workgroups{1}) {
    by_workgroups.push_back({{"workgroups", groups}, {"lds", max_lds(target, groups)}});
    lds.add(groups, max_lds(target, groups));
  }
  if (options.json) {
    print_document({{"target", target.name()}, {"limits", by_waves}, {"max_lds", by_workgroups}});
    return 0;
  }
  fmt::print("{}\n",
             headline(fmt::format("The most registers for each count of waves per SIMD on {}", target_words(target))));
  registers.print("  ");
  if (target.gpu().agpr_file == AgprFile::shared)
    fmt::print("AGPRs count as VGPRs here, after the ArchVGPRs are rounded up to 4.\n");
  if (target.gpu().agpr_file == AgprFile::separate)
    fmt::print("AGPRs have a file of their own, with the same limits.\n");
  if (options.waves) return 0;
  fmt::print("\n{}\n", headline(fmt::format("The most LDS for each count of workgroups per {}", unit_word(target))));
  lds.print("  ");
  return 0;
}

}  // namespace regbudget::tool
