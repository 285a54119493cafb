// The register pool and the directives, with values worked by hand from docs/reference/model.md.
#include <map>
#include <regbudget/directives.hpp>
#include <regbudget/regbudget.hpp>
#include <regbudget/register_pool.hpp>

#include "support/test.hpp"

using namespace regbudget;

namespace {

using DirectiveMap = std::map<std::string_view, std::uint32_t>;

DirectiveMap by_short_name(const Result<Directives>& lines) {
  DirectiveMap found;
  for (const Directive& line : *lines) found[line.name.substr(std::string_view{".amdhsa_"}.size())] = line.value;
  return found;
}

constexpr Usage pooled_tile() {
  RegisterPool pool{gfx942};
  const std::uint32_t row = *pool.take(RegisterKind::vgpr, 5);
  pool.release(RegisterKind::vgpr, row, 5);
  return pool.take(RegisterKind::agpr, 16) && pool.take(RegisterKind::sgpr, 2) ? pool.usage() : Usage{};
}

static_assert(pooled_tile() == Usage{.vgprs = Vgprs{5}, .agprs = Agprs{16}, .sgprs = Sgprs{8}});
static_assert(*directives(gfx942, pooled_tile()).value().begin() == Directive{".amdhsa_next_free_vgpr", 24});

}  // namespace

TEST_CASE("a pool aligns tuples as the target does, and fills the gaps") {
  using enum RegisterKind;
  RegisterPool aligned{gfx942};
  RegisterPool packed{gfx900};
  for (RegisterPool* pool : {&aligned, &packed}) {
    CHECK(pool->take(vgpr) == 0U);
    CHECK(pool->take(sgpr) == 0U);
    CHECK(pool->take(sgpr, 3) == 4U);
    CHECK(pool->take(sgpr, 2) == 2U);
    CHECK(pool->take(sgpr) == 1U);
  }
  CHECK(aligned.take(vgpr, 4) == 2U);
  CHECK(packed.take(vgpr, 4) == 1U);
  CHECK(!packed.take(agpr));
}

TEST_CASE("released registers are taken again, and the high-water mark stays") {
  using enum RegisterKind;
  RegisterPool pool{gfx942};
  REQUIRE(pool.take_at(vgpr, 0, 70));
  CHECK(!pool.take_at(vgpr, 69, 2));
  pool.release(vgpr, 62, 8);
  CHECK(pool.is_taken(vgpr, 0, 62));
  CHECK(!pool.is_taken(vgpr, 61, 2));
  CHECK(pool.take(vgpr, 4) == 62U);
  CHECK(pool.high_water(vgpr) == 70);
  CHECK(!pool.take_at(vgpr, UINT32_MAX, 2));
  CHECK(!pool.take(vgpr, UINT32_MAX));
}

TEST_CASE("a pool runs out at the budget's footprint") {
  using enum RegisterKind;
  RegisterPool shared{gfx942, budget(gfx942, Waves{4})};
  REQUIRE(shared.take(vgpr, 61));
  // The AGPRs begin at 64, of 128.
  CHECK(!shared.take(agpr, 65));
  CHECK(shared.high_water(agpr) == 0);
  CHECK(shared.take(agpr, 64) == 0U);
  CHECK(!shared.take_at(vgpr, 64));
  CHECK(shared.take_at(vgpr, 63));
  CHECK(occupancy(gfx942, shared.usage()).waves.max == Waves{4});

  RegisterPool only_agprs{gfx942, budget(gfx942, Waves{4})};
  CHECK(!only_agprs.take(agpr, 125));
  CHECK(only_agprs.take(agpr, 124));

  RegisterPool separate{gfx908, budget(gfx908, Waves{4})};
  CHECK(separate.take(vgpr, 64));
  CHECK(separate.take(agpr, 64));
  CHECK(!separate.take(vgpr));
  CHECK(RegisterPool{*find_target("gfx1250")}.take(vgpr, 1024));
}

TEST_CASE("a full pool keeps the waves of its budget on every GPU") {
  for (const Gpu& gpu : gpus) {
    const Target target = *make_target(gpu);
    for (const Waves waves : each(Range{Waves{1}, gpu.has_fixed_sgprs ? Waves{7} : target.max_waves()})) {
      RegisterPool pool{target, budget(target, waves)};
      for (const RegisterKind kind : {RegisterKind::sgpr, RegisterKind::vgpr, RegisterKind::agpr}) {
        std::uint32_t next = 0;
        while (pool.take_at(kind, next)) ++next;
      }
      INFO(gpu.name << " at " << waves.value());
      const Occupancy reached = occupancy(target, pool.usage());
      CHECK(reached.total_vgprs == limits(target, waves).total_vgprs);
      CHECK(reached.by_sgprs >= waves);
      CHECK(directives(target, pool.usage()).has_value());
    }
  }
}

TEST_CASE("the directives leave the special SGPRs out, and put the AGPRs behind accum_offset") {
  const Usage tile{.vgprs = Vgprs{70}, .agprs = Agprs{64}, .sgprs = Sgprs{30}};
  CHECK(by_short_name(directives(gfx942, tile)) ==
        DirectiveMap{{"next_free_vgpr", 136}, {"next_free_sgpr", 24}, {"accum_offset", 72}, {"reserve_vcc", 1}});
  // XNACK still takes 4.
  CHECK(by_short_name(directives(gfx908, tile, {})) ==
        DirectiveMap{{"next_free_vgpr", 70}, {"next_free_sgpr", 26}, {"reserve_vcc", 0}, {"reserve_flat_scratch", 0}});
  CHECK(by_short_name(directives(*find_target("gfx1100"), {.vgprs = Vgprs{9}, .sgprs = Sgprs{30}})) ==
        DirectiveMap{{"next_free_vgpr", 9}, {"next_free_sgpr", 28}, {"reserve_vcc", 1}, {"wavefront_size32", 1}});
  CHECK(by_short_name(directives(gfx942, {.agprs = Agprs{8}}))["next_free_vgpr"] == 12);
  CHECK(directives(gfx900, tile).error().code == ErrorCode::unsupported_agprs);
  CHECK(directives(gfx942, {.vgprs = Vgprs{257}}).error().code == ErrorCode::too_many_registers);
  CHECK(directives(gfx942, {.sgprs = Sgprs{109}}).error().code == ErrorCode::too_many_registers);
}
