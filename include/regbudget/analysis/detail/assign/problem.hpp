// The SGPRs or the vector registers of a function, as shapes to be packed.
//
// A web is a value, or several that ties join. Its shape is a list of pieces: some of its registers over a run of
// columns. Points of time between which nothing ends and then begins are one column, which about halves the work.
#pragma once

#include <array>
#include <regbudget/alignment.hpp>
#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/detail/assign/ties.hpp>
#include <vector>

namespace regbudget::detail {

using WebId = Id<struct WebKind>;
using Column = u32;

struct Piece {
  Column start = 0;
  Column stop = 0;
  RegisterMask registers = 0;
};

struct Web {
  RegisterKind kind = RegisterKind::avgpr;
  u32 width = 0;
  u32 alignment = 1;
  // Up to the last register that an operand names, which is what the kernel pays for.
  u32 named = 0;
  Maybe<u32> fixed{};
  Point start = u32_max;
  Point stop = 0;
  // The sum over its registers of the time that each is occupied.
  u64 area = 0;
};

// A copy goes away if this web lies `distance` above `other`, in the same bank.
struct Wish {
  WebId web{};
  WebId other{};
  int distance = 0;
  // Higher in a deeper loop.
  u32 weight = 1;
};

// The first bank is that of the SGPRs or of the ArchVGPRs, and the second that of the AGPRs.
using ByBank = std::array<u32, 2>;

// With one bank, an AVGPR has no choice.
enum class Sort : u8 { scalars, vectors_in_one_bank, vectors };

constexpr u32 bank_of(RegisterKind kind) { return kind == RegisterKind::agpr ? 1 : 0; }

// The registers that are occupied in one column.
struct Census {
  u32 all = 0;
  // Of those that must be in each bank: all, and those that alignment holds to an even or an odd number.
  ByBank bound{};
  ByBank even{};
  ByBank odd{};

  static Census of(const Web& web, RegisterMask registers) {
    Census census{count_of(registers)};
    if (web.kind == RegisterKind::avgpr) return census;
    const u32 bank = bank_of(web.kind);
    census.bound[bank] = census.all;
    if (web.alignment == 1) return census;
    census.even[bank] = count_of(registers & 0x5555'5555);
    census.odd[bank] = census.all - census.even[bank];
    return census;
  }

  // Unsigned arithmetic wraps, so the largest factor subtracts.
  void add(const Census& other, u32 factor) {
    all += other.all * factor;
    for (const u32 bank : {0U, 1U}) {
      bound[bank] += other.bound[bank] * factor;
      even[bank] += other.even[bank] * factor;
      odd[bank] += other.odd[bank] * factor;
    }
  }

  [[nodiscard]] u32 top(u32 bank) const {
    return greater(bound[bank], greater(over(2 * even[bank], 1U), 2 * odd[bank]));
  }
};

class Problem {
 public:
  Problem(const Target& target, const Liveness& liveness, Sort sort, bool spreads_fixed = true)
      : web_of(liveness.function().values().size()) {
    const Function& function = liveness.function();
    const bool scalar = sort == Sort::scalars;
    std::vector<Stay> stays = StayFinder{liveness, scalar}.find();
    TiedWebs tied{function, scalar, spreads_fixed, stays};
    overwritten = tied.overwritten;
    make_webs(target, function, sort, tied);
    make_pieces(point_count(function), stays);
    make_wishes(liveness);
  }

  [[nodiscard]] IdRange<WebId> ids() const { return {{0}, {size_of(webs)}}; }
  [[nodiscard]] const Web& operator[](WebId id) const { return webs[id.index]; }

  // By value. Nothing for a value of the other sort.
  std::vector<Maybe<WebId>> web_of;
  std::vector<Web> webs;
  // By web.
  Lists<Piece> pieces;
  Lists<Wish> wishes;
  Column columns = 0;
  // The least top of each bank, for the webs that must be in it; and the most registers that all occupy at once.
  ByBank most_bound{};
  u32 most = 0;
  // A value that no assignment can keep.
  Maybe<ValueId> overwritten;

