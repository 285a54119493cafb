// A baseline gives the verdict of the files that it was made from. On gfx942, 512 / VGPRs gives the waves.
#include <fmt/format.h>

#include "support/json.hpp"
#include "support/random.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

struct Described {
  std::string name = "k";
  std::uint32_t vgprs = 40;
  std::uint32_t lds = 0;
  std::uint32_t bound = 256;
  // What the descriptor asks for beyond the metadata.
  std::uint32_t padding = 0;
  std::uint32_t sgprs = 16;
  std::uint32_t spills = 0;
  std::uint32_t scratch = 0;
  bool is_required = false;
  bool cu_mode = false;
  bool grows = false;
  bool has_code = false;
};

std::string described(const std::vector<Described>& kernels, const std::string& gpu = "gfx942") {
  std::string text = ".amdgcn_target \"amdgcn-amd-amdhsa--" + gpu + "\"\n";
  std::string metadata;
  for (const Described& k : kernels) {
    text += fmt::format(
        ".amdhsa_kernel {}\n.amdhsa_next_free_vgpr {}\n.amdhsa_next_free_sgpr {}\n.amdhsa_workgroup_processor_mode "
        "{:d}\n"
        ".end_amdhsa_kernel\n",
        k.name, k.vgprs + k.padding, k.sgprs, !k.cu_mode);
    if (k.has_code) text += k.name + ":\ns_endpgm\n";
    metadata += fmt::format(
        "  - {{.name: {}, .vgpr_count: {}, .sgpr_count: 16, .group_segment_fixed_size: {}, .max_flat_workgroup_size: "
        "{}, "
        ".vgpr_spill_count: {}, .sgpr_spill_count: 0, .private_segment_fixed_size: {}, .uses_dynamic_stack: {}{}}}\n",
        k.name, k.vgprs, k.lds, k.bound, k.spills, k.scratch, k.grows,
        k.is_required ? fmt::format(", .reqd_workgroup_size: [{}, 1, 1]", k.bound) : "");
  }
  return text + ".amdgpu_metadata\n---\namdhsa.kernels:\n" + metadata + "...\n.end_amdgpu_metadata\n";
}

int gate_status(const std::vector<Described>& olds, const std::vector<Described>& news, const std::string& flags = "",
                const std::string& gpu = "gfx942") {
  const Scratch dir;
  dir.write("old.s", described(olds, gpu));
  dir.write("new.s", described(news, gpu));
  return dir.run("regbudget inspect old.s --json >b.json && regbudget check new.s --baseline b.json " + flags).status;
}

void change_something(Described& k, Random& random) {
  switch (random.below(10)) {
    case 0: k.vgprs = random.between(1, 200); break;
    case 1: k.lds = random.pick({0U, 4096U, 21845U, 40000U}); break;
    case 2: k.bound = random.pick({64U, 256U, 512U, 1024U}); break;
    case 3: k.padding = random.pick({0U, 25U, 56U}); break;
    case 4: k.sgprs = random.pick({16U, 61U, 96U}); break;
    case 5: k.scratch = 4 * (k.spills = random.below(3)); break;
    case 6: k.is_required = !k.is_required; break;
    case 7: k.cu_mode = !k.cu_mode; break;
    case 8: k.grows = !k.grows; break;
    default: k.name = fmt::format("{}{}", k.name.substr(0, k.name.size() - 1), random.below(10));
  }
}

std::string random_flags(Random& random) {
  std::string flags;
  for (const char* flag :
       {" --workgroup 64", " --dynamic-lds 12K", " --rules llvm19", " --cu-mode", " --no-trap-handler"})
    flags += random.chance(25) ? flag : "";
  return flags;
}

}  // namespace

TEST_CASE("a baseline always gives the verdict of the direct comparison") {
  const Scratch dir;
  int regressions = 0;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    Random random{seed};
    std::vector<Described> olds;
    std::vector<Described> news;
    for (std::uint32_t i = 0, count = random.pick({1U, 12U}); i < count; ++i) {
      olds.push_back(
          {fmt::format(fmt::runtime(random.pick({"k{}_0", "_Z1kv{}.intern.a0", "__omp_offloading_1_2_f{}_l10"})), i)});
      for (int change = 0; change < 5; ++change) change_something(olds.back(), random);
      change_something(news.emplace_back(olds.back()), random);
    }
    const std::string gpu = random.pick({"gfx900", "gfx942", "gfx1100", "gfx1310"});
    dir.write("old.s", described(olds, gpu));
    dir.write("new.s", described(news, gpu));
    dir.succeed("regbudget inspect old.s --json >b.json" + random_flags(random));
    const std::string flags = random_flags(random);
    INFO("seed " << seed << flags);
    const json direct = json::parse(dir.succeed("regbudget diff old.s new.s --json" + flags));
    CHECK(json::parse(dir.succeed("regbudget diff b.json new.s --json" + flags)) == direct);
    const bool regressed = !direct["changed"].empty() && direct["changed"][0]["regressed"];
    const bool paired = !direct["changed"].empty() || direct["unchanged"] != 0;
    CHECK(dir.run("regbudget check new.s --baseline b.json" + flags).status == (paired ? int{regressed} : 2));
    regressions += regressed ? 1 : 0;
  }
  CHECK(regressions > 20);
}

