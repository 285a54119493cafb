// The rules that the places of one instruction's operands must keep.
#pragma once

#include <algorithm>
#include <bit>
#include <regbudget/alignment.hpp>
#include <regbudget/analysis/fault_code.hpp>
#include <regbudget/analysis/machine_code.hpp>

namespace regbudget::detail::checker {

// The halves that an operand names are numbered from this one, which begins a register.
constexpr u32 base_half(const Operand& operand) {
  return round_down(static_cast<u32>(std::countr_zero(operand.parts.mask)), 2);
}
constexpr u32 extent(const Operand& operand) {
  return divide_up(64 - static_cast<u32>(std::countl_zero(operand.parts.mask)) - base_half(operand), 2);
}

// The register that has half number `half` of the operand's value.
constexpr MachinePlace place_of_half(const Operand& operand, MachinePlace first, u32 half) {
  return {first.kind, first.first + ((half - base_half(operand)) / 2)};
}

template <class Visit>
void each_half(u64 parts, Visit visit) {
  for (; parts != 0; parts &= parts - 1) visit(static_cast<u32>(std::countr_zero(parts)));
}

// Consecutive registers.
struct Run {
  MachinePlace first;
  u32 count = 1;

  [[nodiscard]] constexpr bool meets(const Run& other) const {
    return first.kind == other.first.kind && count != 0 && other.count != 0 &&
           first.first < u64{other.first.first} + other.count && other.first.first < u64{first.first} + count;
  }
};

constexpr MachinePlace place_of(Register own) {
  if (own.kind == RegisterKind::sgpr) return {PlaceKind::sgpr, own.first};
  return {own.kind == RegisterKind::agpr ? PlaceKind::agpr : PlaceKind::vgpr, own.first};
}

inline bool meets_any(const Run& run, std::span<const Reserved> ranges) {
  return std::ranges::any_of(ranges,
                             [&](const Reserved& range) { return run.meets({place_of(range.from), range.count}); });
}

// Whether an operand may be at `place`, whatever the others do.
inline Maybe<FaultCode> misplaced(const Target& target, const Value& value, const Operand& operand,
                                  MachinePlace place) {
  const bool is_vector = place.kind == PlaceKind::vgpr || place.kind == PlaceKind::agpr;
  if (value.kind == RegisterKind::avgpr ? !is_vector : place.kind != place_of({value.kind}).kind)
    return FaultCode::wrong_bank;
  if (place.first %
          greater(alignment(target, value.kind, extent(operand)), base_half(operand) == 0 ? value.alignment : 1) !=
      0)
    return FaultCode::misaligned;
  if (operand.fixed || value.fixed) {
    const u32 first = operand.fixed ? *operand.fixed : *value.fixed + (base_half(operand) / 2);
    if (place != place_of({value.kind, first})) return FaultCode::not_fixed;
  }
  return value.highest && u64{place.first} + extent(operand) - 1 > *value.highest ? FaultCode::too_high
                                                                                  : Maybe<FaultCode>{};
}

// The rules between operands that an assignment has too.
inline Maybe<FaultCode> misplaced_beside_others(std::span<const Operand> operands, std::span<const MachinePlace> places,
                                                u32 number) {
  const Operand& own = operands[number];
  if (own.same_or_apart) {
    const Run result{places[*own.same_or_apart], extent(operands[*own.same_or_apart])};
    if (result.first != places[number] && result.meets({places[number], extent(own)}))
      return FaultCode::partial_overlap;
  }
  for (u32 other = 0; own.same_bank && other < number; ++other) {
    if (operands[other].same_bank && places[other].kind != places[number].kind) return FaultCode::different_banks;
  }
  return {};
}

}  // namespace regbudget::detail::checker
