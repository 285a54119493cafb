// Follows the recipes of `tune` as an author would: it edits the source and the flags, and reads what clang then
// prints.
#include <fmt/format.h>

#include <set>

#include "support/json.hpp"
#include "support/shell.hpp"

namespace {

using nlohmann::json;

constexpr std::string_view hip_flags = "-x hip -O3 -nogpulib -nogpuinc";

// The rest of the line after `label`, or nothing.
std::string line_after(const std::string& text, const std::string& label) {
  const std::size_t start = text.rfind(label);
  if (start == std::string::npos) return "";
  return text.substr(start + label.size(), text.find('\n', start) - start - label.size());
}

// The kernel comes last in each of these files, and its comments count its callee too.
void require_promised_figures(const support::Scratch& dir, const std::string& command, const json& promised) {
  INFO(command << "\n" << promised.dump());
  const std::string assembly = dir.succeed(command + " --cuda-device-only -S -o -");
  CHECK(promised["total_vgprs"] == std::stoi(line_after(assembly, "; TotalNumVgprs: ")));
  CHECK(promised["scratch"] == std::stoi(line_after(assembly, "; ScratchSize: ")));
  CHECK(promised["waves"] == std::stoi(line_after(assembly, "; Occupancy: ")));
  // The workgroups have one wave on each SIMD, and 64 KiB hold four of attention's.
  CHECK(promised["resident_waves"] == 4 * promised["waves"].get<int>());
  CHECK(promised["instructions"] == std::stoi(dir.succeed("grep -cE '^\t[a-z]'", assembly)));
}

// The source of a kernel in tests/kernels, with `attribute` in the place of its own request for waves.
std::string with_attribute(const std::string& source, const std::string& attribute) {
  return attribute.empty() ? source : support::replaced(source, ", amdgpu_waves_per_eu(WAVES)))", ")) " + attribute);
}

void follow_recipes(const std::string& compiler, const std::string& kernel, const std::string& macros) {
  const support::Scratch dir;
  const std::string source = support::read_file(support::source_file("tests/kernels/" + kernel + ".hip"));
  const std::string command = fmt::format("{} {} --offload-arch=gfx942 {} k.hip", compiler, hip_flags, macros);
  dir.write("k.hip", source);
  const std::string text = dir.succeed("regbudget tune -- " + command + " -c -o k.o");
  const json report = json::parse(dir.succeed("regbudget tune --json -- " + command))["kernels"][0];
  INFO(text);
  REQUIRE(report["best"] != 0);
  dir.write("k.hip", with_attribute(source, line_after(text, "in place of any such request: ")));
  require_promised_figures(dir, command + " " + line_after(text, "In the command: "),
                           report["variants"][report["best"].get<std::size_t>()]);

  for (const json& variant : report["variants"]) {
    if (variant["worth_having"] == false) continue;
    const std::string waves = variant["attributes"].value("amdgpu-waves-per-eu", "");
    dir.write("k.hip",
              with_attribute(source, waves.empty() ? "" : "__attribute__((amdgpu_waves_per_eu(" + waves + ")))"));
    std::string flags;
    for (const json& flag : variant["flags"]) flags += " " + flag.get<std::string>();
    require_promised_figures(dir, command + flags, variant);
  }
}

// A request for waves that helps the small instance makes the large one spill.
void write_template(const support::Scratch& dir) {
  dir.write("k.hip", R"(struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
template <int N> __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void sums(const float* __restrict in, float* __restrict out, int n) {
  int t = __builtin_amdgcn_workitem_id_x(); float a[N] = {};
  for (int k = 0; k < n; ++k) _Pragma("unroll") for (int i = 0; i < N; ++i) a[i] += in[(k * N + i) * 256 + t] * in[k];
  _Pragma("unroll") for (int i = 0; i < N; ++i) out[i * 256 + t] = a[i]; }
template __attribute__((global)) void sums<32>(const float*, float*, int);
template __attribute__((global)) void sums<100>(const float*, float*, int);
)");
}

}  // namespace

TEST_CASE("the printed recipe, and every other row, gives the promised figures") {
  for (const char* compiler : {"clang-22", REGBUDGET_CLANG_23}) {
    follow_recipes(compiler, "attention", "");
    follow_recipes(compiler, "stencil", "");
    // These two are best as they stand, so they start from a request that makes them spill.
    follow_recipes(compiler, "matrix", "-DWAVES=8");
    follow_recipes(compiler, "calls", "-DWAVES=4");
  }
}

