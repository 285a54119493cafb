// The analyses against second implementations that are too plain to share their mistakes.
#include <ranges>
#include <regbudget/analysis/idle.hpp>
#include <regbudget/analysis/tracker.hpp>
#include <regbudget/targets.hpp>

#include "library/analysis/random_function.hpp"
#include "support/test.hpp"

using namespace regbudget;
using support::Random;

namespace {

using Masks = std::vector<std::uint64_t>;
using Counts = std::array<std::uint32_t, 8>;

// Two dense bit vectors at every point, iterated until nothing changes.
class NaiveLiveness {
 public:
  explicit NaiveLiveness(const Function& function) : function_(&function) {
    for (const BlockId block : function.blocks())
      needed_.emplace_back(function.instructions(block).size() + 1, Masks(function.values().size()));
    defined_ = needed_;
    for (const ValueId id : function.values()) defined_[0][0][id.index] = function.value(id).argument ? ~0ULL : 0;
    for (bool changed = true; changed;) {
      const auto before = std::pair{needed_, defined_};
      for (const BlockId block : function.blocks()) sweep(block);
      changed = before != std::pair{needed_, defined_};
    }
  }

  [[nodiscard]] Masks live(BlockId block, std::size_t point) const {
    Masks masks = needed_[block.index][point];
    for (std::size_t v = 0; v < masks.size(); ++v) masks[v] &= defined_[block.index][point][v];
    return masks;
  }

  [[nodiscard]] Pressure pressure(InstructionId id) const {
    const BlockId block = function_->instruction(id).block;
    const std::size_t point = id.index - function_->instructions(block).first.index;
    Masks through = live(block, point + 1);
    for (const Operand& operand : function_->operands(id))
      through[operand.value.index] &= operand.is_def ? ~operand.parts.mask : ~0ULL;
    const std::span<const Operand> operands = function_->operands(id);
    Results all(through.size());
    Results early(through.size());
    for (std::uint32_t i = 0; i < operands.size(); ++i) {
      if (!operands[i].is_def) continue;
      all[operands[i].value.index] += registers(operands[i].parts.mask);
      early[operands[i].value.index] += held_early(operands, i, live(block, point), through);
    }
    const Counts after = count(live(block, point + 1), Results(through.size()));
    const Counts writing = count(through, all);
    const Counts reading = count(live(block, point), early);
    const auto most = [&](std::size_t i) { return std::max({after[i], writing[i], reading[i]}); };
    return {Sgprs{most(0)}, Vgprs{most(1)}, Agprs{most(2)}, Avgprs{most(3)},
            Sgprs{most(4)}, Vgprs{most(5)}, Agprs{most(6)}, Avgprs{most(7)}};
  }

  [[nodiscard]] bool is_read_undefined(ValueId value) const {
    return std::ranges::any_of(function_->instructions(), [&](InstructionId id) {
      const BlockId block = function_->instruction(id).block;
      return std::ranges::any_of(function_->operands(id), [&](const Operand& o) {
        const Masks& defined = o.from ? defined_[o.from->index].back()
                                      : defined_[block.index][id.index - function_->instructions(block).first.index];
        return o.value == value && !o.is_def && !o.undef && (defined[value.index] & o.parts.mask) == 0;
      });
    });
  }

 private:
  using Results = std::vector<std::uint32_t>;

  static std::uint32_t registers(std::uint64_t mask) {
    std::uint32_t sum = 0;
    for (; mask != 0; mask >>= 2) sum += (mask & 3) != 0 ? 1U : 0U;
    return sum;
  }

  // The registers that definition `number` needs beside the inputs.
  static std::uint32_t held_early(std::span<const Operand> operands, std::uint32_t number, const Masks& before,
                                  const Masks& through) {
    const Operand& result = operands[number];
    const std::uint32_t clobbered = result.early_clobber ? registers(result.parts.mask) : 0;
    const auto input = std::ranges::find_if(operands, [&](const Operand& o) { return o.tied_to == number; });
    if (input == operands.end() || input->undef) return clobbered;
    std::uint64_t still_needed = through[input->value.index];
    for (const Operand& o : operands) {
      if (o.value == input->value && !o.is_def && !o.undef && (o.tied_to ? &o < &*input : result.early_clobber))
        still_needed |= o.parts.mask;
    }
    const std::uint64_t read = input->parts.mask & before[input->value.index];
    return std::max(clobbered, registers(read)) - registers(read) + registers(read & still_needed);
  }

