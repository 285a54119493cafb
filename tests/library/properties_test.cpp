// Seeded properties, over every GPU, mode and rule set.
#include <regbudget/regbudget.hpp>
#include <vector>

#include "support/random.hpp"
#include "support/test.hpp"

using namespace regbudget;
using support::Random;

namespace {

template <class Check>
void for_each_target(int rounds, Check check) {
  Random random{1};
  for (const Gpu& gpu : gpus) {
    for (const Mode mode : {Mode{}, Mode{.rules = Rules::llvm22}, Mode{.wave_size = 64, .cu_mode = true},
                            Mode{.dynamic_vgpr_block = 16}}) {
      const Result<Target> target = make_target(gpu, mode);
      INFO(gpu.name << " " << name(mode.rules) << " " << mode.wave_size << " " << mode.dynamic_vgpr_block);
      for (int round = 0; target && round < rounds; ++round) check(*target, random);
    }
  }
}

Usage random_usage(const Target& target, Random& random) {
  Usage usage = with_total_vgprs(target, {},
                                 TotalVgprs{random.between(0, random.pick({64U, target.addressable_vgprs().value()}))});
  usage.sgprs = Sgprs{random.between(0, target.addressable_sgprs().value() - 1)};
  usage.lds = Bytes{random.between(0, random.pick({0U, 8192U, target.gpu().addressable_lds.value()}))};
  usage.workgroup = exactly(Threads{random.between(1, 1024)});
  return usage;
}

// The three usages that take `more` of one resource each.
std::vector<Usage> grown(const Target& target, const Usage& usage, const Headroom& more) {
  std::vector<Usage> usages{with_total_vgprs(target, usage, occupancy(target, usage).total_vgprs + more.total_vgprs),
                            usage, usage};
  usages[1].sgprs += more.sgprs;
  usages[2].lds += more.lds;
  return usages;
}

Usage saved(const Target& target, Usage usage, const NextStep& step) {
  usage.sgprs = step.sgprs.value_or(usage.sgprs);
  usage.lds = step.lds.value_or(usage.lds);
  return step.total_vgprs ? with_total_vgprs(target, usage, *step.total_vgprs) : usage;
}

// A step must reach its waves, and no less of a saving may gain any.
template <class Measure>
void check_step(const Target& target, const Usage& usage, const Maybe<NextStep>& step, Measure waves) {
  if (!step) {
    REQUIRE(waves(Usage{.workgroup = usage.workgroup}) == waves(usage));
    return;
  }
  const Usage after = saved(target, usage, *step);
  REQUIRE(step->waves > waves(usage));
  REQUIRE(waves(after) == step->waves);
  const std::vector<Usage> one_more = grown(target, after, {TotalVgprs{1}, Sgprs{1}, Bytes{1}});
  if (step->total_vgprs) REQUIRE(waves(one_more[0]) <= waves(usage));
  if (step->sgprs) REQUIRE(waves(one_more[1]) <= waves(usage));
  if (step->lds) REQUIRE(waves(one_more[2]) <= waves(usage));
}

Pressure random_pressure(Random& random) {
  const auto count = [&] { return random.between(0, random.pick({4U, 100U, 300U})); };
  return {Sgprs{count()}, Vgprs{count()}, Agprs{count()}, Avgprs{count()},
          Sgprs{count()}, Vgprs{count()}, Agprs{count()}, Avgprs{count()}};
}

}  // namespace

TEST_CASE("the inverses agree with the forward rules") {
  for_each_target(20, [](const Target& target, Random& random) {
    const Waves waves{random.between(1, target.max_waves().value())};
    const Limits most = limits(target, waves);
    REQUIRE(waves_by_vgprs(target, most.total_vgprs) >= waves);
    REQUIRE(waves_by_sgprs(target, most.sgprs) >= waves);
    if (most.total_vgprs < target.addressable_vgprs() && waves > Waves{1}) {
      REQUIRE(waves_by_vgprs(target, most.total_vgprs + TotalVgprs{1}) < waves);
    }
    if (most.sgprs < target.addressable_sgprs() &&
        (target.mode().rules == Rules::llvm23 || target.mode().rules == Rules::llvm24)) {
      REQUIRE(waves_by_sgprs(target, most.sgprs + Sgprs{1}) < waves);
    }
    const Workgroups groups{random.between(1, 32)};
    Usage usage{.dynamic_lds = max_lds(target, groups), .workgroup = exactly(Threads{1})};
    REQUIRE(residency(target, usage).workgroups >= groups);
    usage.lds = Bytes{1};
    REQUIRE(residency(target, usage).workgroups < groups);
  });
}

