// Every benchmark is a pair, and its result is the ratio of the two.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

namespace bench {

using Body = std::function<void(benchmark::State&)>;

struct Comparison {
  std::string name;
  std::string peer_name;
  Body ours;
  Body peer;
  // The bodies call SetIterationTime themselves.
  bool manual_time = false;
};

void add(const Comparison& comparison);

// Runs a shell line as one iteration, with the counter "MiB" for its largest resident set. It needs `manual_time`.
Body command(const std::string& line);

// The standard output of a shell line, which must succeed.
std::string output_of(const std::string& line);

double seconds_for(const std::function<void()>& action);

// The most that the heap grows while `action` runs.
double heap_mib_for(const std::function<void()>& action);

void add_core();
void add_growth();
void add_analysis();
void add_assignment();
void add_placement();
void add_inspect();
void add_finished();
void add_tuning();
void add_plugin();

}  // namespace bench