  [[nodiscard]] Counts count(const Masks& masks, const Results& results) const {
    Counts counts{};
    for (const ValueId id : function_->values()) {
      const Value& value = function_->value(id);
      for (const std::uint32_t held : {registers(masks[id.index]), results[id.index]}) {
        counts[static_cast<std::size_t>(value.kind)] += held;
        if (held > 0 && value.bits > 32) counts[4 + static_cast<std::size_t>(value.kind)] += value.bits / 32;
      }
    }
    return counts;
  }

  void step(std::span<const Operand> operands, Masks& needed, Masks& defined) {
    for (const Operand& o : operands) {
      if (o.is_def) needed[o.value.index] &= o.undef ? 0 : ~o.parts.mask;
      if (o.is_def && o.undef) defined[o.value.index] = 0;
    }
    for (const Operand& o : operands) {
      if (o.is_def) defined[o.value.index] |= o.parts.mask;
      if (o.from) needed_[o.from->index].back()[o.value.index] |= o.parts.mask;
      if (!o.is_def && !o.undef && !o.from) needed[o.value.index] |= o.parts.mask;
    }
  }

  void sweep(BlockId block) {
    std::size_t point = 0;
    for (const InstructionId id : function_->instructions(block)) {
      needed_[block.index][point] = needed_[block.index][point + 1];
      defined_[block.index][point + 1] = defined_[block.index][point];
      step(function_->operands(id), needed_[block.index][point], defined_[block.index][point + 1]);
      ++point;
    }
    for (const Edge& edge : function_->control_flow().edges_from(block)) {
      for (const ValueId v : function_->values()) {
        needed_[block.index].back()[v.index] |= needed_[edge.to.index].front()[v.index];
        defined_[edge.to.index].front()[v.index] |= defined_[block.index].back()[v.index];
      }
    }
  }

  const Function* function_;
  std::vector<std::vector<Masks>> needed_;
  std::vector<std::vector<Masks>> defined_;
};

template <class Check>
void for_random_functions(std::uint32_t count, Check check) {
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    INFO("seed " << seed);
    Random random{seed};
    check(*analyze(support::random_function(random)), random);
  }
}

bool depends(const Function& function, InstructionId a, InstructionId b) {
  const auto touched = [](const Operand& o) { return o.is_def && o.undef ? ~0ULL : o.parts.mask; };
  for (const Operand& x : function.operands(a)) {
    for (const Operand& y : function.operands(b)) {
      if (x.value == y.value && (x.is_def || y.is_def) && (touched(x) & touched(y)) != 0) return true;
    }
  }
  return function.instruction(a).is_phi || function.instruction(b).is_phi;
}

// The function with its instructions in `order`.
Function reordered(const Function& function, const std::vector<InstructionId>& order) {
  FunctionBuilder builder;
  for (const ValueId id : function.values()) builder.add_value(function.value(id));
  for (const Edge& edge : function.control_flow().edges()) builder.add_edge(edge);
  for (const BlockId block : function.blocks()) {
    builder.add_block();
    for (const InstructionId id : function.instructions(block)) {
      const auto operands = function.operands(order[id.index]);
      function.instruction(id).is_phi ? builder.add_phi(operands) : builder.add_instruction(operands);
    }
  }
  return *builder.build();
}

bool reaches(const ControlFlow& flow, BlockId from, BlockId to) {
  std::vector<bool> seen(flow.blocks().size());
  for (std::size_t round = 0; round < seen.size(); ++round) {
    for (const Edge& edge : flow.edges())
      seen[edge.to.index] = seen[edge.to.index] || edge.from == from || seen[edge.from.index];
  }
  return seen[to.index];
}

}  // namespace

TEST_CASE("liveness and pressure equal a dense fixed point") {
  for_random_functions(1500, [](const Liveness& liveness, Random&) {
    const Function& function = liveness.function();
    const NaiveLiveness naive{function};
    const auto masks = [&](std::span<const LiveParts> list) {
      Masks result(function.values().size());
      for (const LiveParts& live : list) result[live.value.index] = live.parts.mask;
      return result;
    };
    for (const BlockId block : function.blocks()) {
      REQUIRE(masks(liveness.live_in(block)) == naive.live(block, 0));
      REQUIRE(masks(liveness.live_out(block)) == naive.live(block, function.instructions(block).size()));
    }
    for (const InstructionId id : function.instructions()) REQUIRE(liveness.pressure(id) == naive.pressure(id));
    std::vector<ValueId> undefined;
    std::ranges::copy_if(function.values(), std::back_inserter(undefined),
                         [&](ValueId id) { return naive.is_read_undefined(id); });
    REQUIRE(liveness.undefined_values() == undefined);
  });
}

