// The kernels that scripts/make-corpus has compiled.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "support/shell.hpp"

namespace corpus {

// Each build's path without its extension, such as ".../gemm-gfx942".
inline std::set<std::string> builds(std::string_view prefix = "") {
  std::set<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator{REGBUDGET_CORPUS_DIR}) {
    std::filesystem::path path = entry.path();
    if (path.extension() == ".mir" && path.filename().string().starts_with(prefix))
      found.insert(path.replace_extension());
  }
  if (found.empty()) throw std::runtime_error{"the corpus is empty; ./dev conform makes it"};
  return found;
}

inline std::string gpu_of(const std::string& build) { return build.substr(build.rfind('-') + 1); }

// A shell line that runs llc on the MIR `file`.
inline std::string llc(const std::string& build, const std::string& file, const std::string& flags) {
  return "llc-22 -mcpu=" + gpu_of(build) + " " + flags + " " + file;
}

// llc 22 cannot read back all that it prints. This writes `file` into `dir` with no change but the mends for that.
inline std::string readable(const support::Scratch& dir, const std::string& file) {
  dir.succeed("regbudget pad --wait-states 0 --output readable.mir " + file);
  return dir / "readable.mir";
}

// What the shell line `line` prints about `file`, which it knows as in.mir. llc takes minutes over the corpus, so its
// answers are kept under a hash of all that they depend on.
inline std::string remembered(const std::string& file, const std::string& line) {
  const support::Scratch dir;
  const std::string hash =
      dir.succeed("ln -s " + file + " in.mir && (llc-22 --version && cat - in.mir) | sha256sum", line);
  const std::string folder = REGBUDGET_CORPUS_DIR "/remembered/";
  const std::string kept = folder + hash.substr(0, hash.find(' '));
  if (!std::filesystem::exists(kept))
    dir.succeed("mkdir -p " + folder + " && (" + line + ") >" + kept + ".$$ && mv " + kept + ".$$ " + kept);
  return support::read_file(kept);
}

// SGPRs and VGPRs. A phi has none, because LLVM counts its operands there, where they are not live.
using Pressure = std::optional<std::pair<int, int>>;

// For each function of `file`, which must pass the verifier, what print-rp gives each instruction.
inline std::map<std::string, std::vector<Pressure>> print_rp(const std::string& build, const std::string& file) {
  std::istringstream lines{
      remembered(file, llc(build, "in.mir", "-verify-machineinstrs -run-pass=amdgpu-print-rp -o /dev/null 2>rp") +
                           R"( || { tail -n 20 rp >&2; exit 1; }
                  awk '/^name: / { print } NF > 2 && $1 $2 ~ /^[0-9]+$/ { print /= PHI / ? "phi" : $1 " " $2 }' rp)")};
  std::map<std::string, std::vector<Pressure>> functions;
  std::string name;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("name: ")) {
      name = line.substr(6);
    } else {
      std::pair<int, int> counts;
      functions[name].push_back(std::istringstream{line} >> counts.first >> counts.second ? counts : Pressure{});
    }
  }
  return functions;
}

}  // namespace corpus
