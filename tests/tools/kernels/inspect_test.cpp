// inspect. The counts come from the clobbers in tests/kernels/small.hip, and the waves from what clang printed.
#include "fuzz/targets.hpp"
#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

json kernels_of(const Scratch& dir, const std::string& arguments, std::string_view input = "") {
  return json::parse(dir.succeed("regbudget inspect --json " + arguments, input))["kernels"];
}

std::string fixture(const std::string& name) { return read_file(source_file("tests/data/kernels/" + name)); }

std::string with_number(std::string bytes, std::size_t offset, std::size_t size, std::uint64_t value) {
  for (std::size_t i = 0; i < size; ++i) bytes[offset + i] = static_cast<char>(value >> (8 * i));
  return bytes;
}

}  // namespace

TEST_CASE("every form of a build gives the same kernels") {
  const Scratch dir;
  dir.succeed("cp $DATA/kernels/* . && ar rc static.a host.o");
  for (const char* file : {"small.hsaco", "small.s", "small.log --workgroup 256", "plain.bundle", "compressed.bundle",
                           "host.o", "static.a"}) {
    INFO(file);
    const json kernels = kernels_of(dir, std::string{"--target MI300X "} + file);
    require_contains(kernels[0], {{"name", "wide"},
                                  {"target", "gfx942"},
                                  {"total_vgprs", 136},
                                  {"agprs", 128},
                                  {"sgprs", 46},
                                  {"lds", 4096},
                                  {"scratch", 0},
                                  {"vgpr_spills", 0},
                                  {"workgroup", 256},
                                  {"waves", {3, 3}},
                                  {"next", {{"total_vgprs", 128}}},
                                  {"resident", {{"workgroups", 3}}}});
    require_contains(kernels[1], {{"name", "capped"},
                                  {"total_vgprs", 10},
                                  {"waves", {2, 2}},
                                  {"unpadded_waves", 8},
                                  {"next", nullptr},
                                  {"resident", {{"workgroups", 2}}}});
  }
  CHECK(kernels_of(dir, "host.o").size() == 8);
  CHECK(kernels_of(dir, "host.o --target gfx90a --name cap")[0]["target"] == "gfx90a:xnack-");
}

TEST_CASE("the text says what is assumed and what padding costs") {
  const std::string text = Scratch{}.succeed("regbudget inspect $DATA/kernels/small.hsaco");
  require_text(text, "3 x 256*");
  require_text(text, "4 at 128 VGPRs");
  require_text(text, "padding in the descriptor costs waves");
}

TEST_CASE("what-if flags change residency") {
  const Scratch dir;
  CHECK(kernels_of(dir, "$DATA/kernels/small.s --workgroup 64")[0]["resident"]["workgroups"] == 12);
  CHECK(kernels_of(dir, "$DATA/kernels/small.s --dynamic-lds 28K")[0]["resident"]["workgroups"] == 2);
  CHECK(kernels_of(dir, "$DATA/kernels/small.s --workgroup 512")[0]["resident"]["workgroups"] == 0);
  require_text(dir.succeed("regbudget inspect $DATA/kernels/small.s --dynamic-lds 28K"),
               "dynamic LDS  a workgroup at 21504 LDS");
  require_text(dir.succeed("regbudget inspect $DATA/kernels/small.s --workgroup 512"), "its bound of 256 threads");
}

TEST_CASE("the table shows every limiter that binds") {
  // 20480 bytes and 136 VGPRs each allow 3 workgroups.
  require_text(Scratch{}.succeed("regbudget inspect $DATA/kernels/small.s --dynamic-lds 16K"),
               "VGPRs and dynamic LDS  4 at 128 VGPRs and 16384 LDS");
}

TEST_CASE("a flag that the file overrides gets a note") {
  const Outcome outcome = Scratch{}.run("regbudget inspect $DATA/kernels/small.hsaco --wave-size 32 --json");
  require_text(outcome.err, "--wave-size does not apply to 2 kernels");
  CHECK(json::parse(outcome.out)["notes"].size() == 1);
}

TEST_CASE("text as people save it gives the same kernels") {
  const Scratch dir;
  for (const char* name : {"small.s", "small.log"}) {
    const std::string clean = fixture(name);
    std::string logged =
        replaced(replaced(clean, "remark:", "\x1b[0;1;34mremark:\x1b[0m"), "\n../", "\n[12:00:01] cc: ../");
    for (const std::string& saved :
         {with_crlf_and_bom(clean), as_utf16(clean), "make: started\n" + logged + "make: done\n"}) {
      CHECK(kernels_of(dir, "- --target gfx942", saved) == kernels_of(dir, "- --target gfx942", clean));
    }
  }
}

