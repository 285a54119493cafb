// The outcome against the scratch of finished kernels, on the sweep of scripts/make-sweep.
#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "support/json.hpp"
#include "support/shell.hpp"

TEST_CASE("the outcome foretells scratch, as often as the docs say") {
  struct Tally {
    int kernels = 0;
    int with_scratch = 0;
  };
  std::map<std::string, Tally> tallies;
  const support::Scratch dir;
  const nlohmann::json finished =
      nlohmann::json::parse(dir.succeed("regbudget inspect --json " REGBUDGET_CORPUS_DIR "/sweep/*.s"));
  for (const nlohmann::json& kernel : finished["kernels"]) {
    const std::string mir = std::filesystem::path{kernel["file"].get<std::string>()}.replace_extension(".mir");
    const nlohmann::json demand =
        nlohmann::json::parse(dir.succeed("regbudget peak --json " + mir))["functions"][0]["demand"];
    const bool tight = demand["outcome"] == "fits" && demand["tight"];
    Tally& tally = tallies[fmt::format("`{}`{}", demand["outcome"].get<std::string>(), tight ? ", tight" : "")];
    ++tally.kernels;
    tally.with_scratch += kernel["scratch"] != 0 ? 1 : 0;
  }
  CHECK(tallies["`memory`"].with_scratch == tallies["`memory`"].kernels);
  CHECK(20 * tallies["`fits`"].with_scratch <= tallies["`fits`"].kernels);
  const std::string page = support::read_file(support::source_file("docs/reference/model.md"));
  for (const auto& [outcome, tally] : tallies) {
    const std::string row = fmt::format("| {} | {} | {} |", outcome, tally.kernels, tally.with_scratch);
    INFO(row);
    CHECK(page.find(row) != std::string::npos);
  }
}
