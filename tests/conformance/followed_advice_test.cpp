// Follows the advice as an author would: it edits the kernel, and reads what clang 22 then prints.
#include <fmt/format.h>

#include <regbudget/regbudget.hpp>

#include "llvm_backend.hpp"
#include "support/json.hpp"
#include "support/random.hpp"
#include "support/shell.hpp"
#include "support/test.hpp"

namespace {

using nlohmann::json;

struct Built {
  json kernel;
  std::string assembly;

  // A figure of the compiler's own comment, such as "; Occupancy: 3".
  [[nodiscard]] int printed(const std::string& label) const {
    return std::stoi(assembly.substr(assembly.find("; " + label + ": ") + label.size() + 4));
  }

  [[nodiscard]] json advice(std::string_view code) const {
    INFO(kernel.dump());
    const auto found =
        std::ranges::find(kernel["advice"], code, [](const json& item) { return item["code"].get<std::string>(); });
    REQUIRE(found != kernel["advice"].end());
    return *found;
  }
};

Built build_hip(std::string_view gpu, const std::string& source) {
  const support::Scratch dir;
  dir.write("k.hip", source);
  dir.succeed(
      fmt::format("clang-22 -x hip --offload-arch={} --cuda-device-only -O3 -S -nogpulib -nogpuinc k.hip -o k.s", gpu));
  return {json::parse(dir.succeed("regbudget inspect k.s --json"))["kernels"][0], support::read_file(dir / "k.s")};
}

Built with_lds(std::string_view gpu, int threads, int bytes) {
  return build_hip(
      gpu,
      fmt::format(R"(extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, {}))) void k(char* p, int i) {{
      __attribute__((shared)) volatile char s[{}]; s[i] = 1; *p = s[3]; }})",
                  threads, bytes));
}

// Loads `values` numbers before it stores any.
Built holding(std::string_view gpu, int values, int threads, int waves) {
  return build_hip(
      gpu,
      fmt::format(R"(extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, {1}), amdgpu_waves_per_eu({2})))
      void k(volatile float __attribute__((address_space(1)))* p) {{
        float x[{0}]; p += __builtin_amdgcn_workitem_id_x();
        _Pragma("unroll") for (int i = 0; i < {0}; ++i) x[i] = *p;
        _Pragma("unroll") for (int i = 0; i < {0}; ++i) *p = x[{0} - 1 - i]; }})",
                  values, threads, waves));
}

// The vector registers that LLVM's back end allows a kernel with this launch bound and request for waves.
regbudget::TotalVgprs llvm_budget(const std::string& gpu, regbudget::Threads bound, regbudget::Waves waves) {
  const backend::Kernel kernel =
      backend::make_kernel(gpu, "",
                           {{"amdgpu-flat-work-group-size", fmt::format("1,{}", bound.value())},
                            {"amdgpu-waves-per-eu", std::to_string(waves.value())}});
  return regbudget::TotalVgprs{backend::vector_budget(kernel.gcn, *kernel.function)};
}

}  // namespace

TEST_CASE("the advised LDS makes the promised waves resident, and one byte more does not") {
  for (const auto& [gpu, threads, bytes] :
       {std::tuple{"gfx942", 256, 24672}, {"gfx950", 256, 60000}, {"gfx1100", 256, 40000}, {"gfx908", 512, 40000}}) {
    INFO(gpu);
    const Built before = with_lds(gpu, threads, bytes);
    const json step = before.advice("next_wave");
    const Built after = with_lds(gpu, threads, step["lds"]);
    CHECK(after.printed("Occupancy") == step["waves"]);
    CHECK(after.kernel["resident"]["waves"] == 4 * step["waves"].get<int>());
    CHECK(with_lds(gpu, threads, step["lds"].get<int>() + 1).kernel["resident"]["waves"] ==
          before.kernel["resident"]["waves"]);
  }
}

TEST_CASE("forcing gives the promised waves, in whole workgroups") {
  for (const auto& [gpu, values, threads, waves] : {std::tuple{"gfx942", 200, 512, 4},
                                                    {"gfx942", 130, 256, 4},
                                                    {"gfx900", 70, 512, 4},
                                                    {"gfx1100", 130, 512, 12}}) {
    INFO(gpu << " " << values);
    const Built before = holding(gpu, values, threads, 1);
    const Built after = holding(gpu, values, threads, before.advice("force_waves")["waves"]);
    CHECK(before.advice("next_wave")["waves"] == waves);
    CHECK(after.printed("Occupancy") == waves);
    CHECK(after.kernel["resident"]["waves"] > before.kernel["resident"]["waves"]);
  }
}

TEST_CASE("the advised bound or waves end the spills") {
  for (const auto& [gpu, values, threads, waves] : {std::tuple{"gfx942", 150, 1024, 1},
                                                    {"gfx942", 150, 256, 4},
                                                    {"gfx900", 100, 1024, 1},
                                                    {"gfx1100", 150, 256, 16}}) {
    INFO(gpu << " " << threads);
    const Built before = holding(gpu, values, threads, waves);
    REQUIRE(before.printed("ScratchSize") > 0);
    const json remedy = before.advice("spilled");
    CHECK(remedy.contains("threads") == (threads == 1024));
    const Built after = holding(gpu, values, remedy.value("threads", threads), remedy["waves"]);
    CHECK(after.printed("ScratchSize") == 0);
    CHECK(after.printed("Occupancy") >= remedy["waves"]);
    CHECK(after.kernel["total_vgprs"] <= remedy["total_vgprs"]);
  }
}

TEST_CASE("the budget that is promised against spills is the one that the compiler gives") {
  using namespace regbudget;
  support::Random random{14};
  int promises = 0;
  for (const std::string& gpu : backend::processors()) {
    const Target target = *find_target(gpu, {Rules::llvm22});
    const TotalVgprs most = llvm_budget(gpu, Threads{64}, Waves{1});
    for (int round = 0; round < 40; ++round) {
      const Threads bound{64 * random.between(1, 16)};
      const TotalVgprs full = llvm_budget(gpu, bound, Waves{random.between(1, 8)});
      const Usage usage = with_total_vgprs(target, {.workgroup = {Threads{1}, bound}}, full);
      const FinishedKernel kernel{
          .launch = {usage, true}, .size_assumed = true, .vgpr_spills = Vgprs{random.between(1, 99)}};
      const AdviceList list = assess(target, kernel).advice;
      if (list.find(AdviceCode::cannot_launch)) continue;
      INFO(gpu << " " << kernel << " " << list);
      REQUIRE(list.size() == 1);
      const Advice advice = *list.begin();
      REQUIRE(advice.total_vgprs.has_value() == (full < most));
      if (!advice.total_vgprs) continue;
      REQUIRE(llvm_budget(gpu, advice.threads.value_or(bound), *advice.waves) == *advice.total_vgprs);
      REQUIRE(*advice.total_vgprs >= std::min(full + TotalVgprs{kernel.vgpr_spills.value()}, most));
      ++promises;
    }
  }
  CHECK(promises > 500);
}
