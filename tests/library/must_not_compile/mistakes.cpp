// Each block is a mistake that the compiler must refuse. CMake builds them one at a time, and the file without any.
// The comment on each condition is a pattern that the error of both GCC and Clang must match.
#include <regbudget/regbudget.hpp>

using namespace regbudget;

#ifdef ADD_BANKS  // error: (no match for .*operator[+]|invalid operands).*VgprKind.*AgprKind
constexpr auto mistake = Vgprs{1} + Agprs{1};
#elif defined(COMPARE_KINDS)      // error: (no match for .*operator<|invalid operands).*SgprKind.*VgprKind
constexpr bool mistake = Sgprs{1} < Vgprs{2};
#elif defined(RAW_NUMBER)         // error: (could not convert|no viable conversion).*int.*Vgprs
constexpr Usage mistake{.vgprs = 64};
#elif defined(FRACTION)           // error: no matching (function|constructor).*Count
constexpr Vgprs mistake{1.5};
#elif defined(NEGATIVE_COUNT)     // a count cannot be negative
constexpr Vgprs mistake{-1};
#elif defined(FRACTIONAL_FACTOR)  // write count . 9 / 10
constexpr Vgprs mistake = Vgprs{100} * 0.9;
#elif defined(NEGATIVE_FACTOR)    // a count cannot be negative
constexpr Vgprs mistake = Vgprs{100} * -1;
#elif defined(BANK_AS_FOOTPRINT)  // (could not convert|no known conversion).*VgprKind.*TotalVgprKind
constexpr Waves mistake = waves_by_vgprs(gfx942, Vgprs{64});
#elif defined(ORDER_PRESSURES)    // error: (no match for .*operator<|invalid operands).*Pressure
constexpr bool mistake = Pressure{} < Pressure{};
#elif defined(ODD_WAVE_SIZE)      // constraint.*WaveSize == 32
constexpr SpillLanes<48> mistake;
#elif defined(MIX_WAVE_SIZES)     // error: .*conversion from .*SpillLanes<64>.* to .*SpillLanes<32>
constexpr SpillLanes<32> mistake = SpillLanes<64>{};
#elif defined(PERCENT_OF_A_CU)    // pass the Residency
const double mistake = occupancy_percent(gfx942, residency(gfx942, {}).waves);
#elif defined(UNKNOWN_GPU)        // the result holds an error
constexpr Target mistake = *find_target("gfx9000");
#endif

static_assert(Vgprs{1} + Vgprs{1} == Vgprs{2});
