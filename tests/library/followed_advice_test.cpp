// Advice is tested by following it, for seeded random launches on every GPU and under each set of rules.
#include <regbudget/regbudget.hpp>
#include <regbudget/words.hpp>

#include "support/random.hpp"
#include "support/test.hpp"

using namespace regbudget;

namespace {

Launch random_launch(const Target& target, support::Random& random) {
  const Gpu& gpu = target.gpu();
  const auto up_to = [&](std::uint32_t usual, std::uint32_t most) {
    return random.between(0, random.pick({usual, usual, most, most + (most / 8)}));
  };
  Usage usage = with_total_vgprs(target, {}, TotalVgprs{up_to(128, target.addressable_vgprs().value())});
  usage.sgprs = gpu.has_fixed_sgprs ? gpu.allocatable_sgprs : Sgprs{up_to(80, gpu.allocatable_sgprs.value())};
  if (random.chance(60)) usage.lds = Bytes{up_to(16384, gpu.addressable_lds.value())};
  if (random.chance(20)) usage.dynamic_lds = Bytes{random.between(0, 30000)};
  if (random.chance(25)) return {usage};
  const Threads size{random.pick({64U, 128U, 256U, 512U, 1024U, random.between(1, 1024)})};
  usage.workgroup = {random.chance(50) ? size : Threads{1}, size};
  return {usage, true};
}

// The second method: with an open size, the fullest SIMD at the best of all sizes, each tried.
Waves held(const Target& target, const Usage& usage, bool has_size) {
  if (has_size) return residency(target, usage).waves;
  std::uint32_t most = 0;
  for (std::uint32_t size = target.wave_size(); size <= 1024; size += target.wave_size()) {
    Usage sized = usage;
    sized.workgroup = exactly(Threads{size});
    most = std::max(most, residency(target, sized).waves.value());
  }
  return Waves{(most + target.simds() - 1) / target.simds() * target.simds()};
}

// `usage` at the limits of `advice`, but with one more of `spared`.
Usage followed(const Target& target, Usage usage, const Advice& advice, Resource spared = Resource::slots) {
  const auto more = [&](Resource resource) { return resource == spared ? 1 : 0; };
  if (advice.total_vgprs)
    usage = with_total_vgprs(target, usage, *advice.total_vgprs + TotalVgprs{more(Resource::vgprs)});
  if (advice.sgprs) usage.sgprs = *advice.sgprs + Sgprs{more(Resource::sgprs)};
  if (advice.lds) {
    usage.lds = *advice.lds + Bytes{more(Resource::lds)};
    usage.dynamic_lds = {};
  }
  return usage;
}

void follow_step(const Target& target, const Launch& launch, const Advice& advice) {
  const auto waves = [&](const Usage& usage) { return held(target, usage, launch.has_size); };
  const Waves before = waves(launch.usage);
  const Waves after = waves(followed(target, launch.usage, advice));
  REQUIRE(after > before);
  REQUIRE(after == *advice.waves * (advice.code == AdviceCode::next_wave ? target.simds() : 1));
  if (advice.total_vgprs) REQUIRE(waves(followed(target, launch.usage, advice, Resource::vgprs)) <= before);
  if (advice.sgprs) REQUIRE(waves(followed(target, launch.usage, advice, Resource::sgprs)) <= before);
  if (advice.lds) REQUIRE(waves(followed(target, launch.usage, advice, Resource::lds)) <= before);
}

// The compiler then keeps to the budget of the attribute.
void follow_forcing(const Target& target, const Launch& launch, const Advice& advice) {
  if (!launch.has_size) return;
  Usage usage = launch.usage;
  const Budget forced =
      budget(target, {.workgroup = usage.workgroup, .waves_per_eu = Request<Waves>{*advice.waves}, .lds = usage.lds});
  REQUIRE(forced.notes.empty());
  usage = with_total_vgprs(target, usage, std::min(forced.total_vgprs, total_vgprs(target, usage.vgprs, usage.agprs)));
  usage.sgprs = std::min(usage.sgprs, forced.sgprs + target.gpu().reserved_sgprs);
  REQUIRE(residency(target, usage).waves > residency(target, launch.usage).waves);
}

int follow_all(const Target& target, const Launch& launch) {
  using enum AdviceCode;
  int steps = 0;
  for (const Advice& advice : advise(target, launch)) {
    INFO(advice);
    if (advice.code == next_wave || advice.code == next_workgroup || advice.code == to_launch) {
      follow_step(target, launch, advice);
      ++steps;
    }
    if (advice.code == force_waves) follow_forcing(target, launch, advice);
    Usage other = launch.usage;
    if (advice.code == better_workgroup || advice.code == largest_launch) {
      other.workgroup = exactly(*advice.threads);
      REQUIRE(residency(target, other).waves > residency(target, launch.usage).waves);
    }
    if (advice.code == no_next_wave) {
      other = {.sgprs = target.gpu().has_fixed_sgprs ? other.sgprs : Sgprs{}, .workgroup = other.workgroup};
      REQUIRE(held(target, other, launch.has_size) == held(target, launch.usage, launch.has_size));
    }
  }
  return steps;
}

}  // namespace

TEST_CASE("every step makes more waves resident, and one register or byte more would not") {
  support::Random random{18};
  int steps = 0;
  for (const Gpu& gpu : gpus) {
    for (const Mode mode : {Mode{}, Mode{Rules::llvm22}, Mode{Rules::llvm19}, Mode{.wave_size = 64, .cu_mode = true},
                            Mode{.dynamic_vgpr_block = 16}, Mode{.trap_handler = false}}) {
      const Result<Target> target = make_target(gpu, mode);
      for (int round = 0; target && round < 60; ++round) {
        const Launch launch = random_launch(*target, random);
        INFO(*target << " " << launch);
        steps += follow_all(*target, launch);
      }
    }
  }
  CHECK(steps > 10000);
}
