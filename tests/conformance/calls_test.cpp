// Calls in what clang builds. The counts are held against the compiler's own symbols, comments and metadata.
#include <algorithm>
#include <array>

#include "support/reports.hpp"

namespace {

using support::is_advised;
using support::reports_by_name;

// Makes k.s, and from it the object k.o and the linked k.hsaco.
void build_three_forms(const support::Scratch& dir, const std::string& source, const std::string& flags = "",
                       const std::string& gpu = "gfx942") {
  dir.succeed("clang-22 -x hip --cuda-device-only -O3 -w -nogpulib -nogpuinc -S -o k.s --offload-arch=" + gpu + " " +
              flags + " " + source + " && llvm-mc-22 -triple=amdgcn-amd-amdhsa -filetype=obj k.s -o k.o -mcpu=" + gpu +
              " && ld.lld-22 -shared k.o -o k.hsaco");
}

constexpr std::array three_forms{"k.s", "k.o", "k.hsaco"};
constexpr const char* calls_kernel = "$SOURCE/tests/kernels/calls.hip";

nlohmann::json reports_of_form(const support::Scratch& dir, const std::string& command, const std::string& form) {
  return reports_by_name(dir, command + " --objdump llvm-objdump-22 " + form);
}

}  // namespace

TEST_CASE("a kernel is told which callee sets its count") {
  const support::Scratch dir;
  build_three_forms(dir, calls_kernel);
  for (const char* form : three_forms) {
    INFO(form);
    const auto got = reports_of_form(dir, "peak --function react", form);
    support::require_contains(got["react"], {{"callees", {"rates"}}, {"set_by", "rates"}});
    CHECK(is_advised(got["react"], "set_by_callee"));
    // The kernel's is from its metadata, and the callee's from its code.
    CHECK(got["react"]["allocated"]["total_vgprs"] == 280);
    CHECK(got["rates"]["allocated"]["total_vgprs"] == 280);
    // Two waves share 512.
    support::require_contains(got["rates"]["advice"].back(), {{"waves", 2}, {"total_vgprs", 256}});
  }
}

TEST_CASE("what a callee keeps for its caller is no spill") {
  const support::Scratch dir;
  build_three_forms(dir, calls_kernel, "-DWAVES=4 -DSPECIES=24");
  REQUIRE(dir.succeed("grep -c 'Folded Spill' k.s") == "20\n");
  for (const char* form : three_forms) {
    INFO(form);
    const auto rates = reports_of_form(dir, "spills", form)["rates"];
    support::require_contains(rates["counts"], {{"save", 20}, {"restore", 20}});
    CHECK(rates["spills"].size() == 40);
    CHECK(!is_advised(rates, "spilled"));
    CHECK(is_advised(rates, "saves_for_caller"));
  }
}

TEST_CASE("the spills in a callee's loop are found from its kernel") {
  const support::Scratch dir;
  build_three_forms(dir, calls_kernel, "-DWAVES=4");
  REQUIRE(dir.succeed("sed -n '/Inner Loop Header/,/s_cbranch/p' k.s | grep -c Folded") == "68\n");
  for (const char* form : three_forms) {
    INFO(form);
    const auto spills = reports_of_form(dir, "spills", form)["rates"]["spills"];
    CHECK(std::ranges::count_if(spills, [](const nlohmann::json& spill) { return spill["loop_depth"] != 0; }) == 68);
  }
  support::require_text(dir.succeed("regbudget spills k.s --function react"),
                        "Its callee rates has 34 spills and 34 reloads in loops.");
}

TEST_CASE("direct, tail and indirect calls are told apart on each generation") {
  const support::Scratch dir;
  dir.write("k.hip", R"(#define CALLED extern "C" __attribute__((device, noinline))
    CALLED float leaf(float x) { return x * x + 1; }
    CALLED float twice(float x) { return leaf(x) + leaf(x + 2); }
    CALLED float tail(float x) { return leaf(x + 3); }
    extern "C" __attribute__((global)) void direct(float* p) { *p = twice(p[1]) + tail(p[2]); }
    extern "C" __attribute__((global)) void pointed(float* p, float (*f)(float)) { *p = f(*p); })");
  for (const char* gpu : {"gfx900", "gfx942", "gfx1100", "gfx1201", "gfx1250"}) {
    for (const char* flags : {"", "-ffunction-sections"}) {
      build_three_forms(dir, "k.hip", flags, gpu);
      for (const char* form : three_forms) {
        INFO(gpu << " " << flags << " " << form);
        const auto got = reports_of_form(dir, "spills", form);
        CHECK(got["direct"]["callees"] == nlohmann::json{"twice", "tail"});
        CHECK(got["tail"]["callees"] == nlohmann::json{"leaf"});
        CHECK(!is_advised(got["direct"], "indirect_call"));
        CHECK(is_advised(got["pointed"], "indirect_call"));
        CHECK(got["twice"]["counts"]["save"] != 0);
        CHECK(got["twice"]["counts"]["save"].get<std::size_t>() * 2 == got["twice"]["spills"].size());
      }
    }
  }
}

TEST_CASE("scratch without spills or calls is a private variable, with its lines") {
  const support::Scratch dir;
  for (const std::string qualifier : {"", "volatile"}) {
    dir.write("k.hip", "extern \"C\" __attribute__((global)) void k(int* p, int n) {\n" + qualifier +
                           " int a[99];\na[n] = 1;\n*p = a[*p];\n}\n");
    build_three_forms(dir, "k.hip", "-gline-tables-only");
    for (const char* form : three_forms) {
      INFO(qualifier << " " << form);
      const auto k = reports_of_form(dir, "spills", form)["k"];
      CHECK(is_advised(k, "private_memory"));
      REQUIRE(k["spills"].size() == 2);
      CHECK(k["spills"][0]["source"] == "k.hip:3");
      CHECK(k["spills"][1]["source"] == "k.hip:4");
    }
  }
}

TEST_CASE("a callee's spills are unknown in a binary, and it gets no step") {
  const support::Scratch dir;
  build_three_forms(dir, calls_kernel, "-DWAVES=4");
  support::require_text(support::read_file(dir / "k.s"), "Folded Reload");
  for (const std::string form : three_forms) {
    const nlohmann::json callee = reports_of_form(dir, "peak", form)["rates"];
    CHECK(callee["demand"]["outcome"] == (form == "k.s" ? nlohmann::json("memory") : nlohmann::json()));
    CHECK(is_advised(callee, form == "k.s" ? "spilled" : "spills_unknown"));
    CHECK(!is_advised(callee, "next_wave"));
  }
}
