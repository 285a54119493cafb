// A finished kernel as a file describes it. What the file does not say is absent, never 0.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <regbudget/regbudget.hpp>
#include <string>
#include <vector>

#include "support/bad_input.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool {

// Where kernels came from.
struct Source {
  std::string file;
  // Within an archive, or empty.
  std::string member{};
  // What tells namesakes apart besides, such as Triton's options; or empty.
  std::string configuration{};
  // What else a Triton kernel was compiled for, such as its tiles; or empty.
  std::string specialization{};

  [[nodiscard]] std::string label() const { return member.empty() ? file : file + "(" + member + ")"; }

  friend bool operator==(const Source&, const Source&) = default;
};

// What a profiler saw of one kernel at one launch shape.
struct Dispatches {
  std::uint64_t count = 0;
  Maybe<std::uint64_t> time_ns;
  Maybe<Workgroups> grid;
  std::string card;
  Maybe<ComputeUnits> compute_units;
};

// The graphics driver that printed a kernel's figures.
enum class Driver : std::uint8_t { no_driver, radv, radeonsi };

// Where a text lies, for the files that it includes.
struct TextPlace {
  std::string file;
  bool is_on_disk = true;
  // Otherwise this gives the text of another member of its archive.
  std::function<Maybe<std::string>(const std::string&)> read_member{};
};

struct Kernel {
  std::string name;
  // A target ID without its triple, or empty.
  std::string target;
  // An index into the sources that were read.
  std::size_t source = 0;

  // Remarks give the ArchVGPRs, and the metadata the footprint.
  MaybeNumber vgprs;
  MaybeNumber total_vgprs;
  MaybeNumber agprs;
  MaybeNumber sgprs;
  MaybeNumber lds;
  MaybeNumber dynamic_lds;
  MaybeNumber scratch;
  // 1 if its stack grows at run time, and so takes scratch beyond that.
  MaybeNumber dynamic_stack;
  MaybeNumber vgpr_spills;
  MaybeNumber sgpr_spills;
  // What only its code shows: the registers that its callees spill, and the spills and reloads in loops.
  MaybeNumber callee_vgpr_spills;
  MaybeNumber callee_sgpr_spills;
  MaybeNumber loop_spills;
  // 1 if its code accesses LDS although it declares none.
  MaybeNumber uses_undeclared_lds;
  // The most threads, and the exact launch size.
  MaybeNumber max_workgroup;
  MaybeNumber required_workgroup;
  // The occupancy that a compiler printed, by LLVM's rules or by a graphics driver's own.
  MaybeNumber printed_waves;
  Driver driver = Driver::no_driver;
  // Whether its profile shows that the profiler halves the VGPRs of gfx950.
  Maybe<bool> halved;
  // True where `lds` is that of a launch, with the dynamic part in it.
  bool has_launch_lds = false;
  // False where the file shows that it calls nothing.
  bool may_call = true;

  // From the descriptor: its fields in a code object, or its counts in assembly.
  Maybe<DescriptorFields> fields;
  Maybe<Allocation> allocation;
  MaybeNumber wave_size;
  Maybe<bool> wgp_mode;
  Maybe<Rules> rules;
  Dialect dialect = Dialect::attributes;

  // Few kernels have these, and a large library has many kernels.
  std::shared_ptr<const Dispatches> dispatches;
  // What the file says, if a flag or the GPU has changed any of the above.
  std::shared_ptr<const Kernel> as_read;
  // Its code object or assembly, if the reader was asked to keep it.
  std::shared_ptr<const std::string> code;
  std::shared_ptr<const TextPlace> place;
};

using Kernels = std::vector<Kernel>;

// The workgroup sizes that the file allows, if it says.
inline Maybe<Range<Threads>> sizes_in_file(const Kernel& kernel) {
  if (kernel.required_workgroup.value_or(0) != 0) return exactly(Threads{*kernel.required_workgroup});
  return kernel.max_workgroup.value_or(0) != 0 ? Range{Threads{1}, Threads{*kernel.max_workgroup}}
                                               : Maybe<Range<Threads>>{};
}

// Scratch may hide spills that the counts leave out.
inline bool may_use_scratch(const Kernel& kernel) { return kernel.scratch != 0U || kernel.dynamic_stack == 1U; }

// "gfx90a:xnack-" gives "gfx90a".
inline std::string_view processor_of(std::string_view target) { return target.substr(0, target.find_first_of(":+")); }

// "amdgcn-amd-amdhsa--gfx90a:xnack-" gives "gfx90a:xnack-".
inline std::string target_id(std::string_view text) { return std::string{bare_target_id(text)}; }

}  // namespace regbudget::tool
