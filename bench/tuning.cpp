// What `tune` costs beside the compiler, with one build at a time.
#include <nlohmann/json.hpp>

#include "comparison.hpp"

namespace bench {
namespace {

constexpr const char* attention_build =
    "clang-22 -x hip --offload-arch=gfx942 -O3 -nogpulib -nogpuinc '" REGBUDGET_SOURCE_DIR
    "/tests/kernels/attention.hip'";

// `part` picks the seconds to report from the whole run's and the compiler's.
Body tuning(double (*part)(double whole, double compiler)) {
  return [part](benchmark::State& state) {
    while (state.KeepRunning()) {
      std::string printed;
      const double whole = seconds_for([&] {
        printed = output_of(std::string{"'" REGBUDGET_BINARY_DIR "/regbudget' tune --json -j 1 -- "} + attention_build);
      });
      const nlohmann::json report = nlohmann::json::parse(printed);
      state.SetIterationTime(part(whole, report["compiler_ms"].get<double>() / 1000));
      state.counters["builds"] = report["builds"].get<double>();
    }
  };
}

}  // namespace

void add_tuning() {
  const Body most_builds = [](benchmark::State& state) {
    while (state.KeepRunning()) {
      state.SetIterationTime(seconds_for([] {
        for (int i = 0; i < 24; ++i) output_of(std::string{attention_build} + " --cuda-device-only -S -o /dev/null");
      }));
    }
    state.counters["builds"] = 24;
  };
  add({"`tune` on the attention kernel", "The most builds that it may take",
       tuning([](double whole, double /*compiler*/) { return whole; }), most_builds, true});
  add({"Its own part of that", "The compiler's part",
       tuning([](double whole, double compiler) { return whole - compiler; }),
       tuning([](double /*whole*/, double compiler) { return compiler; }), true});
}

}  // namespace bench