TEST_CASE("at one workgroup size, using more never gains a wave") {
  for_each_target(50, [](const Target& target, Random& random) {
    const Usage usage = random_usage(target, random);
    for (const Usage& more :
         grown(target, usage, {TotalVgprs{random.below(40)}, Sgprs{random.below(40)}, Bytes{random.below(9000)}})) {
      REQUIRE(occupancy(target, more).waves.max <= occupancy(target, usage).waves.max);
      REQUIRE(residency(target, more).waves <= residency(target, usage).waves);
    }
  });
}

TEST_CASE("the next step is the least saving that gains") {
  for_each_target(100, [](const Target& target, Random& random) {
    Usage usage = random_usage(target, random);
    if (!target.gpu().has_fixed_sgprs) {
      check_step(target, usage, next_workgroup(target, usage),
                 [&](const Usage& u) { return residency(target, u).waves; });
    }
    check_step(target, usage, next_wave(target, usage), [&](const Usage& u) { return occupancy(target, u).waves.max; });
    usage.workgroup.min = Threads{random.between(1, usage.workgroup.max.value())};
    REQUIRE(!limited_by(target, usage).empty());
    if (const auto step = next_wave(target, usage))
      REQUIRE(occupancy(target, saved(target, usage, *step)).waves.max == step->waves);
  });
}

TEST_CASE("the headroom is all that can be added") {
  for_each_target(50, [](const Target& target, Random& random) {
    const Usage usage = random_usage(target, random);
    const Waves waves = occupancy(target, usage).waves.max;
    const Headroom room = headroom(target, usage);
    for (const Usage& more : grown(target, usage, room)) REQUIRE(occupancy(target, more).waves.max == waves);
    for (const Usage& more :
         grown(target, usage, {room.total_vgprs + TotalVgprs{1}, room.sgprs + Sgprs{1}, room.lds + Bytes{1}})) {
      const bool unaddressable = more.sgprs > target.addressable_sgprs() || more.lds > target.gpu().addressable_lds ||
                                 occupancy(target, more).total_vgprs > target.addressable_vgprs();
      REQUIRE((unaddressable || occupancy(target, more).waves.max < waves));
    }
  });
}

TEST_CASE("no size keeps more waves than the best workgroup") {
  for_each_target(10, [](const Target& target, Random& random) {
    Usage usage = random_usage(target, random);
    const Waves at_random = residency(target, usage).waves;
    usage.workgroup = any_workgroup;
    usage.workgroup = exactly(*best_workgroup(target, usage));
    REQUIRE(residency(target, usage).waves >= at_random);
  });
}

TEST_CASE("freeing a register never ranks worse") {
  for_each_target(100, [](const Target& target, Random& random) {
    const Budget allowed = budget(target, Waves{random.between(1, 8)});
    const Pressure before = random_pressure(random);
    Pressure after = before;
    after.sgprs -= Sgprs{random.below(2)};
    after.vgprs -= Vgprs{random.below(2)};
    after.agprs -= Agprs{random.below(2)};
    after.avgprs -= Avgprs{random.below(2)};
    after.vgpr_tuples -= Vgprs{random.below(2)};
    REQUIRE(rank(target, allowed, after) <= rank(target, allowed, before));
  });
}

TEST_CASE("extreme inputs give answers in range") {
  for_each_target(40, [](const Target& target, Random& random) {
    const auto n = [&] { return random.pick({0U, 1U, 1025U, 1U << 31, UINT32_MAX - 3, UINT32_MAX}); };
    const Usage usage{Vgprs{n()}, Agprs{n()}, Sgprs{n()}, Bytes{n()}, Bytes{n()}, {Threads{n()}, Threads{n()}}};
    const Occupancy result = occupancy(target, usage);
    REQUIRE((Waves{1} <= result.waves.min && result.waves.min <= result.waves.max &&
             result.waves.max <= target.max_waves()));
    REQUIRE(result.total_vgprs.value() >= usage.vgprs.value());
    REQUIRE(residency(target, usage).waves <= target.max_waves() * target.simds());
    REQUIRE(next_wave(target, usage).value_or({}).waves <= target.max_waves());
    const Bytes most_lds = target.name().starts_with("gfx13") ? Bytes{196608} : target.gpu().addressable_lds;
    REQUIRE(headroom(target, usage).lds <= most_lds);
    REQUIRE(max_lds(target, Workgroups{n()}) <= most_lds);
    REQUIRE(limits(target, Waves{n()}).total_vgprs <= target.addressable_vgprs());
    const Budget allowed = budget(target, {usage.workgroup, Request<Waves>{Waves{n()}, Waves{n()}}, Bytes{n()},
                                           Vgprs{n()}, Sgprs{n()}, Request<Agprs>{Agprs{n()}, Agprs{n()}}, n()});
    REQUIRE(allowed.total_vgprs <= target.addressable_vgprs());
    const Pressure huge{Sgprs{UINT32_MAX}, Vgprs{n()}, Agprs{n()}, Avgprs{n()}};
    REQUIRE(!excess(target, allowed, huge).fits());
    REQUIRE(less(target, allowed, {}, huge));
  });
}
