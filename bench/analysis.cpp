// Liveness, and the commands on MIR, against llc 22 on rocPRIM's kernels.
#include <fmt/format.h>

#include <regbudget/analysis/tracker.hpp>

#include "comparison.hpp"
#include "functions.hpp"
#include "llvm_tracker.hpp"

namespace bench {
namespace {

using namespace regbudget;

constexpr const char* rocprim = REGBUDGET_BINARY_DIR "/corpus/rocprim-gfx90a.mir";

Body analyzing(const std::vector<Function>& functions) {
  return [functions](benchmark::State& state) {
    while (state.KeepRunning()) {
      std::vector<Function> copies = functions;
      state.SetIterationTime(seconds_for([&] {
        for (Function& function : copies) benchmark::DoNotOptimize(analyze(std::move(function)));
      }));
    }
  };
}

std::function<unsigned()> upward_pass(const std::vector<Function>& functions) {
  std::vector<Liveness> analyses;
  analyses.reserve(functions.size());
  for (const Function& function : functions) analyses.push_back(*analyze(function));
  return [analyses] {
    unsigned sum = 0;
    for (const Liveness& liveness : analyses) {
      UpwardTracker tracker{liveness};
      for (const BlockId block : liveness.function().blocks()) {
        const Region region = liveness.function().instructions(block);
        if (region.empty()) continue;
        tracker.reset(region);
        for (std::uint32_t i = region.last.index; i-- > region.first.index;) tracker.place({i});
        sum += tracker.max_pressure().sgprs.value();
      }
    }
    return sum;
  };
}

void add_tracker(const std::vector<Function>& functions) {
  const std::function<unsigned()> ours = upward_pass(functions);
  const std::function<unsigned()> peer = llvm_upward_pass(rocprim);
  if (ours() != peer()) throw std::logic_error{fmt::format("the trackers differ: {} and {}", ours(), peer())};
  const auto timed = [](const std::function<unsigned()>& pass) {
    return [pass](benchmark::State& state) {
      while (state.KeepRunning()) state.SetIterationTime(seconds_for(pass));
    };
  };
  add({"`UpwardTracker` over rocPRIM", "`GCNUpwardRPTracker`", timed(ours), timed(peer), true});
}

}  // namespace

void add_analysis() {
  const std::string ours = "'" REGBUDGET_BINARY_DIR "/regbudget'";
  const Body llc = command(fmt::format("llc-22 -mcpu=gfx90a -run-pass=liveintervals -o /dev/null '{}'", rocprim));
  add({"`peak` on rocPRIM", "`llc -run-pass=liveintervals`", command(fmt::format("{} peak '{}'", ours, rocprim)), llc,
       true});

  const Body reading = command(fmt::format("llc-22 -mcpu=gfx90a -run-pass=none -o /dev/null '{}'", rocprim));
  add({"`plan` on rocPRIM", "`llc -run-pass=none`", command(fmt::format("{} plan '{}'", ours, rocprim)), reading,
       true});
  add({"`plan --waves 8` on rocPRIM", "`llc -run-pass=none`",
       command(fmt::format("{} plan --waves 8 '{}'", ours, rocprim)), reading, true});

  const std::vector<Function> functions = read_functions(rocprim);
  add({"Liveness and pressure on rocPRIM", "llc's slot indexes and live intervals", analyzing(functions),
       llc_passes(fmt::format("-mcpu=gfx90a -run-pass=liveintervals '{}'", rocprim),
                  "Live Interval Analysis|Slot index numbering"),
       true});
  add_tracker(functions);
  const Function& largest =
      *std::ranges::max_element(functions, {}, [](const Function& f) { return f.instructions().size(); });
  add({"Liveness of its largest function, chained 10 times", "10 separate copies", analyzing({chained(largest, 10)}),
       analyzing(std::vector<Function>(10, largest)), true});
}

}  // namespace bench
