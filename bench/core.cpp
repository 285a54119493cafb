// The hot queries against LLVM's functions, in this process, on the same random inputs and run-time targets.
#include <algorithm>
#include <regbudget/regbudget.hpp>

#include "comparison.hpp"
#include "llvm_backend.hpp"
#include "support/random.hpp"

namespace bench {
namespace {

using namespace regbudget;
namespace b = backend;

struct Chip {
  Target target;
  Budget allowed;
  b::Kernel kernel;
};

struct Query {
  const Chip* chip;
  Usage usage;
};

struct PressurePair {
  const Chip* chip;
  std::array<Pressure, 2> ours;
  std::array<b::Pressure, 2> llvm;
};

struct Inputs {
  std::vector<Chip> chips;
  std::vector<Query> queries;
  std::vector<PressurePair> pairs;

  Inputs() {
    for (const char* name : {"gfx900", "gfx908", "gfx90a", "gfx942"}) {
      const Target target = *find_target(name, {.rules = Rules::llvm22});
      chips.push_back({target, budget(target), b::make_kernel(name, "", {})});
    }
    support::Random random{1};
    for (int i = 0; i < 4096; ++i) {
      const Chip& chip = chips[random.below(chips.size())];
      const unsigned agprs = chip.kernel.has_agprs && random.chance(50) ? random.between(1, 256) : 0;
      const unsigned largest = 64 * random.between(1, 16);
      const Usage usage{Vgprs{random.between(1, 256)},
                        Agprs{agprs},
                        Sgprs{random.between(8, 108)},
                        Bytes{random.between(0, random.pick({0U, 8192U, 65536U}))},
                        {},
                        {Threads{random.pick({1U, largest})}, Threads{largest}}};
      queries.push_back({&chip, usage});
      // A scheduler compares candidates that are close to each other.
      const b::Pressure first{random.between(8, 130), usage.vgprs.value(), agprs, 0,
                              random.below(64),       random.below(64),    0,     0};
      b::Pressure second = first;
      second[random.pick({0U, 1U, 4U, 5U})] += random.below(8);
      pairs.push_back({&chip, {from_llvm(first), from_llvm(second)}, {first, second}});
    }
  }

  static Pressure from_llvm(const b::Pressure& p) {
    return {Sgprs{p[0]}, Vgprs{p[1]}, Agprs{p[2]}, Avgprs{p[3]}, Sgprs{p[4]}, Vgprs{p[5]}, Agprs{p[6]}, Avgprs{p[7]}};
  }
};

template <class Input, class Ask>
Body over(const std::vector<Input>& inputs, Ask ask) {
  return [&inputs, ask](benchmark::State& state) {
    while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(inputs.size()))) {
      for (const Input& input : inputs) benchmark::DoNotOptimize(ask(*input.chip, input));
    }
  };
}

// Both sides must give the same answers, or their times say nothing.
template <class Input, class Ours, class Peer>
void compare(const char* name, const std::vector<Input>& inputs, Ours ours, Peer peer) {
  for (const Input& input : inputs) {
    if (ours(*input.chip, input) != peer(*input.chip, input))
      throw std::logic_error{std::string{name} + " differs from LLVM"};
  }
  add({name, "LLVM 22", over(inputs, ours), over(inputs, peer)});
}

unsigned llvm_by_registers(const b::Kernel& k, const Usage& usage) {
  const int total =
      b::combined_vgprs(k.shared_file, static_cast<int>(usage.agprs.value()), static_cast<int>(usage.vgprs.value()));
  return std::min(b::waves_by_vgprs(k.gcn, static_cast<unsigned>(total), 0),
                  b::waves_by_sgprs(k.gcn, usage.sgprs.value()));
}

}  // namespace

void add_core() {
  static const Inputs inputs;
  compare(
      "Occupancy with LDS and workgroup", inputs.queries,
      [](const Chip& chip, const Query& query) {
        const Range<Waves> waves = occupancy(chip.target, query.usage).waves;
        return (waves.min.value() << 8) + waves.max.value();
      },
      [](const Chip& chip, const Query& query) {
        const Usage& usage = query.usage;
        const unsigned cap = llvm_by_registers(chip.kernel, usage);
        const b::Pair waves = b::waves_by_workgroup(chip.kernel.common, usage.lds.value(),
                                                    {usage.workgroup.min.value(), usage.workgroup.max.value()});
        return (std::min(waves.first, cap) << 8) + std::min(waves.second, cap);
      });
  compare(
      "Occupancy by registers alone", inputs.queries,
      [](const Chip& chip, const Query& query) {
        const TotalVgprs total = total_vgprs(chip.target, query.usage.vgprs, query.usage.agprs);
        return std::min(waves_by_vgprs(chip.target, total).value(),
                        waves_by_sgprs(chip.target, query.usage.sgprs).value());
      },
      [](const Chip& chip, const Query& query) { return llvm_by_registers(chip.kernel, query.usage); });
  compare(
      "`less` on two pressures", inputs.pairs,
      [](const Chip& chip, const PressurePair& pair) {
        return less(chip.target, chip.allowed, pair.ours[0], pair.ours[1]);
      },
      [](const Chip& chip, const PressurePair& pair) {
        return b::less(pair.llvm.data(), *chip.kernel.body, pair.llvm[1], ~0U);
      });

  const std::string compile = "g++ -std=c++20 -c -o /dev/null -x c++ /dev/null -I '" REGBUDGET_SOURCE_DIR "/include'";
  add({"Compiling `regbudget.hpp`", "`<vector>` and `<string>`", command(compile + " -include regbudget/regbudget.hpp"),
       command(compile + " -include vector -include string"), true});
}

}  // namespace bench
