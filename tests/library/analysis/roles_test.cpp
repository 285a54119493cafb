// The rules for roles, on a loop with one value for each.
#include <array>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/roles.hpp>
#include <regbudget/targets.hpp>
#include <regbudget/words.hpp>
#include <string>
#include <vector>

#include "support/test.hpp"

TEST_CASE("a value's role follows from how it is made and used") {
  using namespace regbudget;
  FunctionBuilder builder;
  std::vector<Purpose> purposes;
  const auto add = [&](Purpose purpose, const std::vector<Operand>& operands) {
    purposes.push_back(purpose);
    return builder.add_instruction(operands);
  };
  const auto value = [&] { return builder.add_value({}); };
  const ValueId base = value();
  const ValueId scale = value();
  const ValueId sum = value();
  const ValueId key = value();
  const ValueId address = value();
  const ValueId loaded = value();
  const ValueId term = value();
  builder.add_block();
  add({}, {def(base), def(scale), def(sum)});
  builder.add_block();
  add({Work::fold}, {def(key), use(scale)});
  add({Work::fold}, {def(address), use(base), use(key)});
  add({Work::load, 0, 0b10}, {def(loaded), use(address)});
  // A term comes from a loaded value and goes into the sum, but is on no cycle.
  const InstructionId busiest = add({Work::fold}, {def(term), use(loaded), use(scale)});
  add({Work::fold}, {def(sum), use(sum), use(term), use(loaded)});
  // The key goes into an address, but it is stored too.
  add({Work::store, 0, 0b01}, {use(address), use(key)});
  builder.add_block();
  add({Work::store}, {use(sum)});
  for (const Edge edge : {Edge{{0}, {1}}, Edge{{1}, {1}}, Edge{{1}, {2}}}) builder.add_edge(edge);
  const Liveness liveness = *analyze(*builder.build());

  const Peak top = peak_at(gfx900, liveness, PeakKind::vgpr, busiest);
  const Maybe<BlockId> loop = hot_loop(gfx900, liveness, top);
  const Roles found{liveness, purposes};
  const std::array<std::string, 7> wanted{"address", "invariant", "accumulator", "other", "address", "load", "other"};
  REQUIRE(top.values.size() == wanted.size());
  for (const PeakValue& live : top.values) CHECK(std::string{name(found.of(live, loop))} == wanted[live.value.index]);

  std::array<char, words_buffer_size> text{};
  describe(found.split(top, loop), text);
  CHECK(std::string{text.data()} ==
        "2 of 7 are addresses (1 of them computed before the loop), 2 are other values, 1 is an accumulator, 1 is a "
        "loaded value and 1 is a loop invariant.");
}
