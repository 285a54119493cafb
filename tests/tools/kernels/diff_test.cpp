// diff, and the pairing that it shares with the gate. On gfx942, 512 / VGPRs gives the waves.
#include <fmt/ranges.h>

#include "support/json.hpp"
#include "support/random.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

struct Built {
  std::string name;
  int vgprs;
  int scratch = 0;
};

std::string assembly_of(const std::vector<Built>& kernels, const std::string& target = "gfx942") {
  std::string text = ".amdgcn_target \"amdgcn-amd-amdhsa--" + target + "\"\n";
  for (const Built& kernel : kernels) {
    text += fmt::format(
        ".amdhsa_kernel \"{}\"\n.amdhsa_next_free_vgpr {}\n.amdhsa_next_free_sgpr "
        "8\n.amdhsa_private_segment_fixed_size {}\n.end_amdhsa_kernel\n",
        kernel.name, kernel.vgprs, kernel.scratch);
  }
  return text;
}

std::string tile(int rows, int columns) { return fmt::format("_Z4tileILi{}ELi{}EEvv", rows, columns); }

json diff_of(const Scratch& dir) { return json::parse(dir.succeed("regbudget diff old new --json")); }

int gate(const Scratch& dir, const std::string& flags = "") {
  return dir.run("regbudget inspect old --json >old.json && regbudget check new --baseline old.json " + flags).status;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < text.size(); at += lines.back().size())
    lines.push_back(text.substr(at, std::min(text.find('\n', at), text.size()) - at + 1));
  return lines;
}

