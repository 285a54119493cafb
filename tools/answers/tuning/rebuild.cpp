#include "answers/tuning/rebuild.hpp"

#include <regbudget/analysis/optimize.hpp>

#include "answers/listings/assign.hpp"
#include "answers/listings/listing_input.hpp"
#include "answers/listings/plan.hpp"
#include "formats/mir/recomputing.hpp"
#include "formats/mir/scheduler_graph.hpp"
#include "support/output_file.hpp"

namespace regbudget::tool {
namespace {

KernelRequest launched(Input input, const TritonLaunch& launch) {
  return {.paths = {std::move(input)}, .workgroup = exactly(launch.threads), .dynamic_lds = launch.lds};
}

ListingRequest request_for(const std::filesystem::path& file) {
  ListingRequest request;
  request.path = file;
  return request;
}

// All that the launcher and the hardware are told of a kernel, but for its counts.
std::vector<std::string> interface_of(const std::filesystem::path& path) {
  InputFile file{path};
  std::vector<std::string> lines;
  bool is_metadata = false;
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view line = trim(before_any(take_line(rest), ";"));
    is_metadata = line == ".amdgpu_metadata" || (is_metadata && line != ".end_amdgpu_metadata");
    const bool is_count = contains_any(line, {"next_free_", "accum_offset", "reserve_vcc", "inst_pref_size",
                                              "gpr_count:", "gpr_spill_count:", "private_segment_fixed_size",
                                              "enable_private_segment", "private_segment_wavefront_offset"});
    if ((is_metadata || line.starts_with(".amdhsa_") || line.starts_with(".amdgcn_target")) && !is_count)
      lines.emplace_back(line);
  }
  return lines;
}

}  // namespace

bool is_worth_rebuilding(std::string_view assembly, const TritonLaunch& launch) {
  // The metadata has the target too.
  const std::string_view tail = assembly.substr(std::min(assembly.rfind("\t.amdgpu_metadata"), assembly.size()));
  const KernelSurvey survey = survey_kernels(launched({"the kernel", Buffer{tail}}, launch));
  const Maybe<FinishedKernel> kernel =
      survey.rows.size() == 1 ? finished_kernel(survey.rows.front()) : Maybe<FinishedKernel>{};
  if (!kernel) refuse("its assembly does not have the counts of one kernel for a known GPU");
  return kernel->vgpr_spills != Vgprs{} || kernel->sgpr_spills != Sgprs{} ||
         (!launch.has_fixed_waves && waves_in_reach(*survey.rows.front().target, *kernel));
}

Rebuild::Rebuild(std::filesystem::path plain, std::filesystem::path dump, const TritonLaunch& launch)
    : plain_file_(std::move(plain)),
      dump_(std::move(dump)),
      launch_(launch),
      plain_(read_build(plain_file_)),
      best_(plain_.attempt) {
  if (best_.vgpr_spills != Vgprs{}) return;
  if (best_.sgpr_spills != Sgprs{}) {
    goal_ = Goal::fits;
  } else {
    aim_ = waves_in_reach(*plain_.target, plain_.finished);
  }
}

Maybe<RebuildCandidate> Rebuild::next_candidate() {
  const bool has_spills = best_.vgpr_spills != Vgprs{} || (goal_ == Goal::fits && best_.sgpr_spills != Sgprs{});
  if (aim_ ? best_.resident > plain_.attempt.resident : !has_spills) return {};
  switch (candidates_++) {
    case 0: return reordered(0);
    case 1: return recomputed();
    case 2: return reordered(8);
    default: return {};
  }
}

