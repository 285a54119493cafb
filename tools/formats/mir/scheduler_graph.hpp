// The graph of LLVM's scheduler, which Triton puts after its dump of MIR.
#pragma once

#include <regbudget/analysis/ir/program.hpp>

#include "formats/mir/machine_function.hpp"

namespace regbudget::tool::mir {

// Round figures of LLVM's model for the CDNA GPUs, for an opcode of MIR or of finished code.
std::uint32_t rough_latency(std::string_view opcode);

// `machine` with the graph's dependences and latencies. An instruction that is no node of it keeps its place. Refuses a
// graph that is of other code, and code whose author asks the scheduler for an order. Triton's graph is empty where it
// cannot read its own MIR back, as after a division in wave32. A cautious one then takes its place.
Program with_scheduler_graph(const MachineFunction& machine, std::string_view graph);

}  // namespace regbudget::tool::mir
