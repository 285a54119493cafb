// The plug-in in llc, clang and lld. The expected values are those of the same build without it.
#include <fmt/format.h>

#include "conformance/corpus.hpp"
#include "support/test.hpp"

namespace {

struct Emitted {
  std::vector<std::string> code;
  // The directives of its descriptor that are no counts.
  std::vector<std::string> descriptor;
  int scratch = 0;
  int waves = 0;
};

using EmittedByName = std::map<std::string, Emitted>;

EmittedByName functions_in(const std::string& assembly) {
  EmittedByName all;
  Emitted* now = nullptr;
  std::istringstream lines{assembly};
  for (std::string line; std::getline(lines, line);) {
    if (line.find("; -- Begin function ") != std::string::npos) now = &all[line.substr(line.rfind(' ') + 1)];
    if (now == nullptr) continue;
    if (line.starts_with("; ScratchSize: ")) now->scratch = std::stoi("0" + line.substr(15));
    if (line.starts_with("; Occupancy: ")) now->waves = std::stoi("0" + line.substr(13));
    if (line.size() > 1 && line[0] == '\t' && std::islower(line[1]) != 0)
      now->code.push_back(line.substr(0, line.find_first_of(";.")));
    const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
    if (has(".amdhsa_") &&
        std::ranges::none_of(std::array{"next_free", "accum_offset", "private_segment", "inst_pref", "reserve_vcc"},
                             has))
      now->descriptor.push_back(line);
  }
  for (auto& [name, built] : all) {
    for (std::string& line : built.code) line.erase(line.find_last_not_of(' ') + 1);
  }
  return all;
}

EmittedByName by_llc(const support::Scratch& dir, const std::string& file, const std::string& gpu,
                     const std::string& flags) {
  return functions_in(dir.succeed(fmt::format("llc-22 {} -O3 -mcpu={} {} -o -", flags, gpu, file)));
}

const std::string loaded = "-load " REGBUDGET_PLUGIN " -verify-machineinstrs";
const std::string hip = "-x hip -O3 -nogpulib -nogpuinc ";

struct Tally {
  int changed = 0;
  int spilling = 0;
  int cleared = 0;
  int gained = 0;

  // Returns the build with the plug-in.
  EmittedByName add(const support::Scratch& dir, const std::string& file, const std::string& gpu,
                    const std::string& flags = "") {
    const EmittedByName after = by_llc(dir, file, gpu, loaded + " " + flags);
    for (const auto& [name, old] : by_llc(dir, file, gpu, flags)) {
      CAPTURE(file, gpu, name);
      const Emitted& now = after.at(name);
      CHECK(now.descriptor == old.descriptor);
      CHECK(now.waves >= old.waves);
      if (old.scratch == 0) CHECK(now.scratch == 0);
      changed += static_cast<int>(now.code != old.code);
      spilling += static_cast<int>(old.scratch != 0);
      cleared += static_cast<int>(old.scratch != 0 && now.scratch == 0);
      gained += static_cast<int>(now.waves > old.waves);
    }
    return after;
  }
};

std::string gpu_of_ir(const std::filesystem::path& file) { return corpus::gpu_of(file.stem()); }

// One kernel that spills, in a file that clang can build for the host too.
void write_element(const support::Scratch& dir) {
  dir.write("k.hip",
            "struct dim3 { unsigned x, y, z; };\n"
            "extern \"C\" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);\n"
            "#define KERNELS ELEMENT(8, 2)\n#include \"" +
                support::source_file("tests/kernels/science.hip").string() + "\"\n");
}

bool has_scratch(const support::Scratch& dir, const std::string& file) {
  const int status = dir.run("regbudget check --no-scratch " + file).status;
  REQUIRE(status <= 1);
  return status == 1;
}

}  // namespace

