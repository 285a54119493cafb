#include "answers/tuning/remedies.hpp"

#include "support/names.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

struct CompilerFlag {
  std::string_view word;
  bool is_llvms = true;
  bool needs_agprs = false;
};

// Each only changes the order or the form of the code. None may relax the arithmetic.
constexpr auto compiler_flags = std::to_array<CompilerFlag>({
    // Strength reduction keeps one running address for each access in a loop.
    {"-disable-lsr"},
    // Packed arithmetic needs aligned pairs.
    {"-fno-slp-vectorize", false},
    {"-amdgpu-schedule-metric-bias=100"},
    {"-amdgpu-sched-strategy=iterative-minreg"},
    {"-amdgpu-sched-strategy=iterative-maxocc"},
    {"-amdgpu-use-amdgpu-trackers"},
    // What is hoisted out of a loop is live all through it.
    {"-disable-machine-licm"},
    {"-amdgpu-mfma-vgpr-form", true, true},
});

ForcedAttributes forcing(Waves waves) { return {{std::string{waves_attribute}, std::to_string(waves.value())}}; }

std::vector<ForcedAttributes> attributes_to_try(const BuiltKernel& kernel, const Aim& aim) {
  std::vector<ForcedAttributes> list;
  const Threads bound = kernel.finished.launch_bound.value_or(any_workgroup.max);
  if (aim.workgroup && *aim.workgroup < bound && kernel.spills() && !kernel.has_required_size) {
    const std::pair smaller{std::string{bound_attribute}, fmt::format("1,{}", aim.workgroup->value())};
    list.push_back({smaller});
    if (const Maybe<Waves> fewer = fewer_waves_to_try(*kernel.target, kernel.attempt.total_vgprs, *aim.workgroup))
      list.emplace_back(forcing(*fewer)).insert(smaller);
  }
  for (const Waves waves : waves_to_try(kernel)) list.push_back(forcing(waves));
  return list;
}

// One that LDS limits, or that fills every slot, has nothing to gain unless it spills.
bool can_gain(const BuiltKernel& kernel, const Aim& aim) {
  return is_named(kernel.name, aim.name) && (kernel.spills() || more_waves_to_try(*kernel.target, kernel.finished));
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
    if (const std::vector<Waves> values = waves_to_try(now); !values.empty())
      pair.attributes[now.name] = forcing(values.front());
  }
  return pair;
}

}  // namespace

std::vector<Build> single_remedies(const Build& original, const Aim& aim) {
  std::vector<Build> builds;
  bool any = false;
  bool has_agprs = false;
  for (const BuiltKernel& kernel : original.kernels) {
    if (!can_gain(kernel, aim)) continue;
    any = true;
    has_agprs = has_agprs || kernel.has_agprs;
    std::vector<ForcedAttributes> list = attributes_to_try(kernel, aim);
    list.resize(std::min(list.size(), limit::builds - 1 - compiler_flags.size()));
    if (builds.size() < list.size()) builds.resize(list.size(), like(original));
    for (std::size_t i = 0; i < list.size(); ++i) builds[i].attributes[kernel.name] = std::move(list[i]);
  }
  for (const CompilerFlag& flag : compiler_flags) {
    if (!any || (flag.needs_agprs && !has_agprs)) continue;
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