TEST_CASE("both trackers predict the pressure of a new order") {
  for_random_functions(1000, [](const Liveness& liveness, Random& random) {
    const Function& function = liveness.function();
    Region region = function.instructions({random.below(function.blocks().size())});
    if (region.size() < 2) return;
    region.first.index += random.below(2);
    std::vector<InstructionId> order(function.instructions().begin(), function.instructions().end());
    for (int swap = 0; swap < 30 && region.size() > 1; ++swap) {
      const std::uint32_t i = region.first.index + random.below(region.size() - 1);
      if (!depends(function, order[i], order[i + 1])) std::swap(order[i], order[i + 1]);
    }
    const Liveness expected = *analyze(reordered(function, order));
    const auto follow = [&](auto tracker, auto position) {
      // Whatever a tracker did before must leave no trace.
      for (const BlockId block :
           {function.instruction(region.first).block, BlockId{0}, function.instruction(region.first).block}) {
        Region earlier = function.instructions(block);
        earlier.last.index -= random.between(0, earlier.size());
        tracker.reset(block, earlier);
        for (const InstructionId id : earlier) {
          if (tracker.ready(id)) tracker.place(id);
        }
      }
      tracker.reset(region);
      tracker.check_order();
      TotalVgprs footprint;
      for (std::uint32_t i = 0; i < region.size(); ++i) {
        const InstructionId id = order[position(i)];
        const TrackerStep step = tracker.peek(id);
        const auto before = std::pair{tracker.pressure(), tracker.max_pressure()};
        tracker.place(id);
        REQUIRE(tracker.undo() == id);
        REQUIRE(before == std::pair{tracker.pressure(), tracker.max_pressure()});
        tracker.place(id);
        REQUIRE(step == TrackerStep{expected.pressure({position(i)}), tracker.pressure()});
        footprint = std::max(footprint, total_vgprs(gfx942, step.at));
      }
      REQUIRE(tracker.max_pressure() == expected.max_pressure(region));
      REQUIRE(tracker.max_total_vgprs(gfx942) == footprint);
    };
    follow(DownwardTracker{liveness}, [&](std::uint32_t i) { return region.first.index + i; });
    follow(UpwardTracker{liveness}, [&](std::uint32_t i) { return region.last.index - 1 - i; });
  });
}

TEST_CASE("an empty region stands between two instructions, and an instruction waits for its dependences") {
  FunctionBuilder builder;
  const ValueId pair = builder.add_value({RegisterKind::vgpr, 64});
  builder.add_block();
  const InstructionId low = builder.add_instruction({def(pair, Parts::registers(0))});
  const InstructionId high = builder.add_instruction({def(pair, Parts::registers(1))});
  const InstructionId reader = builder.add_instruction({use(pair, Parts::registers(0))});
  const Liveness liveness = *analyze(*builder.build());
  UpwardTracker up{liveness};
  DownwardTracker down{liveness};
  for (const auto& [at, live] : {std::pair{0U, 0}, {2U, 1}, {3U, 0}, {1U, 1}}) {
    up.reset({{at}, {at}});
    down.reset({{at}, {at}});
    CHECK((up.pressure().vgprs == Vgprs{live} && down.max_pressure().vgprs == Vgprs{live}));
  }
  up.reset(liveness.function().instructions());
  down.reset(liveness.function().instructions());
  CHECK((!up.ready(low) && up.ready(high) && up.ready(reader)));
  CHECK((down.ready(low) && down.ready(high) && !down.ready(reader)));
}

