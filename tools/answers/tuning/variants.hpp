// The ways in which a kernel was built, and what came of each. HIP and Triton share these.
#pragma once

#include <map>
#include <regbudget/tuning.hpp>

#include "answers/kernels/kernel_survey.hpp"

namespace regbudget::tool {

inline constexpr std::string_view waves_attribute = "amdgpu-waves-per-eu";
inline constexpr std::string_view unrolling_flag = "-fno-unroll-loops";
inline constexpr std::string_view bound_attribute = "amdgpu-flat-work-group-size";

// With all that the compiler, or the user's script, said.
struct CompilerFails : BadInput {
  CompilerFails(const std::string& why, std::string said) : BadInput{why}, message(std::move(said)) {}
  std::string message;
};

// By LLVM's names.
using ForcedAttributes = std::map<std::string, std::string, std::less<>>;

struct Recipe {
  ForcedAttributes attributes{};
  // Further arguments of the compiler: those that set the user's macros, and the others.
  std::vector<std::string> defines{};
  std::vector<std::string> flags{};
  // Triton's options, where they differ from those that were given.
  std::map<std::string, std::uint32_t> options{};

  [[nodiscard]] std::vector<std::string> arguments() const;
  // How much it asks of the author.
  [[nodiscard]] std::uint32_t effort() const;

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

// One kernel of one build.
struct BuiltKernel {
  std::string name;
  std::string target_id;
  std::shared_ptr<const Target> target;
  FinishedKernel finished;
  Waves waves;
  Attempt attempt;
  bool knows_loop_spills = true;
  bool has_agprs = false;
  bool has_calls = false;
  bool has_required_size = false;

  [[nodiscard]] Threads bound() const { return finished.launch_bound.value_or(any_workgroup.max); }
};

// All kernels of the request's files, of which it refuses one that has no figures.
std::vector<BuiltKernel> built_kernels(const KernelRequest& request);

// The values of amdgpu-waves-per-eu that are worth a build under that launch bound, the nearest first.
std::vector<Waves> waves_to_try(const BuiltKernel& kernel, Threads bound);

struct Variant {
  Recipe recipe;
  // Absent if there is an error.
  Maybe<BuiltKernel> built{};
  std::string error{};
  bool is_worth_having = false;
  // The build that made it, and the code object that was kept of that.
  std::size_t build = 0;
  std::string kept{};
  // What the user's script made of that build.
  Maybe<Timing> measured{};
  std::string run_error{};
};

// What a recipe does to one kernel of the file.
struct SideEffect {
  std::string name;
  Attempt before;
  Attempt after;
};

struct KernelTuning {
  std::string name;
  std::string target;
  // The first is the original.
  std::vector<Variant> variants;
  std::size_t best = 0;
  // It spills, or a variant beats it.
  bool has_gain = false;
  // It spills, its launch is unknown, and a smaller launch bound would allow it more registers.
  bool needs_smaller_bound = false;
  // Of the best variant's flags alone.
  std::vector<SideEffect> side_effects{};
  // Of its attributes and flags, on the other instances of its template, and how many of those were not built so.
  std::vector<SideEffect> instances{};
  std::size_t unknown_instances = 0;
  // The other kernels that call functions, and had attributes in the best variant's build. A shared callee gets a
  // smaller budget only if all its callers ask for that.
  std::map<std::string, ForcedAttributes> together_with{};
};

// Sets the verdicts of the kernel and of its variants.
void judge_variants(KernelTuning& kernel);

// One build of the whole file for one GPU.
struct FileRecipe {
  std::string target;
  Recipe common;
  // By the kernel's symbol.
  std::map<std::string, ForcedAttributes> attributes;
  std::vector<SideEffect> kernels{};
};

enum class Language : std::uint8_t { hip, opencl, triton };

struct TuneAnswer {
  std::vector<KernelTuning> kernels{};
  Language language = Language::hip;
  std::size_t builds = 0;
  // Over all builds: the time of the compiler, and ours to read its output.
  double compiler_seconds = 0;
  double own_seconds = 0;
  std::vector<std::string> notes{};
  // One for each GPU, and the response file that has them, if any.
  std::vector<FileRecipe> recipes{};
  std::string output{};
  bool is_measured = false;
  // The script printed no time, so it was timed with its build.
  bool times_builds = false;
};

}  // namespace regbudget::tool
