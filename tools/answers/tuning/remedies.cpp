#include "answers/tuning/remedies.hpp"

#include <ranges>

#include "support/names.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

struct CompilerFlag {
  std::string_view word;
  bool is_llvms = true;
  bool needs_agprs = false;
};

// None relaxes the rules of the arithmetic, though other code may have other products fused.
constexpr auto compiler_flags = std::to_array<CompilerFlag>({
    // Strength reduction keeps one running address for each access in a loop.
    {"-disable-lsr"},
    // Packed arithmetic needs aligned pairs.
    {"-fno-slp-vectorize", false},
    // Each copy of a loop's body has its own loads and addresses.
    {unrolling_flag, false},
    {"-amdgpu-schedule-metric-bias=100"},
    {"-amdgpu-sched-strategy=iterative-minreg"},
    {"-amdgpu-sched-strategy=iterative-maxocc"},
    {"-amdgpu-use-amdgpu-trackers"},
    // What is hoisted out of a loop is live all through it.
    {"-disable-machine-licm"},
    {"-amdgpu-mfma-vgpr-form", true, true},
});

ForcedAttributes forcing(Waves waves) { return {{std::string{waves_attribute}, std::to_string(waves.value())}}; }

std::vector<ForcedAttributes> attributes_to_try(const BuiltKernel& kernel) {
  const Launch& launch = kernel.finished.launch;
  const Threads size = launch.usage.workgroup.max;
  std::vector<ForcedAttributes> list;
  ForcedAttributes smaller;
  // A smaller bound changes what the program may do, so it needs the user's word on the launch.
  if (launch.has_size && size < kernel.bound() && has_spills(kernel.attempt) && !kernel.has_required_size) {
    smaller.emplace(bound_attribute, fmt::format("1,{}", size.value()));
    list.push_back(smaller);
  }
  for (const Waves waves : waves_to_try(kernel, smaller.empty() ? kernel.bound() : size))
    list.emplace_back(forcing(waves)).insert(smaller.begin(), smaller.end());
  return list;
}

// One that LDS limits, or that fills every slot, has nothing to gain unless it spills.
bool can_gain(const BuiltKernel& kernel, const Aim& aim) {
  return is_named(kernel.name, aim.name) && (has_spills(kernel.attempt) || kernel.attempt.sgpr_spills != Sgprs{} ||
                                             more_waves_to_try(*kernel.target, kernel.finished));
}

// An attribute in the source reaches every instance of a template, so each instance also tries the values of the
// others.
std::map<std::string, std::vector<ForcedAttributes>> attributes_by_kernel(const Build& original, const Aim& aim) {
  std::map<std::string, std::vector<ForcedAttributes>> lists;
  std::map<std::string, std::vector<ForcedAttributes>> of_template;
  const auto add_new = [](std::vector<ForcedAttributes>& list, const std::vector<ForcedAttributes>& more) {
    for (const ForcedAttributes& attributes : more) {
      if (std::ranges::count(list, attributes) == 0) list.push_back(attributes);
    }
  };
  for (const BuiltKernel& kernel : original.kernels) {
    if (can_gain(kernel, aim))
      add_new(of_template[template_name(kernel.name)], lists[kernel.name] = attributes_to_try(kernel));
  }
  // Another instance may have another launch.
  for (auto& [name, list] : of_template)
    std::erase_if(list, [](const ForcedAttributes& one) { return one.contains(bound_attribute); });
  for (const BuiltKernel& kernel : original.kernels)
    add_new(lists[kernel.name], of_template[template_name(kernel.name)]);
  return lists;
}

Build like(const Build& original, std::vector<std::string> flags = {}) {
  return {original.gpu, {.defines = original.common.defines, .flags = std::move(flags)}};
}

// The kernels that `build` moved the right way, and then the registers and spills that it saved them.
std::pair<int, std::int64_t> promise_of(const Build& build, const Build& original, const Aim& aim) {
  const auto weight = [](const Attempt& attempt) {
    return std::int64_t{attempt.total_vgprs.value()} + attempt.vgpr_spills.value() + attempt.loop_spills;
  };
  std::pair<int, std::int64_t> promise;
  for (const BuiltKernel& before : original.kernels) {
    const BuiltKernel* now = build.find(before.name);
    if (now == nullptr || !can_gain(before, aim) || !is_promising(now->attempt, before.attempt)) continue;
    ++promise.first;
    promise.second += weight(before.attempt) - weight(now->attempt);
  }
  return promise;
}

// `single` with the nearest value of the attribute for each kernel that it moved.
Build with_next_waves(const Build& single, const Build& original, const Aim& aim) {
  Build pair = like(original, single.common.flags);
  for (const BuiltKernel& now : single.kernels) {
    const BuiltKernel* before = original.find(now.name);
    if (before == nullptr || !can_gain(*before, aim) || !is_promising(now.attempt, before->attempt)) continue;
    const std::vector<ForcedAttributes> list = attributes_to_try(now);
    const auto next =
        std::ranges::find_if(list, [](const ForcedAttributes& one) { return one.contains(waves_attribute); });
    if (next != list.end()) pair.attributes[now.name] = *next;
  }
  return pair;
}

}  // namespace

std::vector<Build> single_remedies(const Build& original, const Aim& aim) {
  std::vector<Build> builds;
  auto gaining =
      original.kernels | std::views::filter([&](const BuiltKernel& kernel) { return can_gain(kernel, aim); });
  if (gaining.empty()) return builds;
  // The original, the plug-in and the recipe for the file take a build each.
  const std::size_t most = limit::builds - 3 - compiler_flags.size();
  for (const auto& [name, list] : attributes_by_kernel(original, aim)) {
    for (std::size_t i = 0; i < std::min(list.size(), most); ++i)
      (i < builds.size() ? builds[i] : builds.emplace_back(like(original))).attributes[name] = list[i];
  }
  if (!aim.plugin.empty()) builds.push_back(like(original, {"-fplugin=" + aim.plugin}));
  for (const CompilerFlag& flag : compiler_flags) {
    if (flag.needs_agprs && std::ranges::none_of(gaining, &BuiltKernel::has_agprs)) continue;
    const std::string word{flag.word};
    builds.push_back(like(original, flag.is_llvms ? std::vector<std::string>{"-mllvm", word} : std::vector{word}));
  }
  return builds;
}

std::vector<Build> paired_remedies(const Build& original, std::span<const Build* const> singles, const Aim& aim,
                                   std::size_t most) {
  std::vector<const Build*> promising;
  std::ranges::copy_if(singles, std::back_inserter(promising), [&](const Build* build) {
    return !build->common.flags.empty() && promise_of(*build, original, aim).first != 0;
  });
  std::ranges::stable_sort(promising, std::greater{},
                           [&](const Build* build) { return promise_of(*build, original, aim); });
  std::vector<Build> builds;
  for (std::size_t i = 0; i < promising.size(); ++i) {
    if (Build pair = with_next_waves(*promising[i], original, aim); !pair.attributes.empty())
      builds.push_back(std::move(pair));
    for (const Build* better : std::span{promising}.first(i)) {
      std::vector<std::string> flags = better->common.flags;
      const std::vector<std::string>& own = promising[i]->common.flags;
      // Two values of one option.
      if (before_any(flags.back(), "=") == before_any(own.back(), "=")) continue;
      flags.insert(flags.end(), own.begin(), own.end());
      builds.push_back(like(original, std::move(flags)));
    }
  }
  builds.resize(std::min(builds.size(), most));
  return builds;
}

}  // namespace regbudget::tool