TEST_CASE("a tied use needs a copy where it is still needed") {
  // Three values of 16 registers. The first two are arguments, and `later` is read afterwards.
  constexpr ValueId a{0};
  constexpr ValueId b{1};
  constexpr ValueId sum{2};
  const auto registers = [&](std::initializer_list<Operand> operands, std::initializer_list<Operand> later) {
    FunctionBuilder builder;
    for (const bool argument : {true, true, false}) builder.add_value({.bits = 512, .argument = argument});
    builder.add_block();
    const InstructionId id = builder.add_instruction(operands);
    builder.add_instruction(later);
    return analyze(*builder.build())->pressure(id).vgprs.value();
  };
  CHECK(registers({def(sum), tied(use(a), 0), use(b)}, {use(a)}) == 48);
  CHECK(registers({def(sum), tied(use(a), 0), use(b)}, {use(b)}) == 32);
  CHECK(registers({def(sum), tied(use(a), 0), use(b)}, {use(a, Parts::registers(0, 4))}) == 36);
  CHECK(registers({def(sum), tied(undef(use(a)), 0), use(b)}, {use(a)}) == 32);
  CHECK(registers({def(a), tied(use(a), 0), use(b)}, {use(a)}) == 32);
  CHECK(registers({def(sum), tied(use(a), 0), use(a), use(b)}, {}) == 32);
  CHECK(registers({early_clobber(def(sum)), tied(use(a), 0), use(b)}, {}) == 32);
  CHECK(registers({early_clobber(def(sum)), tied(use(a), 0), use(b)}, {use(a)}) == 48);
  CHECK(registers({early_clobber(def(sum)), tied(use(a), 0), use(a), use(b)}, {}) == 48);
  CHECK(registers({def(sum), def(a), tied(use(a), 0), tied(use(a), 1), use(b)}, {}) == 48);
}

TEST_CASE("a tie joins one use to one definition of its width and kind") {
  const auto builds = [](const Value& result, const Value& input, Parts parts = Parts::all(), std::size_t uses = 1) {
    FunctionBuilder builder;
    builder.add_block();
    std::vector operands(uses, tied(use(builder.add_value(input), parts), static_cast<std::uint32_t>(uses)));
    operands.push_back(def(builder.add_value(result)));
    builder.add_instruction(operands);
    const Result<Function> function = builder.build();
    if (!function) CHECK(function.error() == Error{ErrorCode::bad_operand, "instruction", 0U, 0U, 0U});
    return static_cast<bool>(function);
  };
  using enum RegisterKind;
  CHECK((builds({vgpr}, {avgpr}) && builds({avgpr}, {agpr}) && builds({sgpr}, {sgpr})));
  CHECK((!builds({vgpr}, {agpr}) && !builds({vgpr}, {sgpr}) && !builds({sgpr}, {avgpr}) && !builds({avgpr}, {sgpr})));
  CHECK((!builds({vgpr, 32}, {vgpr, 64}) && !builds({vgpr, 32}, {vgpr, 16})));
  CHECK(builds({vgpr, 32}, {vgpr, 64}, Parts::registers(1)));
  CHECK(!builds({vgpr}, {vgpr}, Parts::all(), 2));
}

TEST_CASE("an argument is live from the entry, also where that heads a loop") {
  FunctionBuilder builder;
  const ValueId carried = builder.add_value({.bits = 64, .argument = true});
  const ValueId counter = builder.add_value({.argument = true});
  const ValueId undeclared = builder.add_value({});
  builder.add_value({.argument = true});
  const BlockId loop = builder.add_block();
  const InstructionId step = builder.add_instruction({def(counter), use(counter), use(undeclared)});
  builder.add_edge({loop, loop});
  builder.add_edge({loop, builder.add_block()});
  builder.add_instruction({use(carried)});
  const Liveness liveness = *analyze(*builder.build());
  CHECK(liveness.undefined_values() == std::vector{undeclared});
  const Peak top = peak_at(gfx942, liveness, PeakKind::vgpr, step);
  CHECK(std::array{top.count, top.single_def, top.multi_def} == std::array{3U, 2U, 1U});
  const std::vector<PeakValue> idle = idle_values(gfx942, liveness, top)->values;
  CHECK((idle.size() == 1 && idle[0].value == carried && idle[0].defs.empty()));
}

