// Programs, their editor, and chains of passes. Expected values are worked by hand.
#include <regbudget/analysis/passes.hpp>
#include <regbudget/targets.hpp>
#include <string>

#include "support/test.hpp"

using namespace regbudget;

namespace {

// `count` constants, and then a use of each. The tag of an instruction is its number.
Program constants_then_uses(std::uint32_t count) {
  FunctionBuilder builder;
  builder.add_block();
  std::vector<InstructionTraits> traits(std::size_t{2} * count);
  for (std::uint32_t i = 0; i < count; ++i) {
    builder.add_instruction({def(builder.add_value({}))}, i);
    traits[i] = {.recomputable = true, .cost = 1.0 + i};
  }
  for (std::uint32_t i = 0; i < count; ++i) builder.add_instruction({use({i})}, count + i);
  return Program{*builder.build(), traits};
}

// Such as "0 2 0' +": the origin of each instruction, with a mark on a repeat, and a plus for one without.
std::string origin_words(const Program& program) {
  std::string words;
  for (const InstructionId id : program.function().instructions()) {
    const Maybe<Origin> origin = program.origin(id);
    words += (origin ? std::to_string(origin->instruction.index) + (origin->is_copy ? "'" : "") : "+") + " ";
  }
  return words.substr(0, words.size() - 1);
}

Vgprs most_vgprs(const Program& program) {
  return program.liveness().max_pressure(program.function().instructions()).vgprs;
}

}  // namespace

TEST_CASE("an editor inserts, erases, reorders and renames, and traits and origins follow") {
  const Program first = constants_then_uses(3);
  ProgramEditor editor{first};
  editor.reorder(std::vector<InstructionId>{{1}, {0}, {3}, {2}});
  const Program second = *editor.finish();
  CHECK(origin_words(second) == "1 0 3 2 4 5");
  CHECK(most_vgprs(first) == Vgprs{3});
  CHECK(most_vgprs(second) == Vgprs{2});

  // The second program has the definition of value 1 first, and its use fifth.
  editor = ProgramEditor{second};
  const ValueId again = editor.copy_value({1});
  editor.rename(editor.repeat(InstructionId{4}, {0}), 0, again);
  editor.rename({4}, 0, again);
  editor.erase({0});
  const ValueId made_up = editor.add_value({});
  editor.insert_copy(BlockId{0}, def(made_up), use({2}));
  editor.insert(BlockId{0}, {use(made_up)}, {.cost = 7});
  const Program third = *editor.finish();
  CHECK(origin_words(third) == "0 3 2 1' 4 5 + +");
  CHECK(third.origin(InstructionId{3})->position == InstructionId{4});
  CHECK(third.function().instruction({3}).tag == 1);
  CHECK(third.function().instruction({6}).is_copy);
  CHECK(third.traits()[3].cost == 2);
  CHECK(third.traits()[7].cost == 7);
  CHECK(third.origin(again) == ValueId{1});
  CHECK_FALSE(third.origin(made_up));
  CHECK(third.liveness().undefined_values().empty());
  CHECK(origin_words(first) == "0 1 2 3 4 5");
}

TEST_CASE("an edit that leaves no function is an error") {
  ProgramEditor editor{constants_then_uses(1)};
  editor.rename({1}, 0, {5});
  CHECK(editor.finish().error().code == ErrorCode::unknown_value);
}

TEST_CASE("reordering, recomputing and assigning chain, and lead back to the first function") {
  constexpr std::uint32_t count = 80;
  const Budget allowed = budget(gfx942, Waves{8});
  const Program first = constants_then_uses(count);
  CHECK_FALSE(assign(gfx942, allowed, first)->assignment()->fits);

  ProgramEditor editor{first};
  std::vector<InstructionId> backwards;
  for (std::uint32_t i = count; i-- > 0;) backwards.push_back({i});
  editor.reorder(backwards);
  // Two rounds, so that the second sees the copies of the first.
  const Program loose = recompute(gfx942, budget(gfx942, Waves{7}), *editor.finish());
  const Program last = *assign(gfx942, allowed, recompute(gfx942, allowed, loose));
  CHECK(most_vgprs(loose) == Vgprs{72});
  CHECK(last.assignment()->total_vgprs == TotalVgprs{64});
  CHECK_FALSE(check_assignment(gfx942, allowed, last).has_value());

  // A host runs its own instructions in these registers, and each use must find its constant.
  std::vector<std::uint32_t> held(64);
  std::uint32_t uses = 0;
  for (const InstructionId id : last.function().instructions()) {
    const std::uint32_t own = last.origin(id)->instruction.index;
    const ValueId value = last.function().operands(id).front().value;
    CHECK(last.origin(value) == ValueId{own % count});
    std::uint32_t& place = held.at(last.assignment()->registers[value.index].first);
    if (own < count) place = own;
    if (own >= count) CHECK(place == uses++);
  }
  CHECK(uses == count);
  CHECK(ProgramEditor{last}.finish()->assignment() == nullptr);
}

TEST_CASE("SGPRs follow the wave's edges, and vector values the thread's") {
  // A thread goes from block 0 to block 1 or 2, and the wave through both. Block 2 reads what block 0 made.
  const auto two_sided = [](RegisterKind kind, TakenBy between_sides) {
    FunctionBuilder builder;
    const ValueId early = builder.add_value({kind});
    const ValueId local = builder.add_value({kind});
    for (const auto& code :
         std::vector<std::vector<Operand>>{{def(early)}, {def(local), use(local)}, {use(early)}, {}}) {
      builder.add_block();
      for (const Operand& operand : code) builder.add_instruction({operand});
    }
    for (const Edge& edge : {Edge{{0}, {1}}, Edge{{0}, {2}, 0, TakenBy::thread}, Edge{{1}, {3}, 0, TakenBy::thread},
                             Edge{{1}, {2}, 0, between_sides}, Edge{{2}, {3}}})
      builder.add_edge(edge);
    return Program{*builder.build()};
  };
  const Budget allowed = budget(gfx942);
  const Program vectors = *assign(gfx942, allowed, two_sided(RegisterKind::vgpr, TakenBy::wave));
  const Program scalars = *assign(gfx942, allowed, two_sided(RegisterKind::sgpr, TakenBy::wave));
  CHECK(vectors.assignment()->usage.vgprs == Vgprs{1});
  CHECK(scalars.assignment()->sgprs == Sgprs{2});
  CHECK_FALSE(check_assignment(gfx942, allowed, vectors).has_value());
  CHECK_FALSE(check_assignment(gfx942, allowed, scalars).has_value());

  CHECK(check_assignment(gfx942, allowed,
                         two_sided(RegisterKind::vgpr, TakenBy::both).with_assignment(*vectors.assignment()))
            ->code == FaultCode::overlap);
  const Register first{RegisterKind::sgpr, 0};
  CHECK(check_assignment(gfx942, allowed, scalars.with_assignment({{first, first}}))->code == FaultCode::overlap);
}
