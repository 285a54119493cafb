// Kernels in CSV: the dispatches that ROCm's profilers write, and the statistics of Radeon GPU Analyzer.
#pragma once

#include "formats/kernels/findings.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

// A GPU of the machine that was profiled.
struct Agent {
  // rocprofv3 writes the first as "Agent 2", and the second as a bare number.
  std::string logical_id;
  std::string node_id;
  std::string target;
  std::string card;
  Maybe<ComputeUnits> compute_units;
  // Whether the release of ROCm that it ran is known to halve the VGPRs of gfx950.
  Maybe<bool> halves{};
};

// From rocprofv3's agent_info.csv or rocprof-compute's sysinfo.csv.
std::vector<Agent> read_agents(const InputFile& file);

// "k(int) [clone .kd]", "k(int) (.kd)" and "k.kd" are all k's descriptor.
std::string_view without_descriptor_mark(std::string_view name);

bool is_profiler_table(const InputFile& file);
// One kernel for each name and launch shape.
Findings read_profiler_table(const InputFile& file, const std::vector<Agent>& agents);

// Refuses a text that has one of these tables, with a header past the limits.
void refuse_table_past_limits(InputFile& file);

// Its tables name no kernel, so they get `name`.
Findings read_analyzer_table(const InputFile& file, std::string_view name);

}  // namespace regbudget::tool
