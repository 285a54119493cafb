// The answers of the ops that take a function.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "answers/what_if/allocation_ops.hpp"
#include "answers/what_if/function_ops.hpp"

namespace regbudget::tool {

nlohmann::json function_json(const LivenessAnswer& answer);
nlohmann::json function_json(const DemandAnswer& answer);
nlohmann::json function_json(const AssignmentAnswer& answer);
nlohmann::json function_json(const FaultAnswer& answer);
nlohmann::json function_json(const RewriteAnswer& answer);
nlohmann::json function_json(const ScheduleAnswer& answer);
nlohmann::json function_json(const OptimizeAnswer& answer);
nlohmann::json function_json(const AllocateAnswer& answer);
nlohmann::json function_json(const CodeFaultAnswer& answer);

}  // namespace regbudget::tool
