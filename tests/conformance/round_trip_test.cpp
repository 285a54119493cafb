// What llc makes of the MIR that assign, plan and pad write, against a direct build of the same IR.
#include <fmt/format.h>

#include <array>
#include <regbudget/targets.hpp>

#include "support/shell.hpp"
#include "support/test.hpp"

using support::Scratch;

namespace {

struct Recipe {
  std::string_view command;
  std::string_view stage;
};

constexpr std::array recipes{Recipe{"assign", "after=machine-scheduler"}, Recipe{"plan", "before=machine-scheduler"},
                             Recipe{"pad --wait-states 1", "before=post-RA-hazard-rec"}};

// The descriptors, the sizes of the stacks and the metadata, without the counts that another allocation may move.
constexpr std::string_view launch_contract =
    R"(| sed -n '/^\s*\.amdhsa_/p; /^\s*\.set .*\(private_seg_size\|dyn_sized_stack\|named_barrier\)/p; /^---/,/^\.\.\./p' |
       grep -v 'next_free_\|accum_offset\|inst_pref_size\|reserve_vcc\|gpr_count:')";

std::string written_by(const Recipe& recipe, const std::string& llc) {
  return fmt::format("{} -stop-{} k.ll -o k.mir && regbudget {} k.mir --output out.mir", llc, recipe.stage,
                     recipe.command);
}

void check_round_trips(std::string_view gpu, std::string_view features) {
  INFO(gpu << " " << features);
  const Scratch dir;
  const std::string flags = fmt::format("-mcpu={} -mattr={}", gpu, features);
  // Without this pass, every kernel asks for every input.
  dir.succeed("opt-22 -S -passes=amdgpu-attributor $SOURCE/tests/kernels/system_inputs.ll -o k.ll " + flags);
  const std::string llc = "llc-22 -O3 " + flags;
  const std::string direct = dir.succeed(fmt::format("{} k.ll -o - {}", llc, launch_contract));
  support::require_text(direct, "hidden_dynamic_lds_size");
  for (const Recipe& recipe : recipes) {
    INFO(recipe.command);
    dir.succeed(written_by(recipe, llc));
    dir.write("direct", direct);
    const std::string differences =
        dir.run(fmt::format("{} -start-{} out.mir -o - {} | diff direct -", llc, recipe.stage, launch_contract)).out;
    CAPTURE(differences);
    CHECK(differences.empty());
  }
}

constexpr std::string_view whole_wave_kernel = R"(target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %thread, i32 0)
  %sum = add i32 %filled, %filled
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  store i32 %result, ptr addrspace(1) %out
  ret void
})";

}  // namespace

TEST_CASE("a finished file has the descriptors and metadata of a direct build, for every processor and wave size") {
  const std::string known = Scratch{}.succeed("llc-22 -mtriple=amdgcn -mcpu=help </dev/null 2>&1");
  int processors = 0;
  for (const regbudget::Gpu& gpu : regbudget::gpus) {
    if (known.find(fmt::format("  {} ", gpu.name)) == std::string::npos) continue;
    ++processors;
    if (gpu.has_wave32) check_round_trips(gpu.name, "+wavefrontsize32");
    if (gpu.has_wave64) check_round_trips(gpu.name, "+wavefrontsize64");
  }
  CHECK(processors == std::stoi(Scratch{}.succeed("grep -c '^  gfx.* - Select the '", known)));
}

TEST_CASE("nothing is written where MIR cannot hold what the kernel needs") {
  const Scratch dir;
  dir.write("k.ll", R"(target triple = "amdgcn-amd-amdhsa"
@barrier = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison
define amdgpu_kernel void @k() {
  call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) @barrier, i32 4)
  ret void
})");
  for (const Recipe& recipe : recipes) dir.refuse(written_by(recipe, "llc-22 -mcpu=gfx1250"), "named barrier");
  dir.write("k.ll", R"(target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) inreg %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
})");
  for (const char* llc : {"llc-19 -mcpu=gfx942", "llc-19 -mcpu=gfx1100"}) {
    for (const Recipe& recipe : recipes) dir.refuse(written_by(recipe, llc), "use LLVM 22 or later");
  }
  CHECK(!std::filesystem::exists(dir / "out.mir"));
}

TEST_CASE("whole-wave code is taken only from the side of the scheduler that the recipe finishes") {
  const Scratch dir;
  const std::string llc = "llc-22 -O3 -mcpu=gfx942";
  dir.write("k.ll", whole_wave_kernel);
  dir.refuse(written_by({"assign", "before=machine-scheduler"}, llc), "-stop-after=machine-scheduler");
  dir.refuse(written_by({"plan", "after=machine-scheduler"}, llc), "-stop-before=machine-scheduler");
  for (const Recipe& recipe : recipes) {
    dir.succeed(written_by(recipe, llc));
    CHECK(dir.succeed(fmt::format("{} -start-{} out.mir -o - | grep -c s_or_saveexec", llc, recipe.stage)) ==
          dir.succeed(llc + " k.ll -o - | grep -c s_or_saveexec"));
  }
}
