// The value types as a user's own tests and containers meet them.
#include <optional>
#include <ranges>
#include <regbudget/analysis/calls.hpp>
#include <regbudget/analysis/check_assignment.hpp>
#include <regbudget/analysis/expected.hpp>
#include <regbudget/analysis/finished.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/peak.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <regbudget/analysis/spill_placement.hpp>
#include <regbudget/analysis/tracker.hpp>
#include <regbudget/analysis/wave_profile.hpp>
#include <regbudget/hash.hpp>
#include <sstream>
#include <unordered_set>

#include "support/test.hpp"

#ifdef REGBUDGET_HAS_FMT
#include <regbudget/fmt.hpp>
#endif

using namespace regbudget;

namespace {

template <class Factor>
concept Scales = requires(Factor factor) { Vgprs{1} * factor; };

template <class... Values>
void require_usable() {
  const auto check = [](const auto& value) {
    std::ostringstream out;
    out << value;
    CHECK(!out.str().empty());
#ifdef REGBUDGET_HAS_FMT
    CHECK(out.str() == fmt::format("{}", value));
#endif
    CHECK(std::unordered_set{value, value}.size() == 1);
  };
  (check(Values{}), ...);
}

}  // namespace

TEST_CASE("counts scale, divide and count up") {
  STATIC_REQUIRE(Vgprs{100} * 9 / 10 == Vgprs{90});
  STATIC_REQUIRE(2 * Vgprs{3} == Vgprs{3} * std::size_t{2});
  STATIC_REQUIRE(Vgprs{3} * (1ULL << 32) == Vgprs{UINT32_MAX});
  STATIC_REQUIRE(Vgprs{512} / Vgprs{136} == 3);
  STATIC_REQUIRE((Scales<short> && Scales<std::integral_constant<int, 2>> && !Scales<double> && !Scales<float>));
  Waves waves{1};
  CHECK(waves++ == Waves{1});
  CHECK(++waves == Waves{3});
  std::uint64_t sum = 0;
  for (const Waves count : each(Range{Waves{2}, Waves{4}})) sum += count.value();
  for (const Waves count : each(Range{Waves{4}, Waves{2}})) sum += count.value();
  for (const Waves count : each(exactly(Waves{UINT32_MAX}))) sum += count.value();
  CHECK(sum == 9ULL + UINT32_MAX);
}

TEST_CASE("a Maybe becomes an optional") {
  const std::optional<Waves> some = Maybe<Waves>{Waves{2}};
  const std::optional<bool> absent = Maybe<bool>{}.operator std::optional<bool>();
  CHECK(some == Waves{2});
  CHECK(!absent.has_value());
  CHECK(Maybe<Waves>{Waves{2}}.value() == Waves{2});
}

TEST_CASE("a Result has the members of a Maybe") {
  const Result<Waves> some{Waves{2}};
  const Result<Waves> absent{Error{ErrorCode::bad_waves}};
  CHECK((some.has_value() && !absent.has_value() && some.value() == Waves{2} && some != absent));
  CHECK(absent.value_or(Waves{3}) == Waves{3});
  const std::optional<Waves> converted = some;
  CHECK(converted == Waves{2});
}

TEST_CASE("each is a standard range") {
  const auto counts = each(Range{Waves{2}, Waves{4}});
  STATIC_REQUIRE(std::ranges::forward_range<decltype(counts)>);
  CHECK(std::ranges::size(counts) == 3);
  CHECK(std::vector(counts.begin(), counts.end()) == std::vector{Waves{2}, Waves{3}, Waves{4}});
}

TEST_CASE("what is resident has a percentage of its own") {
  // 3 workgroups of 4 waves are 12 of 32.
  CHECK(occupancy_percent(gfx942, residency(gfx942, {.vgprs = Vgprs{130}, .workgroup = exactly(Threads{256})})) ==
        37.5);
}

TEST_CASE("an error names the value at fault") {
  FunctionBuilder builder;
  builder.add_value({});
  builder.add_value({.bits = 24});
  CHECK(builder.build().error().value == 1U);
  builder.add_block();
  builder.add_instruction({use({7})});
  CHECK(builder.build().error().value == 7U);
  CHECK(validate(gfx942, Waves{9})->value == 9U);
}

TEST_CASE("every value type prints, formats and hashes") {
  CHECK(Catch::Detail::stringify(Waves{2}) == "2");
  CHECK(Catch::Detail::stringify(Maybe<Waves>{}) == "none");
#ifdef REGBUDGET_HAS_FMT
  CHECK(fmt::format("{:>4} {}", Vgprs{64}, Limits{TotalVgprs{128}, Sgprs{102}}) ==
        "  64 {total_vgprs: 128, sgprs: 102}");
  CHECK(fmt::format("{}", ResourceSet{Resource::vgprs, Resource::lds}) == "[vgprs, lds]");
#endif
  require_usable<Waves, Range<Waves>, Maybe<Bytes>, Request<Agprs>, Mode, Gpu, Error, Card, Usage, Occupancy, Limits,
                 NextStep, Saving, Headroom, Residency, DeviceFill, Attributes, Note, Budget, Pressure, Excess, Margin,
                 Forecast, SpillSlot, SpillLanes<32>, SpecialSgprs, DescriptorFields, Allocation, Nops, Launch,
                 WaveShare, Advice, FinishedKernel, Assessment, ResourceSet, Parts, LiveParts, Demand, TrackerStep,
                 BlockLocations, ValueId, Region, Rules, SpillOutcome>();
  CHECK(std::unordered_set<Target>{gfx942, gfx90a, *find_target("MI300X")}.size() == 2);
  std::unordered_set<std::size_t> hashes;
  for (const Vgprs vgprs : each(Range{Vgprs{0}, Vgprs{63}})) {
    for (const Agprs agprs : each(Range{Agprs{0}, Agprs{63}})) hashes.insert(std::hash<Usage>{}({vgprs, agprs}));
  }
  CHECK(hashes.size() == 64UL * 64);
}

TEST_CASE("the small value types of the analyses print, format and hash") {
  const AssignmentFault fault{FaultCode::overlap, ValueId{3}, ValueId{5}};
  CHECK(Catch::Detail::stringify(fault) == "{code: overlap, value: 3, other: 5, instruction: none}");
  CHECK(Catch::Detail::stringify(Reserved{{RegisterKind::sgpr, 4}, 2}) == "{from: {kind: sgpr, first: 4}, count: 2}");
  CHECK(Catch::Detail::stringify(Goal::no_scratch) == "no_scratch");
  CHECK(std::hash<RemainingCopy>{}({{1}, 2}) != std::hash<RemainingCopy>{}({{2}, 1}));
  require_usable<AssignmentFault, FaultCode, Register, Reserved, RemainingCopy, Expected, Edge, Value, Operand,
                 Instruction, Place, PeakKind, Role, Origin, Goal, Hindrance, Rejection, Mismatch, TakenRegisters,
                 CallCount, CallEvidence, Reading, FinishedCode>();
}
