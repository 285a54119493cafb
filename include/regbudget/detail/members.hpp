// What each value type is made of, for printing and hashing.
//
// `take_apart(value, visit)` calls `visit` with the members' names in one string, and then with the members.
#pragma once

#include <cstdint>
#include <regbudget/cards.hpp>
#include <regbudget/regbudget.hpp>
#include <regbudget/words.hpp>
#include <type_traits>

// The binding fails to compile if a type gains a member that is not listed.
#define REGBUDGET_MEMBERS(Type, ...)               \
  void take_apart(const Type& whole, auto visit) { \
    const auto& [__VA_ARGS__] = whole;             \
    visit(#__VA_ARGS__, __VA_ARGS__);              \
  }

// The same for a type that is only declared here. A template looks at the members only when it is used.
#define REGBUDGET_DECLARED_MEMBERS(Type, ...) \
  template <OneOf<Type> T>                    \
  REGBUDGET_MEMBERS(T, __VA_ARGS__)

// The types of the analyses. Whoever has a value of one has included its header, and nobody else should pay for that.
/// \cond
namespace regbudget {

template <class Kind>
struct Id;
template <class AnyId>
struct IdRange;
struct Parts;
struct LiveParts;
struct Edge;
struct Value;
struct Operand;
struct Instruction;
struct Demand;
struct Place;
struct TrackerStep;
struct BlockLocations;
struct Rejection;
struct Origin;
struct Register;
struct Reserved;
struct RemainingCopy;
struct AssignmentFault;
struct AddedSteps;
struct CodeFault;
struct MachinePlace;
struct Expected;
struct TakenRegisters;
struct CallCount;
struct CallEvidence;
struct Reading;
struct FinishedCode;
enum class FaultCode : std::uint8_t;
enum class Goal : std::uint8_t;
enum class Hindrance : std::uint8_t;
enum class Location : std::uint8_t;
enum class Mismatch : std::uint8_t;
enum class PeakKind : std::uint8_t;
enum class PlaceKind : std::uint8_t;
enum class TakenBy : std::uint8_t;

}  // namespace regbudget
/// \endcond

namespace regbudget::detail {

template <class T, class... Others>
concept OneOf = (std::is_same_v<T, Others> || ...);

REGBUDGET_MEMBERS(Mode, rules, wave_size, cu_mode, dynamic_vgpr_block, xnack, sramecc, trap_handler)
REGBUDGET_MEMBERS(Error, code, subject, block, instruction, value)
REGBUDGET_MEMBERS(Card, name, gpu, compute_units)
REGBUDGET_MEMBERS(Usage, vgprs, agprs, sgprs, lds, dynamic_lds, workgroup)
REGBUDGET_MEMBERS(Occupancy, total_vgprs, by_vgprs, by_sgprs, by_workgroup, waves)
REGBUDGET_MEMBERS(Limits, total_vgprs, sgprs)
REGBUDGET_MEMBERS(NextStep, waves, total_vgprs, sgprs, lds)
REGBUDGET_MEMBERS(Saving, total_vgprs, sgprs, lds)
REGBUDGET_MEMBERS(Headroom, total_vgprs, sgprs, lds)
REGBUDGET_MEMBERS(Residency, workgroups, waves, limited_by)
REGBUDGET_MEMBERS(DeviceFill, workgroups, rounds, last_round)
REGBUDGET_MEMBERS(Attributes, workgroup, waves_per_eu, lds, num_vgpr, num_sgpr, agpr_alloc, dynamic_vgpr_block)
REGBUDGET_MEMBERS(Note, attribute, ignored, reason)
REGBUDGET_MEMBERS(Budget, sgprs, total_vgprs, vgprs, agprs, waves_per_eu, workgroup, lds, capped_by, notes, free_split)
REGBUDGET_MEMBERS(Pressure, sgprs, vgprs, agprs, avgprs, sgpr_tuples, vgpr_tuples, agpr_tuples, avgpr_tuples)
REGBUDGET_MEMBERS(Excess, sgprs, spill_vgprs, vgprs, agprs, total_vgprs)
REGBUDGET_MEMBERS(Margin, vgprs, agprs, total_vgprs)
REGBUDGET_MEMBERS(Forecast, outcome, tight, margin, shortfall)
REGBUDGET_MEMBERS(SpillSlot, vgpr, lane)
REGBUDGET_MEMBERS(SpecialSgprs, vcc, flat_scratch)
REGBUDGET_MEMBERS(DescriptorFields, vgpr_field, sgpr_field, accum_field)
REGBUDGET_MEMBERS(Allocation, total_vgprs, sgprs, accum_offset)
REGBUDGET_MEMBERS(Nops, wait_states, per_nop)
REGBUDGET_MEMBERS(Launch, usage, has_size, waves_per_eu, compute_units, grid)
REGBUDGET_MEMBERS(WaveShare, vgprs, padding, agprs, unused, size)
REGBUDGET_MEMBERS(Advice, code, resources, waves, wanted, threads, total_vgprs, sgprs, lds, saving, note, cap,
                  with_agprs, spare, grid, workgroups, live, spills, dialect, assumed, accum_offset, bytes)
REGBUDGET_MEMBERS(FinishedKernel, launch, allocation, printed_waves, launch_bound, size_assumed, vgpr_spills,
                  sgpr_spills, dialect, named, has_unknown_lds)
REGBUDGET_MEMBERS(Assessment, waves, unpadded_waves, limited_by, next, resident, assured_waves, advice)
template <class T>
REGBUDGET_MEMBERS(Range<T>, min, max)
template <class T>
REGBUDGET_MEMBERS(Request<T>, min, max)
template <class T>
REGBUDGET_MEMBERS(IdRange<T>, first, last)

REGBUDGET_DECLARED_MEMBERS(Parts, mask)
REGBUDGET_DECLARED_MEMBERS(LiveParts, value, parts)
REGBUDGET_DECLARED_MEMBERS(Edge, from, to, weight, taken_by)
REGBUDGET_DECLARED_MEMBERS(Value, kind, bits, tag, argument, fixed, alignment, highest)
REGBUDGET_DECLARED_MEMBERS(Operand, value, is_def, undef, early_clobber, parts, tied_to, from, in_flight, same_bank,
                           same_or_apart, fixed)
REGBUDGET_DECLARED_MEMBERS(Instruction, block, is_phi, tag, is_copy)
REGBUDGET_DECLARED_MEMBERS(Demand, sgprs, vgprs, agprs, total_vgprs, excess, usage, waves, forecast, footprint)
REGBUDGET_DECLARED_MEMBERS(Place, instruction, block, loop_header, loop_depth)
REGBUDGET_DECLARED_MEMBERS(TrackerStep, at, live)
REGBUDGET_DECLARED_MEMBERS(BlockLocations, entry, exit)
REGBUDGET_DECLARED_MEMBERS(Rejection, source, reason)
REGBUDGET_DECLARED_MEMBERS(Origin, instruction, position, is_copy)
REGBUDGET_DECLARED_MEMBERS(Register, kind, first)
REGBUDGET_DECLARED_MEMBERS(Reserved, from, count)
REGBUDGET_DECLARED_MEMBERS(RemainingCopy, instruction, operand)
REGBUDGET_DECLARED_MEMBERS(AssignmentFault, code, value, other, instruction)
REGBUDGET_DECLARED_MEMBERS(AddedSteps, moves, scratch_accesses, repeats)
REGBUDGET_DECLARED_MEMBERS(CodeFault, code, block, step, value)
REGBUDGET_DECLARED_MEMBERS(MachinePlace, kind, first, lane)
REGBUDGET_DECLARED_MEMBERS(Expected, usage, total_vgprs, waves, unspilled)
REGBUDGET_DECLARED_MEMBERS(TakenRegisters, vgprs, agprs)
REGBUDGET_DECLARED_MEMBERS(CallCount, taken, total_vgprs, set_by)
REGBUDGET_DECLARED_MEMBERS(CallEvidence, has_calls, knows_callees, has_indirect_call, set_by_callee, live_in_callee,
                           saves_registers, has_scratch, accesses_scratch, may_spill_vgprs, may_spill_sgprs,
                           least_stack)
REGBUDGET_DECLARED_MEMBERS(Reading, has_calls, is_approximate, may_hide_spills, lacks_lds)
REGBUDGET_DECLARED_MEMBERS(FinishedCode, live, kernel, calls, is_approximate, may_hide_spills, lacks_lds)

void take_apart(const Gpu& gpu, auto visit) { visit("name", gpu.name); }
void take_apart(const Target& target, auto visit) { visit("name, mode", target.name(), target.mode()); }

template <u32 WaveSize>
void take_apart(SpillLanes<WaveSize> lanes, auto visit) {
  visit("sgprs, vgprs", lanes.sgprs(), lanes.vgprs());
}

struct RankKey {
  static const auto& of(const Rank& rank) { return rank.key_; }
};

void take_apart(const Rank& rank, auto visit) { visit("key", RankKey::of(rank)); }

template <class T>
concept Compound = requires(const T& whole) { take_apart(whole, [](const auto & ...) {}); };

template <class T>
concept Enumeration =
    OneOf<T, AdviceCode, AgprFile, Attribute, Cap, Dialect, ErrorCode, FaultCode, Feature, Goal, Hindrance, Location,
          Mismatch, PeakKind, PlaceKind, Reason, RegisterKind, Resource, Role, Rules, SpillOutcome, TakenBy>;

template <class T>
concept Listed = OneOf<T, AdviceList, Notes>;

template <class Kind>
u32 number_of(Count<Kind> count) {
  return count.value();
}

template <class Kind>
u32 number_of(Id<Kind> id) {
  return id.index;
}

template <class T>
concept Numbered = requires(T value) { detail::number_of(value); };

template <class T>
inline constexpr bool is_maybe = false;
template <class T>
inline constexpr bool is_maybe<Maybe<T>> = true;

template <class T>
concept ValueType = Numbered<T> || Compound<T> || Listed<T> || is_maybe<T> || OneOf<T, ResourceSet>;

}  // namespace regbudget::detail

#undef REGBUDGET_DECLARED_MEMBERS
#undef REGBUDGET_MEMBERS