TEST_CASE("a figure that a file lacks is null") {
  const Scratch dir;
  require_contains(kernels_of(dir, "-", fixture("small.log"))[0],
                   {{"target", nullptr}, {"total_vgprs", nullptr}, {"workgroup", nullptr}, {"resident", nullptr}});
  require_contains(
      kernels_of(dir, "- --target gfx942", replaced(fixture("small.log"), "VGPRs: 5", "VGPRs: wide.num_vgpr"))[0],
      {{"total_vgprs", nullptr}, {"sgprs", 46}});
  require_contains(kernels_of(dir, "-", replaced(fixture("small.s"), "gfx942", "gfx999"))[0],
                   {{"target", "gfx999"}, {"total_vgprs", 136}, {"waves", nullptr}, {"resident", nullptr}});
}

TEST_CASE("a code object of version 3 names its GPU only in the flags") {
  CHECK(kernels_of(Scratch{}, "-", replaced(fixture("small.hsaco"), "amdhsa.target", "amdhsa.tarxxx"))[0]["target"] ==
        "gfx942");
}

TEST_CASE("a Triton cache gives each kernel once, with its launch") {
  const Scratch dir;
  dir.write("cache/abc/k.json", R"({"shared": 28672, "num_warps": 2, "target": {"arch": "gfx942", "warp_size": 64}})");
  dir.write("cache/abc/k.hsaco", fixture("small.hsaco"));
  dir.write("cache/abc/k.amdgcn", fixture("small.s"));
  dir.write("cache/abc/k.ttir", "module {}");
  for (const char* path : {"cache", "cache/abc/k.json", "cache/abc/k.amdgcn"}) {
    const json kernels = kernels_of(dir, path);
    CHECK(kernels.size() == 2);
    require_contains(
        kernels[0],
        {{"dynamic_lds", 28672}, {"workgroup", 128}, {"workgroup_assumed", false}, {"resident", {{"workgroups", 2}}}});
  }
}

TEST_CASE("many kernels get a summary, and sorting picks the worst") {
  const Scratch dir;
  const std::string text =
      dir.succeed("for i in $(seq 60); do cat $DATA/kernels/compressed.bundle; done | regbudget inspect -");
  CHECK(text.starts_with("240 kernels for 2 targets"));
  CHECK(std::ranges::count(text, '\n') < 40);
  CHECK(kernels_of(dir, "$DATA/kernels/small.s --sort waves")[0]["name"] == "capped");
  CHECK(kernels_of(dir, "$DATA/kernels/small.s --sort next --top 1")[0]["name"] == "wide");
}

TEST_CASE("a name stays text in CSV and on a terminal") {
  const Scratch dir;
  const std::string hostile = replaced(fixture("small.hsaco"), "capped", "=1\x1b\",x");
  require_text(dir.succeed("regbudget inspect - --csv", hostile), "\n\"'=1\\x1b\"\",x\",\"gfx942\",");
  CHECK(dir.succeed("regbudget inspect -", hostile).find('\x1b') == std::string::npos);
}

TEST_CASE("a damaged file is named with its cause") {
  const Scratch dir;
  const std::string compressed = fixture("compressed.bundle");
  for (const auto& [bytes, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {fixture("small.hsaco").substr(0, 3000), "cut short"},
           {fixture("plain.bundle").substr(0, 9000), "cut short"},
           {compressed.substr(0, 500), "cut short"},
           {with_number(fixture("plain.bundle"), 24, 8, UINT64_MAX), "entries"},
           {with_number(compressed, 16, 8, 1ULL << 40), "over the limit"},
           {with_number(compressed, 16, 8, 100), "size that it claims"},
           {with_number(compressed, 16, 8, 1 << 29), "size that it claims"},
           {fixture("small.s").substr(0, 6500), "cut short"},
           {fixture("small.log").substr(0, 500), "cut short"},
           {"hello\n", "no GPU code"},
           {replaced(fixture("host.o"), ".hip_fatbin", ".something1"), "no GPU code"}}) {
    dir.write("bad", bytes);
    dir.refuse("regbudget inspect bad", "bad: ");
    dir.refuse("regbudget inspect bad", cause);
  }
  dir.succeed(
      "printf '.section .rocm_kpack_ref\\n' | as -o kpack.o; printf '.section .hip_fatbin,\"a\",%%nobits\\n.zero 8\\n' "
      "| as -o debug.o");
  dir.refuse("regbudget inspect kpack.o", ".kpack");
  dir.refuse("regbudget inspect debug.o", "debug-only");
}

TEST_CASE("one bad file does not hide the others") {
  const Outcome outcome = Scratch{}.run("regbudget inspect missing $DATA/kernels/small.s --json");
  CHECK(outcome.status == 2);
  CHECK(json::parse(outcome.out)["kernels"].size() == 2);
}

TEST_CASE("every parser survives every sample and every finding of the fuzzers") {
  for (const char* folder : {"tests/data/findings", "tests/data/finished", "tests/data/kernels", "tests/data/mir"}) {
    for (const auto& entry : std::filesystem::directory_iterator{source_file(folder)}) {
      INFO(entry.path());
      for (const auto& target : fuzz::targets) CHECK_NOTHROW(fuzz::run(target.first, read_file(entry.path())));
    }
  }
}