std::string damaged(const std::string& text, Random& random) {
  if (random.chance(15)) return text.substr(0, random.chance(30) ? 0 : random.below(text.size()));
  std::vector<std::string> lines = lines_of(text);
  for (std::uint32_t harms = random.between(1, 3); harms > 0; --harms) {
    std::string& line = lines[random.below(lines.size())];
    line = random.pick({std::string{}, std::string{line}.append(line), line.substr(0, line.size() - 1)});
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

}  // namespace

TEST_CASE("diff shows the worst first, from files or from a baseline") {
  const Scratch dir;
  dir.write("old",
            assembly_of({{"better", 130}, {"same", 64}, {"spills", 64}, {"halved", 128}, {"gone", 8}, {"grew", 40}}));
  dir.write(
      "new",
      assembly_of({{"better", 128}, {"same", 64}, {"spills", 64, 16}, {"halved", 256}, {"fresh", 8}, {"grew", 48}}));
  const json result = diff_of(dir);
  std::string order;
  for (const json& change : result["changed"])
    order += fmt::format("{}:{} ", change["after"]["name"].get<std::string>(), change["regressed"].get<bool>());
  CHECK(order == "halved:true spills:true better:false grew:false ");
  require_contains(result, {{"unchanged", 1}, {"added", {{{"name", "fresh"}}}}, {"removed", {{{"name", "gone"}}}}});
  const std::string text = dir.succeed("regbudget diff old new");
  CHECK(text.starts_with("2 worse, 1 better, 1 changed otherwise, 1 unchanged, 1 added, 1 removed.\n"));
  require_text(text, "4 -> 2");
  CHECK(dir.succeed("regbudget inspect old --json | regbudget diff - new") == text);
  CHECK(dir.run("regbudget diff old missing").status == 2);
}

TEST_CASE("kernels pair across features, and instantiations by their nearest arguments") {
  const Scratch dir;
  dir.write("old",
            assembly_of({{tile(4, 4), 64}, {tile(16, 16), 256}, {tile(2, 2), 8}, {"_Z4stepPf", 64}}, "gfx90a:xnack-"));
  dir.write("new", assembly_of({{tile(16, 32), 256}, {tile(4, 8), 64}, {tile(2, 2), 8}, {"_Z4stepPfi", 64}}, "gfx90a"));
  std::map<std::string, std::string> was;
  for (const json& change : json(diff_of(dir)["changed"])) was[change["after"]["name"]] = change["before"]["name"];
  CHECK(was == std::map<std::string, std::string>{{tile(16, 32), tile(16, 16)},
                                                  {tile(4, 8), tile(4, 4)},
                                                  {tile(2, 2), tile(2, 2)},
                                                  {"_Z4stepPfi", "_Z4stepPf"}});
  CHECK(gate(dir, "--strict") == 0);
  dir.write("new", assembly_of({{tile(4, 8), 65}, {tile(16, 16), 8}}, "gfx90a"));
  CHECK(gate(dir) == 1);
}

TEST_CASE("namesakes pair by their file, and by Triton's options") {
  const Scratch dir;
  dir.write("old/a.s", assembly_of({{"k", 40}}));
  dir.write("old/b.s", assembly_of({{"k", 200}}));
  dir.write("new/a.s", assembly_of({{"k", 200}}));
  dir.write("new/b.s", assembly_of({{"k", 40}}));
  CHECK(gate(dir) == 1);

  const Scratch caches;
  const auto add = [&](const std::string& folder, int stages, int vgprs) {
    caches.write(folder + "/k.amdgcn", assembly_of({{"k", vgprs}}));
    caches.write(folder + "/k.json", json{{"shared", 0}, {"num_warps", 4}, {"num_stages", stages}}.dump());
  };
  add("old/A", 1, 40);
  add("old/B", 2, 200);
  add("new/C", 2, 40);
  add("new/D", 1, 200);
  CHECK(gate(caches) == 1);
  require_contains(diff_of(caches)["changed"][0],
                   {{"regressed", true}, {"after", {{"configuration", "num_warps=4 num_stages=1"}}}});
}

TEST_CASE("the gate's further rules") {
  const Scratch dir;
  dir.write("old", assembly_of({{"k", 100}, {"gone", 8}}));
  dir.write("new", assembly_of({{"k", 100, 0}}));
  CHECK(gate(dir) == 0);
  CHECK(gate(dir, "--strict") == 1);
  // As if an earlier release had worked out a wave too many.
  CHECK(dir.run("sed 's/\"waves\":\\[4,4\\]/\"waves\":[5,5]/' old.json | tee edited.json | regbudget check new "
                "--baseline -")
            .status == 0);
  require_text(read_file(dir / "edited.json"), "[5,5]");
  for (const std::string flag : {"--baseline", "--name", "--target"})
    dir.refuse("regbudget check new --min-waves 1 " + flag + " ''", "is empty");
  dir.write("new", assembly_of({{"other", 100, 4}}));
  CHECK(gate(dir) == 2);
  CHECK(dir.run("regbudget check new --no-scratch").status == 1);
  CHECK(
      dir.run(
             "sed 's/dynamic_stack: false/dynamic_stack: true/' $DATA/kernels/small.s | regbudget check - --no-scratch")
          .status == 1);

  // 136 VGPRs allow 12 waves on a CU, which is 768 threads.
  const std::string copied =
      "sed 's/workgroup_size: 256/workgroup_size: 1024/' $DATA/kernels/small.s | regbudget check - --name wide "
      "--min-waves 3";
  const Outcome assumed = dir.run(copied);
  CHECK(assumed.status == 0);
  require_text(assumed.err, "at most 768 threads");
  CHECK(dir.run(copied + " --workgroup 1024").status == 1);
}

TEST_CASE("a name stays text in Markdown") {
  const Scratch dir;
  dir.write("old", assembly_of({{"a|`<b>`@all", 8}}));
  dir.write("new", assembly_of({{"a|`<b>`@all", 200}}));
  require_text(dir.succeed("regbudget diff old new --markdown"), "| `gfx942` | `` a\\|`<b>`@all `` |\n");
}

TEST_CASE("no damage lets a bad kernel through while a line still shows it") {
  // `capped` has 2 waves. Each file is given with the line that shows that.
  const auto sample = [](const char* name) {
    return read_file(source_file(std::string{"tests/data/kernels/"} + name));
  };
  const std::vector<std::pair<std::string, std::string>> builds{{sample("small.log"), "SIMD]: 2"},
                                                                {sample("linker.log"), "SIMD]: 2"},
                                                                {sample("small.opt.yaml"), "Occupancy:       '2'"},
                                                                {sample("small.s"), "next_free_vgpr 169"},
                                                                {sample("info.txt"), "Occupancy: 2"}};
  const Scratch dir;
  dir.write("good/b.s", assembly_of({{"fine", 8}}));
  dir.write("out/b.s", assembly_of({{"fine", 8}}));
  std::vector<std::string> baselines;
  baselines.reserve(builds.size());
  for (const auto& [clean, fault] : builds) {
    dir.write("good/a.txt", replaced(clean, fault, replaced(replaced(fault, "2", "8"), "169", "10")));
    baselines.push_back(dir.succeed("regbudget inspect good --json --target gfx942"));
  }
  int shown = 0;
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    Random random{seed};
    const auto& [clean, fault] = builds[seed % builds.size()];
    const std::string& baseline = baselines[seed % builds.size()];
    const bool harms_baseline = random.chance(20);
    const std::string build = harms_baseline ? clean : damaged(clean, random);
    if (build.find(fault) == std::string::npos) continue;
    ++shown;
    dir.write("out/a.txt", build);
    dir.write("baseline.json", harms_baseline ? damaged(baseline, random) : baseline);
    INFO("seed " << seed << "\n" << build);
    REQUIRE(dir.run("regbudget check out --target gfx942 --strict --baseline baseline.json").status != 0);
    REQUIRE(dir.run("regbudget check out --target gfx942 --strict --min-waves 3").status != 0);
  }
  CHECK(shown > 300);
}