TEST_CASE("what is resident counts, under the same flags on both sides") {
  // 40000 bytes fit three times on a WGP, and once on each of its two CUs.
  CHECK(gate_status({{.lds = 40000}}, {{.lds = 40000, .cu_mode = true}}, "", "gfx1100") == 1);
  CHECK(gate_status({{}}, {{.cu_mode = true}}, "", "gfx1100") == 0);
  CHECK(gate_status({{}}, {{.bound = 512}}) == 0);
  CHECK(gate_status({{.lds = 4096}}, {{.lds = 8192}}) == 0);
  CHECK(gate_status({{.lds = 4096}}, {{.lds = 8192}}, "--dynamic-lds 12K") == 1);
  CHECK(gate_status({{.scratch = 400}}, {{.scratch = 16, .grows = true}}) == 1);
  CHECK(gate_status({{}}, {{.vgprs = 200}}, "", "gfx999") == 2);
  CHECK(gate_status({{}}, {{.vgprs = 20}}, "", "gfx999") == 0);
}

TEST_CASE("a worse kernel does not slip through under a name that the compiler made up") {
  for (const auto& [was, now] : std::initializer_list<std::array<const char*, 2>>{
           {"__omp_offloading_fe00_99_f_l2", "__omp_offloading_803_1a2b_f_l7"},
           {"_ZL1kv.intern.12ab", "_ZL1kv.intern.fe01"},
           {"triton_poi_fused_add_3", "triton_poi_fused_add_4"}}) {
    CHECK(gate_status({{"same"}, {was}}, {{"same"}, {now, 200}}) == 1);
    CHECK(gate_status({{"same"}, {was}}, {{"same"}, {now}}, "--strict") == 0);
  }
  // The second loop has moved from line 20 to 30, and the first to its old line.
  const std::string loop = "__omp_offloading_1_2_f_l";
  CHECK(gate_status({{loop + "10", 200}, {loop + "20"}}, {{loop + "20", 200}, {loop + "30"}}) == 0);
  CHECK(gate_status({{loop + "10", 200}, {loop + "20"}}, {{loop + "20"}, {loop + "30", 200}}) == 1);
}

TEST_CASE("each entry that a Triton cache has for a configuration is judged") {
  const Scratch dir;
  const auto add = [&](const std::string& hash, int stages, std::uint32_t vgprs) {
    dir.write("cache/" + hash + "/k.amdgcn", described({{"k", vgprs}}));
    dir.write("cache/" + hash + "/k.json", json{{"shared", 0}, {"num_warps", 4}, {"num_stages", stages}}.dump());
    return dir.run("test -f b.json || regbudget inspect cache --json >b.json; regbudget check cache --baseline b.json")
        .status;
  };
  CHECK(add("A", 1, 40) == 0);
  CHECK(add("B", 2, 200) == 0);
  CHECK(add("C", 1, 200) == 1);
}

TEST_CASE("with --only-new, a rule fails only on what is new or worse") {
  const Described known{.vgprs = 200, .spills = 2, .scratch = 12, .has_code = true};
  const std::string rules = "--only-new --min-waves 4 --no-spills --max-spills 1 --no-loop-spills --max-scratch 8";
  CHECK(gate_status({known}, {known}, rules) == 0);
  CHECK(gate_status({known}, {known}, "--max-spills 1") == 1);
  CHECK(gate_status({known}, {known}, "--max-scratch 12") == 0);
  CHECK(gate_status({known}, {known, {"other", 200}}, rules) == 1);
  const Scratch dir;
  dir.write("old.s", described({{}}));
  dir.write("new.s", described({known}));
  CHECK(dir.run("regbudget inspect old.s --json >b.json; regbudget check new.s --baseline b.json --min-waves 4").out ==
        "FAIL k on gfx942: 2 waves, below 4; waves went from 8 to 2; spilled VGPRs went from 0 to 2; bytes of scratch "
        "went from 0 to 12\n4 violations in 1 kernel.\n");
  dir.refuse("regbudget check new.s --min-waves 1 --strict", "--strict needs --baseline");
}

