// Runs the pairs in random interleaving and prints the table of docs/reference/performance.md.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <vector>

#include "comparison.hpp"

namespace bench {
namespace {

std::vector<Comparison>& comparisons() {
  static std::vector<Comparison> all;
  return all;
}

struct Sample {
  double seconds = 0;
  double mib = 0;
  double builds = 0;
};

std::string words(const Sample& sample) {
  const std::string more = (sample.mib > 0 ? fmt::format(", {:.0f} MiB", sample.mib) : "") +
                           (sample.builds > 0 ? fmt::format(", {:.0f} builds", sample.builds) : "");
  if (sample.seconds < 1e-5) return fmt::format("{:.1f} ns{}", sample.seconds * 1e9, more);
  if (sample.seconds < 1) return fmt::format("{:.1f} ms{}", sample.seconds * 1e3, more);
  return fmt::format("{:.2f} s{}", sample.seconds, more);
}

class RatioTable : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      benchmark::UserCounters counters = run.counters;
      samples_[run.run_name.function_name].push_back(
          {run.real_accumulated_time / static_cast<double>(run.iterations), counters["MiB"], counters["builds"]});
    }
  }

  void Finalize() override {
    fmt::print("| Benchmark | regbudget | Peer | Peer's figure | Peer ÷ regbudget |\n|---|---|---|---|---|\n");
    for (const Comparison& pair : comparisons()) {
      if (!samples_.contains(pair.name + "/ours") || !samples_.contains(pair.name + "/peer")) continue;
      const Sample ours = fastest(pair.name + "/ours");
      const Sample peer = fastest(pair.name + "/peer");
      fmt::print("| {} | {} | {} | {} | {:.2f} |\n", pair.name, words(ours), pair.peer_name, words(peer),
                 peer.seconds / ours.seconds);
    }
  }

 private:
  // A shared machine switches between speeds, and the medians of two sides can fall on different ones.
  Sample fastest(const std::string& name) { return std::ranges::min(samples_[name], {}, &Sample::seconds); }

  std::map<std::string, std::vector<Sample>> samples_;
};

}  // namespace

void add(const Comparison& comparison) {
  comparisons().push_back(comparison);
  for (const auto& [side, body] : {std::pair{"/ours", comparison.ours}, std::pair{"/peer", comparison.peer}}) {
    auto* entry = benchmark::RegisterBenchmark((comparison.name + side).c_str(), body)->Repetitions(9);
    if (comparison.manual_time) {
      entry->UseManualTime()->Iterations(1);
    } else {
      entry->MinTime(0.1);
    }
  }
}

double seconds_for(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Body command(const std::string& line) {
  return [line](benchmark::State& state) {
    while (state.KeepRunning()) {
      // GNU time reports the child alone; a fork of this process would start at this process's size.
      std::string errors;
      state.SetIterationTime(
          seconds_for([&] { errors = output_of("/usr/bin/time -f =%M " + line + " 2>&1 >/dev/null"); }));
      state.counters["MiB"] = std::stod(errors.substr(errors.rfind('=') + 1)) / 1024;
    }
  };
}

std::string output_of(const std::string& line) {
  FILE* pipe = popen(line.c_str(), "r");  // NOLINT(bugprone-command-processor): the peers are commands.
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  if (pclose(pipe) != 0) throw std::runtime_error{line + " failed: " + output};
  return output;
}

}  // namespace bench

int main(int argc, char** argv) {
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> arguments(argv, argv + argc);
  arguments.insert(arguments.begin() + 1, interleave.data());
  int count = argc + 1;
  benchmark::Initialize(&count, arguments.data());
  bench::add_core();
  bench::add_analysis();
  bench::add_assignment();
  bench::add_growth();
  bench::add_placement();
  bench::add_inspect();
  bench::add_finished();
  bench::add_tuning();
  bench::add_plugin();
  bench::RatioTable table;
  benchmark::RunSpecifiedBenchmarks(&table);
}
