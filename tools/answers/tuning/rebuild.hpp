// Builds a Triton kernel again from its MIR. The caller runs the code generator, and this says what to give it, and
// which of its results to keep.
#pragma once

#include <filesystem>
#include <regbudget/analysis/rewrite.hpp>

#include "answers/listings/listing_request.hpp"
#include "answers/tuning/variants.hpp"

namespace regbudget::tool {

struct TritonLaunch {
  Threads threads;
  Bytes lds;
  // The author has fixed the waves, so no build gains one.
  bool has_fixed_waves = false;
};

// False if the kernel in `assembly` neither spills nor is near a further resident wave. It reads none of the code.
bool is_worth_rebuilding(std::string_view assembly, const TritonLaunch& launch);

struct RebuildCandidate {
  // Such as "reordered".
  std::string method;
  std::string mir;
  bool needs_scheduler = false;
};

class Rebuild {
 public:
  // The files are the assembly of the plain build, and Triton's dump of its MIR.
  Rebuild(std::filesystem::path plain, std::filesystem::path dump, const TritonLaunch& launch);

  // Nothing once there is no other, or nothing more to gain. Refuses one that cannot be made, and goes on after that.
  Maybe<RebuildCandidate> next_candidate();

  // Returns why the assembly in `file` is not the best so far, or nothing if it is.
  Maybe<std::string> offer(const std::filesystem::path& file);

  // The counts of the plain build, and those of the best where they differ.
  [[nodiscard]] std::string gain() const;

 private:
  [[nodiscard]] BuiltKernel read_build(const std::filesystem::path& file) const;
  [[nodiscard]] static double cycles_of(const std::filesystem::path& file);
  [[nodiscard]] RebuildCandidate reordered(std::uint32_t margin) const;
  [[nodiscard]] RebuildCandidate recomputed() const;

  std::filesystem::path plain_file_;
  std::filesystem::path dump_;
  TritonLaunch launch_;
  BuiltKernel plain_;
  Attempt best_;
  // The waves to aim for, unless it is the spills that should go.
  Maybe<Waves> aim_;
  Goal goal_ = Goal::no_scratch;
  std::uint32_t candidates_ = 0;
};

}  // namespace regbudget::tool