TEST_CASE("--only-new waives the spills in loops and callees only as far as the baseline records them") {
  const auto build = [](int in_loop, int in_callee) {
    const auto spills = [](int count) {
      std::string code;
      for (int i = 0; i < count; ++i) code += "scratch_store_dword off, v1, s32 ; 4-byte Folded Spill\n";
      return code;
    };
    const std::string kernel =
        replaced(described({{.spills = 2, .scratch = 64, .has_code = true}}), "k:\n",
                 ".type f,@function ; -- Begin function f\nf:\ns_waitcnt 0\nv_mov_b32 v1, 0\n" + spills(in_callee) +
                     "s_setpc_b64 s[30:31]\nk:\ns_call_b64 s[30:31], f\n.LBB0_1:\n" + spills(in_loop) +
                     "s_cbranch_scc0 .LBB0_1\n");
    return kernel + ".addrsig\n";
  };
  const Scratch dir;
  dir.write("known.s", build(2, 2));
  dir.write("loop.s", build(3, 2));
  dir.write("callee.s", build(2, 3));
  dir.write("better.s", build(1, 1));
  // Release 1.2 wrote none of these keys.
  dir.succeed("regbudget inspect known.s --json >full.json");
  dir.succeed(R"(sed -E 's/"(loop|callee_.gpr)_spills"/"other_\1"/g' full.json >old.json)");
  const auto check = [&](const std::string& file, const std::string& rule, const std::string& baseline = "full.json") {
    return dir.run("regbudget check " + file + " --only-new --baseline " + baseline + " " + rule);
  };
  for (const auto& [rule, worse, other] : {std::tuple{"--no-loop-spills", "loop.s", "callee.s"},
                                           {"--no-spills", "callee.s", "loop.s"},
                                           {"--max-spills 3", "callee.s", "loop.s"}}) {
    INFO(rule);
    CHECK(check(worse, rule).status == 1);
    for (const char* file : {"known.s", "better.s", other}) CHECK(check(file, rule).status == 0);
    CHECK(check("known.s", rule, "old.json").status == 1);
    require_text(check("known.s", rule, "old.json").out, "inspect --json --read-code");
  }
}

TEST_CASE("--only-new does not waive a growing stack of which the baseline says nothing") {
  const Scratch dir;
  dir.write("new.s", described({{.grows = true}}));
  dir.write("old.s", replaced(described({{}}), ", .uses_dynamic_stack: false", ""));
  CHECK(
      dir.run("regbudget inspect old.s --json >b.json; regbudget check new.s --no-scratch --only-new --baseline b.json")
          .status == 1);
}

TEST_CASE("--target takes all the code that runs on that GPU") {
  const Scratch dir;
  dir.write("k.s", described({{"any"}}) + described({{"off"}}, "gfx942:xnack-") + described({{"on"}}, "gfx942:xnack+") +
                       described({{"generic", 40, 60000}}, "gfx9-4-generic"));
  const auto kernels = [&](const std::string& gpu) {
    return json::parse(dir.succeed("regbudget inspect k.s --json --target " + gpu))["kernels"];
  };
  CHECK(kernels("amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-").size() == 3);
  // 60000 bytes fit twice into the 160 KiB of gfx950.
  require_contains(kernels("gfx950")[0], {{"name", "generic"}, {"resident", {{"workgroups", 2}}}});
}

TEST_CASE("a baseline beside its binary is not Triton's record") {
  const Scratch dir;
  dir.succeed("cp $DATA/kernels/small.hsaco k.hsaco && regbudget inspect k.hsaco --json >k.json");
  dir.succeed(
      R"(sed -i 's/"total_vgprs":136/"total_vgprs":128/; s/"descriptor_vgprs":136/"descriptor_vgprs":128/' k.json)");
  CHECK(dir.succeed("regbudget diff k.json k.hsaco").starts_with("1 worse"));
}

TEST_CASE("the baselines of 1.0 and 1.1 pass against their files, and still catch a change of mode") {
  const Scratch dir;
  dir.succeed("cd $DATA/kernels && regbudget check small.hsaco --strict --baseline ../baseline-format1.json");
  const std::string files =
      "plain.bundle pal.o small.log notes.txt radv.log analyzer.csv 7_kernel_trace.csv ../modes.s";
  const json verdict = json::parse(
      dir.succeed("cd $DATA/kernels && regbudget check --json --strict --baseline ../baseline-1.1.json " + files));
  CHECK(verdict["compared"] == json::parse(read_file(source_file("tests/data/baseline-1.1.json")))["kernels"].size());
  const std::string against = " $DATA/modes.s | regbudget check - --name in_ --baseline $DATA/baseline-1.1.json";
  CHECK(dir.run("sed 's/processor_mode 1/processor_mode 0/'" + against).status == 1);
  CHECK(dir.run("sed 's/processor_mode 0/processor_mode 1/'" + against).status == 0);
}
