// Whether plans, schedules, assignments, allocations and trackers grow linearly: one large input against ten that are a
// tenth of its size.
#include <regbudget/analysis/allocate.hpp>
#include <regbudget/analysis/remat.hpp>
#include <regbudget/analysis/schedule.hpp>
#include <regbudget/analysis/tracker.hpp>
#include <regbudget/targets.hpp>

#include "comparison.hpp"
#include "functions.hpp"
#include "library/analysis/shapes.hpp"
#include "support/random.hpp"

namespace bench {
namespace {

using namespace regbudget;

// The memory is that of one run, times the runs, so that both sides compare alike.
Body repeated(int times, const std::function<void()>& action) {
  return [=](benchmark::State& state) {
    while (state.KeepRunning()) {
      state.SetIterationTime(seconds_for([&] {
        for (int i = 0; i < times; ++i) action();
      }));
    }
    state.counters["MiB"] = times * heap_mib_for(action);
  };
}

std::function<void()> planning(const support::Shape& program) {
  return [program, liveness = *analyze(program.function)] {
    if (!plan(gfx900, budget(gfx900, Waves{10}), liveness, program.traits, program.frequencies)->reached)
      throw std::logic_error{"a plan of the benchmark misses its goal"};
  };
}

// Regions of 10 instructions, from the top of the block down.
std::function<void()> tracking(std::uint32_t regions) {
  return [regions, liveness = *analyze(support::chain(10 * regions).function)] {
    UpwardTracker tracker{liveness};
    for (std::uint32_t first = 0; first < 10 * regions; first += 10) {
      tracker.reset({{first}, {first + 10}});
      for (std::uint32_t i = first + 10; i-- > first;) tracker.place({i});
      benchmark::DoNotOptimize(tracker.max_pressure());
    }
  };
}

std::function<void()> assigning(std::uint32_t kernels) {
  return [liveness = *analyze(chained(read_functions(attention_mir).front(), kernels))] {
    if (!assign(gfx942, budget(gfx942, Waves{1}), liveness)->fits)
      throw std::logic_error{"an assignment of the benchmark does not fit"};
  };
}

std::function<void()> allocating(std::uint32_t kernels, Waves waves) {
  return [waves, program = Program{chained(read_functions(attention_mir).front(), kernels)}] {
    if (!allocate(gfx942, budget(gfx942, waves), program, {.effort = 1})->fits)
      throw std::logic_error{"an allocation of the benchmark does not fit"};
  };
}

// A region of sums, in which each instruction reads two of the 200 before it. No order fits, so the search does not end
// early.
std::function<void()> scheduling(std::uint32_t size) {
  FunctionBuilder builder;
  builder.add_block();
  support::Random random{1};
  for (std::uint32_t i = 0; i < size; ++i) {
    const auto earlier = [&] { return use({i - 1 - random.below(std::min(i, 200U))}); };
    const ValueId result = builder.add_value({});
    i == 0 ? builder.add_instruction({def(result)}) : builder.add_instruction({def(result), earlier(), earlier()});
  }
  return [program = Program{*builder.build(), std::vector<InstructionTraits>(size, {.latency = 4})}] {
    benchmark::DoNotOptimize(schedule(gfx900, budget(gfx900, Waves{10}), program));
  };
}

void add_growth_row(const std::string& name, std::uint32_t size,
                    const std::function<std::function<void()>(std::uint32_t)>& make) {
  add({name, "10 of a tenth the size", repeated(1, make(size)), repeated(10, make(size / 10)), true});
}

}  // namespace

void add_growth() {
  add_growth_row("Plan for 20,000 constants", 20'000,
                 [](std::uint32_t size) { return planning(support::constants(size)); });
  add_growth_row("Plan for a chain of 20,000", 20'000,
                 [](std::uint32_t size) { return planning(support::chain(size)); });
  add_growth_row("Plan for 20,000 addresses from one base", 20'000,
                 [](std::uint32_t size) { return planning(support::addresses(size)); });
  add_growth_row("Plan for 10,000 blocks", 10'000,
                 [](std::uint32_t size) { return planning(support::blocks(size, false)); });
  add_growth_row("Plan for loops 5,000 deep", 10'000,
                 [](std::uint32_t size) { return planning(support::blocks(size, true)); });
  add_growth_row("`schedule` for a region of 20,000", 20'000, scheduling);
  add_growth_row("`assign` for 10 attention kernels in a row", 10, assigning);
  add_growth_row("`allocate` for 10 such kernels", 10, [](std::uint32_t size) { return allocating(size, Waves{1}); });
  add_growth_row("The same for 4 waves, where they spill", 10,
                 [](std::uint32_t size) { return allocating(size, Waves{4}); });
  add_growth_row("Tracker over 10,000 regions of one block", 10'000, tracking);
}

}  // namespace bench
