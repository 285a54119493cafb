// Follows the recipes of `tune` as an author would: it edits the source and the flags, and reads what clang then
// prints.
#include <fmt/format.h>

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
