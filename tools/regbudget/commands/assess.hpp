// What `inspect` and `check` share: the kernels that the flags choose, and what the library says of each.
#pragma once

#include "commands/commands.hpp"
#include "readers/collect.hpp"

namespace regbudget::tool {

struct Assessment {
  const Kernel* kernel = nullptr;
  Figure total_vgprs;
  // The launch size, and whether it is only the largest that the kernel allows.
  Figure workgroup;
  bool workgroup_assumed = false;
  Figure dynamic_lds;

  // These need a known GPU and known counts; only remarks give `waves` without.
  Maybe<Range<Waves>> waves;
  ResourceSet limited_by;
  Maybe<NextStep> next;
  Maybe<Residency> resident;
  // The resident waves of the fullest SIMD.
  Waves resident_per_simd;
  // The most LDS that would let one more workgroup in, if LDS is in the way.
  Maybe<Bytes> lds_for_next_workgroup;
  // The waves that the counts alone would allow, if padding in the descriptor costs some.
  Maybe<Waves> unpadded_waves;
};

class KernelSet {
 public:
  // Reports bad files on standard error, and goes on.
  explicit KernelSet(const KernelOptions& options);
  KernelSet(const KernelSet&) = delete;
  KernelSet& operator=(const KernelSet&) = delete;
  ~KernelSet() = default;

  // True if the filters keep a kernel of this name and target.
  [[nodiscard]] bool selects(std::string_view name, std::string_view target) const;
  [[nodiscard]] const std::string& file(const Assessment& row) const { return collection_.files[row.kernel->file]; }
  [[nodiscard]] const std::vector<std::string>& errors() const { return collection_.errors; }

  std::vector<Assessment> rows;

 private:
  const KernelOptions* options_;
  // What --target stands for: a processor, and the features that it names.
  std::vector<std::string> target_parts_;
  Collection collection_;
};

}  // namespace regbudget::tool
