// inspect against LLVM's tools, and against what the compiler printed.
#include <fmt/format.h>

#include <cstdlib>

#include "corpus.hpp"
#include "support/json.hpp"
#include "support/random.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

using nlohmann::json;
using namespace regbudget::tool;
using support::Scratch;

namespace {

json kernels_of(const Scratch& dir, const std::string& arguments) {
  return json::parse(dir.succeed("regbudget inspect --json " + arguments))["kernels"];
}

std::string setting(const char* name, const char* otherwise) {
  return std::getenv(name) != nullptr ? std::getenv(name) : otherwise;
}

// The three forms of one build must agree with each other, and with the occupancy in the remarks.
void compare_forms(const Scratch& dir, const std::string& build, const std::string& gpu,
                   const std::string& flags = "") {
  INFO(build << " " << gpu);
  const json object = kernels_of(dir, build + ".o" + flags);
  const json assembly = kernels_of(dir, build + ".s" + flags);
  const json remarks = kernels_of(dir, build + ".remarks --target " + gpu);
  const std::string log = dir.succeed("grep -F 'Occupancy [' " + build + ".remarks");
  REQUIRE((object.size() == assembly.size() && object.size() == remarks.size()));
  std::string_view lines = log;
  for (std::size_t i = 0; i < object.size(); ++i) {
    INFO(object[i]);
    for (const char* key : {"name", "total_vgprs", "sgprs", "lds", "scratch", "vgpr_spills", "sgpr_spills"}) {
      if (!remarks[i][key].is_null()) REQUIRE(object[i][key] == remarks[i][key]);
    }
    json same = assembly[i];
    // A code object has its descriptor's counts only in whole units.
    for (const char* key : {"file", "stated"}) same[key] = object[i][key];
    REQUIRE(same.dump() == object[i].dump());
    if (const auto printed = leading_number(after(take_line(lines), "SIMD]: ")))
      REQUIRE(object[i]["waves"][1] == *printed);
  }
}

std::string random_kernel(support::Random& random, int index, bool has_agprs) {
  const unsigned size = random.pick({64U, 128U, 192U, 256U, 512U, 1024U});
  const unsigned waves = random.between(1, 8);
  const unsigned lds = random.pick({1U, random.between(1, 8192), random.between(1, 65536)});
  const unsigned vgprs = random.below(random.pick({24U, 64U}));
  const unsigned sgprs = random.below(70);
  return fmt::format(R"(@lds{0} = internal addrspace(3) global [{1} x i8] poison
define amdgpu_kernel void @k{0}() "amdgpu-flat-work-group-size"="1,{2}" "amdgpu-waves-per-eu"="{3},{4}" {{
  store volatile i8 0, ptr addrspace(3) @lds{0}
  call void asm sideeffect "", "~{{v{5}}},~{{s{6}}}{7}"()
  ret void
}}
)",
                     index, lds, size, waves, random.between(waves, 8), vgprs, sgprs,
                     has_agprs && index % 2 == 0 ? ",~{a20}" : "");
}

}  // namespace

// REGBUDGET_LIBRARY chooses another library, such as rocSPARSE.
TEST_CASE("every kernel of a real library has llvm-readelf's figures") {
  const Scratch dir;
  dir.succeed("cp " + setting("REGBUDGET_LIBRARY", "/usr/lib/*/librocrand.so.1") +
              " lib.so && llvm-objdump-22 --offloading lib.so");
  const std::string notes = dir.succeed(
      "llvm-readelf-22 --notes lib.so.*amdgcn* | grep -E '^(  - |    "
      ")\\.[a-z_]*(_count|_size|symbol):|^amdhsa.target'");
  const std::map<std::string_view, const char*> keys{{".vgpr_count", "total_vgprs"},
                                                     {".agpr_count", "agprs"},
                                                     {".sgpr_count", "sgprs"},
                                                     {".group_segment_fixed_size", "lds"},
                                                     {".private_segment_fixed_size", "scratch"},
                                                     {".vgpr_spill_count", "vgpr_spills"},
                                                     {".sgpr_spill_count", "sgpr_spills"},
                                                     {".max_flat_workgroup_size", "workgroup"}};
  std::multiset<json> want;
  std::vector<json> pending{json{{"agprs", nullptr}}};
  for (std::string_view rest = notes; !rest.empty();) {
    std::string_view value = take_line(rest);
    const std::string_view key = take_until(value, ':').substr(4);
    if (keys.contains(key)) pending.back()[keys.at(key)] = *leading_number(trim(value));
    if (key == ".symbol") pending.back()["name"] = before_any(trim(value), ".");
    if (key == ".wavefront_size") pending.push_back({{"agprs", nullptr}});
    for (; key == "sa.target" && pending.size() > 1; pending.erase(pending.begin())) {
      pending.front()["target"] = before_any(after(value, "--"), "'");
      want.insert(pending.front());
    }
  }
  std::multiset<json> got;
  for (const json& kernel : kernels_of(dir, "lib.so")) {
    json figures{{"name", kernel["name"]}, {"target", kernel["target"]}};
    for (const auto& [theirs, ours] : keys) figures[ours] = kernel[ours];
    got.insert(figures);
  }
  CHECK(got.size() >= 560);
  CHECK((got == want));
}

