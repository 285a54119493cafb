// The forms that people bring. The counts are those of tests/kernels/small.hip, or stand in the file for all to see.
#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

// A folder with every sample in it.
struct Samples : Scratch {
  Samples() { succeed("cp $DATA/kernels/* ."); }

  [[nodiscard]] json document(const std::string& arguments) const {
    return json::parse(succeed("regbudget inspect --json " + arguments));
  }
  [[nodiscard]] json kernels(const std::string& arguments) const { return document(arguments)["kernels"]; }
  [[nodiscard]] std::string text(const char* name) const { return read_file(*this / name); }
};

}  // namespace

TEST_CASE("logs, pasted text, Windows files and archives give the kernels of the build") {
  const Samples dir;
  dir.succeed(
      "printf '.section .llvm.offloading\\n.incbin \"openmp.image\"\\n' | as -o openmp.o && ar rcT thin.a host.o && "
      "mkdir ops && cp small.hsaco ops/k.co && ar rc ops/in.a windows.obj && cmake -E tar cf ops.whl --format=zip ops "
      "&& "
      "sed '/\\.amdgpu_metadata/,$d' small.s >bare.s && sed 's/amdgcn-amd-amdhsa--/amdgpu9.42-amd-amdhsa-unknown-/' "
      "small.s >new.s && "
      "sed 's/vgpr_count: *136/& ; all/; s/^  - .agpr/  \\/\\/ a kernel\\n&/' small.s >commented.s");
  const std::string object = dir.text("small.hsaco");
  std::string header = "#1/8            0           0     0     644     " + std::to_string(object.size() + 8);
  header.resize(58, ' ');
  dir.write("bsd.a", "!<arch>\n" + header + "`\nbsd_k.co" + object);
  dir.write("pasted.log", replaced(dir.text("small.log"), "remark: ", "^[[0;1;34mremark: ^[[0m^[[1m"));
  dir.write("glued.log", replaced(dir.text("small.log"), "usage]\n..", "usage].."));
  for (const char* file :
       {"linker.log", "small.opt.yaml", "pasted.log", "glued.log", "notes.txt", "info.txt", "windows.obj",
        "windows.dll", "openmp.o", "thin.a", "bsd.a", "ops.whl", "bare.s", "new.s", "commented.s"}) {
    INFO(file);
    const json kernels = dir.kernels(std::string{"--target gfx942 "} + file);
    require_contains(kernels[0],
                     {{"total_vgprs", 136}, {"sgprs", 46}, {"lds", 4096}, {"scratch", 0}, {"waves", {3, 3}}});
    CHECK(kernels.size() == (file == std::string{"ops.whl"} || file == std::string{"thin.a"} ? 4 : 2));
  }
  CHECK(dir.kernels("bsd.a")[0]["member"] == "bsd_k.co");
  CHECK(dir.kernels("ops.whl --target gfx90a")[0]["member"] == "ops/in.a/windows.obj");
  require_contains(dir.kernels("pal.o")[0],
                   {{"name", "main"}, {"target", "gfx1100"}, {"total_vgprs", 41}, {"waves", {16, 16}}});
}

TEST_CASE("joined outputs give all their kernels, each once") {
  const Samples dir;
  dir.succeed(
      "cat small.hsaco plain.bundle small.hsaco >binaries; cat small.log small.s >both; sed s/wide/other/ small.log | "
      "cat small.s - notes.txt >three");
  CHECK(dir.kernels("binaries").size() == 8);
  CHECK(dir.kernels("both").size() == 2);
  CHECK(dir.kernels("three").size() == 5);
  CHECK(dir.run("cat small.hsaco small.log | regbudget inspect -").status == 2);
}

TEST_CASE("what is recognised but not read is named") {
  const Samples dir;
  dir.write("macro.s", ".macro k name\n.amdhsa_kernel \\name\n.end_amdhsa_kernel\n.endm\n");
  dir.write("symbol.s", ".amdhsa_kernel k\n.amdhsa_next_free_vgpr N+1\n.end_amdhsa_kernel\n");
  dir.write("x.kpack", "KPAK");
  for (const auto& [file, cause] :
       std::initializer_list<std::pair<std::string, const char*>>{{"mesa.o", "RADV_DEBUG=shaderstats"},
                                                                  {"macro.s", "assemble the file"},
                                                                  {"symbol.s", "assemble the file"},
                                                                  {"x.kpack", "cut short"},
                                                                  {"small.bc", "not compiled yet"}}) {
    dir.refuse("regbudget inspect " + file, cause);
  }
  dir.write("set.s",
            ".set N, 70\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr N\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel\n");
  CHECK(dir.kernels("set.s --target gfx942")[0]["waves"][1] == 7);
}

