// Liveness in finished code, against the allocation and against LLVM's own lists of live registers.

#include "answers/listings/peak.hpp"
#include "conformance/corpus.hpp"
#include "formats/isa/live_ranges.hpp"
#include "support/shell.hpp"
#include "support/test.hpp"

namespace {

using regbudget::tool::FunctionPeaks;

std::vector<FunctionPeaks> peaks_in(const std::string& path) {
  regbudget::tool::PeakRequest request;
  request.input.path = path;
  request.input.objdump = "llvm-objdump-22";
  return answer(request).functions;
}

// Returns how many kernels it checked.
int check_within_allocation(const std::vector<FunctionPeaks>& functions) {
  int kernels = 0;
  for (const FunctionPeaks& function : functions) {
    const auto& heading = function.heading;
    if (!heading.allocated) continue;
    INFO(heading.name << " on " << heading.target.name());
    CHECK(heading.demand.total_vgprs <= heading.allocated->total_vgprs);
    CHECK(heading.demand.agprs.value() <= heading.allocated->agprs.value_or(0));
    CHECK(heading.demand.sgprs.value() <= *heading.allocated->sgprs);
    for (const auto& doubt : heading.doubts) {
      if (doubt.reason.find("no operand names") == std::string::npos) FAIL_CHECK(doubt.line << ": " << doubt.reason);
    }
    ++kernels;
  }
  return kernels;
}

using BlockKey = std::pair<std::string, std::uint32_t>;
using VectorSets = std::map<BlockKey, std::set<std::string>>;

// Each list of `liveins:` has tuples, some with a mask of their live halves.
VectorSets llvm_live_ins(std::string_view mir) {
  namespace tool = regbudget::tool;
  VectorSets sets;
  BlockKey block;
  while (!mir.empty()) {
    std::string_view line = tool::take_line(mir);
    if (tool::consume(line, "name:")) block.first = tool::trim(line);
    if (tool::consume(line, "  bb.")) sets[block = {block.first, *tool::leading_number(line)}];
    for (line = tool::consume(line, "    liveins:") ? line : ""; !line.empty();) {
      const std::string_view entry = tool::take_until(line, ',');
      std::string_view digits = tool::after(entry, ":0x");
      std::uint64_t mask = tool::take_number<std::uint64_t>(digits, 16).value_or(UINT64_MAX);
      for (const tool::isa::Register number : tool::isa::llvm_registers(entry)) {
        if (number >= tool::isa::first_vgpr && (mask & 3) != 0) sets[block].insert(tool::isa::register_name(number));
        mask >>= 2;
      }
    }
  }
  return sets;
}

VectorSets our_live_ins(std::string_view assembly) {
  namespace isa = regbudget::tool::isa;
  VectorSets sets;
  const isa::Document document = isa::split_functions(assembly);
  for (const isa::FunctionText& text : document.functions) {
    regbudget::tool::Listing listing = isa::read_function(text, document, {.is_started_by_hardware = true});
    const regbudget::Liveness liveness = *analyze(std::move(listing.function));
    for (const regbudget::BlockId block : liveness.function().blocks()) {
      // Block 0 only stands for the entry.
      const auto [entry, is_first] =
          sets.try_emplace({block.index == 0 ? "" : text.name, listing.legend.blocks[block.index].number});
      for (const regbudget::LiveParts& live : liveness.live_in(block)) {
        const std::string& name = listing.legend.values[live.value.index].name;
        if (is_first && name.front() != 's') entry->second.insert(name);
      }
    }
  }
  return sets;
}

}  // namespace

TEST_CASE("no peak of the corpus is above its allocation, and assembly and code object agree") {
  int kernels = 0;
  int compared = 0;
  int apart = 0;
  std::uint32_t widest = 0;
  for (const std::string& build : corpus::builds()) {
    INFO(build);
    const std::vector<FunctionPeaks> text = peaks_in(build + ".s");
    const std::vector<FunctionPeaks> binary = peaks_in(build + ".o");
    kernels += check_within_allocation(text);
    check_within_allocation(binary);
    for (const FunctionPeaks& ours : binary) {
      INFO(ours.heading.name);
      const auto twin =
          std::ranges::find(text, ours.heading.name, [](const FunctionPeaks& one) { return one.heading.name; });
      REQUIRE(twin != text.end());
      const auto [less, more] = std::minmax(ours.heading.demand.total_vgprs, twin->heading.demand.total_vgprs);
      widest = std::max(widest, (more - less).value());
      ++compared;
      if ((more - less).value() > 2) ++apart;
      // In rocPRIM's branches, only the assembly says where a register starts to hold nothing.
      CHECK((more - less).value() <= (build.find("rocprim") == std::string::npos ? 2 : 4));
    }
  }
  WARN(kernels << " kernels; " << apart << " differ by more than 2 between assembly and object, at most " << widest);
  CHECK(apart * 100 <= compared);
  CHECK(kernels > 100);
}

TEST_CASE("no peak of librocrand is above its allocation") {
  const int kernels =
      check_within_allocation(peaks_in(support::Scratch{}.succeed("printf %s /usr/lib/*/librocrand.so.1")));
  WARN(kernels << " kernels");
  CHECK(kernels > 500);
}

TEST_CASE("the live vector registers at the start of a block are LLVM's") {
  const support::Scratch scratch;
  int blocks = 0;
  int equal = 0;
  for (const std::string& build : corpus::builds("gemm")) {
    const std::string assembly = support::read_file(build + ".s");
    const VectorSets ours = our_live_ins(assembly);
    const std::string mir = scratch.succeed("llc-22 -O3 -mcpu=" + corpus::gpu_of(build) +
                                            " -stop-after=branch-relaxation " + build + ".ll -o - 2>/dev/null");
    for (const auto& [block, registers] : llvm_live_ins(mir)) {
      if (assembly.find(".amdhsa_kernel " + block.first + "\n") == std::string::npos) continue;
      ++blocks;
      equal += ours.contains(block) && ours.at(block) == registers ? 1 : 0;
    }
  }
  WARN(equal << " of " << blocks << " blocks");
  CHECK(blocks > 50);
  CHECK(equal * 10 >= blocks * 9);
}