TEST_CASE("the code object, assembly and remarks of each corpus build agree") {
  for (const std::string& build : corpus::builds()) compare_forms(Scratch{}, build, corpus::gpu_of(build));
}

// REGBUDGET_CLANG and REGBUDGET_RULES choose another compiler, such as clang 23.
TEST_CASE("random kernels with a cap on waves and with LDS get the printed occupancy") {
  const Scratch dir;
  support::Random random{1};
  for (const std::string gpu : {"gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010",
                                "gfx1030 -mwavefrontsize64", "gfx1100 -mcumode", "gfx1201", "gfx1250"}) {
    std::string module;
    for (int i = 0; i < 60; ++i) module += random_kernel(random, i, gpu > "gfx906");
    dir.write("k.ll", module);
    const std::string clang =
        setting("REGBUDGET_CLANG", "clang-22") +
        " k.ll --target=amdgcn-amd-amdhsa -nogpulib -w -O1 -Xclang -disable-llvm-passes -mcpu=" + gpu;
    dir.succeed(fmt::format("{0} -c -o k.o && {0} -S -o k.s -Rpass-analysis=kernel-resource-usage 2>k.remarks", clang));
    compare_forms(dir, "k", gpu.substr(0, gpu.find(' ')), " --rules " + setting("REGBUDGET_RULES", "llvm22"));
  }
}

TEST_CASE("the llvm19 rules give what llc 19 prints") {
  const Scratch dir;
  support::Random random{2};
  for (const std::string gpu : {"gfx900", "gfx908", "gfx940", "gfx942", "gfx1030", "gfx1100"}) {
    std::string module;
    for (int i = 0; i < 60; ++i) module += random_kernel(random, i, gpu > "gfx906");
    dir.write("k.ll", module);
    dir.succeed(
        fmt::format("{0} -filetype=obj -o k.o && {0} -o k.s -pass-remarks-analysis=kernel-resource-usage 2>k.remarks",
                    "llc-19 k.ll -mtriple=amdgcn-amd-amdhsa -mcpu=" + gpu));
    compare_forms(dir, "k", gpu, " --rules llvm19");
  }
}

TEST_CASE("every version and method of compressed bundle is read") {
  const Scratch dir;
  // The bundler writes zstd in versions 2 and 3. Version 1 is version 2 without its total size.
  dir.succeed(
      "for v in 2 3; do COMPRESSED_BUNDLE_FORMAT_VERSION=$v clang-offload-bundler-22 -type=o -compress "
      "-targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx942 -input=/dev/null "
      "-input=$DATA/kernels/small.hsaco -output=v$v; done");
  const std::string v2 = support::read_file(dir / "v2");
  dir.write("v1", std::string{"CCOB\1\0", 6} + v2.substr(6, 2) + v2.substr(12));
  // A zlib stream of one stored block, and its Adler-32.
  const std::string plain = support::read_file(support::source_file("tests/data/kernels/plain.bundle"));
  std::uint32_t a = 1;
  std::uint32_t b = 0;
  for (const char c : plain) b = (b + (a = (a + static_cast<unsigned char>(c)) % 65521)) % 65521;
  const auto two = [](std::size_t n) { return std::string{static_cast<char>(n), static_cast<char>(n >> 8)}; };
  const auto big = [&](std::size_t n) { return std::string{two(n)[1], two(n)[0]}; };
  dir.write("zlib", "CCOB" + two(1) + two(0) + two(plain.size()) + two(0) + "hash....\x78\x01\x01" + two(plain.size()) +
                        two(~plain.size()) + plain + big(b) + big(a));
  dir.succeed("cat v1 zlib v2 v3 >all");
  CHECK(kernels_of(dir, "all --name wide --target gfx942").size() == 4);
}

TEST_CASE("a linked code object follows its compiler, wherever the linker puts the name of the device library's") {
  const Scratch dir;
  dir.write("k.ll",
            "define amdgpu_kernel void @k() { ret void }\n!llvm.ident = !{!0, !1}\n!0 = !{!\"clang version "
            "19.1.7\"}\n!1 = !{!\"clang version 22.1.0\"}\n");
  dir.succeed("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj k.ll && ld.lld-22 -shared k.o -o k.hsaco");
  for (const char* file : {"k.o", "k.hsaco"}) CHECK(kernels_of(dir, file)[0]["rules"] == "llvm22");
}