TEST_CASE("a folder is read through its links, and nothing in it is lost") {
  const Samples dir;
  dir.succeed(
      "mkdir out other && cp small.hsaco small.bc out && echo hi >out/README && cp host.o other && ln -s ../other "
      "out/link && "
      "ln -s . out/loop && ln -s small.hsaco out/twin.hsaco && ln -s self out/self");
  const json document = dir.document("out");
  CHECK(document["kernels"].size() == 10);
  CHECK(document["skipped"].size() == 1);
  CHECK(document["skipped"][0]["file"] == "out/small.bc");
  for (const std::string damage : {": >out/bad.hsaco", "ln -s gone out/bad.hsaco", "echo text >out/bad.hsaco",
                                   "cp host.o gone.o && ar rcT out/bad.a gone.o && rm gone.o",
                                   R"(cp small.hsaco out/bad.hsaco && echo '{"hash": "1' >out/bad.json)",
                                   "cp small.hsaco out/bad.hsaco && touch out/bad.ttir"}) {
    INFO(damage);
    const Outcome outcome =
        dir.run(damage + " && regbudget check out --min-waves 1; status=$?; rm out/bad.*; exit $status");
    CHECK(outcome.status == 2);
    require_text(outcome.err, "out/bad.");
  }
}

TEST_CASE("a profiler's table gives one row for each kernel and launch, by time") {
  const Samples dir;
  const json kernels = dir.kernels("7_kernel_trace.csv");
  REQUIRE(kernels.size() == 3);
  // 64 x 64 workgroups on 304 CUs that hold 3 each.
  require_contains(kernels[0], {{"name", "void step<float, 2>(float*, int)"},
                                {"target", "gfx942"},
                                {"total_vgprs", 136},
                                {"workgroup", 256},
                                {"dispatches", 2},
                                {"time_ns", 1200},
                                {"grid", 4096},
                                {"card", {{"name", "AMD Instinct MI300X"}}},
                                {"device", {{"workgroups", 912}, {"rounds", 5}}}});
  require_contains(kernels[1], {{"target", "gfx90a"}, {"grid", 1024}, {"device", {{"workgroups", 312}}}});
  require_contains(kernels[2], {{"name", "scale(float*, int)"}, {"grid", 101}, {"advice", {{{"code", "small_grid"}}}}});
  require_text(dir.succeed("regbudget inspect 7_kernel_trace.csv"), "too small to fill the card");

  const std::string clean = dir.text("7_kernel_trace.csv");
  const std::string semicolons = replaced(replaced(replaced(clean, ",", ";"), "; ", ", "), ";1024;", ";1.024;");
  for (const std::string& saved : {as_utf16(clean), with_crlf_and_bom("sep=;\nA title;;\n" + semicolons + ";;;\n")}) {
    dir.write("7_kernel_trace.csv", saved);
    CHECK(dir.kernels("7_kernel_trace.csv") == kernels);
  }
  dir.write("7_kernel_trace.csv", replaced(clean, "11001", "1.1E+04"));
  require_text(dir.run("regbudget inspect 7_kernel_trace.csv").err, "rounded the timestamps");
  dir.write("7_kernel_trace.csv", clean.substr(0, clean.size() - 12));
  require_text(dir.run("regbudget inspect 7_kernel_trace.csv").err, "row 5: it has 14 cells");
}

TEST_CASE("counters repeat a dispatch, and some of rocprofv3's counts are made up") {
  const Scratch dir;
  dir.write("c.csv",
            "Counter_Name,Index,KernelName,grd,wgr,lds,scr,arch_vgpr,accum_vgpr,sgpr,BeginNs,EndNs\n"
            "A,1,k.kd,512,256,0,0,64,64,128,10,30\nA,2,k.kd,512,256,0,0,64,64,128,40,45\nB,1,k.kd,512,256,0,0,64,64,"
            "128,10,30\n");
  const auto kernel = [&](const std::string& gpu) {
    return json::parse(dir.succeed("regbudget inspect c.csv --json --target " + gpu))["kernels"][0];
  };
  require_contains(kernel("gfx908"),
                   {{"name", "k"}, {"dispatches", 2}, {"time_ns", 25}, {"total_vgprs", 64}, {"agprs", nullptr}});
  require_contains(kernel("gfx1100"), {{"sgprs", nullptr}, {"waves", {16, 16}}});
}

TEST_CASE("the statistics of RADV and of Radeon GPU Analyzer") {
  const Samples dir;
  // RADV counts a wave of 64 lanes as two.
  CHECK(dir.kernels("radv.log --target gfx1100 --wave-size 64")[0]["waves"][1] == 6);
  CHECK(dir.kernels("radv.log --target gfx1100")[0]["waves"].is_null());
  dir.write("doubled.log", replaced(replaced(dir.text("radv.log"), "VGPRs: 120", "VGPRs: 84"), "SIMD: 12", "SIMD: 18"));
  CHECK(dir.kernels("doubled.log --target gfx1100")[0]["waves"][1] == 9);
  // 1536 / 120 and 1536 / 144
  require_contains(dir.kernels("radv.log --target gfx1100 --wave-size 32")[0], {{"name", "Compute Shader"},
                                                                                {"total_vgprs", 120},
                                                                                {"vgpr_spills", 2},
                                                                                {"waves", {12, 12}},
                                                                                {"limited_by", {"vgprs"}}});
  require_contains(
      dir.kernels("analyzer.csv")[0],
      {{"name", "analyzer"}, {"total_vgprs", 130}, {"vgpr_spills", 3}, {"workgroup", 128}, {"waves", {10, 10}}});
}

