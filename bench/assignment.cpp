// The expected count, the tight assignment and the whole allocation, against llc 22 on an attention kernel.
#include <fmt/format.h>

#include <regbudget/analysis/allocate.hpp>
#include <regbudget/analysis/expected.hpp>
#include <regbudget/targets.hpp>

#include "functions.hpp"

namespace bench {

void add_assignment() {
  using namespace regbudget;
  const std::string finishing = fmt::format("-O3 -mcpu=gfx942 -start-after=machine-scheduler '{}'", attention_mir);
  const Body first_fit = [liveness = *analyze(read_functions(attention_mir).front())](benchmark::State& state) {
    const Budget own = budget(gfx942, Attributes{.workgroup = exactly(Threads{256}), .agpr_alloc = Request<Agprs>{}});
    while (state.KeepRunning())
      state.SetIterationTime(seconds_for([&] { benchmark::DoNotOptimize(expected(gfx942, own, liveness)); }));
  };
  add({"`expected` on an attention kernel", "llc's greedy allocator passes", first_fit,
       llc_passes(finishing, "Greedy Register Allocator"), true});
  const Body allocating = [program = Program{read_functions(attention_mir).front()}](benchmark::State& state) {
    const auto run = [&] {
      if (!allocate(gfx942, budget(gfx942, Waves{1}), program, {.effort = 1})->fits)
        throw std::logic_error{"it does not fit"};
    };
    while (state.KeepRunning()) state.SetIterationTime(seconds_for(run));
  };
  add({"`allocate` at its lowest effort on that kernel", "llc's greedy allocator passes", allocating,
       llc_passes(finishing, "Greedy Register Allocator"), true});
  add({"`assign --output` on that kernel", "llc finishing the same MIR",
       command(fmt::format("'" REGBUDGET_BINARY_DIR "/regbudget' assign '{}' --output -", attention_mir)),
       command(fmt::format("llc-22 {} -o /dev/null", finishing)), true});
}

}  // namespace bench
