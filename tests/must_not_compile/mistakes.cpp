// Each block is a mistake that the compiler must refuse. CMake builds them one at a time, and the file without any.
#include <regbudget/regbudget.hpp>

using namespace regbudget;

#ifdef ADD_BANKS
constexpr auto mistake = Vgprs{1} + Agprs{1};
#elif defined(COMPARE_KINDS)
constexpr bool mistake = Sgprs{1} < Vgprs{2};
#elif defined(RAW_NUMBER)
constexpr Usage mistake{.vgprs = 64};
#elif defined(FRACTION)
constexpr Vgprs mistake{1.5};
#elif defined(NEGATIVE_COUNT)
constexpr Vgprs mistake{-1};
#elif defined(BANK_AS_FOOTPRINT)
constexpr Waves mistake = waves_by_vgprs(gfx942, Vgprs{64});
#elif defined(ORDER_PRESSURES)
constexpr bool mistake = Pressure{} < Pressure{};
#elif defined(ODD_WAVE_SIZE)
constexpr SpillLanes<48> mistake;
#elif defined(MIX_WAVE_SIZES)
constexpr SpillLanes<32> mistake = SpillLanes<64>{};
#elif defined(UNKNOWN_GPU)
constexpr Target mistake = *find_target("gfx9000");
#endif

static_assert(Vgprs{1} + Vgprs{1} == Vgprs{2});
