// The rules that read code, on what clang 22 makes. The compiler's own comments on spills are the second opinion.
#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

// Makes NAME.s and NAME.hsaco.
void build_both(const Scratch& dir, const std::string& name, const std::string& arguments) {
  const std::string clang =
      "clang-22 -x hip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -O3 -g -w -nogpulib -nogpuinc ";
  dir.succeed(clang + arguments + " -S -o " + name + ".s && " + clang + arguments + " -c -o " + name + ".hsaco");
}

std::array<int, 2> statuses(const Scratch& dir, const std::string& name, const std::string& rule) {
  return {dir.run("regbudget check " + name + ".s " + rule).status,
          dir.run("regbudget check " + name + ".hsaco " + rule).status};
}

}  // namespace

TEST_CASE("a callee's spills count, and its saves and private arrays do not") {
  const Scratch dir;
  dir.write("c.hip", R"(__attribute__((device, noinline)) void f(volatile float* p) { float x[200];
      _Pragma("unroll") for (int i = 0; i < 200; ++i) x[i] = *p;
      _Pragma("unroll") for (int i = 0; i < 200; ++i) *p = x[199 - i]; }
      extern "C" __attribute__((global)) void k(float* p, int n) { for (int i = 0; i < n; ++i) f(p); })");
  build_both(dir, "spills", "c.hip");
  build_both(dir, "saves", "$SOURCE/tests/kernels/calls.hip -DWAVES=4 -DSPECIES=24");
  dir.write("a.hip", R"(extern "C" __attribute__((global)) void k(int* p, int n) {
      volatile int a[99]; for (int i = 0; i < n; ++i) a[p[i]] = a[3]; })");
  build_both(dir, "array", "a.hip");
  for (const std::string rule : {"--no-spills", "--max-spills 4", "--no-loop-spills"}) {
    INFO(rule);
    CHECK(statuses(dir, "spills", rule) == std::array{1, 2});
    CHECK(statuses(dir, "saves", rule) == std::array{0, 0});
    CHECK(statuses(dir, "array", rule) == std::array{0, 0});
  }
  dir.refuse("regbudget check spills.hsaco --no-spills", "check the compiler's assembly, or use --max-scratch");
}

TEST_CASE("a spill in a loop is found in assembly and in a binary, with its source line") {
  const Scratch dir;
  dir.succeed("cp $SOURCE/tests/kernels/attention.hip .");
  build_both(dir, "free", "attention.hip");
  build_both(dir, "forced", "attention.hip -DWAVES=4");
  CHECK(statuses(dir, "free", "--no-loop-spills") == std::array{0, 0});
  CHECK(statuses(dir, "forced", "--no-loop-spills") == std::array{1, 1});
  const auto place = [&](const std::string& arguments) {
    return json::parse(dir.run("regbudget check " + arguments + " --sarif -")
                           .out)["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
  };
  for (const std::string arguments :
       {"forced.s --no-loop-spills", "forced.hsaco --no-spills", "- <free.hsaco --min-waves 8"}) {
    CHECK(place(arguments)["artifactLocation"]["uri"] == "attention.hip");
    CHECK(place(arguments)["region"]["startLine"] > 20);
  }
  const json source =
      json::parse(dir.succeed("regbudget diff free.s forced.s --source --json"))["changed"][0]["source"];
  CHECK(source["loops_before"]["reload"] == 0);
  CHECK(source["loops_after"]["reload"] > 0);
}

TEST_CASE("diff --source names the line that gained registers, although the lines have moved") {
  const Scratch dir;
  const std::string source = R"(extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64)))
      void k(volatile float __attribute__((address_space(1)))* p) { float x[40], y[N]; p += __builtin_amdgcn_workitem_id_x();
        _Pragma("unroll") for (int i = 0; i < 40; ++i) x[i] = *p;
        _Pragma("unroll") for (int i = 0; i < N; ++i) y[i] = *p;
        _Pragma("unroll") for (int i = 0; i < 40; ++i) *p = x[i];
        _Pragma("unroll") for (int i = 0; i < N; ++i) *p = y[i]; })";
  dir.write("k.hip", source);
  build_both(dir, "old", "k.hip -DN=10");
  dir.write("k.hip", "\n" + source);
  build_both(dir, "new", "k.hip -DN=70");
  const json gains =
      json::parse(dir.succeed("regbudget diff old.s new.s --source --json"))["changed"][0]["source"]["gains"];
  REQUIRE(gains.size() == 1);
  require_contains(gains[0], {{"line", 5}, {"before", 10}, {"after", 70}});
  require_text(dir.succeed("regbudget diff old.hsaco new.hsaco --source --markdown"), "| 10 -> 70 | `k.hip:5` |");
}

TEST_CASE("a baseline of a binary waives its spills in loops once it is written as the message says") {
  const Scratch dir;
  build_both(dir, "forced", "$SOURCE/tests/kernels/attention.hip -DWAVES=4");
  const std::string rule = "--no-loop-spills --only-new --baseline b.json";
  dir.succeed("regbudget inspect forced.hsaco --json >b.json");
  CHECK(statuses(dir, "forced", rule) == std::array{1, 1});
  require_text(dir.run("regbudget check forced.hsaco " + rule).out, "'regbudget inspect --json --read-code'");
  dir.succeed("regbudget inspect --json --read-code forced.hsaco >b.json");
  CHECK(statuses(dir, "forced", rule) == std::array{0, 0});
}

TEST_CASE("the lines of an OpenCL kernel are its own, and not that of the stub that it is inlined into") {
  const Scratch dir;
  dir.write("k.cl", R"(kernel void k(global volatile float* p) {
      float x[N]; uint t = __builtin_amdgcn_workitem_id_x();
      _Pragma("unroll") for (int i = 0; i < N; ++i)
        x[i] = p[t + 64 * i];
      _Pragma("unroll") for (int i = 0; i < N; ++i) p[t] = x[i];
    })");
  dir.succeed(
      "for n in 8 50; do clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -O3 -g -S -DN=$n k.cl -o $n.s; "
      "done");
  CHECK(json::parse(
            dir.succeed("regbudget diff 8.s 50.s --source --json"))["changed"][0]["source"]["gains"][0]["line"] == 4);
}

TEST_CASE("a stack that grows needs at least the frame behind the pointer") {
  const Scratch dir;
  dir.write("k.hip", R"(__attribute__((device)) void job(int* p) {
        volatile int a[512]; for (int i = 0; i < 512; ++i) a[i] = p[i]; p[0] = a[p[1]]; }
      __attribute__((device)) void (*next)(int*) = job;
      extern "C" __attribute__((global)) void k(int* p) { next(p); })");
  build_both(dir, "k", "k.hip");
  const json advice = json::parse(dir.succeed("regbudget spills k.s --function k --json"))["functions"][0]["advice"];
  const auto stack = std::ranges::find(advice, "stack_needed", [](const json& one) { return one["code"]; });
  REQUIRE(stack != advice.end());
  CHECK((*stack)["bytes"] == std::stoi(dir.succeed(R"(sed -n 's/.*job.*private_seg_size, //p' k.s)")));
}