TEST_CASE("a region is a standard range") {
  static_assert(std::ranges::random_access_range<Region> && std::ranges::sized_range<Region> &&
                std::ranges::common_range<Region> && std::ranges::view<Region> && std::ranges::borrowed_range<Region>);
  constexpr Region region{{3}, {7}};
  CHECK(std::ranges::find(Region{region}, InstructionId{5}) - region.begin() == 2);
  CHECK(*std::ranges::max_element(region) == InstructionId{6});
  CHECK(*std::ranges::rbegin(region) == InstructionId{6});
  CHECK(std::ranges::empty(Region{{7}, {3}}));
  auto position = region.begin();
  CHECK(*position++ == InstructionId{3});
  CHECK(position[2] == InstructionId{6});
  CHECK(*position-- == InstructionId{4});
}

TEST_CASE("the values of a peak add up to its count") {
  for_random_functions(300, [](const Liveness& liveness, Random& random) {
    const Target& target = random.chance(50) ? gfx908 : gfx942;
    const auto kind = static_cast<PeakKind>(random.below(5));
    for (const InstructionId id : liveness.function().instructions()) {
      const Peak report = peak_at(target, liveness, kind, id);
      const Pressure here = liveness.pressure(id);
      const bool padded = kind == PeakKind::total_vgpr && &target == &gfx942 && here.agprs != Agprs{};
      REQUIRE(report.padding == (padded ? (4 - (arch_vgprs(here).value() % 4)) % 4 : 0));
      REQUIRE(report.count <= peak(target, liveness, kind, liveness.function().instructions()).count);
    }
  });
}

TEST_CASE("a block is in a loop exactly if it is on a cycle") {
  Random random{1};
  for (int round = 0; round < 500; ++round) {
    const ControlFlow flow = *make_control_flow(9, support::random_edges(random, 9));
    const Loops loops{flow};
    for (const BlockId block : flow.blocks()) {
      REQUIRE((loops.depth(block) > 0) == reaches(flow, block, block));
      if (const auto header = loops.header(block))
        REQUIRE((reaches(flow, block, *header) && reaches(flow, *header, block)));
    }
  }
}

TEST_CASE("loops nest, and a long chain does not recurse") {
  std::vector<Edge> edges{{{3}, {1}}, {{2}, {2}}};
  for (std::uint32_t i = 1; i < 100000; ++i) edges.push_back({{i - 1}, {i}});
  const Loops loops{*make_control_flow(100000, edges)};
  CHECK(std::array{loops.depth({0}), loops.depth({1}), loops.depth({2}), loops.depth({3}), loops.depth({4})} ==
        std::array{0U, 1U, 2U, 1U, 0U});
  CHECK(loops.parent({2}) == BlockId{1});
}

TEST_CASE("the builder names the block and instruction at fault") {
  const auto fault = [](std::initializer_list<Operand> operands, bool is_phi = false) {
    FunctionBuilder builder;
    builder.add_value({RegisterKind::vgpr, 64});
    builder.add_block();
    builder.add_instruction({def({0})});
    builder.add_block();
    is_phi ? builder.add_phi(operands) : builder.add_instruction(operands);
    const Error error = builder.build().error();
    CHECK((error.block == 1U && error.instruction == 1U));
    return error.code;
  };
  CHECK(fault({use({1})}) == ErrorCode::unknown_value);
  CHECK(fault({use({0}, Parts::registers(2))}) == ErrorCode::bad_parts);
  CHECK(fault({early_clobber(use({0}))}) == ErrorCode::bad_operand);
  CHECK(fault({def({0}), tied(use({0}), 1)}) == ErrorCode::bad_operand);
  CHECK(fault({def({0}), incoming({0}, {0})}, true) == ErrorCode::bad_phi);
  FunctionBuilder builder;
  builder.add_edge({builder.add_block(), {7}});
  CHECK(builder.build().error().code == ErrorCode::unknown_block);
}

TEST_CASE("the footprint is taken point by point, and live sets have a limit") {
  FunctionBuilder builder;
  const ValueId v = builder.add_value({RegisterKind::vgpr, 1024});
  const ValueId a = builder.add_value({RegisterKind::agpr, 512});
  builder.add_block();
  builder.add_instruction({def(v)});
  builder.add_edge({{0}, builder.add_block()});
  builder.add_instruction({use(v)});
  builder.add_instruction({def(a)});
  const Function function = *builder.build();
  const Demand needed = demand(gfx942, budget(gfx942), *analyze(function), function.instructions());
  CHECK((needed.vgprs == Vgprs{32} && needed.agprs == Agprs{16} && needed.total_vgprs == TotalVgprs{32}));
  CHECK(analyze(function, 1).error().code == ErrorCode::too_large);
}
