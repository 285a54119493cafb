// The kernels that scripts/make-corpus has compiled.
#pragma once

#include <filesystem>
#include <set>
#include <string>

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

// A shell line that runs llc on the MIR `file`. llc 22 cannot read back the $vcc_lo that it prints on wave32 branches.
inline std::string llc(const std::string& build, const std::string& file, const std::string& flags) {
  return R"(sed -E '/S_CBRANCH_VCC|V_DIV_FMAS/s/implicit (killed |undef )?\$vcc_lo/implicit undef $vcc/; /^  scavengeFI:/d' )" +
         file + " | llc-22 -x mir -mcpu=" + gpu_of(build) + " " + flags;
}

}  // namespace corpus
