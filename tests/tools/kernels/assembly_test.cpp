// Assembly means what the assembler makes of it. These texts need none; conformance/hand_written_test.cpp has the rest.
#include <fmt/format.h>

#include "support/reports.hpp"

using nlohmann::json;
using namespace support;

namespace {

constexpr std::string_view for_gfx942 = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n";

std::string bare_kernel(std::string_view name, std::string_view vgprs, std::string_view inside = "") {
  return fmt::format(
      "{0}:\ns_endpgm\n.amdhsa_kernel {0}\n.amdhsa_next_free_vgpr {1}\n.amdhsa_next_free_sgpr "
      "16\n{2}.end_amdhsa_kernel\n",
      name, vgprs, inside);
}

json vgprs_by_name(const Scratch& dir, const std::string& arguments, const std::string& input = "") {
  const json report = json::parse(dir.succeed("regbudget inspect --json " + arguments, input));
  json counts;
  for (const json& kernel : report["kernels"]) counts[kernel["name"].get<std::string>()] = kernel["total_vgprs"];
  return counts;
}

json vgprs_in(const std::string& text) { return vgprs_by_name({}, "-", std::string{for_gfx942} + text); }

std::string metadata_with(std::string_view keys) {
  return fmt::format(
      ".amdgpu_metadata\namdhsa.kernels:\n  - .name: k\n    .group_segment_fixed_size: 0\n{}.end_amdgpu_metadata\n",
      keys);
}

}  // namespace

TEST_CASE("a block comment hides directives and kernels, and a pattern in a log opens none") {
  CHECK(vgprs_in(bare_kernel("k", "200", "/* before:\n.amdhsa_next_free_vgpr 32\n*/\n") + "/*\n" +
                 bare_kernel("gone", "8") + "*/\n") == json{{"k", 200}});
  CHECK(vgprs_in(bare_kernel("k", "200 /* all */") +
                 metadata_with("    /* .vgpr_count: 8\n */\n    .vgpr_count: 200\n")) == json{{"k", 200}});
  for (const std::string line : {"rm -f build/*.o\n", "ls /*\n", ".asciz \"\\\" /*\"\n"})
    CHECK(vgprs_in(line + bare_kernel("k", "200") + (line.starts_with("ls") ? "" : "/* end */\n")) == json{{"k", 200}});
}

TEST_CASE("a symbol has its value at the descriptor, or the first one after it") {
  CHECK(vgprs_in(".set N, 8\nN = N * 25\n" + bare_kernel("k", "N") + ".set N, 16\n") == json{{"k", 200}});
  CHECK(vgprs_in(bare_kernel("k", "N+4") + ".set N, 196\n" + metadata_with("    .vgpr_count: 8\n")) ==
        json{{"k", 200}});
}

TEST_CASE("without an assembler, nothing that needs one passes on its metadata") {
  const std::string metadata = metadata_with("    .vgpr_count: 8\n");
  for (const std::string& text :
       {bare_kernel("k", "400/2"), ".set N, 8\n.if 1\n.set N, 200\n.endif\n" + bare_kernel("k", "N"),
        ".ifdef X\n" + bare_kernel("k", "8") + ".endif\n", ".include \"more_kernels.inc\"\n" + bare_kernel("k", "8")}) {
    Scratch{}.refuse("PATH=$(dirname $(which regbudget)) ROCM_PATH= regbudget check - --min-waves 4",
                     "needs an assembler", fmt::format("{}{}{}", for_gfx942, text, metadata));
  }
}

TEST_CASE("an included file lies beside the file that names it, in its archive, or in a folder of -I") {
  const Scratch dir;
  dir.write("count.inc", ".set N, 32\n");
  dir.write("new/k.s", std::string{for_gfx942} + ".include \"sub/first.inc\"\n" + bare_kernel("k", "N"));
  dir.write("new/sub/first.inc", ".include \"count.inc\"\n");
  dir.write("new/sub/count.inc", with_crlf_and_bom(".set N, 200\n"));
  dir.write("other/count.inc", ".set N, 100\n");
  dir.succeed("tar cf whole.tar -C new . && tar cf part.tar new/k.s new/sub/first.inc");
  for (const char* input : {"new/k.s", "new", "whole.tar"}) CHECK(vgprs_by_name(dir, input) == json{{"k", 200}});
  CHECK(vgprs_by_name(dir, "part.tar -I other") == json{{"k", 100}});
  CHECK(dir.run("regbudget inspect part.tar").status == 2);
  CHECK(dir.run("cd new && regbudget inspect - <k.s").status == 2);
}

TEST_CASE("every command takes the GPU from the metadata, and the compiler from the first .ident") {
  const std::string text = bare_kernel("k", "8") +
                           ".ident \"clang version 22.1.0\"\n.ident \"clang version 15.0.0\"\n" +
                           metadata_with("    .vgpr_count: 8\namdhsa.target: 'amdgcn-amd-amdhsa--gfx90a:xnack-'\n");
  require_contains(json::parse(Scratch{}.succeed("regbudget inspect - --json", text))["kernels"][0],
                   {{"target", "gfx90a:xnack-"}, {"rules", "llvm22"}});
  CHECK(reports_by_name({}, "peak -", text)["k"]["target"] == "gfx90a");
  CHECK(reports_by_name({}, "peak -", "f:\ns_endpgm\n" + text)["k"]["allocated"]["total_vgprs"] == 8);
}

TEST_CASE("the metadata's SGPRs stop no launch where the hardware reads no such count") {
  const auto status_on = [](const std::string& gpu) {
    return Scratch{}
        .run("regbudget check - --workgroup 128 --min-waves 1 --target " + gpu,
             metadata_with("    .vgpr_count: 8\n    .sgpr_count: 128\n"))
        .status;
  };
  CHECK(status_on("gfx1100") == 0);
  CHECK(status_on("gfx900") == 1);
}