Maybe<std::string> Rebuild::offer(const std::filesystem::path& file) {
  const std::vector<std::string> expected = interface_of(plain_file_);
  const std::vector<std::string> found = interface_of(file);
  if (const auto [wanted, given] = std::ranges::mismatch(expected, found);
      wanted != expected.end() || given != found.end()) {
    return fmt::format("it has '{}' where the plain build has '{}'", given == found.end() ? "" : *given,
                       wanted == expected.end() ? "" : *wanted);
  }
  const BuiltKernel built = read_build(file);
  const Attempt& attempt = built.attempt;
  if (built.waves < plain_.waves || !is_better_build(attempt, best_, plain_.attempt)) {
    return fmt::format("it is no better, with {} spilled VGPRs, {} spilled SGPRs, {} in loops and {} resident waves",
                       attempt.vgpr_spills.value(), attempt.sgpr_spills.value(), attempt.loop_spills,
                       attempt.resident.value());
  }
  if (const double ratio = cycles_of(file) / cycles_of(plain_file_); ratio > most_cycles)
    return fmt::format("it takes {:.0f}% more estimated cycles", 100 * (ratio - 1));
  best_ = attempt;
  return {};
}

std::string Rebuild::gain() const {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view what, std::uint32_t before, std::uint32_t after) {
    if (before != after) parts.push_back(fmt::format("{} {} instead of {}", after, what, before));
  };
  const Attempt& plain = plain_.attempt;
  add("resident waves", plain.resident.value(), best_.resident.value());
  add("VGPRs", plain.total_vgprs.value(), best_.total_vgprs.value());
  add("spilled VGPRs", plain.vgpr_spills.value(), best_.vgpr_spills.value());
  add("spilled SGPRs", plain.sgpr_spills.value(), best_.sgpr_spills.value());
  add("spills and reloads in loops", plain.loop_spills, best_.loop_spills);
  add("bytes of scratch", plain.scratch.value(), best_.scratch.value());
  return fmt::format("{}", fmt::join(parts, ", "));
}

BuiltKernel Rebuild::read_build(const std::filesystem::path& file) const {
  return built_kernels(launched({file}, launch_)).at(0);
}

double Rebuild::cycles_of(const std::filesystem::path& file) {
  struct Estimate {
    FunctionHeading heading;
    double cycles;
  };
  const ListingRequest request = request_for(file);
  const auto estimate = [](const Analysis& analysis) {
    std::vector<InstructionTraits> traits;
    traits.reserve(analysis.legend.instructions.size());
    for (const ListedInstruction& instruction : analysis.legend.instructions)
      traits.push_back({.latency = mir::rough_latency(instruction.opcode)});
    return std::optional{
        Estimate{{"", analysis.target, {}, {}, {}}, estimate_cycles(Program{analysis.liveness.function(), traits})}};
  };
  double cycles = 0;
  for (const Estimate& one : ListingInput{request}.report_each<Estimate>(estimate).functions) cycles += one.cycles;
  return cycles;
}

RebuildCandidate Rebuild::reordered(std::uint32_t margin) const {
  const ListingRequest request = request_for(dump_);
  const MirInput input{request};
  if (input.chosen().size() != 1) refuse("the kernel calls other functions");
  const auto reorder = [&](mir::MachineFunction& machine, std::size_t /*index*/) {
    const Analysis analysis = input.analysis(input.listing(machine));
    if (input.module().attributes(analysis.legend.name).contains("amdgpu-sched-strategy"))
      refuse("it names a strategy for LLVM's scheduler");
    const Budget aim = aim_ ? budget(analysis.target, *aim_, analysis.budget) : analysis.budget;
    const Program given = mir::with_scheduler_graph(machine, input.scheduler_graph());
    mir::apply_recomputation(
        order_afresh(analysis.target, aim, given, {.goal = goal_, .headroom = Vgprs{margin}, .shares_copies = false}),
        machine);
    return true;
  };
  const std::filesystem::path ordered = std::filesystem::path{dump_}.replace_extension(".ordered.mir");
  write_file(ordered, input.run(reorder, mir::Resume::after_scheduler).rewritten);
  const AssignAnswer assigned = answer(AssignRequest{request_for(ordered), aim_, true});
  return {assigned.functions.front().written ? "reordered and assigned" : "reordered", assigned.rewritten};
}

RebuildCandidate Rebuild::recomputed() const {
  return {"recomputed", answer(PlanRequest{request_for(dump_), aim_, goal_, "", true}).rewritten, true};
}

}  // namespace regbudget::tool