TEST_CASE("the plug-in ends spills and gains waves, and changes no kernel that has all its waves") {
  const support::Scratch dir;
  Tally tally;
  for (const auto& entry : std::filesystem::directory_iterator{REGBUDGET_CORPUS_DIR "/pressed"}) {
    const std::string gpu = gpu_of_ir(entry.path());
    const EmittedByName after = tally.add(dir, entry.path(), gpu);
    for (const auto& [name, old] : by_llc(dir, entry.path(), gpu, "")) {
      if (old.scratch == 0 && old.waves == (gpu == "gfx942" ? 8 : 16)) CHECK(after.at(name).code == old.code);
    }
  }
  CHECK(2 * tally.cleared > tally.spilling);
  CHECK(tally.gained >= 8);
}

TEST_CASE("llc's verifier takes the corpus with the plug-in") {
  const support::Scratch dir;
  Tally tally;
  for (const std::string& build : corpus::builds()) tally.add(dir, build + ".ll", corpus::gpu_of(build));
  CHECK(tally.changed > 0);
}

TEST_CASE("debug information changes nothing that the plug-in does") {
  const support::Scratch dir;
  int changed = 0;
  for (const auto& entry : std::filesystem::directory_iterator{REGBUDGET_CORPUS_DIR "/debug"}) {
    dir.succeed("cp " + entry.path().string() + " with.ll && opt-22 -strip-debug with.ll -o without.bc");
    const std::string gpu = gpu_of_ir(entry.path());
    // LLVM's last scheduler does not keep to that itself.
    const std::string flags = " -enable-post-misched=0";
    const EmittedByName with = by_llc(dir, "with.ll", gpu, loaded + flags);
    const EmittedByName plain = by_llc(dir, "without.bc", gpu, flags);
    for (const auto& [name, built] : by_llc(dir, "without.bc", gpu, "-load " REGBUDGET_PLUGIN + flags)) {
      CAPTURE(name);
      if (built.code == plain.at(name).code) continue;
      CHECK((with.at(name).code == built.code));
      ++changed;
    }
  }
  CHECK(changed >= 8);
}

TEST_CASE("the plug-in works beside calls, spill lanes, the stack, inline assembly and whole-wave code") {
  const support::Scratch dir;
  for (const std::string gpu : {"gfx900", "gfx908", "gfx942", "gfx1030", "gfx1201"}) {
    CAPTURE(gpu);
    dir.succeed(fmt::format(
        "clang-22 {} --cuda-device-only -S -emit-llvm $SOURCE/tests/kernels/awkward.hip -o k.ll --offload-arch={}", hip,
        gpu));
    const std::string flags = "-amdgpu-atomic-optimizer-strategy=DPP";
    const EmittedByName before = by_llc(dir, "k.ll", gpu, flags);
    const EmittedByName after = Tally{}.add(dir, "k.ll", gpu, flags);
    for (const char* name :
         {"plain", "with_assembly", "with_stack", "with_call_and_lanes", "caller", "with_whole_wave"}) {
      CAPTURE(name);
      CHECK(after.at(name).scratch < before.at(name).scratch);
    }
    CHECK(after.at("plain").scratch == 0);
    CHECK((after.at("with_own_order").code == before.at("with_own_order").code));
  }
}

TEST_CASE("llc's verifier takes random kernels with the plug-in") {
  const support::Scratch dir;
  Tally tally;
  int seed = 0;
  for (const std::string gpu :
       {"gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"}) {
    for (int round = 0; round < 4; ++round) {
      dir.succeed(fmt::format(
          "llvm-stress-22 -size=500 -seed={} | awk -f $SOURCE/tests/conformance/stress_kernel.awk >k.ll", ++seed));
      tally.add(dir, "k.ll", gpu);
    }
  }
  CHECK(tally.changed >= 4);
}