TEST_CASE("tune works behind a wrapper and for several GPUs, and keeps real code objects") {
  const support::Scratch dir;
  dir.write("hipcc", fmt::format("#!/bin/sh\nexec clang-22 {} \"$@\"\n", hip_flags));
  dir.succeed("chmod +x hipcc && cp $SOURCE/tests/kernels/stencil.hip .");
  for (const std::string& compiler : {std::string{"./hipcc"}, fmt::format("ccache clang-22 {}", hip_flags)}) {
    const json report =
        json::parse(dir.succeed(fmt::format("regbudget tune --json --keep kept -- {} --offload-arch=gfx90a:xnack- "
                                            "--offload-arch=gfx1100 -MD -c stencil.hip",
                                            compiler)));
    REQUIRE(report["kernels"].size() == 2);
    CHECK(report["kernels"][0]["target"] == "gfx90a:xnack-");
    CHECK(report["kernels"][1]["target"] == "gfx1100");
    for (const json& kernel : report["kernels"]) {
      const json& best = kernel["variants"][kernel["best"].get<std::size_t>()];
      const std::string notes = dir.succeed("llvm-readelf-22 --notes " + best["kept"].get<std::string>());
      CHECK(best["total_vgprs"] == std::stoi(line_after(notes, ".vgpr_count:")));
    }
    CHECK(dir.succeed("ls") == "hipcc\nkept\nstencil.hip\n");
  }
}

TEST_CASE("a smaller launch bound is tried only for a given workgroup, and ends the spills of an OpenCL kernel") {
  const support::Scratch dir;
  const std::string source = R"(kernel BOUND void k(volatile global float* p) {
    float x[150]; p += __builtin_amdgcn_workitem_id_x();
    _Pragma("unroll") for (int i = 0; i < 150; ++i) x[i] = *p;
    for (int n = p[1]; n > 0; --n) { _Pragma("unroll") for (int i = 0; i < 150; ++i) *p = x[i]; } })";
  const std::string command = "clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O3 k.cl";
  dir.write("k.cl", support::replaced(source, "BOUND", "__attribute__((amdgpu_flat_work_group_size(1, 1024)))"));
  CHECK(dir.succeed("regbudget tune -- " + command).find("flat_work_group_size") == std::string::npos);
  const std::string recipe = line_after(dir.succeed("regbudget tune --workgroup 256 -- " + command), "such request: ");
  CHECK(recipe == "__attribute__((amdgpu_flat_work_group_size(1, 256)))");
  CHECK(line_after(dir.succeed(command + " -S -o -"), "; ScratchSize: ") != "0");
  dir.write("k.cl", support::replaced(source, "BOUND", recipe));
  CHECK(line_after(dir.succeed(command + " -S -o -"), "; ScratchSize: ") == "0");
}

TEST_CASE("every step down is a row, and without a launch size the report names the bound") {
  const support::Scratch dir;
  const std::string command = fmt::format(
      " -- clang-22 {} --offload-arch=gfx942 '-DKERNELS=ELEMENT(20, 2)' $SOURCE/tests/kernels/science.hip", hip_flags);
  support::require_text(dir.succeed("regbudget tune" + command), "Its launch bound of 1024 threads caps its registers");
  const json report = json::parse(dir.succeed("regbudget tune --json --workgroup 256" + command));
  std::set<int> waves;
  for (const json& variant : report["kernels"][0]["variants"]) {
    if (variant["worth_having"] == true) waves.insert(variant["waves"].get<int>());
  }
  CHECK((waves.contains(2) && waves.contains(3)));
  CHECK(report["builds"] <= 24);
}

TEST_CASE("one recipe gives its figures to every kernel, in a build of host and device code for several GPUs") {
  for (const std::string compiler : {"clang-22", "clang-22 --offload-new-driver -foffload-lto", REGBUDGET_CLANG_23}) {
    const support::Scratch dir;
    write_template(dir);
    const std::string command =
        fmt::format("{} {} -Werror --offload-arch=gfx90a:xnack-,gfx942 -c k.hip", compiler, hip_flags);
    const json report =
        json::parse(dir.succeed("mkdir 'my recipes' && regbudget tune --json --output 'my recipes/k' -- " + command));
    // Clang 23 comes without the tools that pack its device code, and its driver would hide the plain figures.
    const std::string step =
        compiler == REGBUDGET_CLANG_23 ? " --cuda-device-only -S -Wno-unused-command-line-argument" : "";
    const support::Outcome built = dir.run(
        fmt::format("PATH=$PATH:/usr/lib/llvm-22/bin {}{} '@my recipes/k' --offload-arch=gfx908", command, step));
    INFO(compiler << built.err << report["recipes"].dump());
    REQUIRE((built.status == 0 && built.err.empty()));
    REQUIRE(report["recipes"].size() == 2);
    for (const json& recipe : report["recipes"]) {
      int gained = 0;
      for (const json& kernel : recipe["kernels"]) {
        const json found = json::parse(dir.succeed(fmt::format("regbudget inspect --json . --target {} --name {}",
                                                               recipe["target"].get<std::string>(),
                                                               kernel["name"].get<std::string>())))["kernels"][0];
        CHECK(found["total_vgprs"] == kernel["after"]["total_vgprs"]);
        CHECK(found["scratch"] == 0);
        CHECK(kernel["after"]["resident_waves"] >= kernel["before"]["resident_waves"]);
        gained += kernel["after"]["resident_waves"] > kernel["before"]["resident_waves"] ? 1 : 0;
      }
      CHECK(gained > 0);
    }
  }
}

