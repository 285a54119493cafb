// The whole core: constexpr, with no allocation, exception or dependency.
#pragma once

// IWYU pragma: begin_exports
#include <regbudget/advice.hpp>
#include <regbudget/advice_list.hpp>
#include <regbudget/alignment.hpp>
#include <regbudget/assessment.hpp>
#include <regbudget/attributes.hpp>
#include <regbudget/budget.hpp>
#include <regbudget/compare.hpp>
#include <regbudget/count.hpp>
#include <regbudget/descriptor.hpp>
#include <regbudget/excess.hpp>
#include <regbudget/forecast.hpp>
#include <regbudget/gpu.hpp>
#include <regbudget/launch.hpp>
#include <regbudget/launch_advice.hpp>
#include <regbudget/maybe.hpp>
#include <regbudget/nop_padding.hpp>
#include <regbudget/notes.hpp>
#include <regbudget/occupancy.hpp>
#include <regbudget/pressure.hpp>
#include <regbudget/residency.hpp>
#include <regbudget/resident_step.hpp>
#include <regbudget/resource.hpp>
#include <regbudget/result.hpp>
#include <regbudget/role.hpp>
#include <regbudget/spill_lanes.hpp>
#include <regbudget/target.hpp>
#include <regbudget/targets.hpp>
#include <regbudget/usage.hpp>
#include <regbudget/version.hpp>
// IWYU pragma: end_exports

/// All public names of the library.
namespace regbudget {}