 private:
  void make_webs(const Target& target, const Function& function, Sort sort, TiedWebs& tied) {
    for (const ValueId id : function.values()) {
      const Value& value = function.value(id);
      if ((value.kind == RegisterKind::sgpr) != (sort == Sort::scalars)) continue;
      Maybe<WebId>& shared = web_of[tied.leader(id).index];
      if (!shared) {
        shared = WebId{size_of(webs)};
        webs.emplace_back();
      }
      Web& web = webs[(web_of[id.index] = shared)->index];
      if (value.kind != RegisterKind::avgpr) web.kind = value.kind;
      if (web.kind == RegisterKind::avgpr && (value.fixed || sort == Sort::vectors_in_one_bank))
        web.kind = RegisterKind::vgpr;
      web.width = greater(web.width, width_of(value));
      web.alignment = alignment(target, web.kind, web.width);
      if (value.fixed) web.fixed = value.fixed;
      if (value.argument) web.named = greater(web.named, width_of(value));
    }
    for (const InstructionId id : function.instructions()) {
      for (const Operand& operand : function.operands(id)) {
        if (const Maybe<WebId>& web = web_of[operand.value.index])
          webs[web->index].named = greater(webs[web->index].named, divide_up(bits_needed(operand.parts.mask), 2));
      }
    }
  }

  void make_pieces(Point points, const std::vector<Stay>& stays) {
    constexpr u8 starts = 1;
    constexpr u8 stops = 2;
    std::vector<u8> events(u64{points} + 2);
    for (const Stay& stay : stays) {
      events[stay.start] |= starts;
      events[stay.stop] |= stops;
    }
    std::vector<Column> column_at(events.size());
    bool has_stopped = false;
    for (Point point = 0; point < events.size(); ++point) {
      has_stopped = has_stopped || (events[point] & stops) != 0;
      if (has_stopped && (events[point] & starts) != 0) {
        ++columns;
        has_stopped = false;
      }
      column_at[point] = columns;
    }
    ++columns;
    const auto piece_of = [&](const Stay& stay) {
      return Piece{column_at[stay.start], column_at[stay.stop - 1] + 1, stay.registers};
    };
    pieces = {size_of(webs), stays, [&](const Stay& stay) { return web_of[stay.value.index]->index; }, piece_of};
    std::vector<Census> changes(u64{columns} + 1);
    for (const Stay& stay : stays) {
      Web& web = webs[web_of[stay.value.index]->index];
      web.start = lesser(web.start, stay.start);
      web.stop = greater(web.stop, stay.stop);
      web.area += u64{count_of(stay.registers)} * (stay.stop - stay.start);
      if (!stay.is_certain) continue;
      const Census own = Census::of(web, stay.registers);
      changes[piece_of(stay).start].add(own, 1);
      changes[piece_of(stay).stop].add(own, u32_max);
    }
    Census now;
    for (const Census& change : changes) {
      now.add(change, 1);
      for (const u32 bank : {0U, 1U}) most_bound[bank] = greater(most_bound[bank], now.top(bank));
      most = greater(most, now.all);
    }
  }

  void make_wishes(const Liveness& liveness) {
    const Function& function = liveness.function();
    std::vector<Wish> all;
    each_move(function, [&](InstructionId id, u32 /*number*/, const Operand& input, const Operand& result) {
      const Maybe<WebId> from = web_of[input.value.index];
      const Maybe<WebId> to = web_of[result.value.index];
      const Maybe<int> distance = distance_to_coincide(input, result);
      if (!from || !to || from == to || !distance || input.tied_to) return;
      const u32 depth = liveness.loops().depth(input.from.value_or(function.instruction(id).block));
      const u32 weight = input.parts.register_count() << (3 * lesser(depth, 5U));
      all.push_back({*to, *from, *distance, weight});
      all.push_back({*from, *to, -*distance, weight});
    });
    wishes = {size_of(webs), all, [](const Wish& wish) { return wish.web.index; },
              [](const Wish& wish) { return wish; }};
  }
};

}  // namespace regbudget::detail
