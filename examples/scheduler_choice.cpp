// A list scheduler that trades latency for a wave. Its block loads 12 rows and adds each to a sum.
#include <cstdio>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/tracker.hpp>
#include <regbudget/regbudget.hpp>
#include <vector>

using namespace regbudget;

namespace {

// All loads come first, which hides their latency best.
Function loads_first() {
  FunctionBuilder builder;
  builder.add_block();
  const ValueId sum = builder.add_value({RegisterKind::vgpr, 128});
  builder.add_instruction({def(sum)});
  std::vector<ValueId> rows(12);
  for (ValueId& row : rows) {
    row = builder.add_value({RegisterKind::vgpr, 256});
    builder.add_instruction({def(row)});
  }
  for (const ValueId row : rows) builder.add_instruction({def(sum), use(sum), use(row)});
  return *builder.build();
}

// Takes the earliest ready instruction that stays within the budget, or else the one that ranks best.
// A real scheduler adds its own dependences, such as those through memory, to `ready`.
InstructionId choose(const DownwardTracker& tracker, Region region, const Target& target, const Budget& allowed) {
  Maybe<InstructionId> best;
  const auto rank_of = [&](InstructionId id) { return rank(target, allowed, tracker.peek(id).at); };
  for (const InstructionId id : region) {
    if (!tracker.ready(id)) continue;
    if (excess(target, allowed, tracker.peek(id).at).fits()) return id;
    if (!best || rank_of(id) < rank_of(*best)) best = id;
  }
  return *best;
}

}  // namespace

int main() {
  const Target& target = gfx942;
  const Liveness liveness = *analyze(loads_first());
  const Region region = liveness.function().instructions();
  const Waves before = waves_by_vgprs(target, total_vgprs(target, liveness.max_pressure(region)));
  const Budget allowed = budget(target, before + Waves{1});

  DownwardTracker tracker{liveness};
  tracker.check_order();  // Traps on a wrong order. Leave it out of a release build.
  tracker.reset(region);
  std::printf("order:");
  for (std::uint32_t placed = 0; placed < region.size(); ++placed) {
    const InstructionId next = choose(tracker, region, target, allowed);
    tracker.place(next);
    std::printf(" %u", next.index);
  }
  const TotalVgprs peak = tracker.max_total_vgprs(target);
  std::printf("\n%u waves before, %u waves with %u VGPRs after\n", before.value(), waves_by_vgprs(target, peak).value(),
              peak.value());
}