TEST_CASE("lines that people paste give their kernels") {
  const Samples dir;
  const json grepped = dir.kernels("grepped.txt --target gfx942");
  CHECK(grepped.size() == 2);
  require_contains(grepped[0], {{"name", "wide"}, {"total_vgprs", 136}, {"waves", {3, 3}}, {"scratch", nullptr}});
  dir.succeed("grep -e _count: small.s >counts.txt");
  require_contains(dir.kernels("counts.txt --target gfx942")[1],
                   {{"name", "kernel 2"}, {"total_vgprs", 10}, {"waves", nullptr}});
  require_contains(dir.kernels("radeonsi.log --target gfx900")[0],
                   {{"total_vgprs", 84}, {"vgpr_spills", 2}, {"waves", {3, 3}}});
  // Its 6 waves are for 64 lanes, and 1536 / 120 is 12.
  CHECK(dir.kernels("radeonsi.log --target gfx1100")[1]["waves"][1] == 12);
  const json traced = dir.kernels("openmp.log --target MI300X");
  CHECK(traced.size() == 2);
  require_contains(traced[0], {{"name", "__omp_offloading_fc00_5a_main_l14"},
                               {"dispatches", 2},
                               {"total_vgprs", 136},
                               {"waves", {3, 3}},
                               {"device", {{"rounds", 1}}}});
  dir.refuse("head -c 150 openmp.log | regbudget inspect -", "line 1: it is cut short");
}

TEST_CASE("a kernel says whose rules it got, and whether its descriptor is padded or disagrees") {
  const Samples dir;
  require_contains(dir.kernels("small.s")[0], {{"rules", "llvm22"}, {"rules_assumed", false}});
  require_contains(dir.kernels("notes.txt")[0], {{"rules", "llvm23"}, {"rules_assumed", true}});
  dir.write("old.s", replaced(dir.text("small.s"), "version 22", "version 19"));
  CHECK(dir.kernels("old.s")[0]["rules"] == "llvm19");
  // No maximum of waves pads to 200.
  dir.write("stale.s", replaced(dir.text("small.s"), "next_free_vgpr 169", "next_free_vgpr 200"));
  const json stale = dir.kernels("stale.s")[1];
  require_contains(
      stale, {{"total_vgprs", 200}, {"waves", {2, 2}}, {"unpadded_waves", nullptr}, {"next", {{"total_vgprs", 168}}}});
  require_contains(stale["advice"][0], {{"code", "metadata_disagrees"}, {"total_vgprs", 200}});
  require_text(dir.succeed("cp small.s copy.s; regbudget inspect small.s copy.s"), "capped  copy.s");
}

TEST_CASE("the flags of a version 3 object give its features") {
  const Samples dir;
  std::string object = replaced(dir.text("small.hsaco"), "amdhsa.target", "amdhsa.tarxxx");
  object[8] = 1;
  object[49] = 1;
  dir.write("v3.co", object);
  CHECK(dir.kernels("v3.co")[0]["target"] == "gfx942:sramecc-:xnack+");
}

TEST_CASE("names with half-precision types are demangled, and a name that explodes is not") {
  const Samples dir;
  dir.write("half.s", replaced(dir.text("small.s"), "wide", "_Z1kIDF16_EvPT_u6__bf16"));
  require_text(dir.succeed("regbudget inspect half.s"), "k<_Float16>");
  // Each level is a pair of the level before.
  std::string symbol = "_Z1k4PairIiiE";
  for (const char level : std::string{"0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"})
    symbol += std::string{"S_IS"} + level + "_S" + level + "_E";
  dir.write("deep.s", replaced(dir.text("small.s"), "wide", symbol));
  require_text(dir.succeed("regbudget inspect deep.s"), "_Z1k4PairIiiES_IS0_S0_E");
}

TEST_CASE("text that was copied from a web page gives the same kernels") {
  const Samples dir;
  for (const char* name : {"radeonsi.log", "openmp.log", "grepped.txt", "notes.txt", "info.txt", "small.log"}) {
    const std::string text = support::read_file(dir / name);
    const std::string line = "regbudget inspect --target gfx942 --json -";
    CHECK(dir.succeed(line, replaced(text, " ", "\xC2\xA0")) == dir.succeed(line, text));
  }
}
