// What `inspect`, `check` and `diff` share: the kernels that a request chooses, and what the library says of each.
#pragma once

#include <memory>

#include "answers/target_choice.hpp"
#include "discovery/collect.hpp"
#include "model/listing.hpp"
#include "model/project.hpp"

namespace regbudget::tool {

struct KernelRequest {
  std::vector<Input> paths{};
  // Filters. The GPU also stands in where a file names none.
  std::string name{};
  TargetChoice gpu{};
  // What if it were launched so?
  Maybe<Range<Threads>> workgroup{};
  Maybe<Bytes> dynamic_lds{};
  ProgressSink progress{};
  // Patterns of files and members to leave out.
  std::vector<std::string> exclude{};
  // The disassembler for the code of binaries, or empty to look for one.
  std::string objdump{};
  isa::AssemblerFlags assembler{};
  // Whether a profile that does not show it has half the VGPRs.
  Maybe<bool> halved_vgprs{};
  Project project{};

  [[nodiscard]] ReadOptions reading() const {
    return {.progress = progress, .assembler = {gpu.id, gpu.wave_size == 64, objdump, assembler}, .exclude = exclude};
  }
};

struct KernelRow {
  const Kernel* kernel = nullptr;
  // Null for a GPU that is unknown.
  const Target* target = nullptr;
  // The descriptor's count, where the metadata understates it.
  MaybeNumber total_vgprs;
  // The sizes that the request or else the file gives.
  Range<Threads> sizes = any_workgroup;
  // The launch size, and whether it is only the largest that the kernel allows.
  MaybeNumber workgroup;
  bool workgroup_assumed = false;
  MaybeNumber dynamic_lds;
  // Neither the file nor the request says whose rules to follow.
  bool rules_assumed = false;
  // Of the card that a profiler ran on, or that the request names.
  Maybe<ComputeUnits> compute_units;

  // These are those of an Assessment, and need a known GPU and known counts. Only remarks give `waves` without.
  Maybe<Range<Waves>> waves;
  Maybe<Waves> unpadded_waves;
  ResourceSet limited_by;
  Maybe<NextStep> next;
  Maybe<Residency> resident;
  Maybe<DeviceFill> device;
  Maybe<Waves> assured_waves;
  std::vector<Advice> advice;
  // What would make its waves known, to end a message with; or empty.
  std::string_view remedy;
  // Triton asks for its LDS at launch, and this kernel came without the record of that.
  bool lacks_lds = false;

  [[nodiscard]] MaybeNumber lds() const { return lacks_lds ? MaybeNumber{} : kernel->lds; }

  // Null if there is none with that code.
  [[nodiscard]] const Advice* find(AdviceCode code) const;
  // The saving that makes more waves resident, or null.
  [[nodiscard]] const Advice* next_step() const;
  // The registers that must go for that, or nothing if registers alone will not do.
  [[nodiscard]] MaybeNumber registers_to_next_wave() const;
};

class KernelFilter {
 public:
  explicit KernelFilter(const KernelRequest& request);

  [[nodiscard]] bool selects(std::string_view name, std::string_view target) const;
  // The request's GPU as a target ID, or empty.
  [[nodiscard]] const std::string& target_id() const { return target_id_; }

 private:
  std::string name_;
  std::string target_id_;
};

// The rows point into the other members, so a survey moves but does not copy.
struct KernelSurvey {
  Collection found;
  std::vector<std::unique_ptr<const Target>> targets;
  std::vector<KernelRow> rows;
  // What the reader should know of how the answer came about.
  std::vector<std::string> notes;

  [[nodiscard]] const Source& source(const KernelRow& row) const { return found.sources[row.kernel->source]; }
  // The file, member or configuration of each row that has a namesake from elsewhere; empty for the others.
  [[nodiscard]] std::vector<std::string> origins() const;
};

// The rows of the kernels in `found` that the request chooses, which may be none.
KernelSurvey survey_of(Collection found, const KernelRequest& request);

// Reads the request's files. A bad one becomes one of `found.errors`, and does not hide the others.
KernelSurvey survey_kernels(const KernelRequest& request, const std::function<bool(const Kernel&)>& wants_code = {});

// Refuses a request whose filters leave nothing of the `found` kernels.
[[noreturn]] void refuse_empty_choice(const KernelRequest& request, std::size_t found);

// What its descriptor asks for, if that is known.
Maybe<Allocation> allocation_of(const KernelRow& row);

// What the library is told of a row's kernel, or nothing if its GPU or its counts are unknown.
Maybe<FinishedKernel> finished_kernel(const KernelRow& row, const Legend* code = nullptr);

}  // namespace regbudget::tool