TEST_CASE("one flag for clang, with remarks and options") {
  const support::Scratch dir;
  write_element(dir);
  const std::string clang = "clang++-22 " + hip + "--offload-arch=gfx942 -fplugin=" REGBUDGET_PLUGIN " -c k.hip ";
  const support::Outcome built = dir.run(clang + "-Rpass=regbudget");
  support::require_text(built.err, "void element<8, 2>(");
  support::require_text(built.err, "ends the spills");
  CHECK_FALSE(has_scratch(dir, "k.o"));
  for (const std::string option : {"-regbudget-skip=cell,element", "-regbudget-only=lattice,cell"}) {
    dir.succeed(fmt::format("{} -Xclang=-mllvm -Xclang={}", clang, option));
    CHECK(has_scratch(dir, "k.o"));
    dir.succeed(fmt::format("REGBUDGET_OPTIONS={} {}", option, clang));
    CHECK(has_scratch(dir, "k.o"));
  }
  support::require_text(dir.run("REGBUDGET_OPTIONS=-regbudget-efort=1 " + clang).err,
                        "cannot use '-regbudget-efort=1'");

  // With its small register file, gfx908 has kernels that no order brings to another wave.
  const std::string science = REGBUDGET_CORPUS_DIR "/pressed/science-gfx908.ll";
  const std::string remarks = "llc-22 " + loaded +
                              " -mcpu=gfx908 -o /dev/null -pass-remarks=regbudget -pass-remarks-missed=regbudget " +
                              science;
  support::require_text(dir.run(remarks).err, "another wave would come at");
  CHECK(dir.run(remarks + " -regbudget-waves=false").err.find("wave would") == std::string::npos);
}

TEST_CASE("the plug-in leaves -O0 and unknown GPUs alone, and stops in another LLVM") {
  const support::Scratch dir;
  const std::string science = REGBUDGET_CORPUS_DIR "/pressed/science-gfx942.ll";
  CHECK((dir.succeed("llc-22 -O0 -mcpu=gfx942 -o - -load " REGBUDGET_PLUGIN " " + science) ==
         dir.succeed("llc-22 -O0 -mcpu=gfx942 -o - " + science)));
  dir.succeed("llc-22 " + loaded +
              " -optimize-regalloc=false -mcpu=gfx942 -o /dev/null " REGBUDGET_CORPUS_DIR "/pressed/calls-gfx942.ll");
  dir.write("k.ll", "define amdgpu_kernel void @k() { ret void }");
  support::require_text(dir.run("llc-22 " + loaded + " -mtriple=amdgcn-- -pass-remarks-missed=regbudget k.ll").err,
                        "k: left alone, since regbudget does not know the GPU");
  const support::Outcome other = dir.run(REGBUDGET_CLANG_23 " -fplugin=" REGBUDGET_PLUGIN " -c k.ll");
  CHECK(other.status != 0);
  support::require_text(other.err, "was built for LLVM 22.1, and this is LLVM 23.");
}

TEST_CASE("regbudget_optimize reaches the linker where that generates the code") {
  const support::Scratch dir;
  write_element(dir);
  dir.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(kernels CXX)
add_subdirectory($ENV{SOURCE} regbudget)
set_source_files_properties(k.hip PROPERTIES LANGUAGE CXX)
function(add_kernels name)
  add_library(${name} SHARED k.hip)
  target_compile_options(${name} PRIVATE -Werror -xhip -O3 -nogpulib -nogpuinc --offload-arch=gfx942 ${ARGN})
  target_link_options(${name} PRIVATE --hip-link -O3 -no-hip-rt -nogpulib --offload-arch=gfx942 ${ARGN})
endfunction()
add_kernels(without -fgpu-rdc)
add_kernels(plain)
add_kernels(relocatable -fgpu-rdc)
add_kernels(late --offload-new-driver)
foreach(target plain relocatable late)
  regbudget_optimize(${target})
endforeach()
)");
  dir.succeed("cmake -G Ninja -DCMAKE_CXX_COMPILER=clang++-22 -DREGBUDGET_PLUGIN=" REGBUDGET_PLUGIN " . && ninja");
  CHECK(has_scratch(dir, "libwithout.so"));
  for (const char* file : {"libplain.so", "librelocatable.so", "liblate.so"}) CHECK_FALSE(has_scratch(dir, file));
}
