// The whole core: constexpr, with no allocation, exception or dependency.
#pragma once

// IWYU pragma: begin_exports
#include <regbudget/advice/advice_list.hpp>
#include <regbudget/advice/assessment.hpp>
#include <regbudget/advice/launch_advice.hpp>
#include <regbudget/advice/role.hpp>
#include <regbudget/alignment.hpp>
#include <regbudget/base/maybe.hpp>
#include <regbudget/base/result.hpp>
#include <regbudget/hardware/count.hpp>
#include <regbudget/hardware/descriptor.hpp>
#include <regbudget/hardware/gpu.hpp>
#include <regbudget/hardware/nop_padding.hpp>
#include <regbudget/hardware/target.hpp>
#include <regbudget/hardware/usage.hpp>
#include <regbudget/rules/attributes.hpp>
#include <regbudget/rules/budget.hpp>
#include <regbudget/rules/compare.hpp>
#include <regbudget/rules/excess.hpp>
#include <regbudget/rules/forecast.hpp>
#include <regbudget/rules/launch.hpp>
#include <regbudget/rules/limiters.hpp>
#include <regbudget/rules/notes.hpp>
#include <regbudget/rules/occupancy.hpp>
#include <regbudget/rules/pressure.hpp>
#include <regbudget/rules/residency.hpp>
#include <regbudget/rules/resident_step.hpp>
#include <regbudget/rules/resource.hpp>
#include <regbudget/rules/spill_lanes.hpp>
#include <regbudget/targets.hpp>
#include <regbudget/version.hpp>
// IWYU pragma: end_exports

/// All public names of the library.
namespace regbudget {}