TEST_CASE("advice to paste an attribute says what it does to the other instances of the template") {
  const support::Scratch dir;
  write_template(dir);
  const std::string text =
      dir.succeed(fmt::format("regbudget tune --name '<32>' -- clang-22 {} --offload-arch=gfx942 k.hip", hip_flags));
  support::require_text(text, "the second argument");
  support::require_text(
      text, "Pasted on the template, that changes the waves or spills of 1 of its 1 other instance:\n    sums<100>: ");
}

TEST_CASE("CMake builds a file with a recipe that was moved, and tune then starts from the command without it") {
  const support::Scratch dir;
  write_template(dir);
  const std::string lists = R"(cmake_minimum_required(VERSION 3.22)
project(kernels CXX)
add_subdirectory($ENV{SOURCE} regbudget)
set_source_files_properties(k.hip PROPERTIES LANGUAGE CXX)
add_library(kernels STATIC k.hip)
target_compile_options(kernels PRIVATE -Werror -xhip -O3 -nogpulib -nogpuinc --offload-arch=gfx942)
)";
  const auto vgprs = [&] {
    return json::parse(dir.succeed(
        "ninja -C out >&2 && regbudget inspect --json out/libkernels.a --name '<32>'"))["kernels"][0]["total_vgprs"];
  };
  const auto tune = [&] {
    return json::parse(dir.succeed("regbudget tune --json --output k.recipe -p out k.hip"))["recipes"][0]["kernels"][1];
  };
  dir.write("CMakeLists.txt", lists);
  dir.succeed(
      "cmake -G Ninja -B out -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "
      "-DREGBUDGET_PLUGIN=" REGBUDGET_PLUGIN);
  const json promised = tune();
  CHECK(vgprs() == promised["before"]["total_vgprs"]);
  dir.succeed("mkdir moved && mv k.recipe* moved");
  dir.write("CMakeLists.txt", lists + "regbudget_optimize(kernels SOURCE k.hip RECIPE moved/k.recipe)\n");
  CHECK(vgprs() == promised["after"]["total_vgprs"]);
  CHECK(promised["after"]["total_vgprs"] < promised["before"]["total_vgprs"]);
  CHECK(tune() == promised);
}

TEST_CASE("the driver says what a command does, however it is spelled") {
  const support::Scratch dir;
  dir.write("k.hip", "__attribute__((global)) void k() {}");
  const std::string tune =
      fmt::format("regbudget tune --json -- clang-22 {} --offload-arch=gfx942 -c k.hip ", hip_flags);
  for (const std::string flags :
       {"-I cl", "-DSOURCE=k.cl", "-foffload-lto", "--offload-arch=amdgcnspirv", "-o mine -MD -MF mine", "-MJ mine",
        "-Wp,-MMD,mine", "-save-temps", "--serialize-diagnostics mine",
        "-Xclang -dependency-file -Xclang mine -Xclang -MT -Xclang k.o",
        "-Xarch_device -foptimization-record-file=mine", "-ftime-trace=mine", "-fproc-stat-report=mine",
        "-g -gsplit-dwarf -fstack-usage -save-stats", "--offload-arch=gfx908 --no-offload-arch=gfx908"}) {
    INFO(flags);
    dir.write("mine", "mine");
    CHECK(json::parse(dir.succeed(tune + flags))["kernels"].size() == 1);
    CHECK(dir.succeed("cat mine; ls") == "minek.hip\nmine\n");
  }
  dir.refuse(tune + "-fgpu-rdc", "only the link");
  dir.refuse(tune + "--cuda-host-only", "no machine code");
  dir.refuse("regbudget tune -- clang-22 -x hip -nogpulib -nogpuinc -", "must be a file");
}
